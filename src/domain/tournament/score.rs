//! What a game counts as.

use serde::{Deserialize, Serialize};

use crate::domain::game::{GameId, Millis, Outcome};
use crate::rules::{Kind, Seat, othello};

/// What a game gives each seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub halves: [u8; 2],
    /// Discs count only in Othello.
    pub discs: [u8; 2],
}

/// Each game's score, and when it was settled.
pub type Results = imbl::OrdMap<GameId, (Score, Millis)>;

impl Score {
    pub const DOUBLE_FORFEIT: Score = Score { halves: [0, 0], discs: [0, 0] };

    /// The score of a game that was not played out. With no winner, it is a draw.
    pub fn awarded(winner: Option<Seat>) -> Score {
        let halves = match winner {
            Some(Seat::First) => [2, 0],
            Some(Seat::Second) => [0, 2],
            None => [1, 1],
        };
        Score { halves, discs: halves.map(|halves| 32 * halves) }
    }

    pub fn of(outcome: &Outcome) -> Score {
        if outcome.reason.is_double_forfeit() {
            return Score::DOUBLE_FORFEIT;
        }
        Score { discs: outcome.score().unwrap_or_default(), ..Score::awarded(outcome.winner) }
    }

    /// What a game counts as once its result has been replaced by that score.
    pub fn of_correction(discs: [u8; 2], kind: Kind) -> Score {
        if discs == [0, 0] {
            return Score::DOUBLE_FORFEIT;
        }
        let awarded = Score::awarded(crate::rules::othello::leader(discs));
        Score { discs: if kind == Kind::Othello { discs } else { [0, 0] }, ..awarded }
    }

    /// Whether the seat got nothing at all, as whoever does not turn up.
    pub fn gives_nothing_to(&self, seat: Seat) -> bool {
        self.halves[seat.index()] == 0 && self.discs[seat.index()] == 0
    }

    /// Reads `1-0`, `0-1`, `draw`, `0-0` for a game that neither turned up to, or discs: `40-24`.
    pub fn parse(text: &str) -> Option<Score> {
        let draws = ["draw", "1/2-1/2", "1/2", "0.5-0.5", "½-½"];
        if draws.iter().any(|draw| text.eq_ignore_ascii_case(draw)) {
            return Some(Score::awarded(None));
        }
        let (first, second) = text.split_once('-')?;
        Some(match [first.parse::<u8>().ok()?, second.parse().ok()?] {
            [0, 0] => Score::DOUBLE_FORFEIT,
            [1, 0] => Score::awarded(Some(Seat::First)),
            [0, 1] => Score::awarded(Some(Seat::Second)),
            [first, second] if first.saturating_add(second) > 64 => return None,
            discs => {
                Score { discs: othello::score(discs), ..Score::awarded(othello::leader(discs)) }
            }
        })
    }
}
