//! Accepts connections, and gives each a task and a span.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio_rustls::TlsAcceptor;
use tracing::{Instrument, Span};

use super::link::{AnyLink, Encrypted, MaybeTls};
use super::paced::Paced;
use super::shared::{Shared, serve};
use super::ssh::{self, HostKey};
use super::stream::StreamLink;
use super::tcp::Tcp;
use super::web::Routes;
use super::{proxy, web};
use crate::server::limits::{Peer, Permit, charged_to};

const BACKLOG: u32 = 4_096;
const ACCEPT_BACK_OFF: Duration = Duration::from_millis(100);
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// Connections that have yet to say whose they are.
const MOST_UNNAMED: usize = 1_024;
/// A peer that has gone silently is found out in about three minutes.
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(120))
    .with_interval(Duration::from_secs(15))
    .with_retries(4);
/// Left to itself, Linux would queue megabytes for each client that does not read.
const SEND_BUFFER_BYTES: usize = 128 << 10;

pub enum Service {
    Lines,
    Web { has_metrics: bool },
    Metrics,
    Ssh(HostKey),
}

pub struct Listener {
    socket: TcpListener,
    tls: Option<TlsAcceptor>,
    service: Service,
}

/// How one listener's connections are served.
struct Port {
    shared: Arc<Shared>,
    tls: Option<TlsAcceptor>,
    /// Only for HTTP.
    routes: Option<Routes>,
    /// Only for SSH.
    host_key: Option<HostKey>,
}

impl Listener {
    pub fn bind(
        address: SocketAddr,
        tls: Option<TlsAcceptor>,
        service: Service,
    ) -> io::Result<Listener> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        // Connections inherit it. Otherwise telnet's "synch" would lose one of its two bytes.
        SockRef::from(&socket).set_out_of_band_inline(true)?;
        socket.bind(address)?;
        Ok(Listener { socket: socket.listen(BACKLOG)?, tls, service })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Accepts until the server stops.
    pub async fn run(self, shared: Arc<Shared>) {
        let (routes, host_key) = match self.service {
            Service::Lines => (None, None),
            Service::Web { has_metrics } => (Some(Routes { has_page: true, has_metrics }), None),
            Service::Metrics => (Some(Routes { has_page: false, has_metrics: true }), None),
            Service::Ssh(key) => (None, Some(key)),
        };
        let port = Arc::new(Port { shared: Arc::clone(&shared), tls: self.tls, routes, host_key });
        let unnamed = Arc::new(Semaphore::new(MOST_UNNAMED));
        let mut is_failing = false;
        while let Some(accepted) = shared.stop.run_until_cancelled(self.socket.accept()).await {
            let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
            match accepted {
                Ok((socket, peer)) if !shared.is_behind_proxy => port.admit(socket, peer.ip()),
                Ok((socket, peer)) => {
                    let port = Arc::clone(&port);
                    let place = Arc::clone(&unnamed).acquire_owned();
                    let place = shared.stop.run_until_cancelled(place).await;
                    let admit = async move {
                        port.admit_by_header(socket, peer.ip()).await;
                        drop(place);
                    };
                    shared.connections.spawn(admit.boxed());
                }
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
}

impl Port {
    /// Waits for a handshake. None if it takes too long, or the server stops.
    async fn handshake<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.shared
            .stop
            .run_until_cancelled(tokio::time::timeout(HANDSHAKE_LIMIT, work))
            .await?
            .ok()
    }

    async fn admit_by_header(self: Arc<Port>, mut socket: TcpStream, balancer: IpAddr) {
        let read = async {
            // Health checks and Prometheus come straight to the web port.
            if self.routes.is_none() || proxy::begins_with_header(&socket).await? {
                proxy::read_header(&mut socket).await
            } else {
                Ok(None)
            }
        };
        match self.handshake(read).await {
            Some(Ok(client)) => self.admit(socket, client.unwrap_or(balancer)),
            _ => {
                self.turn_away(socket, "this port takes only a balancer that sends a PROXY header");
            }
        }
    }

    fn admit(self: &Arc<Port>, socket: TcpStream, peer: IpAddr) {
        let span = tracing::info_span!("connection", %peer, port = socket.peer_addr().map_or(0, |it| it.port()));
        let peer = self.shared.services.admission.peer(peer);
        let mut permit = match self.shared.services.admission.admit(peer) {
            Ok(permit) => permit,
            Err(crowded) => return span.in_scope(|| self.turn_away(socket, &crowded.to_string())),
        };
        permit.ends = socket.local_addr().ok().zip(socket.peer_addr().ok());
        if let Err(cause) = tune(&socket) {
            span.in_scope(|| tracing::debug!("the socket's options were not set: {cause}"));
        }
        let (tracker, shared) = (&self.shared.connections, Arc::clone(&self.shared));
        let budget = permit.budget().cloned();
        let task = if let Some(key) = self.host_key.clone() {
            ssh::serve(Paced::new(socket, budget.as_ref()), permit, key, shared)
                .instrument(span)
                .boxed()
        } else if self.tls.is_some() || self.routes.is_some() {
            Arc::clone(self)
                .serve_layered(Paced::new(socket, budget.as_ref()), peer, permit)
                .instrument(span)
                .boxed()
        } else {
            let link =
                StreamLink::new(Paced::new(Tcp(socket), budget.as_ref()), shared.stall_limit);
            serve(AnyLink::Plain(link), permit, shared, span).boxed()
        };
        tracker.spawn(charged_to(budget, task));
    }

    async fn serve_layered(self: Arc<Port>, socket: Paced<TcpStream>, peer: Peer, permit: Permit) {
        let stream = match &self.tls {
            None => MaybeTls::Left(socket),
            Some(tls) => match self.handshake(tls.accept(socket)).await {
                Some(Ok(stream)) => MaybeTls::Right(Box::new(stream)),
                Some(Err(cause)) => return tracing::debug!("the TLS handshake failed: {cause}"),
                None => return tracing::debug!("the TLS handshake was not finished"),
            },
        };
        let shared = Arc::clone(&self.shared);
        if let Some(routes) = self.routes {
            return web::serve(stream, peer, permit, routes, shared).await;
        }
        let stream: Box<dyn Encrypted> = Box::new(stream);
        let link = AnyLink::Encrypted(Box::new(StreamLink::new(stream, shared.stall_limit)));
        serve(link, permit, shared, Span::current()).await;
    }

    /// Refuses a connection with no task and no wait, since this happens when the server has
    /// neither to spare.
    fn turn_away(&self, socket: TcpStream, why: &str) {
        tracing::debug!("refused: {why}");
        let head = if self.routes.is_some() {
            "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\n\r\n"
        } else {
            ""
        };
        if let (None, Ok(mut socket)) = (&self.tls, socket.into_std()) {
            // With input unread, closing would reset the connection and lose the message.
            let _ = io::Read::read(&mut socket, &mut [0; 4_096]);
            let _ = socket.write_all(format!("{head}error: {why}.\r\n").as_bytes());
        }
    }
}

fn tune(socket: &TcpStream) -> io::Result<()> {
    socket.set_nodelay(true)?;
    SockRef::from(socket).set_tcp_keepalive(&KEEPALIVE)?;
    SockRef::from(socket).set_send_buffer_size(SEND_BUFFER_BYTES)
}
