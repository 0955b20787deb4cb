//! TLS to the database, with the meanings that libpq gives its options.

mod certificate;
mod host_name;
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
/// Each name with its minor version.
const VERSIONS: [(&str, u8); 4] = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];

/// The TLS options. Their files are read for each connection, so they can be renewed under a
/// running server.
#[derive(Clone)]
pub struct Tls {
    pub mode: Mode,
    /// The file of roots. With none, the modes that verify use the system's roots.
    roots: Option<PathBuf>,
    identity: Option<Identity>,
    versions: Vec<&'static SupportedProtocolVersion>,
    sends_name: bool,
}

/// The files of the client's own certificate.
#[derive(Clone)]
struct Identity {
    certificate: PathBuf,
    key: PathBuf,
}

impl Tls {
    pub fn new(settings: &Settings) -> Result<Tls, StoreError> {
        let mode = mode(settings)?;
        let roots = if trusts_system(settings) {
            None
        } else {
            settings.file("sslrootcert", ".postgresql/root.crt")
        };
        let verifies = match mode {
            Mode::Disable => false,
            Mode::Allow | Mode::Prefer | Mode::Require => roots.is_some(),
            Mode::VerifyCa | Mode::VerifyFull => true,
        };
        if verifies {
            refuse_revocation_lists(settings)?;
        }
        Ok(Tls {
            mode,
            roots,
            identity: Identity::find(settings, mode)?,
            versions: versions(settings)?,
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
            Some(identity) => {
                builder.with_client_cert_resolver(Arc::new(identity.load(&provider)?))
            }
            None => builder.with_no_client_auth(),
        };
        config.enable_sni = self.sends_name;
        // `sslnegotiation=direct` needs ALPN.
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(config)
    }
}

impl Identity {
    fn find(settings: &Settings, mode: Mode) -> Result<Option<Identity>, StoreError> {
        let is_allowed = settings.choice("sslcertmode", &[("disable", false), ("allow", true)])?;
        if mode == Mode::Disable || is_allowed == Some(false) {
            return Ok(None);
        }
        let Some(certificate) = settings.file("sslcert", ".postgresql/postgresql.crt") else {
            return Ok(None);
        };
        let Some(key) = settings.file("sslkey", ".postgresql/postgresql.key") else {
            return Err(unusable(&certificate, "this client certificate needs sslkey"));
        };
        Ok(Some(Identity { certificate, key }))
    }

    /// The key is compared here, since rustls's own check refuses a certificate of version 1.
    fn load(&self, provider: &CryptoProvider) -> Result<SingleCertAndKey, StoreError> {
        let chain = certificates(&self.certificate)?;
        let bad_key = |why| unusable(&self.key, why);
        let key = PrivateKeyDer::from_pem_slice(read_text(&self.key)?.as_bytes()).map_err(|_| {
            bad_key("found no unencrypted private key in PEM form, and sslpassword is not supported")
        })?;
        let signer = provider.key_provider.load_private_key(key).map_err(|_| {
            bad_key("sslkey must be RSA of 2,048 to 4,096 bits, P-256, P-384 or Ed25519")
        })?;
        let certified = chain.first().and_then(|first| Certificate::parse(first)?.public_key());
        if signer.public_key().as_deref() != certified.as_deref() {
            return Err(bad_key("this sslkey is not the key of sslcert"));
        }
        Ok(CertifiedKey::new(chain, signer).into())
    }
}

fn trusts_system(settings: &Settings) -> bool {
    settings.bytes("sslrootcert") == Some(b"system")
}

fn mode(settings: &Settings) -> Result<Mode, StoreError> {
    Ok(match settings.choice("sslmode", &MODES)? {
        Some(Mode::Disable) => Mode::Disable,
        _ if trusts_system(settings) => Mode::VerifyFull,
        Some(mode) => mode,
        // libpq would go on in the clear if the check failed, which nobody means by such a URL.
        None if settings.is_in_url("sslrootcert") => Mode::VerifyFull,
        None if settings.bytes("requiressl") == Some(b"1") => Mode::Require,
        None => Mode::Prefer,
    })
}

fn refuse_revocation_lists(settings: &Settings) -> Result<(), StoreError> {
    settings.refuse(&["sslcrl", "sslcrldir"])?;
    match settings.in_home(".postgresql/root.crl") {
        Some(path) => {
            Err(unusable(&path, "fliplog does not support lists of revoked certificates"))
        }
        None => Ok(()),
    }
}

fn versions(settings: &Settings) -> Result<Vec<&'static SupportedProtocolVersion>, StoreError> {
    let least = settings.choice("ssl_min_protocol_version", &VERSIONS)?.unwrap_or(2);
    let most = settings.choice("ssl_max_protocol_version", &VERSIONS[2..])?.unwrap_or(3);
    if least > most {
        return Err(settings.error("ssl_max_protocol_version", "it is below the minimum"));
    }
    let mut versions = Vec::new();
    if most >= 3 {
        versions.push(&version::TLS13);
    }
    if least <= 2 {
        versions.push(&version::TLS12);
    }
    Ok(versions)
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
