//! Where a database is, and how to reach it. It prints without its password.

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use tokio_postgres::Config;
use tokio_postgres::config::{ChannelBinding, SslNegotiation, TargetSessionAttrs};

use super::fault::Fault;
use super::settings::{Environment, SCHEMES, Settings};
use super::tls::Tls;
use crate::store::StoreError;

const DEFAULT_PORT: u16 = 5432;
/// The default of the options that say how long a silent host is waited for.
const SILENCE: Duration = Duration::from_secs(5);
/// Debian's and Red Hat's place for the socket, and PostgreSQL's own.
pub const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];

/// One of the servers that may be the primary.
#[derive(Clone)]
pub struct Host {
    /// A name, an address, or the folder of a socket.
    pub name: String,
    /// `hostaddr`, which is used instead of looking the name up.
    pub ip: Option<IpAddr>,
    pub port: u16,
}

impl Host {
    pub fn is_socket(&self) -> bool {
        self.ip.is_none() && self.name.starts_with('/')
    }
}

#[derive(Clone)]
pub struct Address {
    pub(super) hosts: Vec<Host>,
    /// The index of the host that was last reached, which is tried first.
    pub(super) preferred: Arc<AtomicUsize>,
    /// The driver's options that are the same for each host.
    pub(super) config: Config,
    pub(super) password_file: Option<PathBuf>,
    /// The limit for each of a host's addresses, from the first packet to the end of the login.
    pub(super) connect_timeout: Duration,
    pub(super) tls: Tls,
}

impl Address {
    pub fn is_url(text: &str) -> bool {
        SCHEMES.iter().any(|scheme| text.starts_with(scheme))
    }

    /// What the URL leaves out is taken from where libpq takes it.
    pub fn parse(url: &str) -> Result<Address, StoreError> {
        Address::parse_in(url, &|variable| std::env::var_os(variable))
    }

    pub(super) fn error(&self, Fault { cause, is_away, .. }: Fault) -> StoreError {
        StoreError::Database { place: self.to_string(), cause, is_away }
    }

    fn parse_in(url: &str, environment: Environment) -> Result<Address, StoreError> {
        let settings = Settings::gather(url, environment)?;
        settings.refuse(&["replication", "require_auth"])?;
        settings.choice("gssencmode", &[("disable", ()), ("prefer", ())])?;
        let mut hosts = hosts(&settings)?;
        if hosts.iter().any(Host::is_socket) {
            settings.refuse(&["requirepeer"])?;
        }
        let orders = [("disable", false), ("random", true)];
        let is_shuffled = settings.choice("load_balance_hosts", &orders)?.unwrap_or(false);
        if is_shuffled {
            let seed = getrandom::u64().unwrap_or_default();
            fastrand::Rng::with_seed(seed).shuffle(&mut hosts);
        }
        Ok(Address {
            hosts,
            preferred: Arc::default(),
            config: config(&settings)?,
            password_file: settings.file("passfile", ".pgpass"),
            connect_timeout: seconds(&settings, "connect_timeout")?,
            tls: Tls::new(&settings)?,
        })
    }
}

fn hosts(settings: &Settings) -> Result<Vec<Host>, StoreError> {
    let names = list(settings, "host");
    let ips = list(settings, "hostaddr");
    let ports = list(settings, "port");
    let count = names.len().max(ips.len()).max(1);
    if !names.is_empty() && !ips.is_empty() && names.len() != ips.len() {
        return Err(settings.error("hostaddr", "expected one for each host"));
    }
    if ports.len() > 1 && ports.len() != count {
        return Err(settings.error("port", "expected one, or one for each host"));
    }
    let bad_ip = |_| settings.error("hostaddr", "expected an IP address");
    let bad_port = |_| settings.error("port", "expected a number up to 65535");
    let mut hosts = Vec::new();
    for index in 0..count {
        let ip: Option<IpAddr> = match item(&ips, index) {
            Some(ip) => Some(ip.parse().map_err(bad_ip)?),
            None => None,
        };
        let port = match item(&ports, if ports.len() == 1 { 0 } else { index }) {
            Some(port) => port.parse().map_err(bad_port)?,
            None => DEFAULT_PORT,
        };
        let named = |name: &str| Host { name: name.to_owned(), ip, port };
        match (item(&names, index), ip) {
            (Some(name), None) => hosts.push(named(name)),
            (Some(name), Some(_)) if !name.starts_with('/') => hosts.push(named(name)),
            (_, Some(ip)) => hosts.push(named(&ip.to_string())),
            (None, None) => hosts.extend(SOCKET_FOLDERS.map(named)),
        }
    }
    Ok(hosts)
}

/// The items of an option that has commas between them.
fn list(settings: &Settings, option: &str) -> Vec<String> {
    match settings.text(option) {
        Some(text) => text.split(',').map(|item| item.trim().to_owned()).collect(),
        None => Vec::new(),
    }
}

/// None for an empty item too, which asks for the default.
fn item(list: &[String], index: usize) -> Option<&str> {
    list.get(index).map(String::as_str).filter(|item| !item.is_empty())
}

/// None stands for zero or less too, which asks for the default.
fn number(settings: &Settings, option: &str) -> Result<Option<u32>, StoreError> {
    let number = settings.text(option).map(|text| text.trim().parse::<i32>()).transpose();
    let number = number.map_err(|_| settings.error(option, "expected a whole number"))?;
    Ok(number.filter(|&number| number > 0).map(i32::unsigned_abs))
}

fn seconds(settings: &Settings, option: &str) -> Result<Duration, StoreError> {
    Ok(number(settings, option)?.map_or(SILENCE, |seconds| Duration::from_secs(seconds.into())))
}

fn config(settings: &Settings) -> Result<Config, StoreError> {
    let mut config = Config::new();
    if let Some(user) = settings.text("user").map(String::from).or_else(|| whoami::username().ok())
    {
        config.dbname(&user).user(user);
    }
    if let Some(dbname) = settings.text("dbname") {
        config.dbname(dbname);
    }
    if let Some(password) = settings.bytes("password") {
        config.password(password);
    }
    if let Some(options) = settings.text("options") {
        config.options(options);
    }
    if let Some(count) =
        number(settings, "keepalives_count")?.or(number(settings, "keepalives_retries")?)
    {
        config.keepalives_retries(count);
    }
    let bindings = [
        ("disable", ChannelBinding::Disable),
        ("prefer", ChannelBinding::Prefer),
        ("require", ChannelBinding::Require),
    ];
    let negotiations = [("postgres", SslNegotiation::Postgres), ("direct", SslNegotiation::Direct)];
    let unacknowledged = number(settings, "tcp_user_timeout")?;
    config
        .application_name(settings.text("application_name").unwrap_or("fliplog".into()))
        .channel_binding(
            settings.choice("channel_binding", &bindings)?.unwrap_or(ChannelBinding::Prefer),
        )
        .ssl_negotiation(settings.choice("sslnegotiation", &negotiations)?.unwrap_or_default())
        .keepalives(
            settings.text("keepalives").is_none() || number(settings, "keepalives")?.is_some(),
        )
        .keepalives_idle(seconds(settings, "keepalives_idle")?)
        .keepalives_interval(seconds(settings, "keepalives_interval")?)
        .tcp_user_timeout(unacknowledged.map_or(2 * SILENCE, |ms| Duration::from_millis(ms.into())))
        // A standby could show less than a client has been told.
        .target_session_attrs(TargetSessionAttrs::ReadWrite);
    Ok(config)
}

impl fmt::Display for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Host { name, port, .. } = self;
        if self.is_socket() {
            write!(out, "{name}/.s.PGSQL.{port}")
        } else if name.contains(':') {
            write!(out, "[{name}]:{port}")
        } else {
            write!(out, "{name}:{port}")
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts: Vec<String> = self.hosts.iter().map(Host::to_string).collect();
        let name = self.config.get_dbname().unwrap_or("of this user");
        write!(out, "the database {name} at {}", hosts.join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The address or the error, as it is shown.
    fn shown(url: &str, variables: &str) -> String {
        let environment = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|&(variable, _)| variable == name).map(|(_, value)| value.into())
        };
        Address::parse_in(&format!("postgres://{url}"), &environment)
            .map_or_else(|error| error.to_string(), |address| address.to_string())
    }

    #[test]
    fn the_url_comes_before_the_variables() {
        for (url, variables, place) in [
            ("", "PGHOST=a,b PGPORT=1,2 PGDATABASE=d", "d at a:1 or b:2"),
            ("a/d", "PGHOST=b PGPORT=1 PGDATABASE=e", "d at a:1"),
            ("a:1,[::1]/d", "PGPORT=2", "d at a:1 or [::1]:5432"),
            ("ann@a:1?host=b&host=c&port=2", "", "ann at b:2 or c:2"),
            ("%2Frun:1/d%20e", "", "d e at /run/.s.PGSQL.1"),
            ("/d?hostaddr=127.0.0.1", "", "d at 127.0.0.1:5432"),
            (":1/d?host=", "PGHOST=a", "d at /var/run/postgresql/.s.PGSQL.1 or /tmp/.s.PGSQL.1"),
        ] {
            assert_eq!(shown(url, variables), format!("the database {place}"));
        }
    }

    #[test]
    fn a_wrong_option_is_named_as_it_was_given_and_its_value_is_not() {
        for (url, variables, start) in [
            ("a?sslmode=secret", "", "sslmode in the URL: fliplog takes one of disable, allow, "),
            ("a", "PGSSLMODE=secret", "PGSSLMODE: fliplog takes one of"),
            ("a", "PGGSSENCMODE=require", "PGGSSENCMODE: fliplog takes one of disable, prefer"),
            ("a", "PGREQUIREAUTH=md5", "PGREQUIREAUTH: fliplog does not support it"),
            ("a?sslmode=verify-full&sslcrl=x", "", "sslcrl in the URL: fliplog does not support"),
            ("a", "PGSERVICE=secret", "service or PGSERVICE: it is not in"),
            ("ann:secret/d", "", "port in the URL: expected a number"),
            ("a,b?port=1,2,3", "", "port in the URL: expected one, or one for each host"),
            ("a?connect_timeout=soon", "", "connect_timeout in the URL: expected a whole number"),
            ("a?colour=secret", "", "the URL: there is no option \"colour\""),
            ("a?password=top&secret=1", "", "expected a URL"),
            ("[::1/d", "", "expected a URL"),
        ] {
            let error = shown(url, variables);
            assert!(error.starts_with(start) && !error.contains("secret"), "{url}: {error}");
        }
    }
}
