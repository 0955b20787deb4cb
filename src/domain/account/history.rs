//! An account's ratings over time.

use super::{Account, AccountEvent};
use crate::domain::game::Millis;

const MOST_RATINGS: usize = 200;

/// For each kind of game, the rating after each of the latest rated games, with its time.
pub fn rating_history(mut events: impl Iterator<Item = AccountEvent>) -> [Vec<(Millis, i32)>; 2] {
    let mut history = [Vec::new(), Vec::new()];
    let Some(mut account) = events.next().and_then(|first| Account::begin(0, &first)) else {
        return history;
    };
    for event in events {
        account.evolve(&event);
        if let AccountEvent::Rated { at, variant, .. } = event {
            let kind = variant.kind();
            history[kind as usize].push((at, account.rating(kind, at).rounded()));
        }
    }
    history.map(|mut ratings| ratings.split_off(ratings.len().saturating_sub(MOST_RATINGS)))
}
