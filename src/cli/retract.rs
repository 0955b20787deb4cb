//! `fliplog retract`.

use std::io::Write;

use anyhow::{Context, ensure};

use super::data::{Data, Writable};
use super::diagnostics::say;
use super::span::Span;
use crate::domain::game::GameId;
use crate::server::games::retract::{Retraction, retract};
use crate::store::repository;

const BATCH_GAMES: usize = 256;

/// Withdraw imported games, with the server running or not
///
/// Lists, `explore` and `export --all` then leave them out, and their records can be imported
/// again. Each keeps its number and its log, which ends with a `retracted` event. A game that was
/// not imported is named and the rest are withdrawn, and the exit status is then 1.
#[derive(clap::Args)]
pub struct Retract {
    /// The games' numbers, or ranges such as 12-40, as `import` prints them
    #[arg(required = true, value_name = "GAME")]
    games: Vec<Span>,
    #[command(flatten)]
    data: Data,
}

#[derive(Default)]
struct Counts {
    retracted: u64,
    before: u64,
    refused: u64,
}

impl Retract {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        self.check_ranges().await?;
        let mut target = self.data.write().await?;
        let mut counts = Counts::default();
        let outcome = self.retract_all(&mut target, &mut counts).await;
        let Counts { retracted, before, refused } = counts;
        writeln!(out, "{retracted} retracted, {before} already retracted, {refused} refused")?;
        if let Writable::Store(store) = target {
            store.close().await?;
        }
        outcome?;
        ensure!(refused == 0, "not all could be retracted, as named above");
        Ok(())
    }

    /// A slip in a range's end must not take every later import with it, and a mistyped folder
    /// must not become a new store.
    async fn check_ranges(&self) -> anyhow::Result<()> {
        let store = self.data.read().await?;
        for span in self.games.iter().filter(|span| span.first != span.last) {
            for end in [span.first, span.last] {
                repository::load(&*store, GameId(end)).await?.with_context(|| {
                    format!("{span}: there is no game {end}, so nothing was retracted")
                })?;
            }
        }
        Ok(())
    }

    async fn retract_all(&self, target: &mut Writable, counts: &mut Counts) -> anyhow::Result<()> {
        let mut games = self.games.iter().flat_map(|span| span.first..=span.last);
        loop {
            let batch: Vec<u64> = games.by_ref().take(BATCH_GAMES).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let answers = match target {
                Writable::Store(store) => retract(&**store, &batch).await,
                Writable::Server(server) => server.retract(&batch).await?,
            };
            for (game, answer) in batch.iter().zip(answers) {
                match answer {
                    Retraction::Done => counts.retracted += 1,
                    Retraction::DoneBefore => counts.before += 1,
                    Retraction::Refused(why) => {
                        counts.refused += 1;
                        say(format_args!("game {game}: {why}"));
                    }
                }
            }
        }
    }
}
