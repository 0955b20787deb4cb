//! `fliplog verify`.

use std::io::Write;

use super::data::Data;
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
        let Checked { store, torn_bytes, spoiled } = FileStore::check(&self.data.folder)?;
        let Totals { games, events } = archive::replay_all(&store).await?;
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
