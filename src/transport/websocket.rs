//! The line protocol over a WebSocket. Each message from the server is one line, without its end.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt, TryFutureExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};

use super::paced::Paced;
use super::stream::unless_stalled;
use crate::domain::game::Name;
use crate::formats::lines::{LineSplitter, TextLine};
use crate::protocol::{self, Credential};
use crate::server::connection::{Input, Link, NoScreen};

const CLOSE_LIMIT: Duration = Duration::from_secs(2);
/// Proxies close a connection that is quiet for 30 or 60 seconds, and a hidden tab's timers sleep.
const PING_PERIOD: Duration = Duration::from_secs(20);

type WebSocket = WebSocketStream<Paced<TokioIo<Upgraded>>>;

pub struct SocketLink {
    socket: WebSocket,
    lines: VecDeque<TextLine>,
    /// The start of a long line has been sent, as a fragment of its message.
    is_amid_line: bool,
    has_ended: bool,
    stall_limit: Duration,
    ping_at: Instant,
    /// When the ping that is unanswered was sent.
    pinged_at: Option<Instant>,
    /// The last two round trips. One alone may have met a busy tab.
    round_trips: [Option<Duration>; 2],
}

impl SocketLink {
    pub fn new(socket: WebSocket, stall_limit: Duration) -> SocketLink {
        SocketLink {
            socket,
            lines: VecDeque::new(),
            is_amid_line: false,
            has_ended: false,
            stall_limit,
            ping_at: Instant::now() + PING_PERIOD,
            pinged_at: None,
            round_trips: [None; 2],
        }
    }
}

impl Link for SocketLink {
    fn next_input(&mut self) -> Option<Input> {
        match self.lines.pop_front() {
            Some(line) => Some(Input::Line(line)),
            None if self.has_ended => Some(Input::End),
            None => None,
        }
    }

    async fn receive(&mut self) -> io::Result<()> {
        // Messages that are already buffered would otherwise let a flood keep the thread.
        tokio::task::coop::consume_budget().await;
        let Ok(received) = timeout_at(self.ping_at, self.socket.next()).await else {
            return self.send(&[]).await;
        };
        match received.transpose().map_err(io::Error::other)? {
            None | Some(Message::Close(_)) => self.has_ended = true,
            Some(Message::Pong(_)) if let Some(sent) = self.pinged_at.take() => {
                self.round_trips = [Some(sent.elapsed()), self.round_trips[0]];
            }
            Some(Message::Ping(_) | Message::Pong(_)) => {}
            Some(message) => {
                let mut splitter = LineSplitter::default();
                self.lines
                    .extend(message.into_data().into_iter().filter_map(|byte| splitter.push(byte)));
                if let Some(last) = splitter.finish() {
                    self.lines.push_back(last);
                }
            }
        }
        Ok(())
    }

    async fn send(&mut self, text: &[u8]) -> io::Result<()> {
        let send = async {
            if self.ping_at <= Instant::now() {
                self.pinged_at = Some(Instant::now());
                self.ping_at = Instant::now() + PING_PERIOD;
                self.socket.feed(Message::Ping(Bytes::new())).await?;
            }
            for part in text.split_inclusive(|&byte| byte == b'\n') {
                let line = part.strip_suffix(b"\n");
                let kind = if self.is_amid_line { Data::Continue } else { Data::Text };
                self.is_amid_line = line.is_none();
                let frame = Frame::message(
                    line.unwrap_or(part).to_vec(),
                    OpCode::Data(kind),
                    line.is_some(),
                );
                self.socket.feed(Message::Frame(frame)).await?;
            }
            self.socket.flush().await
        };
        unless_stalled(self.stall_limit, send.map_err(io::Error::other)).await
    }

    fn lift_stall_limit(&mut self) {
        self.stall_limit = Duration::MAX;
    }

    fn ping(&mut self) {
        self.ping_at = Instant::now();
    }

    fn round_trip(&self) -> Option<Duration> {
        self.round_trips.into_iter().flatten().min()
    }

    fn use_line_feeds(&mut self) {}

    fn take_login(&mut self) -> Option<(Name, Credential)> {
        None
    }

    async fn open_screen(&mut self) -> io::Result<Result<(), NoScreen>> {
        Ok(Err(NoScreen::OtherTransport))
    }

    fn has_screen(&self) -> bool {
        false
    }

    fn show(&mut self, _: protocol::Message) {}

    async fn close(&mut self) {
        let close = async {
            let _ = self
                .socket
                .close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() }))
                .await;
            while let Some(Ok(_)) = self.socket.next().await {}
        };
        let _ = timeout(CLOSE_LIMIT, close).await;
    }
}
