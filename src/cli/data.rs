//! The flags that name a store, which most subcommands share.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::diagnostics::say;
use crate::game::{Game, GameId};
use crate::repository;
use crate::store::file::FileStore;
use crate::store::postgres::{Address, PostgresStore};
use crate::store::{Store, StoreError};
use crate::transport::ControlClient;

#[derive(clap::Args)]
pub struct Data {
    /// The data folder [default: ./fliplog-data]
    #[arg(long = "data", value_name = "DIR", global = true)]
    folder: Option<PathBuf>,
    /// A PostgreSQL database instead. With neither flag, FLIPLOG_POSTGRES is used if it is set
    #[arg(long, value_name = "URL", conflicts_with = "folder", global = true)]
    postgres: Option<String>,
}

pub enum Place {
    Folder(PathBuf),
    Database(Box<Address>),
}

/// The store itself, or the server that has its folder's lock.
pub enum Writable {
    Store(Arc<dyn Store>),
    Server(ControlClient),
}

impl Place {
    /// A URL, or else a folder.
    pub fn parse(text: &str) -> anyhow::Result<Place> {
        match text.contains("://") {
            true => Ok(Place::Database(Box::new(Address::parse(text)?))),
            false => Ok(Place::Folder(text.into())),
        }
    }

    pub async fn read(&self) -> Result<Arc<dyn Store>, StoreError> {
        Ok(match self {
            Place::Folder(folder) => Arc::new(FileStore::read_only(folder)?),
            Place::Database(address) => Arc::new(PostgresStore::existing(address).await?),
        })
    }

    /// For writing. It makes the store if there is none.
    pub async fn open(&self) -> Result<Arc<dyn Store>, StoreError> {
        Ok(match self {
            Place::Folder(folder) => Arc::new(FileStore::open(folder)?),
            Place::Database(address) => Arc::new(PostgresStore::open(address).await?),
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Folder(folder) => folder.display().fmt(out),
            Place::Database(address) => address.fmt(out),
        }
    }
}

impl Data {
    pub fn place(&self) -> anyhow::Result<Place> {
        let from_environment =
            || std::env::var("FLIPLOG_POSTGRES").ok().filter(|url| !url.is_empty());
        Ok(match (&self.folder, self.postgres.clone().or_else(from_environment)) {
            (Some(folder), _) if folder.to_str().is_some_and(Address::is_url) => {
                anyhow::bail!("--data takes a folder. For a database, use --postgres")
            }
            (Some(folder), _) => Place::Folder(folder.clone()),
            (None, Some(url)) => Place::Database(Box::new(Address::parse(&url)?)),
            (None, None) => Place::Folder("./fliplog-data".into()),
        })
    }

    pub async fn read(&self) -> anyhow::Result<Arc<dyn Store>> {
        Ok(self.place()?.read().await?)
    }

    pub async fn write(&self) -> anyhow::Result<Writable> {
        let place = self.place()?;
        let is_missing = matches!(&place, Place::Folder(folder) if !folder.exists());
        match place.open().await {
            Ok(store) => {
                // The default is made at every first use. One that was named may be mistyped.
                if is_missing && self.folder.is_some() {
                    say(format_args!("Made a new, empty data folder: {place}"));
                }
                Ok(Writable::Store(store))
            }
            Err(StoreError::InUse(folder)) => {
                let client = ControlClient::connect(&folder).await.map(Writable::Server);
                client.context(format!("{}, which takes no requests", StoreError::InUse(folder)))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn game(&self, number: u64) -> anyhow::Result<Game> {
        let place = self.place()?;
        let game = repository::load(&*place.read().await?, GameId(number)).await?;
        game.with_context(|| {
            format!("there is no game {number} in {place}. `fliplog games` lists them")
        })
    }
}
