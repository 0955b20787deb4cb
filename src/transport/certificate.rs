//! The server's certificate, which can be renewed while it runs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;

use super::tls::{self, TlsError};

#[derive(Debug)]
pub struct Certificate {
    chain: PathBuf,
    key: PathBuf,
    latest: RwLock<Arc<ServerConfig>>,
}

impl Certificate {
    pub fn load(chain: &Path, key: &Path) -> Result<Arc<Certificate>, TlsError> {
        let latest = RwLock::new(Arc::clone(tls::acceptor(chain, key)?.config()));
        Ok(Arc::new(Certificate { chain: chain.to_owned(), key: key.to_owned(), latest }))
    }

    /// Reads the files again, for connections from now on. If that fails, nothing changes.
    pub fn reload(&self) -> Result<(), TlsError> {
        let renewed = Arc::clone(tls::acceptor(&self.chain, &self.key)?.config());
        *self.latest.write().unwrap_or_else(PoisonError::into_inner) = renewed;
        Ok(())
    }

    pub fn acceptor(self: &Arc<Certificate>) -> TlsAcceptor {
        let mut config = ServerConfig::clone(&self.latest());
        config.cert_resolver = Arc::clone(self) as Arc<dyn ResolvesServerCert>;
        Arc::new(config).into()
    }

    fn latest(&self) -> Arc<ServerConfig> {
        Arc::clone(&self.latest.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.latest().cert_resolver.resolve(hello)
    }
}
