//! A database's URL. It prints without its password.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls;
use crate::store::StoreError;

const SILENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Address {
    pub(super) config: Config,
    pub(super) tls: MakeRustlsConnect,
}

impl Address {
    pub fn is_url(text: &str) -> bool {
        ["postgres://", "postgresql://"].iter().any(|scheme| text.starts_with(scheme))
    }

    /// No error quotes the URL, since a mistyped one may have its password anywhere.
    pub fn parse(url: &str) -> Result<Address, StoreError> {
        let malformed = || {
            StoreError::Failed(
                "expected a URL such as postgres://user:password@host:5432/database?sslmode=verify-full, \
                 with any of @ ? % in the password written as %40 %3F %25",
            )
        };
        let (base, query) = url.trim().split_once('?').unwrap_or((url.trim(), ""));
        if !Address::is_url(base) || base.matches('@').count() > 1 || query.contains('@') {
            return Err(malformed());
        }
        // The driver does not know these, and leaves the checking of certificates to its caller.
        let (mut verifies, mut roots, mut kept) = (false, None, Vec::new());
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=') {
                Some(("sslmode", "verify-ca" | "verify-full")) => verifies = true,
                Some(("sslrootcert", "system")) => verifies = true,
                Some(("sslrootcert", path)) => {
                    (verifies, roots) = (
                        true,
                        Some(percent_encoding::percent_decode_str(path).decode_utf8_lossy()),
                    );
                }
                _ => kept.push(parameter),
            }
        }
        let mut config: Config =
            format!("{base}?{}", kept.join("&")).parse().map_err(|_| malformed())?;
        if verifies {
            config.ssl_mode(SslMode::Require);
        }
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            config.host_path("/var/run/postgresql").host_path("/tmp");
        }
        // A standby could show less than a client has been told.
        config.target_session_attrs(TargetSessionAttrs::ReadWrite).application_name("fliplog");
        config.connect_timeout(SILENCE / 3).keepalives_idle(SILENCE).tcp_user_timeout(2 * SILENCE);
        let tls = tls::connector(verifies, roots.as_deref().map(Path::new))?;
        Ok(Address { config, tls })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(host)) => {
                format!("{host}:{}", self.config.get_ports().first().unwrap_or(&5432))
            }
            Some(Host::Unix(folder)) => folder.display().to_string(),
            None => "its address".to_owned(),
        };
        let name = self.config.get_dbname().or(self.config.get_user()).unwrap_or("of this user");
        write!(out, "the database {name} at {host}")
    }
}
