//! Finds the host that takes writes and logs in, with TLS or without as `sslmode` says.

use std::error::Error as _;
use std::io;
use std::net::IpAddr;
use std::sync::atomic::Ordering::Relaxed;

use tokio::time::timeout;
use tokio_postgres::config::SslMode;
use tokio_postgres::{Client, Config, Error, Socket};

use super::address::{Address, Host, SOCKET_FOLDERS};
use super::password_file;
use super::tls::{Connector, Mode, TlsStream};

pub const SILENT: &str = "it does not answer";

pub type Connected = (Client, tokio_postgres::Connection<Socket, TlsStream>);

/// The error has each host's cause.
pub async fn connect(address: &Address) -> Result<Connected, String> {
    let (hosts, mut causes) = (address.hosts.iter().enumerate(), Vec::new());
    for (index, host) in
        hosts.cycle().skip(address.preferred.load(Relaxed)).take(address.hosts.len())
    {
        match connect_to_host(address, host).await {
            Ok(connected) => {
                address.preferred.store(index, Relaxed);
                return Ok(connected);
            }
            Err(cause) if address.hosts.len() == 1 => return Err(cause),
            Err(cause) => causes.push(format!("{host}: {cause}")),
        }
    }
    Err(causes.join("; "))
}

/// The driver's own limit covers only TCP's handshake, which a frozen server still completes.
async fn connect_to_host(address: &Address, host: &Host) -> Result<Connected, String> {
    let mut causes = Vec::new();
    for ip in timeout(address.connect_timeout, ips(host))
        .await
        .or(Err("its name cannot be looked up"))??
    {
        let mut config = config_for(address, host);
        if let Some(ip) = ip {
            config.hostaddr(ip);
        }
        match timeout(address.connect_timeout, log_in(address, host, config)).await {
            Ok(Ok(connected)) => return Ok(connected),
            Ok(Err(cause)) => causes.push(cause),
            Err(_) => causes.push(SILENT.to_owned()),
        }
    }
    causes.dedup();
    Err(causes.join("; "))
}

async fn ips(host: &Host) -> Result<Vec<Option<IpAddr>>, String> {
    if host.is_socket() || host.ip.is_some() {
        return Ok(vec![host.ip]);
    }
    let found = tokio::net::lookup_host((&*host.name, host.port)).await;
    Ok(found.map_err(|cause| cause.to_string())?.map(|found| Some(found.ip())).collect())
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

async fn log_in(address: &Address, host: &Host, mut config: Config) -> Result<Connected, String> {
    let mode = if host.is_socket() { Mode::Disable } else { address.tls.mode };
    let mut attempt = async |ssl_mode| {
        let connector = match ssl_mode {
            SslMode::Disable => Connector::default(),
            _ => Connector::new(address.tls.client_config().map_err(|error| error.to_string())?),
        };
        let outcome = config.ssl_mode(ssl_mode).connect(connector.clone()).await;
        Ok::<_, String>((outcome, connector.was_used()))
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
        ((Err(error), _), _) => return Err(describe(&error)),
    };
    attempt(second).await?.0.map_err(|again| match (describe(&error), describe(&again)) {
        (first, second) if first == second => first,
        (first, second) => format!("{first}; and {how} TLS, {second}"),
    })
}

/// Whether the login or TLS itself was refused, which the other kind of connection might not be.
fn is_refusal(error: &Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    error.code().is_some_and(|code| code.code().starts_with("28"))
        || cause.is_some_and(|cause| cause.kind() == io::ErrorKind::InvalidData)
}

pub fn describe(error: &Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}
