//! What all the games of a search add up to.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Filter, Tally};
use crate::domain::game::{Name, Summary};
use crate::rules::Seat;

const MOST_PLAYERS: usize = 20;

#[derive(Debug, Default)]
pub struct Totals {
    pub all: Tally,
    /// Each who matches the filter's player, from the one with most games. The first of a tally's
    /// `wins` are theirs, and the second their opponents'.
    pub players: Vec<(Name, Tally)>,
}

impl Tally {
    /// Counts a game, with the wins of `side` first.
    fn add(&mut self, game: &Summary, side: Seat) {
        self.games += 1;
        match game.outcome.and_then(|outcome| outcome.verdict()).map(|verdict| verdict.winner) {
            Some(Some(winner)) => self.wins[usize::from(winner != side)] += 1,
            Some(None) => self.draws += 1,
            None => {}
        }
    }
}

impl Totals {
    pub fn of(games: impl Iterator<Item = Summary>, filter: &Filter) -> Totals {
        let mut all = Tally::default();
        let mut players: HashMap<Name, Tally> = HashMap::new();
        let has_seat = filter.seat_test();
        for game in games {
            all.add(&game, Seat::First);
            if filter.player.is_none() || game.is_solo {
                continue;
            }
            for seat in Seat::BOTH {
                if has_seat(&game, seat)
                    && let Some(name) = &game.names[seat.index()]
                {
                    players.entry(name.clone()).or_default().add(&game, seat);
                }
            }
        }
        let mut players = Vec::from_iter(players);
        players.sort_by_cached_key(|(name, tally)| (Reverse(tally.games), name.marked()));
        players.truncate(MOST_PLAYERS);
        Totals { all, players }
    }
}
