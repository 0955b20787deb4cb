//! TLS to the database, with the meanings that libpq gives its options.

mod certificate;
mod stream;
mod trust;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_rustls::rustls::{ClientConfig, SupportedProtocolVersion, version};

use super::settings::{Settings, read_text};
use crate::store::StoreError;
use certificate::Certificate;
pub use stream::{Connector, TlsStream};
use trust::{Trust, Verifier};

/// `sslmode`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

const MODES: [(&str, Mode); 6] = [
    ("disable", Mode::Disable),
    ("allow", Mode::Allow),
    ("prefer", Mode::Prefer),
    ("require", Mode::Require),
    ("verify-ca", Mode::VerifyCa),
    ("verify-full", Mode::VerifyFull),
];
const VERSIONS: [(&str, u8); 4] = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];

/// Its files are read for each connection, so they can be renewed under a running server.
#[derive(Clone)]
pub struct Tls {
    pub mode: Mode,
    /// With none, the modes that verify use the system's.
    roots: Option<PathBuf>,
    /// The client's certificate and its key.
    identity: Option<(PathBuf, PathBuf)>,
    versions: Vec<&'static SupportedProtocolVersion>,
    sends_name: bool,
}

impl Tls {
    pub fn new(settings: &Settings) -> Result<Tls, StoreError> {
        let trusts_system = settings.bytes("sslrootcert") == Some(b"system");
        let mode = match settings.choice("sslmode", &MODES)? {
            Some(Mode::Disable) => Mode::Disable,
            _ if trusts_system => Mode::VerifyFull,
            Some(mode) => mode,
            // libpq would go on in the clear if the check failed, which nobody means by such a URL.
            None if settings.is_in_url("sslrootcert") => Mode::VerifyFull,
            None if settings.bytes("requiressl") == Some(b"1") => Mode::Require,
            None => Mode::Prefer,
        };
        let file = |option, usual| settings.path(option).or_else(|| settings.in_home(usual));
        let roots = file("sslrootcert", ".postgresql/root.crt").filter(|_| !trusts_system);
        if mode != Mode::Disable
            && (roots.is_some() || matches!(mode, Mode::VerifyCa | Mode::VerifyFull))
        {
            settings.refuse(&["sslcrl", "sslcrldir"])?;
            if let Some(path) = settings.in_home(".postgresql/root.crl") {
                return Err(unusable(
                    &path,
                    "fliplog does not support lists of revoked certificates",
                ));
            }
        }
        let sends_certificate =
            settings.choice("sslcertmode", &[("disable", false), ("allow", true)])?;
        let certificate = file("sslcert", ".postgresql/postgresql.crt")
            .filter(|_| mode != Mode::Disable && sends_certificate != Some(false));
        let identity = certificate.map(|certificate| {
            let key = file("sslkey", ".postgresql/postgresql.key");
            let missing = || unusable(&certificate, "this client certificate needs sslkey");
            key.ok_or_else(missing).map(|key| (certificate, key))
        });
        let least = settings.choice("ssl_min_protocol_version", &VERSIONS)?.unwrap_or(2);
        let most = settings.choice("ssl_max_protocol_version", &VERSIONS[2..])?.unwrap_or(3);
        if least > most {
            return Err(settings.error("ssl_max_protocol_version", "it is below the minimum"));
        }
        let versions = [(3, &version::TLS13), (2, &version::TLS12)].into_iter();
        let versions = versions.filter(|(minor, _)| (least..=most).contains(minor));
        Ok(Tls {
            mode,
            roots,
            identity: identity.transpose()?,
            versions: versions.map(|(_, version)| version).collect(),
            sends_name: settings.bytes("sslsni").is_none_or(|value| value == b"1"),
        })
    }

    pub fn client_config(&self) -> Result<ClientConfig, StoreError> {
        #[allow(
            deprecated,
            reason = "the post-quantum provider would double the time of a first build"
        )]
        let provider = Arc::new(ring::default_provider());
        let trust = match (&self.roots, self.mode) {
            (Some(path), mode) => Trust::File {
                certificates: certificates(path)?,
                checks_name: mode == Mode::VerifyFull,
            },
            (None, Mode::VerifyCa | Mode::VerifyFull) => Trust::System,
            (None, _) => Trust::Anyone,
        };
        let verifier = Verifier { trust, algorithms: provider.signature_verification_algorithms };
        let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_protocol_versions(&self.versions)
            .or(Err(StoreError::Failed("TLS cannot be set up")))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match &self.identity {
            Some((certificate, key)) => {
                builder.with_client_cert_resolver(Arc::new(identity(certificate, key, &provider)?))
            }
            None => builder.with_no_client_auth(),
        };
        config.enable_sni = self.sends_name;
        // `sslnegotiation=direct` needs it.
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(config)
    }
}

fn unusable(path: &Path, why: &str) -> StoreError {
    StoreError::Io { path: path.to_owned(), cause: io::Error::other(why) }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, StoreError> {
    let found: Vec<_> =
        CertificateDer::pem_slice_iter(read_text(path)?.as_bytes()).flatten().collect();
    if found.is_empty() {
        Err(unusable(path, "found no certificate in PEM form"))
    } else {
        Ok(found)
    }
}

/// rustls's own way to pair them refuses a certificate of version 1.
fn identity(
    certificate: &Path,
    key: &Path,
    provider: &CryptoProvider,
) -> Result<SingleCertAndKey, StoreError> {
    let chain = certificates(certificate)?;
    let private = PrivateKeyDer::from_pem_slice(read_text(key)?.as_bytes()).map_err(|_| {
        unusable(
            key,
            "found no unencrypted private key in PEM form, and sslpassword is not supported",
        )
    })?;
    let signer = (provider.key_provider.load_private_key(private)).map_err(|_| {
        unusable(key, "sslkey must be RSA of 2,048 to 4,096 bits, P-256, P-384 or Ed25519")
    })?;
    let certified = chain.first().and_then(|first| Certificate::parse(first)?.public_key());
    if signer.public_key().as_deref() != certified.as_deref() {
        return Err(unusable(key, "this sslkey is not the key of sslcert"));
    }
    Ok(CertifiedKey::new(chain, signer).into())
}
