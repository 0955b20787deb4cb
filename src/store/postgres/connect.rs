//! Finds the host that takes writes and logs in, with TLS or without as `sslmode` says.

use std::net::IpAddr;
use std::sync::atomic::Ordering::Relaxed;

use tokio::time::timeout;
use tokio_postgres::config::SslMode;
use tokio_postgres::{Client, Config, Error, Socket};

use super::address::{Address, Host, SOCKET_FOLDERS};
use super::fault::Fault;
use super::password_file;
use super::tls::{Connector, Mode, TlsStream};

pub type Connected = (Client, tokio_postgres::Connection<Socket, TlsStream>);

/// The error has each host's cause.
pub async fn connect(address: &Address) -> Result<Connected, Fault> {
    let (hosts, mut faults) = (address.hosts.iter().enumerate(), Vec::new());
    for (index, host) in
        hosts.cycle().skip(address.preferred.load(Relaxed)).take(address.hosts.len())
    {
        match connect_to_host(address, host).await {
            Ok(connected) => {
                address.preferred.store(index, Relaxed);
                return Ok(connected);
            }
            Err(fault) if address.hosts.len() == 1 => return Err(fault),
            Err(fault) => faults.push(Fault { cause: format!("{host}: {}", fault.cause), ..fault }),
        }
    }
    Err(Fault::of_all(faults))
}

/// The driver's own limit covers only TCP's handshake, which a frozen server still completes.
async fn connect_to_host(address: &Address, host: &Host) -> Result<Connected, Fault> {
    if host.port == 0 {
        return Err(Fault::lasting("nothing can listen on port 0"));
    }
    let found = timeout(address.connect_timeout, ips(host)).await;
    let mut faults = Vec::new();
    for ip in found.map_err(|_| Fault::away("its name cannot be looked up"))?? {
        let mut config = config_for(address, host);
        if let Some(ip) = ip {
            config.hostaddr(ip);
        }
        match timeout(address.connect_timeout, log_in(address, host, config)).await {
            Ok(Ok(connected)) => return Ok(connected),
            Ok(Err(fault)) => faults.push(fault),
            Err(_) => faults.push(Fault::silence()),
        }
    }
    Err(Fault::of_all(faults))
}

async fn ips(host: &Host) -> Result<Vec<Option<IpAddr>>, Fault> {
    if host.is_socket() || host.ip.is_some() {
        return Ok(vec![host.ip]);
    }
    let found = tokio::net::lookup_host((&*host.name, host.port)).await;
    Ok(found
        .map_err(|cause| Fault::away(cause.to_string()))?
        .map(|found| Some(found.ip()))
        .collect())
}

fn config_for(address: &Address, host: &Host) -> Config {
    let mut config = address.config.clone();
    config.host(&host.name).port(host.port);
    if let (None, Some(file)) = (config.get_password(), &address.password_file) {
        let name = if SOCKET_FOLDERS.contains(&&*host.name) { "localhost" } else { &host.name };
        let [dbname, user] =
            [config.get_dbname(), config.get_user()].map(Option::unwrap_or_default);
        if let Some(password) =
            password_file::look_up(file, [name, &host.port.to_string(), dbname, user])
        {
            config.password(password);
        }
    }
    config
}

async fn log_in(address: &Address, host: &Host, mut config: Config) -> Result<Connected, Fault> {
    let mode = if host.is_socket() { Mode::Disable } else { address.tls.mode };
    let mut attempt = async |ssl_mode| {
        let connector = match ssl_mode {
            SslMode::Disable => Connector::default(),
            _ => Connector::new(
                address.tls.client_config().map_err(|it| Fault::lasting(it.to_string()))?,
            ),
        };
        let outcome = config.ssl_mode(ssl_mode).connect(connector.clone()).await;
        Ok::<_, Fault>((outcome, connector.was_used()))
    };
    let first = match mode {
        Mode::Disable | Mode::Allow => SslMode::Disable,
        Mode::Prefer => SslMode::Prefer,
        Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
    };
    let (error, second, how) = match (attempt(first).await?, mode) {
        ((Ok(connected), _), _) => return Ok(connected),
        ((Err(error), _), Mode::Allow) if is_refusal(&error) => (error, SslMode::Require, "with"),
        ((Err(error), true), Mode::Prefer) if is_refusal(&error) => {
            (error, SslMode::Disable, "without")
        }
        ((Err(error), _), _) => return Err(error.into()),
    };
    attempt(second).await?.0.map_err(|again| {
        let (first, mut second) = (Fault::from(error), Fault::from(again));
        if first.cause != second.cause {
            second.cause = format!("{}; and {how} TLS, {}", first.cause, second.cause);
        }
        second
    })
}

/// Whether the database refused the login, as its rules may for one kind of connection only. A failed
/// handshake is no such refusal, so it never leads to clear text.
fn is_refusal(error: &Error) -> bool {
    error.code().is_some_and(|code| code.code().starts_with("28"))
}
