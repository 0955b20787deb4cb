//! Whether the database's certificate is to be trusted.
//!
//! rustls decides by the web's rules. PostgreSQL's manual makes certificates that those refuse: of
//! version 1, or marked as an authority, and with the host only as the common name. They are taken
//! too, but only under the operator's own roots.

use std::net::IpAddr;
use std::sync::LazyLock;

use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use tokio_rustls::rustls::crypto::{
    WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key,
};
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

use super::certificate::{
    ALTERNATIVE_NAMES, AUTHORITY_KEY_ID, BASIC_CONSTRAINTS, Certificate, DNS_NAME, IP_ADDRESS,
    NAME_CONSTRAINTS, SUBJECT_KEY_ID,
};

const MOST_INTERMEDIATES: usize = 6;
/// The basic constraints `CA:TRUE`, with no limit on the length of a chain.
const IS_AUTHORITY: &[u8] = &[0x30, 3, 1, 1, 0xff];

static SYSTEM_ROOTS: LazyLock<RootCertStore> =
    LazyLock::new(|| store(rustls_native_certs::load_native_certs().certs));

#[derive(Debug)]
pub enum Trust {
    /// The connection is encrypted, and nothing is checked.
    Anyone,
    /// Anybody can get a certificate from these roots, so the name is always checked.
    System,
    File {
        roots: Vec<CertificateDer<'static>>,
        checks_name: bool,
    },
}

#[derive(Debug)]
pub struct Verifier {
    pub trust: Trust,
    pub algorithms: WebPkiSupportedAlgorithms,
}

fn store(roots: Vec<CertificateDer<'static>>) -> RootCertStore {
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(roots);
    store
}

fn parse<'a>(der: &'a CertificateDer<'_>) -> Result<Certificate<'a>, Error> {
    Certificate::parse(der).ok_or(CertificateError::BadEncoding.into())
}

fn parse_all<'a>(all: &'a [CertificateDer<'_>]) -> Vec<Certificate<'a>> {
    all.iter().filter_map(|der| Certificate::parse(der)).collect()
}

fn refusal(why: impl std::fmt::Display) -> Error {
    Error::General(format!("its certificate {why}"))
}

/// Says what to do where rustls would give only the name of a rule.
fn explain(error: Error, roots: &str) -> Error {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => {
            refusal(format_args!("was not issued by {roots}"))
        }
        Error::InvalidCertificate(CertificateError::Other(rule)) => refusal(format_args!(
            "was not issued by {roots}, or must be reissued as X.509 version 3 with CA:FALSE and a \
             subjectAltName ({rule})"
        )),
        error => error,
    }
}

/// It has no extension that would restrict its use.
fn is_plain(certificate: &Certificate) -> bool {
    let harmless = [SUBJECT_KEY_ID, AUTHORITY_KEY_ID, BASIC_CONSTRAINTS, ALTERNATIVE_NAMES];
    certificate.extensions.iter().all(|(identifier, _)| harmless.contains(identifier))
}

fn constrains_names(certificate: &Certificate) -> bool {
    certificate.extension(NAME_CONSTRAINTS).is_some()
}

impl Verifier {
    /// Whether it is itself a root, or plain certificates lead from it to one.
    fn has_plain_chain(
        &self,
        own: &Certificate,
        others: &[Certificate],
        roots: &[Certificate],
        now: u64,
    ) -> bool {
        if roots.iter().any(|root| root.der == own.der) {
            return true;
        }
        let mut last = Some(own).filter(|own| is_plain(own));
        for _ in 0..=MOST_INTERMEDIATES {
            let Some(issued) = last else { break };
            let is_issuer = |it: &Certificate| {
                it.validity.contains(&now) && it.has_issued(issued, self.algorithms.all)
            };
            if roots.iter().any(|root| !constrains_names(root) && is_issuer(root)) {
                return true;
            }
            last = others.iter().find(|it| {
                is_plain(it)
                    && it.extension(BASIC_CONSTRAINTS) == Some(IS_AUTHORITY)
                    && is_issuer(it)
            });
        }
        false
    }
}

/// libpq's rule: the common name counts unless there is a subjectAltName of the host's own kind.
fn check_name(own: &Certificate, host: &str, takes_any_name: bool) -> Result<(), Error> {
    let (ips, mut names) = (own.alternative_names(IP_ADDRESS), own.alternative_names(DNS_NAME));
    let ip = host.parse::<IpAddr>().ok();
    if takes_any_name && if ip.is_some() { ips.is_empty() } else { names.is_empty() } {
        names.extend(own.common_name());
    }
    let ips = ips.into_iter().filter_map(|bytes| {
        let short = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
        short.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()
    });
    let (ips, names): (Vec<_>, Vec<_>) =
        (ips.collect(), names.into_iter().map(String::from_utf8_lossy).collect());
    let domain = host.split_once('.').map(|(_, domain)| domain).filter(|_| ip.is_none());
    let fits = |name: &str| match name.strip_prefix("*.") {
        Some(rest) => domain.is_some_and(|domain| domain.eq_ignore_ascii_case(rest)),
        None => name.eq_ignore_ascii_case(host) && (ip.is_none() || takes_any_name),
    };
    if ip.is_some_and(|ip| ips.contains(&ip)) || names.iter().any(|name| fits(name)) {
        return Ok(());
    }
    let all: Vec<String> =
        names.into_iter().map(String::from).chain(ips.iter().map(IpAddr::to_string)).collect();
    Err(refusal(format_args!(
        "is for {all:?}, not {host}. Use that name as the host, reissue it, or set sslmode=verify-ca"
    )))
}

/// As the number YYYYMMDDhhmmss.
fn calendar_time(now: UnixTime) -> Option<u64> {
    let now = jiff::Timestamp::from_second(now.as_secs().try_into().ok()?).ok()?;
    let now = jiff::tz::Offset::UTC.to_datetime(now);
    let parts = [now.month(), now.day(), now.hour(), now.minute(), now.second()];
    Some(parts.iter().fold(now.year() as u64, |time, &part| time * 100 + part as u64))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        others: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let check_chain = |roots: &RootCertStore| {
            let own = ParsedCertificate::try_from(own)?;
            verify_server_cert_signed_by_trust_anchor(&own, roots, others, now, self.algorithms.all)
                .map(|()| own)
        };
        match &self.trust {
            Trust::Anyone => {}
            Trust::System => {
                let roots = "a root that this system trusts (sslrootcert can name another)";
                verify_server_name(
                    &check_chain(&SYSTEM_ROOTS).map_err(|it| explain(it, roots))?,
                    host,
                )?;
            }
            Trust::File { roots, checks_name } => {
                let by_the_web = check_chain(&store(roots.clone()));
                let (own, others, roots) = (parse(own)?, parse_all(others), parse_all(roots));
                let now = calendar_time(now).ok_or(Error::FailedToGetCurrentTime)?;
                if !own.validity.contains(&now) {
                    return Err(refusal("has expired, or is not valid yet"));
                } else if let Err(error) = by_the_web
                    && !self.has_plain_chain(&own, &others, &roots, now)
                {
                    return Err(explain(error, "a root in sslrootcert"));
                }
                if *checks_name {
                    // rustls applies an issuer's constraints only to alternative names, by their kind.
                    let takes_any_name = !others.iter().chain(&roots).any(constrains_names);
                    check_name(&own, &host.to_str(), takes_any_name)?;
                }
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms =
            self.algorithms.mapping.iter().find(|(scheme, _)| *scheme == signed.scheme);
        match parse(own)?.has_signed(message, signed.signature(), algorithms.map_or(&[], |it| it.1))
        {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature_with_raw_key(
            message,
            &parse(own)?.key_info.into(),
            signed,
            &self.algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
