//! Accepts connections, and gives each a task and a span.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use super::stream::StreamLink;
use crate::hall::Hall;
use crate::session::{Dropped, Gate, Pass, Session};

const BACKLOG: u32 = 4_096;
const ACCEPT_BACK_OFF: Duration = Duration::from_millis(100);
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// A peer that has gone silently is found out in about three minutes.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(120))
    .with_interval(Duration::from_secs(15))
    .with_retries(4);
/// Left to itself, Linux would queue megabytes for each client that does not read.
const SEND_BUFFER_BYTES: usize = 128 << 10;

/// What every connection shares.
pub struct Door {
    pub hall: Hall,
    pub gate: Arc<Gate>,
    pub stall_limit: Duration,
    pub stop: CancellationToken,
    pub connections: TaskTracker,
}

pub struct Listener {
    socket: TcpListener,
    tls: Option<TlsAcceptor>,
}

impl Listener {
    pub fn bind(address: SocketAddr, tls: Option<TlsAcceptor>) -> io::Result<Listener> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        Ok(Listener { socket: socket.listen(BACKLOG)?, tls })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Accepts until the server stops.
    pub async fn run(self, door: Arc<Door>) {
        let mut is_failing = false;
        while let Some(accepted) = door.stop.run_until_cancelled(self.socket.accept()).await {
            let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
            match accepted {
                Ok((socket, peer)) => self.admit(socket, peer, &door),
                Err(cause) => {
                    // Most often the descriptors have run out, and will come back.
                    if !was_failing {
                        tracing::warn!("new connections must wait: {cause}");
                    }
                    tokio::time::sleep(ACCEPT_BACK_OFF).await;
                }
            }
        }
    }

    fn admit(&self, socket: TcpStream, peer: SocketAddr, door: &Arc<Door>) {
        let span = tracing::info_span!("connection", %peer);
        let pass = match door.gate.admit(peer.ip()) {
            Ok(pass) => pass,
            Err(crowded) => {
                span.in_scope(|| tracing::debug!("refused: {crowded}"));
                if self.tls.is_none() {
                    turn_away(socket, &format!("error: {crowded}.\r\n"));
                }
                return;
            }
        };
        if let Err(cause) = tune(&socket) {
            span.in_scope(|| tracing::debug!("the socket's options were not set: {cause}"));
        }
        let (tracker, door) = (&door.connections, Arc::clone(door));
        match self.tls.clone() {
            None => drop(tracker.spawn(serve(socket, pass, door).instrument(span))),
            Some(tls) => drop(tracker.spawn(serve_tls(tls, socket, pass, door).instrument(span))),
        }
    }
}

fn tune(socket: &TcpStream) -> io::Result<()> {
    socket.set_nodelay(true)?;
    SockRef::from(socket).set_tcp_keepalive(&KEEPALIVE)?;
    SockRef::from(socket).set_send_buffer_size(SEND_BUFFER_BYTES)
}

/// Takes no task and no time, since it happens when the server has none to spare.
fn turn_away(socket: TcpStream, why: &str) {
    if let Ok(mut socket) = socket.into_std() {
        // With input unread, closing would reset the connection and lose the message.
        let _ = io::Read::read(&mut socket, &mut [0; 4_096]);
        let _ = socket.write_all(why.as_bytes());
    }
}

async fn serve_tls(tls: TlsAcceptor, socket: TcpStream, pass: Pass, door: Arc<Door>) {
    let handshake = tokio::time::timeout(HANDSHAKE_LIMIT, tls.accept(socket));
    match door.stop.run_until_cancelled(handshake).await {
        Some(Ok(Ok(stream))) => serve(stream, pass, door).await,
        Some(Ok(Err(cause))) => tracing::debug!("the TLS handshake failed: {cause}"),
        _ => tracing::debug!("the TLS handshake was not finished"),
    }
}

async fn serve(stream: impl AsyncRead + AsyncWrite + Unpin + Send, pass: Pass, door: Arc<Door>) {
    tracing::debug!("opened");
    let mut session =
        Session::new(StreamLink::new(stream, door.stall_limit), door.hall.clone(), pass);
    match session.run(&door.stop).await {
        Ok(()) => tracing::debug!("closed"),
        Err(Dropped::Link(cause)) if cause.kind() != io::ErrorKind::TimedOut => {
            tracing::debug!("lost: {cause}")
        }
        Err(why) => tracing::info!("dropped, because {why}"),
    }
}
