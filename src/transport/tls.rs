//! The server's side of TLS.

use std::path::Path;
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// Why TLS cannot be offered.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TlsError(String);

/// Reads a certificate chain and its private key, both in PEM.
pub fn acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor, TlsError> {
    let chain = read(certificate, "certificate", |pem| {
        CertificateDer::from_pem_slice(pem)?;
        CertificateDer::pem_slice_iter(pem).collect()
    })?;
    let private = read(key, "unencrypted private key", PrivateKeyDer::from_pem_slice)?;
    #[allow(
        deprecated,
        reason = "the post-quantum provider would double the time of a first build"
    )]
    let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()))
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, private));
    match config {
        Ok(config) => Ok(TlsAcceptor::from(Arc::new(config))),
        Err(cause) => Err(TlsError(format!(
            "{} and {} cannot be used together: {cause}",
            certificate.display(),
            key.display()
        ))),
    }
}

fn read<T>(
    path: &Path,
    what: &str,
    parse: impl FnOnce(&[u8]) -> Result<T, pem::Error>,
) -> Result<T, TlsError> {
    let bytes =
        std::fs::read(path).map_err(|cause| TlsError(format!("{}: {cause}", path.display())))?;
    // The parser's own errors can quote the file, which may be a secret.
    parse(crate::formats::encoding::decode_whole(&bytes).as_bytes())
        .map_err(|_| TlsError(format!("{}: found no {what} in PEM form", path.display())))
}
