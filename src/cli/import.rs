//! `fliplog import`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use super::data::{Data, Writable};
use super::diagnostics::say;
use super::lookalikes::Offered;
use super::read_ahead::{Piece, Replayed, read_ahead};
use super::record_file::RecordFile;
use super::record_folder::{self, FileKind};
use super::span::Span;
use crate::domain::game::{GameId, Name, Summary};
use crate::formats::records::Note;
use crate::protocol::text::{listing, sentences};
use crate::runtime::{Supervisor, now};
use crate::server::games::import::{Candidate, Importer, stored_marks};
use crate::server::projections::{
    Archive, Follower, Imports, Marks, Overview, Positions, Projector,
};
use crate::store::{Store, StoreError, repository};
use crate::transport::ControlClient;

/// Add the games of record files, with the server running or not
///
/// Transcripts, WTHOR, GGF, SGF, PGN, CSV, UVa files, those of Othello Sensei, Othello Quest and
/// Logistello, and fliplog's own JSON lines are told apart by content. WTHOR's name files (WTH.JOU
/// and WTH.TRN) are looked for beside the games. A game that is there already is not added again,
/// so an interrupted import can be run again. A bad game is named and the rest are imported, and
/// the exit status is then 1. `fliplog retract` withdraws games that should not have been added.
#[derive(clap::Args)]
pub struct Import {
    /// The files, or folders of them. "-" is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List the games that would be added, and store nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    data: Data,
}

enum Target {
    Store(Arc<dyn Store>, Importer),
    Server(ControlClient),
    /// The marks as they would be by now, and the store if there is one.
    DryRun(Marks, Option<(Arc<dyn Store>, Follower<Imports>)>),
}

impl Target {
    async fn open(data: &Data) -> anyhow::Result<Target> {
        let on_wait = || say("Waiting for another import, which holds the store's import lock.");
        Ok(match data.write().await? {
            Writable::Store(store) => {
                Target::Store(Arc::clone(&store), Importer::open(&*store, on_wait).await?)
            }
            Writable::Server(mut server) => {
                server.begin_import(on_wait).await?;
                Target::Server(server)
            }
        })
    }

    async fn dry_run(data: &Data) -> anyhow::Result<Target> {
        let store = match data.place()?.read().await {
            Err(StoreError::NoData(_)) => return Ok(Target::DryRun(Marks::default(), None)),
            store => store?,
        };
        let imports = Follower::open(&*store).await?;
        Ok(Target::DryRun(Marks::default(), Some((store, imports))))
    }

    /// Brings the projections up to date, so that the first search is quick.
    async fn finish(self) -> anyhow::Result<()> {
        match self {
            Target::DryRun(..) => Ok(()),
            Target::Server(client) => Ok(client.finish().await?),
            Target::Store(store, importer) => {
                let mut tasks = Supervisor::default();
                let archive = Projector::<Archive>::start(Arc::clone(&store), &mut tasks);
                let overview = Projector::<Overview>::start(Arc::clone(&store), &mut tasks);
                let positions = Projector::<Positions>::start(Arc::clone(&store), &mut tasks);
                let (finished, ..) = tokio::join!(
                    importer.finish(&*store),
                    overview.checkpoint(),
                    archive.checkpoint(),
                    positions.checkpoint()
                );
                finished?;
                Ok(store.close().await?)
            }
        }
    }
}

struct Run<'a> {
    target: Target,
    progress: ProgressBar,
    out: &'a mut dyn Write,
    counts: Counts,
    /// The numbers that the new games got.
    added: Vec<Span>,
    offered: Offered,
}

#[derive(Default)]
struct Counts {
    imported: u64,
    already_there: u64,
    refused: u64,
    unread_files: u64,
}

/// What is known of the file that is being read.
#[derive(Default)]
struct FileSoFar {
    games: u64,
    /// How often each mark has come in the file.
    marks: Marks,
    has_noted_date: bool,
}

impl Import {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let entries: Vec<_> = self.files.iter().flat_map(|it| record_folder::entries(it)).collect();
        let target = if self.dry_run {
            Target::dry_run(&self.data).await?
        } else {
            Target::open(&self.data).await?
        };
        let progress = if self.dry_run { ProgressBar::hidden() } else { progress_bar(&entries)? };
        let mut run = Run {
            target,
            progress,
            out,
            counts: Counts::default(),
            added: Vec::new(),
            offered: Offered::default(),
        };
        let mut outcome = Ok(());
        for (path, kind) in &entries {
            outcome = run.import(path, kind).await;
            if outcome.is_err() {
                break;
            }
        }
        let Run { target, progress, counts, added, offered, .. } = run;
        let outcome = outcome.and(target.finish().await);
        progress.finish_and_clear();
        if !added.is_empty() {
            say(format_args!("To withdraw the new games: fliplog retract {}", listed(&added)));
        }
        if !offered.is_empty()
            && let Err(error) = name_lookalikes(&self.data, &offered, &added).await
        {
            say(format_args!("note: the new games could not be compared with the others: {error}"));
        }
        let Counts { imported, already_there, refused, unread_files } = counts;
        let done = if self.dry_run { "would be imported" } else { "imported" };
        writeln!(out, "{imported} {done}, {already_there} already there, {refused} refused")?;
        outcome?;
        anyhow::ensure!(refused + unread_files == 0, "not all could be imported, as named above");
        Ok(())
    }
}

fn listed(spans: &[Span]) -> String {
    spans.iter().map(Span::to_string).collect::<Vec<_>>().join(" ")
}

async fn name_lookalikes(data: &Data, offered: &Offered, added: &[Span]) -> anyhow::Result<()> {
    let store = match data.place()?.read().await {
        Err(StoreError::NoData(_)) => return Ok(()),
        store => store?,
    };
    let found = offered.look_up(&*store, added).await?;
    if !found.imported.is_empty() {
        say(format_args!(
            "note: some games that were imported before have the same moves as new ones, with fewer \
             or garbled details. If they are the same games, withdraw the old ones: \
             fliplog retract {}",
            listed(&found.imported)
        ));
    }
    if !found.played_here.is_empty() {
        say(format_args!(
            "note: some new games are copies of these, which were played here: {}",
            listed(&found.played_here)
        ));
    }
    Ok(())
}

fn progress_bar(entries: &[(PathBuf, FileKind)]) -> anyhow::Result<ProgressBar> {
    let read =
        entries.iter().filter(|(_, kind)| matches!(kind, FileKind::Records | FileKind::Text));
    let bytes = read.filter_map(|(path, _)| path.metadata().ok()).map(|file| file.len()).sum();
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}")?;
    Ok(ProgressBar::new(bytes).with_style(style))
}

impl Run<'_> {
    fn complain(&self, path: &Path, what: impl std::fmt::Display) {
        self.progress.suspend(|| say(format_args!("{}: {what}", path.display())));
    }

    /// A fault of the file is reported here. The error is one of the store.
    async fn import(&mut self, path: &Path, kind: &FileKind) -> anyhow::Result<()> {
        match kind {
            FileKind::Records | FileKind::Text => return self.read(path, kind).await,
            FileKind::Other => self.complain(path, "skipped: its name is not a record file's"),
            FileKind::Unreadable(error) => {
                self.counts.unread_files += 1;
                self.complain(path, error);
            }
        }
        Ok(())
    }

    async fn read(&mut self, path: &Path, kind: &FileKind) -> anyhow::Result<()> {
        let file = RecordFile::open(path, &self.progress);
        if let Some(warning) = file.warning() {
            self.complain(path, warning);
        }
        let mut so_far = FileSoFar::default();
        let began = now();
        let mut reading = read_ahead(file, began);
        loop {
            let (file, piece) = reading.await?;
            match piece {
                Ok(piece) if piece.is_empty() => return Ok(()),
                Ok(piece) => {
                    reading = read_ahead(file, began);
                    self.add_piece(path, piece, &mut so_far).await?;
                }
                Err(fault) if so_far.games == 0 && kind.excuses(&fault) => {
                    self.complain(path, format_args!("skipped: {fault}"));
                    return Ok(());
                }
                Err(fault) => {
                    self.counts.unread_files += 1;
                    self.complain(path, fault);
                    return Ok(());
                }
            }
        }
    }

    async fn add_piece(
        &mut self,
        path: &Path,
        piece: Piece,
        so_far: &mut FileSoFar,
    ) -> anyhow::Result<()> {
        let mut batch = Vec::new();
        let mut likenesses = Vec::new();
        for replayed in piece {
            so_far.games += 1;
            let number = so_far.games;
            let Replayed { mut game, likeness, notes } = match replayed {
                Ok(replayed) => replayed,
                Err(fault) => {
                    self.counts.refused += 1;
                    self.complain(path, format_args!("game {number}: {fault}"));
                    continue;
                }
            };
            for note in notes {
                // One unclear date stands for all of its file.
                let is_date = matches!(note, Note::UnclearDate(_));
                if !(is_date && so_far.has_noted_date) {
                    self.complain(path, format_args!("game {number}: note: {note}"));
                }
                so_far.has_noted_date |= is_date;
            }
            self.offered.add_marks(game.ranks.iter().map(|&(mark, _)| mark));
            for (mark, rank) in &mut game.ranks {
                *rank = so_far.marks.count(*mark);
            }
            likenesses.push(likeness);
            batch.push((number, game));
        }
        let imported_before = self.counts.imported;
        self.store(path, batch).await?;
        if self.counts.imported > imported_before {
            for likeness in likenesses {
                self.offered.add(likeness);
            }
        }
        Ok(())
    }

    /// Each game comes with its number in the file.
    async fn store(&mut self, path: &Path, mut batch: Vec<(u64, Candidate)>) -> anyhow::Result<()> {
        let offered = batch.len();
        let games = |batch: Vec<_>| batch.into_iter().map(|(_, game)| game).collect::<Vec<_>>();
        let mut keep = |numbers: Vec<u64>| {
            for &game in &numbers {
                Span::extend(&mut self.added, game);
            }
            numbers.len()
        };
        let added = match &mut self.target {
            _ if batch.is_empty() => 0,
            Target::Store(store, importer) => keep(importer.add(&**store, games(batch)).await?),
            Target::Server(client) => keep(client.add(&games(batch)).await?),
            Target::DryRun(marks, stored) => {
                if let Some((store, imports)) = stored {
                    let games = batch.iter().map(|(_, game)| game);
                    marks.learn(stored_marks(imports, &**store, games).await?);
                }
                batch.retain(|(_, game)| marks.lacks(&game.ranks));
                for (number, game) in &batch {
                    for &(mark, _) in &game.ranks {
                        marks.count(mark);
                    }
                    writeln!(self.out, "{}: game {number}: {}", path.display(), describe(game)?)?;
                }
                batch.len()
            }
        };
        self.counts.imported += added as u64;
        self.counts.already_there += offered.saturating_sub(added) as u64;
        let games = self.counts.imported + self.counts.already_there;
        self.progress.set_message(format!("{games} games"));
        Ok(())
    }
}

/// As `Ann - Bob, Open, 1985, 60 moves, 33-31`.
fn describe(game: &Candidate) -> anyhow::Result<String> {
    let game = repository::begin(GameId(0), &game.records)?;
    let summary = Summary::of(&game);
    let mut parts = Vec::new();
    if let Some(summary) = &summary {
        let names = summary.names.each_ref().map(|name| name.as_ref().map_or("?", Name::as_str));
        parts.push(names.join(" - "));
    }
    if let Some(provenance) = game.setup().origin.provenance() {
        if let Some(event) = &provenance.event {
            parts.push(event.to_string());
        }
        if let Some(date) = provenance.date {
            parts.push(date.to_string());
        }
    }
    let start = if game.setup().is_standard() { "" } else { " from a set-up position" };
    parts.push(sentences::count(game.line().moves().len(), "move") + start);
    if let Some(summary) = &summary {
        parts.push(listing::state(summary));
    }
    Ok(parts.join(", "))
}
