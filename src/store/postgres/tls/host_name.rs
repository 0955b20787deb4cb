//! Whether a certificate is made out to the host. rustls reads only the subjectAltName. libpq also
//! takes the common name, which is all that the certificates of PostgreSQL's manual have.

use tokio_rustls::rustls::client::verify_server_name;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{CertificateError, Error};
use x509_cert::ext::pkix::name::GeneralName;

use super::certificate::{Certificate, refusal};

pub fn check<'a>(
    server: &CertificateDer<'_>,
    issuers: impl Iterator<Item = &'a CertificateDer<'a>>,
    host: &ServerName<'_>,
) -> Result<(), Error> {
    if let Ok(parsed) = ParsedCertificate::try_from(server)
        && verify_server_name(&parsed, host).is_ok()
    {
        return Ok(());
    }
    let server = Certificate::parse(server).ok_or(CertificateError::BadEncoding)?;
    // rustls applies an issuer's name constraints only to alternative names.
    let mut issuers = issuers.filter_map(|der| Certificate::parse(der));
    let is_constrained = issuers.any(|issuer| issuer.constrains_names());

    let mut names = Vec::new();
    if !is_constrained && let Some(common_name) = usable_common_name(&server, host) {
        if is_name_of(&common_name, host) {
            return Ok(());
        }
        names.push(common_name);
    }
    for name in server.alternative_names() {
        if let GeneralName::DnsName(name) = name {
            names.push(name.to_string());
        }
    }
    Err(refusal(format_args!(
        "is for {names:?}, not {}. Use its name as the host, reissue it with the host as a \
         subjectAltName, or set sslmode=verify-ca",
        host.to_str()
    )))
}

/// libpq's rule: the common name counts unless there is a subjectAltName of the host's own kind.
fn usable_common_name(server: &Certificate, host: &ServerName<'_>) -> Option<String> {
    let is_of_hosts_kind = |name: &GeneralName| match host {
        ServerName::IpAddress(_) => matches!(name, GeneralName::IpAddress(_)),
        _ => matches!(name, GeneralName::DnsName(_)),
    };
    if server.alternative_names().iter().any(is_of_hosts_kind) {
        return None;
    }
    server.common_name()
}

fn is_name_of(name: &str, host: &ServerName<'_>) -> bool {
    match (name.strip_prefix("*."), host) {
        (Some(domain), ServerName::DnsName(host)) => {
            host.as_ref().split_once('.').is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(domain))
        }
        _ => name.eq_ignore_ascii_case(&host.to_str()),
    }
}
