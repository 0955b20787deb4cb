//! `fliplog backup`.

use std::io::Write;
use std::path::PathBuf;

use super::data::Data;
use crate::protocol::text::sentences::count;
use crate::store;
use crate::store::file::FileStore;

/// Copy all that is durable into a new data folder, with the server running or not
///
/// Every record is checked as it is read. To restore, serve the copy with --data.
#[derive(clap::Args)]
pub struct Backup {
    /// A folder that is empty, or does not exist
    dest: PathBuf,
    #[command(flatten)]
    data: Data,
}

impl Backup {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let source = self.data.read().await?;
        let target = FileStore::begin_copy(&self.dest)?;
        let copied = store::copy(async |cursor| source.changes(cursor).await, &target).await?;
        anyhow::ensure!(copied.cut_short.is_empty(), "the log has gaps. Run `fliplog verify`");
        target.finish_copy().await?;
        let (games, events) =
            (count(copied.streams as usize, "game"), count(copied.records as usize, "event"));
        Ok(writeln!(out, "Copied {games} and {events} to {}", self.dest.display())?)
    }
}
