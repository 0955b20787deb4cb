//! Gives the bot's searches their threads and their time.

use std::time::Duration;

use tokio::time::Instant;

use super::live::Search;
use crate::bot::{self, Advice};
use crate::protocol::Unavailable;
use crate::runtime::{WorkerPool, entropy};

pub struct BotRunner(WorkerPool);

impl BotRunner {
    pub fn new() -> BotRunner {
        BotRunner(WorkerPool::new("bot", 16))
    }

    /// In a crowd each search gets its share of the time, so moves grow weaker and not later. None if
    /// there is no move.
    pub async fn run(&self, search: Search) -> Result<Option<Advice>, Unavailable> {
        let Search { line, level, allowance_ms } = search;
        // A game must go on even if the bot has to be predictable.
        let seed = entropy().map_or(0, u64::from_le_bytes);
        let latest = Instant::now() + Duration::from_millis(allowance_ms);
        let think = move |backlog: usize| {
            let share = Duration::from_millis(Search::LONGEST_MS) / (1 + 2 * backlog as u32);
            let deadline = latest.min(Instant::now() + share);
            bot::choose(&line, level, seed, &|| Instant::now() >= deadline)
        };
        self.0.run(think).await
    }
}
