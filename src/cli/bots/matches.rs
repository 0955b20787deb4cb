//! A match's fixtures, and the threads that play several at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::referee::{Fixture, PlayedGame, Referee, Terms};
use crate::engine::openings;

/// Every two players meet in so many openings, each played with both colours. All meet in the same ones.
pub fn fixtures(players: usize, openings_each: usize, seed: u64) -> Vec<Fixture> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut openings: Vec<u16> = (1..=openings::COUNT).collect();
    random.shuffle(&mut openings);
    let mut fixtures = Vec::new();
    for first in 0..players {
        for second in first + 1..players {
            for &opening in openings.iter().take(openings_each) {
                for players in [[first, second], [second, first]] {
                    let number = fixtures.len() as u64 + 1;
                    fixtures.push(Fixture { number, players, opening, seed: random.u64(..) });
                }
            }
        }
    }
    fixtures
}

/// Gives each game as it ends. The channel closes when every engine has been stopped.
pub fn play(
    terms: Terms,
    fixtures: Vec<Fixture>,
    at_once: usize,
    is_interrupted: Arc<AtomicBool>,
) -> UnboundedReceiver<anyhow::Result<PlayedGame>> {
    let (results, receiver) = unbounded_channel();
    std::thread::spawn(move || {
        let next = AtomicUsize::new(0);
        let referee = || {
            let mut referee = Referee::new(&terms, &is_interrupted);
            while let Some(&fixture) = fixtures.get(next.fetch_add(1, Ordering::Relaxed))
                && !is_interrupted.load(Ordering::Relaxed)
            {
                let _ = results.send(referee.play(fixture));
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..at_once.min(fixtures.len()) {
                scope.spawn(referee);
            }
        });
    });
    receiver
}
