//! `fliplog serve`: puts the store, the server and the listeners together, and stops them in order.

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures_util::FutureExt;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::contents;
use super::data::{Data, Place, wait_for_database};
use super::diagnostics::{self, say};
use super::face::FaceFlags;
use super::limits::LimitFlags;
use super::signals::Signals;
use crate::runtime::Supervisor;
use crate::server;
use crate::server::commands::Services;
use crate::server::limits::Admission;
use crate::store::file::FileStore;
use crate::store::{RevisedStore, Store, StoreError};
use crate::transport::{Certificate, ControlListener, HostKey, Listener, Service, Shared};

/// How long clients have to take their last replies at a stop.
const STOP_LIMIT: Duration = Duration::from_secs(3);

/// Run the server
///
/// Once it accepts connections, it prints "listening on HOST:PORT" to stdout. All else goes to
/// stderr, and RUST_LOG=debug shows each connection. SIGINT or SIGTERM stops it cleanly, and
/// SIGHUP reloads the certificate and the notice.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("secured").args(["tls_listen", "http"]).multiple(true))]
pub struct Serve {
    /// Where to listen for plain lines, or "none". 0.0.0.0:2220 admits other machines, and port 0 picks a free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2220", value_parser = plain_address)]
    listen: PlainAddress,
    #[command(flatten)]
    data: Data,
    /// Where to serve the page for browsers, and /healthz, /readyz and /metrics. With a certificate it is HTTPS
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// Where to serve /metrics instead of on --http, with /healthz and /readyz, and with no TLS
    #[arg(long, value_name = "ADDR", value_parser = address)]
    metrics: Option<SocketAddr>,
    /// Where to serve the full screen over SSH, and lines to clients that ask for no terminal
    #[arg(long, value_name = "ADDR", value_parser = address)]
    ssh: Option<SocketAddr>,
    /// A private key from ssh-keygen, in place of the host key that is made once and kept with the games
    #[arg(long, value_name = "FILE", requires = "ssh")]
    ssh_host_key: Option<PathBuf>,
    /// Where to listen with TLS as well
    #[arg(long, value_name = "ADDR", value_parser = address, requires_all = ["tls_cert", "tls_key"])]
    tls_listen: Option<SocketAddr>,
    /// The certificate chain, in PEM
    #[arg(long, value_name = "FILE", requires_all = ["secured", "tls_key"])]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Take each client's address from a PROXY header. Only the balancer may reach the ports then
    #[arg(long)]
    proxy_protocol: bool,
    /// Threads for connections and games [default: one for each processor but the log writer's]
    #[arg(long, env = "FLIPLOG_THREADS", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    threads: Option<u16>,
    /// How diagnostics are written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: diagnostics::Format,
    #[command(flatten)]
    face: FaceFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// None turns the plain listener off.
#[derive(Clone)]
struct PlainAddress(Option<SocketAddr>);

fn plain_address(text: &str) -> Result<PlainAddress, &'static str> {
    Ok(PlainAddress(if text == "none" { None } else { Some(address(text)?) }))
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected a host and a port, such as 127.0.0.1:2220")
}

impl Serve {
    pub fn threads(&self) -> usize {
        let spare = || std::thread::available_parallelism().map_or(1, |all| all.get() - 1);
        self.threads.map_or_else(spare, usize::from).max(1)
    }

    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut signals = Signals::catch()?;
        let limits = self.limits.for_connections(raise_descriptor_limit());
        let place = self.data.place()?;
        let face = self.face.load()?;
        let files = self.tls_cert.as_ref().zip(self.tls_key.as_ref());
        let certificate = files.map(|(chain, key)| Certificate::load(chain, key)).transpose()?;
        let tls = certificate.clone().map(Certificate::acceptor).transpose()?;
        let (store, host_key) = tokio::select! {
            opened = wait_for_database(async || self.open(&place).await) => opened?,
            () = signals.wait_for_stop(|| self.reload(certificate.as_deref(), None)) => return Ok(()),
        };
        let listeners = match self.bind(tls, host_key.clone()) {
            Ok(listeners) => listeners,
            Err(error) => return store.close().await.map_err(Into::into).and(Err(error)),
        };

        let (services, mut supervisor) = server::start(
            Arc::clone(&store),
            Admission::new(limits),
            self.limits.for_games(),
            self.threads(),
        )
        .await?;
        let (stop, connections) = (CancellationToken::new(), TaskTracker::new());
        services.face.store(Arc::new(face));
        let port = |wanted| {
            let (_, listener) = listeners.iter().find(|(label, _)| *label == wanted)?;
            Some(listener.address().ok()?.port())
        };
        let shared = Arc::new(Shared {
            services: Arc::clone(&services),
            stall_limit: self.limits.stall_limit(),
            is_behind_proxy: self.proxy_protocol,
            telnet_port: port("listening"),
            ssh_port: port("ssh"),
            stop: stop.clone(),
            connections: connections.clone(),
        });
        if let Place::Folder(folder) = &place {
            match ControlListener::bind(folder) {
                Ok(control) => {
                    connections.spawn(control.run(Arc::clone(&services), stop.clone()).boxed());
                }
                Err(cause) => tracing::warn!(
                    "subcommands such as `fliplog account` cannot reach this server: {cause}"
                ),
            }
        } else {
            crate::runtime::spawn(contents::of_database(Arc::clone(&services), place.to_string()));
        }
        let mut lines = String::new();
        for (label, listener) in listeners {
            lines += &format!("{label} on {}\n", listener.address()?);
            self.explain(label, listener.address()?);
            supervisor.spawn("listener", listener.run(Arc::clone(&shared)));
        }
        if let Some(HostKey { fingerprint, .. }) = host_key {
            say(format_args!("Its host key is {fingerprint}"));
        }
        say(format_args!("Games are kept in {place}. Ctrl-C stops the server."));
        // A closed stdout is no reason not to serve.
        let _ = out.write_all(lines.as_bytes()).and_then(|()| out.flush());

        tokio::select! {
            () = signals.wait_for_stop(|| self.reload(certificate.as_deref(), Some(&services))) => {}
            why = supervisor.failure() => anyhow::bail!(why),
        }
        stop.cancel();
        connections.close();
        if tokio::time::timeout(STOP_LIMIT, connections.wait()).await.is_err() {
            tracing::info!("{} connections did not take their last replies", connections.len());
        }
        let close = close(&services, supervisor);
        match place {
            Place::Folder(_) => close.await?,
            // Only checkpoints are left to write, and a database that is away must not hold up the stop.
            Place::Database(_) => {
                tokio::time::timeout(STOP_LIMIT, close).await.unwrap_or(Ok(()))?;
            }
        }
        say("Stopped. Every acknowledged move is saved.");
        Ok(())
    }

    /// What SIGHUP does. There are no `services` until the store is open.
    fn reload(&self, certificate: Option<&Certificate>, services: Option<&Services>) {
        match certificate.map(Certificate::reload) {
            Some(Ok(())) => say("SIGHUP: reloaded the certificate."),
            Some(Err(error)) => tracing::error!("SIGHUP: the old certificate stays: {error:#}"),
            None if self.face.has_notice() => {}
            None => say("SIGHUP: there is no certificate or notice to reload, so nothing changes."),
        }
        let Some(services) = services.filter(|_| self.face.has_notice()) else { return };
        match self.face.load() {
            Ok(face) => {
                services.face.store(Arc::new(face));
                say("SIGHUP: reloaded the notice.");
            }
            Err(error) => tracing::error!("SIGHUP: the old notice stays: {error:#}"),
        }
    }

    async fn open(&self, place: &Place) -> anyhow::Result<(Arc<dyn Store>, Option<HostKey>)> {
        let store: Arc<dyn Store> = match place {
            Place::Folder(folder) => {
                let store = FileStore::open(folder)?;
                contents::of_folder(&store, folder);
                RevisedStore::over(Arc::new(store)).await?
            }
            Place::Database(_) => place.open().await?,
        };
        match self.host_key(&*store).await {
            Ok(host_key) => Ok((store, host_key)),
            Err(error) => store.close().await.map_err(Into::into).and(Err(error)),
        }
    }

    async fn host_key(&self, store: &dyn Store) -> anyhow::Result<Option<HostKey>> {
        let failed = "there is no SSH host key (give one with --ssh-host-key)";
        match (self.ssh, &self.ssh_host_key) {
            (None, _) => Ok(None),
            (_, Some(file)) => HostKey::from_file(file).map(Some),
            (_, None) => HostKey::from_store(store).await.context(failed).map(Some),
        }
    }

    /// Each with the word that announces it.
    fn bind(
        &self,
        tls: Option<TlsAcceptor>,
        host_key: Option<HostKey>,
    ) -> anyhow::Result<Vec<(&'static str, Listener)>> {
        anyhow::ensure!(
            self.listen.0.or(self.http).or(self.ssh).or(self.tls_listen).is_some(),
            "with --listen none, nobody could connect. Add --http, --ssh or --tls-listen"
        );
        let ports = [
            ("listening", "--listen", self.listen.0, None, Service::Lines),
            (
                "http",
                "--http",
                self.http,
                tls.clone(),
                Service::Web { has_metrics: self.metrics.is_none() },
            ),
            ("tls", "--tls-listen", self.tls_listen, tls, Service::Lines),
            ("metrics", "--metrics", self.metrics, None, Service::Metrics),
        ];
        let ssh = host_key.map(|key| ("ssh", "--ssh", self.ssh, None, Service::Ssh(key)));
        let bound =
            ports.into_iter().chain(ssh).filter_map(|(label, flag, address, tls, service)| {
                let address = address?;
                let failed = || format!("cannot listen on {address} (choose another with {flag})");
                Some(
                    Listener::bind(address, tls, service)
                        .with_context(failed)
                        .map(|it| (label, it)),
                )
            });
        bound.collect()
    }

    fn explain(&self, label: &str, address: SocketAddr) {
        let (ip, port) = (address.ip(), address.port());
        let host = if ip.is_unspecified() { "localhost".to_owned() } else { ip.to_string() };
        if label == "listening" {
            say(format_args!("To play, open another terminal and type: telnet {host} {port}"));
            say("Then, for the full screen, type: screen");
            say(format_args!("Without telnet: nc {host} {port}"));
            say(if ip.is_loopback() {
                format!("Only this machine can connect. To admit others: --listen 0.0.0.0:{port}")
            } else {
                format!("Other machines connect to this one's address, on port {port}.")
            });
        } else if label == "ssh" {
            say(format_args!("Or for the full screen at once: ssh -p {port} {host}"));
        } else if label == "http" {
            let scheme = if self.tls_cert.is_some() { "https" } else { "http" };
            let host = if host.contains(':') { format!("[{host}]") } else { host };
            say(format_args!("Or play in a browser: {scheme}://{host}:{port}/"));
        }
    }
}

/// Makes checkpoints first, so that the next start has nothing to catch up on.
async fn close(services: &Services, tasks: Supervisor) -> Result<(), StoreError> {
    services.overview.checkpoint().await;
    services.archive.checkpoint().await;
    if services.positions.published().is_some() {
        services.positions.checkpoint().await;
    }
    drop(tasks);
    services.store.close().await
}

/// Gives the limit that then holds. The usual soft limit would allow only a thousand connections.
fn raise_descriptor_limit() -> u64 {
    let _ = setrlimit(Resource::Nofile, raised(getrlimit(Resource::Nofile)));
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// A limit of None is infinite.
fn raised(Rlimit { current, maximum }: Rlimit) -> Rlimit {
    // macOS calls its hard limit infinite, and may refuse more than 10,240.
    let wanted = maximum.unwrap_or(10_240);
    Rlimit { current: current.map(|current| current.max(wanted)), maximum }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_on_open_files_is_never_lowered() {
        let after = |current, maximum| raised(Rlimit { current, maximum }).current;
        assert_eq!(after(Some(1_024), Some(524_288)), Some(524_288));
        assert_eq!(after(Some(256), None), Some(10_240));
        assert_eq!(after(Some(200_000), None), Some(200_000));
        assert_eq!(after(None, None), None);
    }
}
