//! One timer for each game that needs one, set by the server's time.

use std::time::Duration;

use futures_util::StreamExt;
use rustc_hash::FxHashMap;
use tokio_util::time::{DelayQueue, delay_queue};

use crate::domain::game::{GameId, Millis};
use crate::runtime::now;

/// A timer stands still while the machine sleeps, so the time is read again at least this often.
const LONGEST_WAIT_MS: Millis = 10_000;

#[derive(Default)]
pub struct Timers {
    queue: DelayQueue<(GameId, Millis)>,
    keys: FxHashMap<GameId, delay_queue::Key>,
}

impl Timers {
    pub fn set(&mut self, game: GameId, due: Option<Millis>) {
        if let Some(key) = self.keys.remove(&game) {
            self.queue.remove(&key);
        }
        if let Some(due) = due {
            let wait = Duration::from_millis(due.saturating_sub(now()).min(LONGEST_WAIT_MS));
            self.keys.insert(game, self.queue.insert((game, due), wait));
        }
    }

    /// The next game whose time comes. None if no timer is set. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Option<GameId> {
        loop {
            let (game, due) = self.queue.next().await?.into_inner();
            self.keys.remove(&game);
            if due <= now() {
                return Some(game);
            }
            self.set(game, Some(due));
        }
    }
}
