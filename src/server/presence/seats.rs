//! The seats of unfinished two-player games that have a connection.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::domain::game::{GameId, Millis};
use crate::rules::Seat;

/// A seat that another server says it has taken counts for this long, by when its snapshot shows it.
const SNAPSHOT_DELAY_MS: Millis = 2_500;

/// When a seat was taken back, by the database's clock, since the servers' own may differ. The later
/// taker wins. A seat's first holder has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SeatTakenAt(pub u64);

#[derive(Default)]
pub struct Seats {
    /// The seats that are held on this server, each with its holder's mailbox id.
    here: FxHashMap<(GameId, Seat), (u64, SeatTakenAt)>,
    games_by_holder: BTreeSet<(u64, GameId)>,
    /// The seats that are held on other servers. Each counts until that time, or else until the
    /// next snapshots.
    elsewhere: FxHashMap<(GameId, Seat), Millis>,
}

impl Seats {
    pub fn set(&mut self, game: GameId, seat: Seat, holder: Option<(u64, SeatTakenAt)>) {
        if let Some((before, _)) = self.here.remove(&(game, seat)) {
            self.games_by_holder.remove(&(before, game));
        }
        if let Some(holder) = holder {
            self.here.insert((game, seat), holder);
            self.games_by_holder.insert((holder.0, game));
        }
    }

    pub fn expect_elsewhere(&mut self, game: GameId, seat: Seat, now: Millis) {
        self.elsewhere.insert((game, seat), now + SNAPSHOT_DELAY_MS);
    }

    pub fn is_taken_elsewhere(&self, game: GameId, seat: Seat) -> bool {
        self.elsewhere.contains_key(&(game, seat))
    }

    pub(super) fn games_elsewhere(&self) -> FxHashSet<GameId> {
        self.elsewhere.keys().map(|&(game, _)| game).collect()
    }

    pub(super) fn is_taken(&self, game: GameId, seat: Seat) -> bool {
        self.here.contains_key(&(game, seat)) || self.is_taken_elsewhere(game, seat)
    }

    pub(super) fn latest_game_of(&self, holder: u64) -> Option<GameId> {
        let own = (holder, GameId(0))..=(holder, GameId(u64::MAX));
        self.games_by_holder.range(own).next_back().map(|&(_, game)| game)
    }

    pub(super) fn own(&self) -> impl Iterator<Item = (GameId, usize, SeatTakenAt)> {
        self.here.iter().map(|(&(game, seat), &(_, taken_at))| (game, seat.index(), taken_at))
    }

    /// Gives those of the other servers' seats that were taken later than here.
    pub(super) fn adopt(
        &mut self,
        seats: impl Iterator<Item = (GameId, Seat, SeatTakenAt)>,
        now: Millis,
    ) -> Vec<(GameId, Seat, SeatTakenAt)> {
        self.elsewhere.retain(|_, until| *until > now);
        let mut taken_later = Vec::new();
        for (game, seat, taken_at) in seats {
            self.elsewhere.insert((game, seat), 0);
            if self.here.get(&(game, seat)).is_some_and(|&(_, own)| own < taken_at) {
                taken_later.push((game, seat, taken_at));
            }
        }
        taken_later
    }
}
