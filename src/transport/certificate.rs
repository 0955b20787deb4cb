//! The server's side of TLS, with a certificate that can be renewed while it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use arc_swap::ArcSwap;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert, ServerConfig};
use tokio_rustls::rustls::sign::CertifiedKey;

#[derive(Debug)]
pub struct Certificate {
    chain: PathBuf,
    key: PathBuf,
    latest: ArcSwap<CertifiedKey>,
}

impl Certificate {
    /// Reads a certificate chain and its private key, both in PEM.
    pub fn load(chain: &Path, key: &Path) -> anyhow::Result<Arc<Certificate>> {
        let latest = ArcSwap::from_pointee(read_pair(chain, key)?);
        Ok(Arc::new(Certificate { chain: chain.to_owned(), key: key.to_owned(), latest }))
    }

    /// Reads the files again, for connections from now on. If that fails, nothing changes.
    pub fn reload(&self) -> anyhow::Result<()> {
        let renewed = read_pair(&self.chain, &self.key)?;
        self.latest.store(Arc::new(renewed));
        Ok(())
    }

    pub fn acceptor(self: Arc<Certificate>) -> anyhow::Result<TlsAcceptor> {
        let builder = ServerConfig::builder_with_provider(provider());
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        Ok(Arc::new(builder.with_cert_resolver(self)).into())
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.latest.load_full())
    }
}

#[allow(deprecated, reason = "the post-quantum provider would double the time of a first build")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

fn read_pair(chain: &Path, key: &Path) -> anyhow::Result<CertifiedKey> {
    let certificates = read(chain, "certificate", |pem| {
        CertificateDer::from_pem_slice(pem)?;
        CertificateDer::pem_slice_iter(pem).collect()
    })?;
    let private = read(key, "unencrypted private key", PrivateKeyDer::from_pem_slice)?;
    CertifiedKey::from_der(certificates, private, &provider()).with_context(|| {
        format!("{} and {} cannot be used together", chain.display(), key.display())
    })
}

fn read<T>(
    path: &Path,
    what: &str,
    parse: fn(&[u8]) -> Result<T, pem::Error>,
) -> anyhow::Result<T> {
    let bytes = std::fs::read(path).context(path.display().to_string())?;
    // The parser's own errors can quote the file, which may be a secret.
    parse(crate::formats::encoding::decode_whole(&bytes).as_bytes())
        .map_err(|_| anyhow!("{}: found no {what} in PEM form", path.display()))
}
