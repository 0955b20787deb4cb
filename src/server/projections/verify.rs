//! Replays all that a store holds, to show that it is sound.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::club::Club;
use crate::domain::game::{self, Game, GameId, Seq};
use crate::store::repository::{
    RepositoryError, begin, club_events, decode, extend, game_of, load,
};
use crate::store::{Append, Changes, Cursor, Store};

/// How much `replay_all` has replayed.
#[derive(Debug, Default)]
pub struct ReplayTotals {
    pub games: u64,
    pub events: u64,
}

fn check_follows(append: &Append, length: Seq) -> Result<(), RepositoryError> {
    if append.after == length {
        Ok(())
    } else {
        Err(RepositoryError::Gap(append.stream, length + 1))
    }
}

/// Abandoned games never finish, so this bounds how many are followed at once.
const MOST_FOLLOWED: usize = 50_000;

/// Replays every game and the club, in one pass over the log.
pub async fn replay_all(store: &dyn Store) -> Result<ReplayTotals, RepositoryError> {
    let mut totals = ReplayTotals::default();
    let mut followed: FxHashMap<GameId, Box<Game>> = FxHashMap::default();
    let mut replayed_whole = FxHashSet::default();
    let mut lengths = FxHashMap::default();
    let mut cursor = Cursor::default();
    let mut club = Club::default();
    loop {
        let Changes { appends, next, has_more } = store.changes(&cursor).await?;
        for append in appends {
            let Some(id) = game_of(append.stream) else {
                check_follows(
                    &append,
                    lengths.insert(append.stream, append.last_seq()).unwrap_or(0),
                )?;
                for event in club_events(&append) {
                    club.evolve(&event?)?;
                }
                continue;
            };
            totals.games += u64::from(append.after == 0);
            totals.events += append.records.count();
            let game = match followed.entry(id) {
                Entry::Vacant(place) if append.after == 0 => {
                    place.insert(Box::new(begin(id, &append.records)?))
                }
                Entry::Occupied(place) => {
                    let game = place.into_mut();
                    check_follows(&append, game.seq())?;
                    extend(game, decode(id, append.after, &append.records))?;
                    game
                }
                Entry::Vacant(_) => {
                    // It was let go, and has grown after all.
                    if replayed_whole.insert(id) {
                        load(store, id).await?;
                    }
                    continue;
                }
            };
            if game.status() == game::Status::Finished {
                followed.remove(&id);
            }
        }
        if !has_more {
            return Ok(totals);
        } else if followed.len() > MOST_FOLLOWED {
            followed.clear();
        }
        cursor = next;
    }
}
