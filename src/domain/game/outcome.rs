//! How a game ended.

use super::Verdict;
use crate::rules::spot::Repeat;
use crate::rules::{Ending, Line, Seat, othello};

/// A game's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: Reason,
    /// Black's discs and White's. None in the Spot Game.
    pub discs: Option<[u8; 2]>,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NoMoves,
    Repeat(Repeat),
    MoveLimit,
    Resigned,
    Agreed,
    Time,
    /// The loser left, and the winner claimed the game.
    Abandoned,
    /// The player who was challenged refused.
    Declined,
    /// The creator cancelled it before anyone joined, or its tournament was cancelled.
    Cancelled,
    /// Nobody joined in time.
    Expired,
    /// An imported game stops early, and its record gives the result.
    Recorded {
        score: Option<[u8; 2]>,
    },
    /// An imported game stops early, with no result.
    Unfinished,
    /// A tournament settled it, as Othello's score whatever the game. 0 to 0 is a loss for both.
    Ruled {
        score: [u8; 2],
    },
    /// The game had ended otherwise, and the organiser replaced the result. The score is as in a
    /// ruling.
    Corrected {
        score: [u8; 2],
    },
}

impl Reason {
    /// Whether the game counts for nothing.
    pub fn is_aborted(self) -> bool {
        matches!(self, Reason::Cancelled | Reason::Expired | Reason::Declined)
    }

    pub fn is_double_forfeit(self) -> bool {
        matches!(self, Reason::Ruled { score: [0, 0] } | Reason::Corrected { score: [0, 0] })
    }
}

impl Outcome {
    /// The result that the rules give when `last_mover` has brought about `ending`.
    pub(super) fn by_rules(ending: Ending, last_mover: Seat) -> Outcome {
        match ending {
            Ending::NoMoves(discs) => Outcome {
                winner: othello::leader(discs),
                reason: Reason::NoMoves,
                discs: Some(discs),
            },
            Ending::Repeat(repeat) => Outcome {
                winner: Some(last_mover.other()),
                reason: Reason::Repeat(repeat),
                discs: None,
            },
            Ending::MoveLimit => Outcome { winner: None, reason: Reason::MoveLimit, discs: None },
        }
    }

    /// The result of a line that the rules have ended.
    pub(super) fn of(line: &Line) -> Option<Outcome> {
        line.ending().map(|ending| Outcome::by_rules(ending, line.turn().other()))
    }

    /// The result of stopping `line` where it stands.
    pub(super) fn early(line: &Line, reason: Reason, winner: Option<Seat>) -> Outcome {
        Outcome { winner, reason, discs: line.position().discs() }
    }

    /// The result that replaces this one. The discs on the board stay as they are.
    pub(super) fn corrected(self, score: [u8; 2]) -> Outcome {
        Outcome { winner: othello::leader(score), reason: Reason::Corrected { score }, ..self }
    }

    /// The result as a record would state it. None for a game that was never decided.
    pub fn verdict(&self) -> Option<Verdict> {
        let is_void = self.reason.is_aborted()
            || self.reason == Reason::Unfinished
            || self.reason.is_double_forfeit();
        (!is_void).then(|| Verdict { winner: self.winner, score: self.score(), manner: None })
    }

    /// Othello's tournament score. Discs on an unfinished board decide nothing, so a win there is
    /// 64 to 0.
    pub fn score(&self) -> Option<[u8; 2]> {
        let discs = self.discs?;
        Some(match (self.reason, self.winner) {
            (Reason::Recorded { score }, _) => score?,
            (Reason::Ruled { score } | Reason::Corrected { score }, _) => score,
            (Reason::Unfinished, _) => return None,
            (Reason::NoMoves, _) => othello::score(discs),
            (reason, _) if reason.is_aborted() => [0, 0],
            (_, Some(Seat::First)) => [64, 0],
            (_, Some(Seat::Second)) => [0, 64],
            (_, None) => [32, 32],
        })
    }
}
