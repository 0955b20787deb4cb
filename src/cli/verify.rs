//! `fliplog verify`.

use std::io::Write;

use super::data::{Data, Place};
use super::say;
use crate::hall::archive::{self, Totals};
use crate::protocol::text::sentences::count;
use crate::store::file::{Checked, FileStore};

/// Check every record and replay every game
///
/// It changes nothing. Damage is named by file and offset, and the exit status is then 1.
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    data: Data,
}

impl Verify {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let (Totals { games, events }, torn_bytes, spoiled) = match self.data.place()? {
            Place::Folder(folder) => {
                let Checked { store, torn_bytes, spoiled } = FileStore::check(&folder)?;
                (archive::replay_all(&store).await?, torn_bytes, spoiled)
            }
            database => (archive::replay_all(&*database.read().await?).await?, 0, Vec::new()),
        };
        if torn_bytes > 0 {
            say(format_args!(
                "note: a crash left {torn_bytes} bytes that were never acknowledged. The next start cuts them."
            ));
        }
        for name in spoiled {
            say(format_args!(
                "note: {name} is damaged. It is not used, and is rebuilt from the log."
            ));
        }
        Ok(writeln!(
            out,
            "ok: {}, {}",
            count(games as usize, "game"),
            count(events as usize, "event")
        )?)
    }
}
