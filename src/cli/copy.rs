//! `fliplog copy`.

use std::io::Write;

use super::data::Place;
use crate::protocol::text::sentences::count;
use crate::server::games::heartbeat::mark_backup;
use crate::store::file::FileStore;
use crate::store::postgres::PostgresStore;
use crate::store::{self, Copied, Cursor, Scrubber, Store};

/// Copy a whole store between a data folder and PostgreSQL, either way
///
/// Game numbers, keys and accounts stay the same, and the original is left alone. What is erased or
/// hidden is not copied. To move for good, stop its servers first. PGPASSWORD can hold a URL's
/// password.
#[derive(clap::Args)]
pub struct Copy {
    /// A data folder, or a URL that begins postgres://
    from: String,
    /// The same. It must be empty
    to: String,
}

impl Copy {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let from = Place::parse(&self.from)?;
        let to = Place::parse(&self.to)?;
        copy(&*from.read().await?, &to, Purpose::Serving, out).await
    }
}

/// What a copy is for.
pub enum Purpose {
    Serving,
    /// It is a backup.
    Keeping,
}

pub async fn copy(
    source: &dyn Store,
    to: &Place,
    purpose: Purpose,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let fill = async |target: &dyn Store| {
        let mut scrubber = Scrubber::new(source).await?;
        let scrubbed = async |cursor: &Cursor| {
            let mut changes = source.changes(cursor).await?;
            for append in &mut changes.appends {
                scrubber.scrub(append);
            }
            Ok(changes)
        };
        let copied = store::copy(scrubbed, target).await?;
        anyhow::ensure!(copied.cut_short.is_empty(), "the log has gaps. Run `fliplog verify`");
        mark_backup(target, copied.beats).await?;
        Ok(copied)
    };
    let copied = match to {
        Place::Folder(folder) => {
            let target = FileStore::begin_copy(folder)?;
            let copied = fill(&target).await?;
            match purpose {
                Purpose::Serving => target.finish_copy().await?,
                Purpose::Keeping => target.finish_backup().await?,
            }
            copied
        }
        Place::Database(address) => {
            let target = PostgresStore::begin_copy(address).await?;
            let copied = fill(&target).await?;
            target.finish_copy(copied.last_game).await?;
            copied
        }
    };
    Ok(writeln!(out, "Copied {} to {to}", extent(&copied))?)
}

pub fn extent(&Copied { games, events, .. }: &Copied) -> String {
    format!("{} and {}", count(games as usize, "game"), count(events as usize, "event"))
}
