//! The kinds of link as one type, so that a connection's loop is compiled once.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use super::paced::Paced;
use super::stream::StreamLink;
use super::tcp::Tcp;
use super::websocket::SocketLink;
use crate::domain::game::Name;
use crate::protocol::{Credential, Message};
use crate::server::connection::{Input, Link, NoScreen};

pub type MaybeTls = Either<Paced<TcpStream>, Box<TlsStream<Paced<TcpStream>>>>;

/// A stream of bytes inside TLS or SSH.
pub trait Encrypted: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Encrypted for S {}

/// A link of any kind. All but the plain one are boxed, with their futures, to keep a plain
/// connection small.
#[expect(clippy::large_enum_variant, reason = "the usual one should need no allocation")]
pub enum AnyLink {
    Plain(StreamLink<Paced<Tcp>>),
    Encrypted(Box<StreamLink<Box<dyn Encrypted>>>),
    Web(Box<SocketLink>),
}

macro_rules! on_each_kind {
    ($any:expr, $link:ident => $call:expr) => {
        on_each_kind!($any, $link => $call, $call)
    };
    ($any:expr, $link:ident => $call:expr, $on_web:expr) => {
        match $any {
            AnyLink::Plain($link) => $call,
            AnyLink::Encrypted($link) => $call,
            AnyLink::Web($link) => $on_web,
        }
    };
}

impl AnyLink {
    /// For SSH: 1 if the command that the client came with was refused.
    pub fn exit_status(&self) -> u32 {
        u32::from(matches!(self, AnyLink::Encrypted(link) if link.was_command_refused()))
    }
}

impl Link for AnyLink {
    fn next_input(&mut self) -> Option<Input> {
        on_each_kind!(self, link => link.next_input())
    }

    async fn receive(&mut self) -> io::Result<()> {
        on_each_kind!(self, link => link.receive().await, Box::pin(link.receive()).await)
    }

    async fn send(&mut self, text: &[u8]) -> io::Result<()> {
        on_each_kind!(self, link => link.send(text).await, Box::pin(link.send(text)).await)
    }

    fn lift_stall_limit(&mut self) {
        on_each_kind!(self, link => link.lift_stall_limit());
    }

    fn ping(&mut self) {
        on_each_kind!(self, link => link.ping());
    }

    fn round_trip(&self) -> Option<Duration> {
        on_each_kind!(self, link => link.round_trip())
    }

    fn use_line_feeds(&mut self) {
        on_each_kind!(self, link => link.use_line_feeds());
    }

    fn is_for_one_command(&self) -> bool {
        on_each_kind!(self, link => link.is_for_one_command())
    }

    fn note_refusal(&mut self) {
        on_each_kind!(self, link => link.note_refusal());
    }

    fn take_login(&mut self) -> Option<(Name, Credential)> {
        on_each_kind!(self, link => link.take_login())
    }

    async fn open_screen(&mut self) -> io::Result<Result<(), NoScreen>> {
        on_each_kind!(self, link => link.open_screen().await)
    }

    fn has_screen(&self) -> bool {
        on_each_kind!(self, link => link.has_screen())
    }

    fn show(&mut self, message: Message) {
        on_each_kind!(self, link => link.show(message));
    }

    async fn close(&mut self) {
        on_each_kind!(self, link => link.close().await);
    }
}
