//! `fliplog verify`.

use std::io::Write;
use std::path::Path;

use super::data::{Data, Place};
use super::diagnostics::say;
use super::losses::{self, AccountNames};
use crate::protocol::text::sentences::count;
use crate::server::projections::{ReplayTotals, replay_all};
use crate::store::StoreError;
use crate::store::file::{Checked, FileStore, Salvage};

/// Check every record and replay every game
///
/// It changes nothing. Damage is named by file, offset and game, and the exit status is then 1.
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    data: Data,
}

/// The check stops at the first damage, so a second pass finds all of it and what it has cost.
fn check(folder: &Path) -> Result<Checked, StoreError> {
    let checked = FileStore::check(folder);
    if let Err(StoreError::Damaged { .. }) = checked
        && let Ok(mut salvage) = Salvage::open_in_use(folder)
    {
        let mut names = AccountNames::default();
        let damage = salvage.survey(|append| names.note(append));
        for line in losses::report(&damage, &names) {
            say(line);
        }
    }
    checked
}

impl Verify {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let (ReplayTotals { games, events }, torn_bytes, spoiled) = match self.data.place()? {
            Place::Folder(folder) => {
                let Checked { store, torn_bytes, spoiled } = check(&folder)?;
                (replay_all(&store).await?, torn_bytes, spoiled)
            }
            database => (replay_all(&*database.read().await?).await?, 0, Vec::new()),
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
        let games = count(games as usize, "game");
        let events = count(events as usize, "event");
        Ok(writeln!(out, "ok: {games}, {events}")?)
    }
}
