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

/// Tries each host in turn, from the one that was last reached. The error has each host's cause.
pub async fn connect(address: &Address) -> Result<Connected, Fault> {
    let preferred = address.preferred.load(Relaxed);
    let mut faults = Vec::new();
    for index in (preferred..address.hosts.len()).chain(0..preferred) {
        let host = &address.hosts[index];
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
    let Ok(ips) = timeout(address.connect_timeout, ips(host)).await else {
        return Err(Fault::away("its name cannot be looked up"));
    };
    let mut faults = Vec::new();
    for ip in ips? {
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
    let found = found.map_err(|cause| Fault::away(cause.to_string()))?;
    Ok(found.map(|address| Some(address.ip())).collect())
}

fn config_for(address: &Address, host: &Host) -> Config {
    let mut config = address.config.clone();
    config.host(&host.name).port(host.port);
    if config.get_password().is_none()
        && let Some(file) = &address.password_file
    {
        let name = if SOCKET_FOLDERS.contains(&&*host.name) { "localhost" } else { &host.name };
        let dbname = config.get_dbname().unwrap_or_default();
        let user = config.get_user().unwrap_or_default();
        if let Some(password) =
            password_file::look_up(file, [name, &host.port.to_string(), dbname, user])
        {
            config.password(password);
        }
    }
    config
}

/// In the modes `allow` and `prefer`, a login that is refused is tried again the other way.
async fn log_in(address: &Address, host: &Host, mut config: Config) -> Result<Connected, Fault> {
    let mode = if host.is_socket() { Mode::Disable } else { address.tls.mode };
    let first_way = match mode {
        Mode::Disable | Mode::Allow => SslMode::Disable,
        Mode::Prefer => SslMode::Prefer,
        Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
    };
    let connector = connector_for(address, first_way)?;
    let error = match config.ssl_mode(first_way).connect(connector.clone()).await {
        Ok(connected) => return Ok(connected),
        Err(error) => error,
    };

    let second_way = match mode {
        Mode::Allow if is_refusal(&error) => SslMode::Require,
        Mode::Prefer if is_refusal(&error) && connector.was_used() => SslMode::Disable,
        _ => return Err(error.into()),
    };
    let connector = connector_for(address, second_way)?;
    let mut second = match config.ssl_mode(second_way).connect(connector).await {
        Ok(connected) => return Ok(connected),
        Err(error) => Fault::from(error),
    };
    let first = Fault::from(error);
    if first.cause != second.cause {
        let how = if second_way == SslMode::Disable { "without" } else { "with" };
        second.cause = format!("{}; and {how} TLS, {}", first.cause, second.cause);
    }
    Err(second)
}

fn connector_for(address: &Address, ssl_mode: SslMode) -> Result<Connector, Fault> {
    if ssl_mode == SslMode::Disable {
        return Ok(Connector::default());
    }
    let config = address.tls.client_config().map_err(|error| Fault::lasting(error.to_string()))?;
    Ok(Connector::new(config))
}

/// Whether the database refused the login, as its rules may for one kind of connection only. A failed
/// handshake is no such refusal, so it never leads to clear text.
fn is_refusal(error: &Error) -> bool {
    error.code().is_some_and(|code| code.code().starts_with("28"))
}
