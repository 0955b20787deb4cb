//! `fliplog salvage`.

use std::io::Write;
use std::path::PathBuf;

use super::data::{Data, Place};
use crate::hall::archive;
use crate::protocol::text::sentences::count;
use crate::store::file::{self, FileStore, Gap};
use crate::store::postgres::PostgresStore;
use crate::store::{self, Copied, Stream};

/// Copy what can be saved from a damaged log into a new data folder
///
/// Each game is kept up to its first event that cannot be read, and the report names the games
/// that lost events. The original is left alone. Stop its server first. The exit status is 0 if
/// the new folder was written, whatever was lost.
#[derive(clap::Args)]
pub struct Salvage {
    /// A folder that is empty, or does not exist
    dest: PathBuf,
    #[command(flatten)]
    data: Data,
}

impl Salvage {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        match self.data.place()? {
            Place::Folder(folder) => self.salvage_folder(file::Salvage::open(&folder)?, out).await,
            Place::Database(address) => {
                let source = PostgresStore::existing(&address).await?;
                let target = FileStore::begin_copy(&self.dest)?;
                let copied =
                    store::copy(async |cursor| source.salvage(cursor).await, &target).await?;
                target.finish_copy().await?;
                self.report(copied, [], &target, out)?;
                Ok(writeln!(out, "A game that lost only its last events is not named.")?)
            }
        }
    }

    async fn salvage_folder(
        &self,
        mut source: file::Salvage,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        let target = FileStore::begin_copy(&self.dest)?;
        let copied = store::copy(async |_| Ok(source.step()), &target).await?;
        target.finish_copy().await?;
        for Gap { file, offset, bytes } in source.gaps() {
            match bytes {
                Some(bytes) => writeln!(
                    out,
                    "{}: {bytes} bytes at offset {offset} cannot be read",
                    file.display()
                )?,
                None => writeln!(out, "{}: all from offset {offset} is missing", file.display())?,
            }
        }
        let (indexed, is_index_current) = source.indexed_lengths();
        self.report(copied, indexed, &target, out)?;
        if !is_index_current && !source.gaps().is_empty() {
            writeln!(
                out,
                "The index does not reach that far, so a game whose last events were there is not named."
            )?;
        }
        Ok(())
    }

    /// `indexed` is how long some streams are known to have been.
    fn report(
        &self,
        copied: Copied,
        indexed: impl IntoIterator<Item = (Stream, u64)>,
        target: &FileStore,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        let mut lengths = copied.cut_short;
        for (stream, length) in indexed {
            let known = lengths.entry(stream).or_default();
            *known = length.max(*known);
        }
        let mut harmed = 0;
        for (stream, length) in lengths {
            let kept = target.length(stream);
            if kept >= length {
                continue;
            }
            harmed += usize::from(archive::game_of(stream).is_some());
            match kept {
                0 => {
                    writeln!(out, "{stream}: lost whole, with {}", count(length as usize, "event"))?
                }
                _ => writeln!(
                    out,
                    "{stream}: kept events 1 to {kept}, lost {} to {length}",
                    kept + 1
                )?,
            }
        }
        let (games, events) =
            (count(copied.games as usize, "game"), count(copied.events as usize, "event"));
        writeln!(
            out,
            "Saved {games} and {events} to {}. {} lost events.",
            self.dest.display(),
            count(harmed, "game")
        )?;
        Ok(())
    }
}
