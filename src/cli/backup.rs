//! `fliplog backup`.

use std::io::Write;
use std::path::PathBuf;

use super::copy::{Purpose, copy};
use super::data::{Data, Place};

/// Copy all that is durable into a new data folder, with the server running or not
///
/// Every record is checked as it is read. `fliplog restore` brings it back.
#[derive(clap::Args)]
pub struct Backup {
    /// A folder that is empty, or does not exist
    dest: PathBuf,
    #[command(flatten)]
    data: Data,
}

impl Backup {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.dest.to_string_lossy().contains("://"),
            "a backup goes to a folder. See `fliplog copy`"
        );
        copy(&*self.data.read().await?, &Place::Folder(self.dest), Purpose::Keeping, out).await
    }
}
