//! `fliplog serve`: puts the store, the hall and the listeners together, and stops them in order.

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::data::Data;
use super::limits::LimitFlags;
use super::say;
use crate::hall::Hall;
use crate::net::{self, ControlListener, Door, Listener};
use crate::session::Gate;
use crate::store::Store;
use crate::store::file::FileStore;

/// How long clients have to take their last replies at a stop.
const FAREWELL_LIMIT: Duration = Duration::from_secs(3);

/// Run the server
///
/// Once it accepts connections, it prints "listening on HOST:PORT" to stdout. All else goes to
/// stderr, and RUST_LOG=debug shows each connection. SIGINT or SIGTERM stops it cleanly.
#[derive(clap::Args)]
pub struct Serve {
    /// Where to listen. 0.0.0.0:2220 admits other machines, and port 0 picks a free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2220", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    data: Data,
    /// Where to listen with TLS as well
    #[arg(long, value_name = "ADDR", value_parser = address, requires_all = ["tls_cert", "tls_key"])]
    tls_listen: Option<SocketAddr>,
    /// The certificate chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_listen")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_listen")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected a host and a port, such as 127.0.0.1:2220")
}

impl Serve {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let (mut interrupt, mut terminate) =
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        // With a handler, a limit on file size is an error from `write` and not the process's end.
        let _too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
        let limits = self.limits.for_connections(raise_descriptor_limit());
        let store = Arc::new(FileStore::open(&self.data.folder)?);
        let (plain, secure) = match self.bind() {
            Ok(listeners) => listeners,
            Err(error) => return store.close().await.map_err(Into::into).and(Err(error)),
        };

        let (hall, floor) = Hall::open(Arc::clone(&store) as _, self.limits.for_games());
        tokio::spawn(floor);
        let (stop, connections) = (CancellationToken::new(), TaskTracker::new());
        let housekeeping = tokio::spawn(hall.clone().keep_house(stop.clone()));
        let door = Arc::new(Door {
            hall,
            gate: Gate::new(limits),
            stall_limit: self.limits.stall_limit(),
            stop: stop.clone(),
            connections: connections.clone(),
        });
        match ControlListener::bind(&self.data.folder) {
            Ok(control) => _ = connections.spawn(control.run(door.hall.clone(), stop.clone())),
            Err(cause) => tracing::warn!(
                "`fliplog import` and `fliplog account` cannot reach this server: {cause}"
            ),
        }
        self.announce(plain.address()?, secure.as_ref().map(Listener::address).transpose()?, out);
        for listener in [plain].into_iter().chain(secure) {
            connections.spawn(listener.run(Arc::clone(&door)));
        }

        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        stop.cancel();
        connections.close();
        if tokio::time::timeout(FAREWELL_LIMIT, connections.wait()).await.is_err() {
            tracing::info!("{} connections did not take their last replies", connections.len());
        }
        housekeeping.await?;
        store.close().await?;
        say("Stopped. Every move is saved.");
        Ok(())
    }

    fn bind(&self) -> anyhow::Result<(Listener, Option<Listener>)> {
        let bind = |address: SocketAddr, tls, flag: &str| {
            Listener::bind(address, tls)
                .with_context(|| format!("cannot listen on {address} (choose another with {flag})"))
        };
        let secure = match (self.tls_listen, &self.tls_cert, &self.tls_key) {
            (Some(address), Some(certificate), Some(key)) => {
                Some(bind(address, Some(net::acceptor(certificate, key)?), "--tls-listen")?)
            }
            _ => None,
        };
        Ok((bind(self.listen, None, "--listen")?, secure))
    }

    fn announce(&self, plain: SocketAddr, secure: Option<SocketAddr>, out: &mut impl Write) {
        let tls_line = secure.map(|address| format!("tls on {address}\n")).unwrap_or_default();
        // A closed stdout is no reason not to serve.
        let _ = write!(out, "listening on {plain}\n{tls_line}").and_then(|()| out.flush());
        let (ip, port) = (plain.ip(), plain.port());
        let host = if ip.is_unspecified() { "localhost".to_owned() } else { ip.to_string() };
        say(format_args!(
            "To play, open another terminal and type: telnet {host} {port}\nWithout telnet: nc {host} {port}"
        ));
        if ip.is_loopback() {
            say(format_args!(
                "Only this machine can connect. To admit others: --listen 0.0.0.0:{port}"
            ));
        } else {
            say(format_args!("Other machines connect to this one's address, on port {port}."));
        }
        say(format_args!(
            "Games are kept in {}. Ctrl-C stops the server.",
            self.data.folder.display()
        ));
    }
}

/// Gives the limit that then holds. The usual soft limit would allow only a thousand connections.
fn raise_descriptor_limit() -> u64 {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    // macOS calls its hard limit infinite, and refuses more than 10,240.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum.or(Some(10_240)), maximum });
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}
