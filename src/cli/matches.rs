//! `fliplog match`.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::anyhow;

use super::all_cores::processors;
use super::bots::{Entrant, Results, Terms, matches};
use super::diagnostics::say;
use super::seconds::seconds;
use super::signals::Signals;
use crate::domain::game::TimeControl;
use crate::engine::openings;
use crate::runtime::entropy;

/// Play Othello engines against each other, and say which is stronger
///
/// Every two players meet in the same balanced openings, each played twice with the colours swapped.
/// For two it ends with the first's score and the Elo difference, and for more with a crosstable. A
/// player that hangs, crashes or makes an illegal move loses that game, and the match goes on. Engines
/// run with all your rights.
#[derive(clap::Args)]
pub struct Match {
    /// "bot:1" to "bot:5" for the house bot, a GTP engine with its arguments such as "gtp-rhino -l 2",
    /// or "nboard:" and an NBoard engine
    #[arg(value_name = "PLAYER", required = true, num_args = 2..=200)]
    players: Vec<String>,
    /// Play on this server too, so that the games are logged and can be watched
    #[arg(long, value_name = "ADDR")]
    connect: Option<String>,
    /// How many games every two players have, which is rounded up to pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=2 * i64::from(openings::COUNT)))]
    games: u16,
    /// Minutes and added seconds, such as 1+0.5
    #[arg(long, value_parser = |text: &str| TimeControl::parse(text).ok_or("expected a clock such as 5+3"))]
    clock: Option<TimeControl>,
    /// How long a move may take where there is no clock
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    move_limit: Duration,
    /// How many games are played at once [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// How many moves an NBoard engine is told to look ahead
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..=60))]
    depth: u8,
    /// The same seed gives the same openings [default: by chance]
    #[arg(long)]
    seed: Option<u64>,
    /// Print only the crosstable, as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print only the crosstable and the games, as one JSON object
    #[arg(long)]
    json: bool,
}

impl Match {
    /// Writes the results so far even after a failure, or Ctrl-C.
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let seed = match self.seed {
            Some(seed) => seed,
            None => u64::from_le_bytes(entropy()?),
        };
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let entrants = Entrant::all(&self.players, self.depth, &is_interrupted)?;
        let mut results = Results::new(entrants.iter().map(|it| it.label.clone()).collect());
        let fixtures = matches::fixtures(entrants.len(), self.games.div_ceil(2).into(), seed);
        let address = self.connect.clone();
        let terms = Terms { entrants, clock: self.clock, move_limit: self.move_limit, address };
        let at_once = self.jobs.map_or_else(processors, usize::from);

        let mut signals = Signals::catch()?;
        let mut games = matches::play(terms, fixtures, at_once, Arc::clone(&is_interrupted));
        let mut outcome = Ok(());
        loop {
            let told = tokio::select! {
                game = games.recv() => match game {
                    Some(game) => game.and_then(|game| self.tell(&results.add(game), out)),
                    None => break,
                },
                () = signals.wait_for_stop(|| ()) => Err(anyhow!("interrupted")),
            };
            // The other games are broken off, and waited for, so that no engine is left running.
            is_interrupted.fetch_or(told.is_err(), Ordering::Relaxed);
            outcome = outcome.and(told);
        }
        if results.is_empty() {
            return outcome;
        } else if self.json {
            writeln!(out, "{}", results.json())?;
        } else {
            out.write_all(if self.csv { results.csv() } else { results.text() }.as_bytes())?;
        }
        outcome
    }

    fn tell(&self, game: &str, out: &mut impl Write) -> anyhow::Result<()> {
        if self.csv || self.json {
            say(game);
            return Ok(());
        }
        Ok(writeln!(out, "{game}").and_then(|()| out.flush())?)
    }
}
