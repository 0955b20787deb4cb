//! How far a person has come. Each part is a fold over their events or their games.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::domain::game::{GameId, Millis, Name, Summary};
use crate::domain::learner::Learner;
use crate::engine::learning::puzzles::PuzzleId;
use crate::engine::{Level, Review};
use crate::rules::{Kind, Seat};

/// The opening, the middle and the end each have this many moves.
const MOVES_A_PHASE: usize = 20;

/// What somebody has done in one kind of game. Anybody may see it.
#[derive(Clone, Debug, Default)]
pub struct Career {
    /// Losses, draws and wins in all their two-player games, rated or not.
    pub tally: [u32; 3],
    /// The levels of the bot that they have beaten from the usual start.
    pub beaten: BTreeSet<Level>,
    /// Their rating after each of the latest rated games, with its time.
    pub ratings: Vec<(Millis, i32)>,
}

impl Career {
    /// One for each kind of game, as yet with no ratings.
    pub fn of(player: &Name, games: impl Iterator<Item = Summary>) -> [Career; 2] {
        let mut careers = <[Career; 2]>::default();
        for game in games {
            let (Some(seat), Some(outcome)) = (game.seat_of(player), game.outcome) else {
                continue;
            };
            let halves = match outcome.winner {
                _ if outcome.reason.is_aborted() => continue,
                Some(winner) if winner == seat => 2,
                None if !outcome.reason.is_double_forfeit() => 1,
                _ => 0,
            };
            let career = &mut careers[game.kind as usize];
            career.tally[halves] += 1;
            if halves == 2 && game.is_standard {
                career.beaten.extend(game.conditions().bot_level());
            }
        }
        careers
    }

    pub fn games(&self) -> u32 {
        self.tally.iter().sum()
    }

    /// The level above the highest that they have beaten, or else the strongest.
    pub fn next_level(&self) -> Level {
        let highest = self.beaten.last().map_or(0, |level| level.get());
        Level::new(u64::from(highest) + 1).unwrap_or(Level::STRONGEST)
    }
}

/// The discs that a player has given up in their latest games of Othello, as the reviews have it.
#[derive(Clone, Debug, Default)]
pub struct Losses {
    /// In the opening, the middle and the end, over all the reviewed games.
    discs: [u32; 3],
    pub reviewed: u32,
    pub unreviewed: Vec<GameId>,
}

impl Losses {
    pub fn add(&mut self, review: &Review, seat: Seat) {
        self.reviewed += 1;
        for (number, judgement) in review.moves_of(seat) {
            self.discs[((number - 1) / MOVES_A_PHASE).min(2)] += u32::from(judgement.own_loss());
        }
    }

    /// The mean for one game in each phase, to a tenth. None if no game is reviewed.
    pub fn per_game(&self) -> Option<[f64; 3]> {
        let mean = |discs| (10.0 * f64::from(discs) / f64::from(self.reviewed)).round() / 10.0;
        (self.reviewed > 0).then(|| self.discs.map(mean))
    }
}

/// All that a person is shown of their own progress.
#[derive(Clone, Debug)]
pub struct OwnProgress {
    pub learner: Arc<Learner>,
    pub daily: PuzzleId,
    /// By `Kind`.
    pub careers: [Career; 2],
    pub losses: Losses,
}

impl OwnProgress {
    pub fn career(&self, kind: Kind) -> &Career {
        &self.careers[kind as usize]
    }
}
