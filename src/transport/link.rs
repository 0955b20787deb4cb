//! The kinds of link as one type, so that a connection's loop is compiled once.

use std::io;

use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use super::stream::StreamLink;
use super::tcp::Tcp;
use super::websocket::SocketLink;
use crate::connection::{Input, Link};

pub type MaybeTls = Either<TcpStream, Box<TlsStream<TcpStream>>>;

/// The others are boxed, with their futures, to keep a plain connection small.
#[expect(clippy::large_enum_variant, reason = "the usual one should need no allocation")]
pub enum AnyLink {
    Plain(StreamLink<Tcp>),
    Tls(Box<StreamLink<MaybeTls>>),
    Web(Box<SocketLink>),
}

impl Link for AnyLink {
    fn next_input(&mut self) -> Option<Input> {
        match self {
            AnyLink::Plain(link) => link.next_input(),
            AnyLink::Tls(link) => link.next_input(),
            AnyLink::Web(link) => link.next_input(),
        }
    }

    async fn receive(&mut self) -> io::Result<()> {
        match self {
            AnyLink::Plain(link) => link.receive().await,
            AnyLink::Tls(link) => link.receive().await,
            AnyLink::Web(link) => Box::pin(link.receive()).await,
        }
    }

    async fn send(&mut self, text: &[u8]) -> io::Result<()> {
        match self {
            AnyLink::Plain(link) => link.send(text).await,
            AnyLink::Tls(link) => link.send(text).await,
            AnyLink::Web(link) => Box::pin(link.send(text)).await,
        }
    }

    fn use_line_feeds(&mut self) {
        match self {
            AnyLink::Plain(link) => link.use_line_feeds(),
            AnyLink::Tls(link) => link.use_line_feeds(),
            AnyLink::Web(link) => link.use_line_feeds(),
        }
    }

    async fn close(&mut self) {
        match self {
            AnyLink::Plain(link) => link.close().await,
            AnyLink::Tls(link) => link.close().await,
            AnyLink::Web(link) => link.close().await,
        }
    }
}
