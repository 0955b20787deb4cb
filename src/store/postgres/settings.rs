//! libpq's connection options, each from the first that has it: the URL, a service file, a variable.
//!
//! No error quotes the URL or a value, since a mistyped URL may have its password anywhere.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::formats::encoding::decode_whole;
use crate::store::StoreError;

pub const SCHEMES: [&str; 2] = ["postgres://", "postgresql://"];

/// Each option, and its variable if it has one.
const OPTIONS: [(&str, &str); 43] = [
    ("application_name", "PGAPPNAME"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("client_encoding", ""),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("dbname", "PGDATABASE"),
    ("fallback_application_name", ""),
    ("gssdelegation", ""),
    ("gssencmode", "PGGSSENCMODE"),
    ("gsslib", ""),
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("keepalives", ""),
    ("keepalives_count", ""),
    ("keepalives_idle", ""),
    ("keepalives_interval", ""),
    ("keepalives_retries", ""),
    ("krbsrvname", ""),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
    ("options", "PGOPTIONS"),
    ("passfile", "PGPASSFILE"),
    ("password", "PGPASSWORD"),
    ("port", "PGPORT"),
    ("replication", ""),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
    ("requiressl", "PGREQUIRESSL"),
    ("service", "PGSERVICE"),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("sslcert", "PGSSLCERT"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslcompression", ""),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("sslkey", "PGSSLKEY"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslpassword", ""),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslsni", "PGSSLSNI"),
    ("target_session_attrs", ""),
    ("tcp_user_timeout", ""),
    ("user", "PGUSER"),
];

/// Gives a variable's value.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<OsString>;

enum Origin {
    Url,
    Service(PathBuf),
    Variable(&'static str),
}

struct Setting {
    value: Vec<u8>,
    origin: Origin,
}

pub struct Settings {
    values: BTreeMap<&'static str, Setting>,
    home: Option<PathBuf>,
}

fn known(name: &[u8]) -> Option<&'static str> {
    OPTIONS.iter().map(|&(option, _)| option).find(|option| option.as_bytes() == name)
}

fn malformed() -> StoreError {
    StoreError::Failed(
        "expected a URL such as postgres://user:password@host:5432/database?sslmode=verify-full, \
         with any of @ ? & % in the password written as %40 %3F %26 %25",
    )
}

fn decode(text: &str) -> Vec<u8> {
    percent_decode_str(text).collect()
}

/// The options after a URL's `?`. Repeated hosts and ports make a list, and otherwise the last wins.
fn query_options(query: &str) -> Result<BTreeMap<&'static str, Vec<u8>>, StoreError> {
    let mut options: BTreeMap<&str, Vec<u8>> = BTreeMap::new();
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        // JDBC's spelling, which libpq takes too.
        let parameter = if parameter == "ssl=true" { "sslmode=require" } else { parameter };
        let (name, value) = parameter.split_once('=').ok_or_else(malformed)?;
        let Some(option) = known(&decode(name)) else {
            // The name may be the rest of a password that has a `&`, and then must not be shown.
            if options.contains_key("password") {
                return Err(malformed());
            }
            return Err(unknown("the URL", name));
        };
        if matches!(option, "host" | "hostaddr" | "port")
            && let Some(list) = options.get_mut(option)
        {
            list.push(b',');
            list.extend(decode(value));
        } else {
            options.insert(option, decode(value));
        }
    }
    Ok(options)
}

impl Settings {
    pub fn gather(url: &str, environment: Environment) -> Result<Settings, StoreError> {
        let home = environment("HOME").map(PathBuf::from);
        let mut settings = Settings { values: BTreeMap::new(), home };
        settings.read_url(url.trim())?;
        let service = settings.text("service").map(Cow::into_owned);
        let service = service.or_else(|| environment("PGSERVICE")?.into_string().ok());
        if let Some(service) = service.filter(|service| !service.is_empty()) {
            settings.read_service(&service, environment)?;
        }
        for (option, variable) in OPTIONS.into_iter().filter(|(_, variable)| !variable.is_empty()) {
            if let Some(value) = environment(variable) {
                let setting =
                    Setting { value: value.into_vec(), origin: Origin::Variable(variable) };
                settings.values.entry(option).or_insert(setting);
            }
        }
        Ok(settings)
    }

    fn read_url(&mut self, url: &str) -> Result<(), StoreError> {
        let rest = SCHEMES.iter().find_map(|it| url.strip_prefix(it)).ok_or_else(malformed)?;
        let (base, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (account, place) = base.split_once('@').unwrap_or(("", base));
        if place.contains('@') || query.contains('@') {
            return Err(malformed());
        }
        let (user, password) = account.split_once(':').unwrap_or((account, ""));
        let (servers, dbname) = place.split_once('/').unwrap_or((place, ""));
        let mut hosts = Vec::new();
        let mut ports = Vec::new();
        for server in servers.split(',') {
            let (host, port) = host_and_port(server).ok_or_else(malformed)?;
            hosts.push(host);
            ports.push(port);
        }
        for (option, part) in [
            ("user", user),
            ("password", password),
            ("host", &hosts.join(",")),
            ("port", &ports.join(",")),
            ("dbname", dbname),
        ] {
            if !part.is_empty() {
                self.values.insert(option, Setting { value: decode(part), origin: Origin::Url });
            }
        }
        for (option, value) in query_options(query)? {
            self.values.insert(option, Setting { value, origin: Origin::Url });
        }
        Ok(())
    }

    fn read_service(&mut self, service: &str, environment: Environment) -> Result<(), StoreError> {
        let own = environment("PGSERVICEFILE").map(PathBuf::from);
        let own = own.or_else(|| self.in_home(".pg_service.conf"));
        let shared = environment("PGSYSCONFDIR").map(|it| Path::new(&it).join("pg_service.conf"));
        let heading = format!("[{service}]");
        for path in own.into_iter().chain(shared.filter(|path| path.exists())) {
            let text = read_text(&path)?;
            let mut lines = text.lines().map(str::trim);
            if !lines.any(|line| line == heading) {
                continue;
            }
            let section = lines.take_while(|line| !line.starts_with('['));
            for line in section.filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let (name, value) = line.split_once('=').unwrap_or_default();
                let option = known(name.trim().as_bytes());
                let option = option.ok_or_else(|| unknown(path.display(), name))?;
                let origin = Origin::Service(path.clone());
                let setting = Setting { value: value.trim_start().into(), origin };
                self.values.entry(option).or_insert(setting);
            }
            return Ok(());
        }
        Err(StoreError::Database {
            place: "service or PGSERVICE".to_owned(),
            cause: "it is not in PGSERVICEFILE, ~/.pg_service.conf or PGSYSCONFDIR".to_owned(),
            is_away: false,
        })
    }

    /// An empty value counts as none, though it still overrides a variable.
    pub fn bytes(&self, option: &str) -> Option<&[u8]> {
        let value = &self.values.get(option)?.value;
        if value.is_empty() { None } else { Some(value) }
    }

    pub fn text(&self, option: &str) -> Option<Cow<'_, str>> {
        self.bytes(option).map(String::from_utf8_lossy)
    }

    /// The file that the option names, or else the `usual` one in the home folder if it is there.
    pub fn file(&self, option: &str, usual: &str) -> Option<PathBuf> {
        match self.bytes(option) {
            Some(path) => Some(OsStr::from_bytes(path).into()),
            None => self.in_home(usual),
        }
    }

    /// The file of this name in the home folder, if it is there.
    pub fn in_home(&self, name: &str) -> Option<PathBuf> {
        self.home.as_ref().map(|home| home.join(name)).filter(|path| path.exists())
    }

    pub fn is_in_url(&self, option: &str) -> bool {
        matches!(self.origin(option), Some(Origin::Url))
    }

    fn origin(&self, option: &str) -> Option<&Origin> {
        self.values.get(option).map(|setting| &setting.origin)
    }

    /// What the option's value stands for among `choices`.
    pub fn choice<T: Copy>(
        &self,
        option: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, StoreError> {
        let Some(value) = self.text(option) else { return Ok(None) };
        if let Some(&(_, chosen)) = choices.iter().find(|(name, _)| *name == value) {
            return Ok(Some(chosen));
        }
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Err(self.error(option, format!("fliplog takes one of {}", names.join(", "))))
    }

    /// For options that ask for a check which is not made here. To ignore one would be unsafe.
    pub fn refuse(&self, options: &[&str]) -> Result<(), StoreError> {
        match options.iter().find(|option| self.bytes(option).is_some()) {
            Some(option) => Err(self.error(option, "fliplog does not support it")),
            None => Ok(()),
        }
    }

    /// An error that names the option as it was given.
    pub fn error(&self, option: &str, cause: impl Into<String>) -> StoreError {
        let place = match self.origin(option) {
            Some(Origin::Url) | None => format!("{option} in the URL"),
            Some(Origin::Service(path)) => format!("{option} in {}", path.display()),
            Some(Origin::Variable(variable)) => (*variable).to_owned(),
        };
        StoreError::Database { place, cause: cause.into(), is_away: false }
    }
}

fn unknown(place: impl Display, name: &str) -> StoreError {
    StoreError::Database {
        place: place.to_string(),
        cause: format!("there is no option {name:?}"),
        is_away: false,
    }
}

/// An IPv6 address stands in brackets. A missing port is empty.
fn host_and_port(server: &str) -> Option<(&str, &str)> {
    let Some(bracketed) = server.strip_prefix('[') else {
        return Some(server.split_once(':').unwrap_or((server, "")));
    };
    let (host, rest) = bracketed.split_once(']')?;
    let port = if rest.is_empty() { "" } else { rest.strip_prefix(':')? };
    Some((host, port))
}

pub fn read_text(path: &Path) -> Result<String, StoreError> {
    let bytes = std::fs::read(path).map_err(|cause| StoreError::Io { path: path.into(), cause })?;
    Ok(decode_whole(&bytes).to_string())
}
