//! `fliplog salvage`.

use std::io::Write;
use std::path::PathBuf;

use super::data::{Data, Place};
use super::losses::{self, AccountNames};
use crate::protocol::text::sentences::count;
use crate::server::games::heartbeat::mark_backup;
use crate::store::file::{self, FileStore};
use crate::store::postgres::PostgresStore;
use crate::store::repository;
use crate::store::{self, Changes, Copied, Cursor, Damage, Loss, StoreError, StreamKind};

/// Copy what can be saved from a damaged log into a new data folder
///
/// Each game is kept up to its first event that cannot be read, and the report names the games
/// that lost events. The original is left alone. Stop its server first. If events were lost, or
/// may have been, the new folder is still written, and the exit status is 1.
#[derive(clap::Args)]
pub struct Salvage {
    /// A folder that is empty, or does not exist
    dest: PathBuf,
    #[command(flatten)]
    data: Data,
}

impl Salvage {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut names = AccountNames::default();
        let (copied, damage) = match self.data.place()? {
            Place::Folder(folder) => {
                let mut source = file::Salvage::open(&folder)?;
                let (copied, _) = self.save(async |_| Ok(source.step()), &mut names).await?;
                (copied, source.finish())
            }
            Place::Database(address) => {
                let source = PostgresStore::existing(&address).await?;
                let (copied, target) =
                    self.save(async |cursor| source.salvage(cursor).await, &mut names).await?;
                writeln!(out, "A game that lost only its last events is not named.")?;
                let losses = (copied.cut_short.iter())
                    .map(|(&stream, &length)| {
                        (stream, Loss { kept: target.length(stream), length })
                    })
                    .collect();
                (copied, Damage { losses, ..Damage::default() })
            }
        };
        for line in losses::report(&damage, &names) {
            writeln!(out, "{line}")?;
        }
        let harmed = damage.losses.keys().filter_map(|&stream| repository::game_of(stream)).count();
        let harmed = count(harmed, "game");
        let dest = self.dest.display();
        writeln!(out, "Saved {} to {dest}. {harmed} lost events.", super::copy::extent(&copied))?;
        // Nobody misses an old heartbeat.
        let has_lost = damage.losses.keys().any(|stream| stream.kind != StreamKind::HEARTBEAT);
        anyhow::ensure!(!has_lost, "{dest} can be served, but lacks the events named above");
        anyhow::ensure!(!damage.may_hide_losses, "{dest} can be served, but may lack events");
        Ok(())
    }

    async fn save(
        &self,
        mut source: impl AsyncFnMut(&Cursor) -> Result<Changes, StoreError>,
        names: &mut AccountNames,
    ) -> anyhow::Result<(Copied, FileStore)> {
        let target = FileStore::begin_copy(&self.dest)?;
        let noting = async |cursor: &Cursor| {
            let changes = source(cursor).await?;
            for append in &changes.appends {
                names.note(append);
            }
            Ok(changes)
        };
        let copied = store::copy(noting, &target).await?;
        mark_backup(&target, copied.beats).await?;
        target.finish_copy().await?;
        Ok((copied, target))
    }
}
