//! `fliplog import`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use super::data::Data;
use super::record_file::RecordFile;
use crate::game::Openings;
use crate::hall::catalog::Catalog;
use crate::hall::import::{Candidate, Importer, Marks};
use crate::hall::index::Index;
use crate::hall::now;
use crate::net::ControlClient;
use crate::store::StoreError;
use crate::store::file::FileStore;

/// Games share a sync until they have this many events. More would delay a running server's moves.
const BATCH_EVENTS: usize = 30_000;

/// Add the games of record files, with the server running or not
///
/// Transcripts, WTHOR, GGF, PGN, UVa files and fliplog's own JSON lines are told apart by content.
/// WTHOR's name files (WTH.JOU and WTH.TRN) are looked for beside the games. A game that is there
/// already is not added again, so an interrupted import can be run again. A bad game is named and
/// the rest are imported, and the exit status is then 1.
#[derive(clap::Args)]
pub struct Import {
    /// The files. "-" is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    data: Data,
}

/// The data folder itself, or the server that has its lock.
enum Target {
    Folder(FileStore, Importer),
    Server(ControlClient),
}

impl Target {
    async fn open(folder: &Path) -> anyhow::Result<Target> {
        match FileStore::open(folder) {
            Ok(store) => Importer::open(&store)
                .await
                .map(|importer| Target::Folder(store, importer))
                .map_err(Into::into),
            Err(in_use @ StoreError::InUse(_)) => {
                let mut connecting = std::pin::pin!(ControlClient::connect(folder));
                let client = match tokio::time::timeout(Duration::from_secs(1), &mut connecting)
                    .await
                {
                    Ok(client) => client,
                    Err(_) => {
                        super::say("Waiting for the server, which is busy with another import.");
                        connecting.await
                    }
                };
                client.map(Target::Server).context(format!("{in_use}, which takes no import"))
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn add(&mut self, games: Vec<Candidate>) -> anyhow::Result<u64> {
        match self {
            _ if games.is_empty() => Ok(0),
            Target::Folder(store, importer) => Ok(importer.add(store, games).await?),
            Target::Server(client) => Ok(client.add(&games).await?),
        }
    }

    /// Brings the indexes up to date, so that the first search is quick.
    async fn finish(self) -> anyhow::Result<()> {
        match self {
            Target::Server(client) => Ok(client.finish().await?),
            Target::Folder(store, importer) => {
                importer.finish(&store).await?;
                Index::<Catalog>::open(&store).await?.save(&store).await;
                Index::<Openings>::open(&store).await?.save(&store).await;
                Ok(store.close().await?)
            }
        }
    }
}

struct Run {
    target: Target,
    progress: ProgressBar,
    imported: u64,
    already_there: u64,
    refused: u64,
    unread_files: u64,
}

impl Import {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let bytes =
            self.files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}")?;
        let (target, progress) =
            (Target::open(&self.data.folder).await?, ProgressBar::new(bytes).with_style(style));
        let mut run =
            Run { target, progress, imported: 0, already_there: 0, refused: 0, unread_files: 0 };
        let mut outcome = Ok(());
        for path in &self.files {
            outcome = run.import(path).await;
            if outcome.is_err() {
                break;
            }
        }
        let Run { target, progress, imported, already_there, refused, unread_files } = run;
        let outcome = outcome.and(target.finish().await);
        progress.finish_and_clear();
        writeln!(out, "{imported} imported, {already_there} already there, {refused} refused")?;
        outcome?;
        anyhow::ensure!(refused + unread_files == 0, "not all could be imported, as named above");
        Ok(())
    }
}

impl Run {
    fn complain(&self, path: &Path, what: impl std::fmt::Display) {
        self.progress.suspend(|| super::say(format_args!("{}: {what}", path.display())));
    }

    /// A fault of the file is reported here. The error is one of the store.
    async fn import(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut file = RecordFile::open(path);
        if let Some(warning) = file.warning() {
            self.complain(path, warning);
        }
        let (mut in_file, mut batch, mut events) = (Marks::default(), Vec::new(), 0);
        let (began, bytes_before) = (now(), self.progress.position());
        for number in 1.. {
            match file.next_game() {
                Ok(Some(found)) => match found.replay(began) {
                    Ok(game) => {
                        if game.is_at_odds {
                            self.complain(path, format_args!("game {number}: note: its moves give another result than it states"));
                        }
                        events += game.events.len();
                        batch.push(Candidate::new(&game, &mut in_file));
                    }
                    Err(fault) => {
                        self.refused += 1;
                        self.complain(path, format_args!("game {number}: {fault}"));
                    }
                },
                Ok(None) => break,
                Err(fault) => {
                    self.unread_files += 1;
                    self.complain(path, fault);
                    break;
                }
            }
            if events >= BATCH_EVENTS {
                events = 0;
                self.store(std::mem::take(&mut batch)).await?;
                self.progress.set_position(bytes_before + file.bytes_read());
            }
        }
        self.progress.set_position(bytes_before + file.bytes_read());
        self.store(batch).await
    }

    async fn store(&mut self, batch: Vec<Candidate>) -> anyhow::Result<()> {
        let offered = batch.len() as u64;
        let added = self.target.add(batch).await?;
        self.imported += added;
        self.already_there += offered.saturating_sub(added);
        self.progress.set_message(format!("{} games", self.imported + self.already_there));
        Ok(())
    }
}
