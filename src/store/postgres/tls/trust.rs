//! Whether the database's certificate is to be trusted. rustls checks every chain. What is decided
//! here is which certificates of the operator's file are roots, and whether that file pins the host's.

use std::sync::LazyLock;

use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use tokio_rustls::rustls::crypto::{
    WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key,
};
use tokio_rustls::rustls::pki_types::{
    CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime,
};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

use super::certificate::{Certificate, refusal};
use super::host_name;

static SYSTEM_ROOTS: LazyLock<RootCertStore> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots
});

#[derive(Debug)]
pub enum Trust {
    /// The connection is encrypted, and nothing is checked.
    Anyone,
    /// Anybody can get a certificate from these roots, so the name is always checked.
    System,
    File {
        certificates: Vec<CertificateDer<'static>>,
        checks_name: bool,
    },
}

#[derive(Debug)]
pub struct Verifier {
    pub trust: Trust,
    pub algorithms: WebPkiSupportedAlgorithms,
}

fn parse(der: &CertificateDer<'_>) -> Result<Certificate, Error> {
    Certificate::parse(der).ok_or(CertificateError::BadEncoding.into())
}

/// rustls takes the key only from a certificate of version 3, but PostgreSQL's manual can
/// make one of version 1.
fn public_key(der: &CertificateDer<'_>) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    parse(der)?.public_key().ok_or(CertificateError::BadEncoding.into())
}

/// Says what to do where rustls would give only the name of a rule.
fn explain(error: Error, roots: &str) -> Error {
    use CertificateError::{
        BadSignature, Expired, ExpiredContext, NotValidYetContext, UnknownIssuer,
    };
    match error {
        Error::InvalidCertificate(UnknownIssuer | BadSignature) => {
            refusal(format_args!("was not issued by {roots}"))
        }
        Error::InvalidCertificate(Expired | ExpiredContext { .. } | NotValidYetContext { .. }) => {
            refusal("or an intermediate has expired, or is not valid yet. Reissue that one")
        }
        Error::InvalidCertificate(rule) => refusal(format_args!(
            "was not issued by {roots}, or breaks a rule ({rule}). Reissue it as X.509 version 3 \
             with CA:FALSE and a subjectAltName, under intermediates with CA:TRUE, or pin it by \
             adding it to sslrootcert"
        )),
        error => error,
    }
}

/// An operator's file, sorted as OpenSSL sorts it. rustls would trust any certificate that it is
/// given as a root, whatever its dates and its constraints.
struct RootFile<'a> {
    roots: RootCertStore,
    /// An intermediate in the file must lead to a root, just like one that the host sends.
    intermediates: Vec<CertificateDer<'a>>,
    /// What is wrong with each root that is not used.
    complaints: String,
}

impl<'a> RootFile<'a> {
    fn sort(certificates: &[CertificateDer<'a>], now: UnixTime) -> RootFile<'a> {
        let mut file = RootFile {
            roots: RootCertStore::empty(),
            intermediates: Vec::new(),
            complaints: String::new(),
        };
        for der in certificates {
            let Some(certificate) = Certificate::parse(der) else { continue };
            let name = certificate.common_name().unwrap_or_default();
            if !certificate.is_self_issued() {
                file.intermediates.push(der.clone());
            } else if !certificate.is_valid_at(now) {
                file.complaints += &format!("; {name:?} has expired or is not valid yet: renew it");
            } else if !certificate.is_authority() {
                file.complaints += &format!("; {name:?} is no authority: reissue it with CA:TRUE");
            } else {
                file.roots.add_parsable_certificates([der.clone()]);
            }
        }
        file
    }
}

impl Verifier {
    fn check_chain(
        &self,
        server: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        roots: &RootCertStore,
        now: UnixTime,
    ) -> Result<(), Error> {
        let server = ParsedCertificate::try_from(server)?;
        let algorithms = self.algorithms.all;
        verify_server_cert_signed_by_trust_anchor(&server, roots, intermediates, now, algorithms)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        server: &CertificateDer<'_>,
        sent_intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match &self.trust {
            Trust::Anyone => {}
            Trust::System => {
                let roots = "a root that this system trusts (sslrootcert can name another)";
                self.check_chain(server, sent_intermediates, &SYSTEM_ROOTS, now)
                    .map_err(|error| explain(error, roots))?;
                verify_server_name(&ParsedCertificate::try_from(server)?, host)?;
            }
            Trust::File { certificates, checks_name } => {
                if !parse(server)?.is_valid_at(now) {
                    return Err(refusal("has expired, or is not valid yet. Reissue it"));
                }
                let is_pinned = certificates.iter().any(|it| it[..] == server[..]);
                if !is_pinned {
                    let mut file = RootFile::sort(certificates, now);
                    file.intermediates.extend_from_slice(sent_intermediates);
                    let roots = format!("a root in sslrootcert{}", file.complaints);
                    self.check_chain(server, &file.intermediates, &file.roots, now)
                        .map_err(|error| explain(error, &roots))?;
                }
                if *checks_name {
                    host_name::check(server, sent_intermediates.iter().chain(certificates), host)?;
                }
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        server: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = public_key(server)?;
        let key =
            webpki::RawPublicKeyEntity::try_from(&key).or(Err(CertificateError::BadEncoding))?;
        // In TLS 1.2 a scheme does not name the curve, so it can stand for several algorithms.
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        let mut algorithms = schemes.flat_map(|(_, algorithms)| algorithms.iter());
        if algorithms.any(|&it| key.verify_signature(it, message, signed.signature()).is_ok()) {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        server: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature_with_raw_key(message, &public_key(server)?, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
