//! The kinds of game, and the two sides of each.

/// Which game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Othello, as in UVa 220.
    Othello,
    /// The Spot Game, as in UVa 141.
    Spot,
}

impl Kind {
    pub(crate) const ALL: [Kind; 2] = [Kind::Othello, Kind::Spot];

    /// `othello` or `spot`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Othello => "othello",
            Kind::Spot => "spot",
        }
    }
}

/// One of a game's two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// Black in Othello, player 1 in the Spot Game.
    First,
    /// White in Othello, player 2 in the Spot Game.
    Second,
}

impl Seat {
    pub(crate) const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    /// The opponent's seat.
    #[must_use]
    pub fn other(self) -> Seat {
        match self {
            Seat::First => Seat::Second,
            Seat::Second => Seat::First,
        }
    }

    /// `black`, `white`, `player1` or `player2`.
    pub fn name(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Othello => ["black", "white"][self.index()],
            Kind::Spot => ["player1", "player2"][self.index()],
        }
    }

    /// The name as it stands in a sentence.
    pub(crate) fn title(self, kind: Kind) -> &'static str {
        match kind {
            Kind::Othello => ["Black", "White"][self.index()],
            Kind::Spot => ["Player 1", "Player 2"][self.index()],
        }
    }

    pub(crate) fn index(self) -> usize {
        self as usize
    }

    /// The seat that moves when `moves` have been made in strict turns.
    pub(crate) fn after(moves: usize) -> Seat {
        Seat::BOTH[moves % 2]
    }
}
