//! `fliplog backup`.

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::copy::{Purpose, copy};
use super::data::{Data, Place};
use crate::domain::game::Millis;
use crate::runtime::clock::calendar;
use crate::store::Store;
use crate::store::repository::{from_json, to_json};

const CACHE: &str = "backup";

/// Copy all that is durable into a new data folder, with the server running or not
///
/// Every record is checked as it is read, and what is erased or hidden is left out. `fliplog
/// restore` brings it back.
#[derive(clap::Args)]
pub struct Backup {
    /// A folder that is empty, or does not exist
    dest: PathBuf,
    #[command(flatten)]
    data: Data,
}

/// It is kept with the store's caches, since a backup must not need to write to the log.
#[derive(Serialize, Deserialize)]
pub struct LastBackup {
    pub at: Millis,
    pub place: String,
}

impl LastBackup {
    pub async fn of(store: &dyn Store) -> Option<LastBackup> {
        from_json(&store.load_cache(CACHE).await?).ok()
    }
}

impl Backup {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.dest.to_string_lossy().contains("://"),
            "a backup goes to a folder. See `fliplog copy`"
        );
        let place = std::path::absolute(&self.dest)?.display().to_string();
        let backup = LastBackup { at: calendar(), place };
        let store = self.data.read().await?;
        copy(&*store, &Place::Folder(self.dest), Purpose::Keeping, out).await?;
        store.save_cache(CACHE, to_json(&backup)).await;
        Ok(())
    }
}
