//! The server's catalog. It catches up on a thread of its own, where that delays no move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::runtime::Handle;
use tokio::sync::Mutex;

use super::catalog::Catalog;
use crate::protocol::Unavailable;
use crate::store::Store;

pub struct Lobby {
    store: Arc<dyn Store>,
    /// None until it is first needed.
    catalog: Arc<Mutex<Option<Catalog>>>,
    is_failing: AtomicBool,
}

impl Lobby {
    pub fn new(store: Arc<dyn Store>) -> Lobby {
        Lobby { store, catalog: Arc::default(), is_failing: AtomicBool::new(false) }
    }

    /// Puts a question to the catalog once it has caught up.
    pub async fn consult<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Catalog) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        self.with_catalog(false, question).await
    }

    /// Checkpoints the catalog, so that the next start has nothing to catch up on.
    pub async fn save(&self) {
        let _ = self.with_catalog(true, |_| ()).await;
    }

    async fn with_catalog<T: Send + 'static>(
        &self,
        must_save: bool,
        question: impl FnOnce(&Catalog) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let mut kept = Arc::clone(&self.catalog).lock_owned().await;
        let store = Arc::clone(&self.store);
        let work = async move {
            let catalog = match &mut *kept {
                Some(catalog) => catalog,
                None => kept.insert(Catalog::open(&*store).await),
            };
            catalog.catch_up(&*store).await.map_err(|error| error.to_string())?;
            if must_save || catalog.is_checkpoint_due() {
                catalog.save(&*store).await;
            }
            Ok(question(catalog))
        };
        let runtime = Handle::current();
        let answer = tokio::task::spawn_blocking(move || runtime.block_on(work)).await;
        let answer = answer.unwrap_or_else(|stopped| Err(stopped.to_string()));
        let was_failing = self.is_failing.swap(answer.is_err(), Ordering::Relaxed);
        answer.map_err(|error| {
            if !was_failing {
                tracing::error!("games cannot be listed: {error}");
            }
            Unavailable::CannotRead
        })
    }
}
