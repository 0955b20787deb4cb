//! Gives the bot's searches their threads and their time.

use std::time::{Duration, Instant};

use super::workshop::Workshop;
use crate::bot::{self, Advice, Level};
use crate::game::{Game, Millis};
use crate::rules::Line;

/// With the log and the network, a move still comes within a second.
const LONGEST_MS: Millis = 900;

pub struct Thinker(Workshop);

/// A position to think about.
pub struct Problem {
    line: Line,
    level: Level,
    allowance: Duration,
}

impl Problem {
    pub fn hint(line: Line) -> Problem {
        Problem { line, level: Level::STRONGEST, allowance: Duration::from_millis(LONGEST_MS) }
    }

    /// The bot's next move, within what its clock can spare.
    pub fn of(game: &Game, level: Level, now: Millis) -> Problem {
        let increment = game.setup().conditions.clock.map_or(0, |clock| clock.increment_ms.into());
        let spare = |left: Millis| (left / 25 + increment / 2).min(left / 4);
        let allowance = game.deadline().map_or(LONGEST_MS, |it| spare(it.saturating_sub(now)));
        let allowance = Duration::from_millis(allowance.min(LONGEST_MS));
        Problem { line: game.line().clone(), level, allowance }
    }
}

impl Thinker {
    pub fn new() -> Thinker {
        Thinker(Workshop::new("bot", 16))
    }

    /// In a crowd each search gets its share of the time, so moves grow weaker and not later.
    pub async fn solve(&self, Problem { line, level, allowance }: Problem) -> Option<Advice> {
        let asked = Instant::now();
        let think = move |backlog: usize| {
            let share = allowance.min(Duration::from_millis(LONGEST_MS) / (1 + 2 * backlog as u32));

            let deadline = (asked + allowance).min(Instant::now() + share);
            bot::choose(&line, level, getrandom::u64().unwrap_or(0), &|| Instant::now() >= deadline)
        };
        self.0.run(think).await?
    }
}
