//! The flags that name a store, which most subcommands share, and the wait for one that is away.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use super::diagnostics::say;
use crate::domain::game::{Game, GameId};
use crate::server::feed::FeedError;
use crate::store::file::FileStore;
use crate::store::postgres::{Address, PostgresStore};
use crate::store::repository::{self, RepositoryError};
use crate::store::{RevisedStore, Store, StoreError};
use crate::transport::ControlClient;

const RETRY_PAUSE: Duration = Duration::from_millis(500);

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
        if text.contains("://") {
            Ok(Place::Database(Box::new(Address::parse(text)?)))
        } else {
            Ok(Place::Folder(text.into()))
        }
    }

    pub async fn read(&self) -> Result<Arc<dyn Store>, StoreError> {
        RevisedStore::over(match self {
            Place::Folder(folder) => Arc::new(FileStore::read_only(folder)?),
            Place::Database(address) => Arc::new(PostgresStore::existing(address).await?),
        })
        .await
    }

    /// For writing. It makes the store if there is none.
    pub async fn open(&self) -> Result<Arc<dyn Store>, StoreError> {
        RevisedStore::over(match self {
            Place::Folder(folder) => Arc::new(FileStore::open(folder)?),
            Place::Database(address) => Arc::new(PostgresStore::open(address).await?),
        })
        .await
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

fn is_away(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(FeedError::Read(RepositoryError::Store(error))) => error.is_away(),
        _ => error.downcast_ref().is_some_and(StoreError::is_away),
    }
}

/// Tries again for as long as the database is away, and names each new cause. A fault that only the
/// operator can mend, such as a wrong password, ends the wait.
pub async fn wait_for_database<T>(
    mut attempt: impl AsyncFnMut() -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut last_cause = String::new();
    loop {
        match attempt().await {
            Err(error) if is_away(&error) => {
                let cause = error.root_cause().to_string();
                if cause != last_cause {
                    tracing::warn!("waiting for {cause}");
                    last_cause = cause;
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
            outcome => return outcome,
        }
    }
}
