//! Gives the bot's searches their threads and their time.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::live::Search;
use crate::engine::{self, Advice, Level};
use crate::protocol::Unavailable;
use crate::runtime::{WorkerPool, blocking, entropy};
use crate::server::jobs::Workers;
use crate::server::limits::Lane;

/// How late a search may end before the bot moves without it.
const GRACE: Duration = Duration::from_millis(50);

pub struct BotRunner(Workers);

impl BotRunner {
    pub fn new() -> BotRunner {
        BotRunner(Workers::new(Lane::Bot, WorkerPool::new("bot", 16)))
    }

    /// Finds the bot's move, or None if there is none. In a crowd each search gets its share of the
    /// time, so moves grow weaker and not later.
    pub async fn run(&self, search: Search) -> Result<Option<Advice>, Unavailable> {
        let Search { line, level, allowance_ms, .. } = search;
        // A game must go on even if the bot has to be predictable.
        let seed = entropy().map_or(0, u64::from_le_bytes);
        let latest = Instant::now() + Duration::from_millis(allowance_ms);
        let searched = line.clone();
        let think = move |backlog: usize| {
            let share = Duration::from_millis(Search::LONGEST_MS) / (1 + 2 * backlog as u32);
            let deadline = latest.min(Instant::now() + share);
            engine::choose(&searched, level, seed, &|| Instant::now() >= deadline)
        };
        match timeout_at(latest + GRACE, self.0.run(think)).await {
            Ok(advice) => advice,
            // On a busy machine, threads of low priority wait so long that the bot's flag would fall.
            Err(_) => {
                blocking(move || engine::choose(&line, level.min(Level::QUICK), seed, &|| true))
                    .await
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::rules::{Line, othello};

    #[tokio::test]
    async fn the_bot_moves_while_its_threads_are_held_up() {
        let runner = BotRunner(Workers::new(Lane::Bot, WorkerPool::new("test", 1)));
        let (_release, held) = mpsc::channel::<()>();
        let line = Line::othello(othello::Position::START);
        tokio::select! {
            biased;
            _ = runner.0.run(move |_| held.recv()) => panic!("the thread was to be held"),
            advice = runner.run(Search { allowance_ms: 10, ..Search::hint(line) }) => {
                assert!(advice.unwrap().is_some());
            }
        }
    }
}
