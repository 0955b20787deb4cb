//! What a tournament's log can say.

use serde::{Deserialize, Serialize};

use super::{Edit, Plan, Score};
use crate::domain::game::{Chat, GameId, Millis, Name};

/// One game of a round. The players are places in the list of entrants, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub game: GameId,
    pub players: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum TournamentEvent {
    Opened {
        at: Millis,
        organiser: Name,
        plan: Plan,
    },
    Edited {
        at: Millis,
        edit: Edit,
    },
    /// The organiser has asked a player, who is in only after entering.
    Invited {
        at: Millis,
        name: Name,
    },
    Entered {
        at: Millis,
        name: Name,
        /// How many rounds there are now, if this late entry has made them more.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rounds: Option<u8>,
    },
    /// A player has left, or an invitation has ended.
    Left {
        at: Millis,
        name: Name,
        /// The player did not choose it, and so may come back even to a round robin.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        removed: bool,
    },
    Started {
        at: Millis,
        rounds: u8,
    },
    /// A round has begun. This is stored together with the first events of the round's games.
    Paired {
        at: Millis,
        boards: Vec<Board>,
        byes: Vec<usize>,
    },
    Corrected {
        at: Millis,
        game: GameId,
        score: Score,
    },
    /// No round starts by itself until the next is called.
    Held {
        at: Millis,
    },
    /// The next round starts as soon as the last is over, with no break.
    Called {
        at: Millis,
    },
    Announced {
        at: Millis,
        text: Chat,
    },
    Finished {
        at: Millis,
    },
    Cancelled {
        at: Millis,
    },
}
