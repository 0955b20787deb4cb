//! `fliplog import`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::data::{Data, Writable};
use super::record_file::RecordFile;
use crate::formats::records::{Fault, Found};
use crate::game::{Millis, Openings};
use crate::hall::import::{Candidate, Importer, Marks};
use crate::hall::index::Directory;
use crate::hall::index::Kept;
use crate::hall::now;
use crate::net::ControlClient;
use crate::store::Store;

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

enum Target {
    Store(Arc<dyn Store>, Importer),
    Server(ControlClient),
}

impl Target {
    async fn open(data: &Data) -> anyhow::Result<Target> {
        let begin = async {
            anyhow::Ok(match data.write().await? {
                Writable::Store(store) => {
                    Target::Store(Arc::clone(&store), Importer::open(&*store).await?)
                }
                Writable::Server(mut server) => {
                    server.begin_import().await.map(|()| Target::Server(server))?
                }
            })
        };
        let mut begin = std::pin::pin!(begin);
        match tokio::time::timeout(Duration::from_secs(3), &mut begin).await {
            Ok(target) => target,
            Err(_) => {
                super::say("Waiting for the store, which may be busy with another import.");
                begin.await
            }
        }
    }

    async fn add(&mut self, games: Vec<Candidate>) -> anyhow::Result<u64> {
        match self {
            _ if games.is_empty() => Ok(0),
            Target::Store(store, importer) => Ok(importer.add(&**store, games).await?),
            Target::Server(client) => Ok(client.add(&games).await?),
        }
    }

    /// Brings the indexes up to date, so that the first search is quick.
    async fn finish(self) -> anyhow::Result<()> {
        match self {
            Target::Server(client) => Ok(client.finish().await?),
            Target::Store(store, importer) => {
                let catalog = Kept::<Directory>::new(Arc::clone(&store));
                let openings = Kept::<Openings>::new(Arc::clone(&store));
                tokio::join!(importer.finish(&*store), catalog.checkpoint(), openings.checkpoint())
                    .0?;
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
            (Target::open(&self.data).await?, ProgressBar::new(bytes).with_style(style));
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
        let (mut in_file, mut numbers) = (Marks::default(), 1u64..);
        let (began, bytes_before) = (now(), self.progress.position());
        loop {
            let found = file.next_games().unwrap_or_else(|fault| {
                self.unread_files += 1;
                self.complain(path, fault);
                Vec::new()
            });
            if found.is_empty() {
                return Ok(());
            }
            let mut batch = Vec::new();
            for (replayed, number) in replay_all(found, began).into_iter().zip(&mut numbers) {
                match replayed {
                    Ok((mut game, is_at_odds)) => {
                        if is_at_odds {
                            let note = "note: its moves give another result than it states";
                            self.complain(path, format_args!("game {number}: {note}"));
                        }
                        game.ranks.iter_mut().for_each(|(mark, rank)| *rank = in_file.count(*mark));
                        batch.push(game);
                    }
                    Err(fault) => {
                        self.refused += 1;
                        self.complain(path, format_args!("game {number}: {fault}"));
                    }
                }
            }
            self.store(batch).await?;
            self.progress.set_position(bytes_before + file.bytes_read());
        }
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

/// Replaying is most of an import's work, so a second thread does half of it. With each game comes
/// whether it is at odds with its record.
fn replay_all(mut found: Vec<Found>, now: Millis) -> Vec<Result<(Candidate, bool), Fault>> {
    let prepare =
        |game: Found| game.replay(now).map(|game| (Candidate::new(&game), game.is_at_odds));
    let replay = |games: Vec<Found>| games.into_iter().map(prepare).collect::<Vec<_>>();
    let later = found.split_off(found.len() / 2);
    std::thread::scope(|scope| {
        let helper = scope.spawn(|| replay(later));
        let mut replayed = replay(found);
        replayed.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        replayed
    })
}
