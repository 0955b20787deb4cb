//! The flags that name a store, which most subcommands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use crate::game::{Game, GameId};
use crate::hall::archive;
use crate::net::ControlClient;
use crate::store::file::FileStore;
use crate::store::{Store, StoreError};

#[derive(clap::Args)]
pub struct Data {
    /// The data folder
    #[arg(long = "data", value_name = "DIR", default_value = "./fliplog-data", global = true)]
    pub folder: PathBuf,
}

/// The store itself, or the server that has its folder's lock.
pub enum Writable {
    Store(Arc<dyn Store>),
    Server(ControlClient),
}

impl Data {
    pub async fn read(&self) -> anyhow::Result<Arc<dyn Store>> {
        Ok(Arc::new(FileStore::read_only(&self.folder)?))
    }

    pub async fn write(&self) -> anyhow::Result<Writable> {
        match FileStore::open(&self.folder) {
            Ok(store) => Ok(Writable::Store(Arc::new(store))),
            Err(in_use @ StoreError::InUse(_)) => {
                let client = ControlClient::connect(&self.folder).await;
                client.map(Writable::Server).context(format!("{in_use}, which takes no requests"))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn game(&self, number: u64) -> anyhow::Result<Game> {
        let game = archive::load(&*self.read().await?, GameId(number)).await?;
        game.with_context(|| format!("there is no game {number}. `fliplog games` lists them"))
    }
}
