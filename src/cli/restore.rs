//! `fliplog restore`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::copy::{Purpose, copy};
use super::data::Data;
use super::diagnostics::say;
use crate::store::file::FileStore;
use crate::store::{RevisedStore, StoreError};

/// Fill an empty data folder or database from a backup, which is left as it is
///
/// Every record is checked as it is read. When a server starts on the result, each running clock
/// waits until its player is back, for an hour at most.
#[derive(clap::Args)]
pub struct Restore {
    /// A folder that `fliplog backup` wrote
    backup: PathBuf,
    #[command(flatten)]
    data: Data,
}

impl Restore {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.backup.to_string_lossy().contains("://"),
            "a backup is a folder. See `fliplog copy`"
        );
        let backup = self.backup.display();
        let place = self.data.place()?;
        let (source, has_grown) = match FileStore::as_backed_up(&self.backup) {
            Err(StoreError::NoData(_)) => anyhow::bail!("there is no backup in {backup}"),
            opened => opened?,
        };
        let source = RevisedStore::over(Arc::new(source)).await?;
        copy(&*source, &place, Purpose::Serving, out).await.map_err(|error| {
            match error.downcast_ref() {
                Some(StoreError::NotEmpty(_)) => {
                    anyhow::anyhow!("{error}. Move it aside, or name another with --data")
                }
                _ => error,
            }
        })?;
        if has_grown {
            say(format_args!(
                "note: {backup} has been written to since it was made. That part was left out, \
                 and `fliplog copy` would take it too."
            ));
        }
        Ok(())
    }
}
