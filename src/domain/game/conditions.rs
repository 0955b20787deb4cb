//! What the players agree to before a game: who may take the free seat, the clock, and the stakes.

use serde::{Deserialize, Serialize};

use super::{GameId, Key, KeyHash, Name, Player, TimeControl, Variant};
use crate::engine::Level;

/// The default is a friendly game with no clock, open to anyone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    pub opponent: Opponent,
    pub clock: Option<TimeControl>,
    pub is_rated: bool,
    /// The game begins with the moves of a balanced opening.
    pub has_opening: bool,
    /// Only its players and moderators read what the players say. A rematch keeps this.
    pub has_private_chat: bool,
    /// Several guests had the challenged name. One is told, but any of them may `join`.
    pub admits_namesakes: bool,
    pub series: Option<Series>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Opponent {
    #[default]
    Anyone,
    Named(Name),
    Bot(Level),
    /// Whoever has the invitation with this hash.
    Invited(KeyHash),
}

/// The rematches or the tournament that a game belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    /// Only the other player of that game may join.
    Rematch(GameId),
    Round {
        tournament: u64,
        round: u8,
    },
}

impl Conditions {
    pub const PLAIN: &Conditions = &Conditions {
        opponent: Opponent::Anyone,
        clock: None,
        is_rated: false,
        has_opening: false,
        has_private_chat: false,
        admits_namesakes: false,
        series: None,
    };

    /// The opponent who is seated as the game is created, with no `join`.
    pub(super) fn appointed(&self) -> Option<Player> {
        let name = match (&self.opponent, self.series) {
            (Opponent::Bot(_), _) => Name::bot(),
            (Opponent::Named(name), Some(Series::Round { .. })) => name.clone(),
            _ => return None,
        };
        Some(Player { name, key: None })
    }

    pub fn seek(&self, variant: Variant) -> Seek {
        Seek { variant, clock: self.clock, is_rated: self.is_rated, has_opening: self.has_opening }
    }

    pub fn is_private(&self) -> bool {
        matches!(self.opponent, Opponent::Invited(_))
    }

    /// The earlier game whose seat lets a guest answer this rematch, whoever they are now.
    pub fn rematch_by_seat(&self) -> Option<GameId> {
        self.rematch_of().filter(|_| self.challenged().is_some_and(|rival| !rival.is_account()))
    }

    /// Whether this is a challenge or a rematch for that player. A name alone answers no rematch.
    pub fn is_for(&self, player: &Name) -> bool {
        match self.challenged() {
            Some(rival) if self.rematch_of().is_some() => player.owns(rival),
            Some(rival) => player.answers_to(rival),
            None => false,
        }
    }

    pub fn is_slow(&self) -> bool {
        self.clock.is_some_and(|clock| clock.per_move)
    }

    /// Whether that invitation, or the lack of one, stands in nobody's way.
    pub fn admits(&self, game: GameId, invitation: Option<&Key>) -> bool {
        !self.is_private()
            || invitation.is_some_and(|it| self.opponent == Opponent::Invited(it.hash(game)))
    }

    pub fn tournament(&self) -> Option<u64> {
        match self.series {
            Some(Series::Round { tournament, .. }) => Some(tournament),
            _ => None,
        }
    }

    pub fn challenged(&self) -> Option<&Name> {
        match &self.opponent {
            Opponent::Named(name) => Some(name),
            _ => None,
        }
    }

    pub fn bot_level(&self) -> Option<Level> {
        match self.opponent {
            Opponent::Bot(level) => Some(level),
            _ => None,
        }
    }

    pub fn rematch_of(&self) -> Option<GameId> {
        match self.series {
            Some(Series::Rematch(game)) => Some(game),
            _ => None,
        }
    }
}

/// The kind of game that somebody is looking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seek {
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub is_rated: bool,

    pub has_opening: bool,
}

impl Seek {
    pub fn conditions(self) -> Conditions {
        let Seek { clock, is_rated, has_opening, .. } = self;
        Conditions { clock, is_rated, has_opening, ..Conditions::default() }
    }
}
