//! What the rules of either game say against a move.

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// A disc or a spot is there.
    #[error("that place is taken")]
    Occupied,
    /// An Othello move must bracket a run of the opponent's discs.
    #[error("it flips nothing")]
    FlipsNothing,
    /// There is no spot to take off.
    #[error("there is no spot to take off")]
    NoSpot,
    /// The board is too small for it.
    #[error("it is off the board")]
    OffBoard,
    /// A Spot move in Othello, or the reverse.
    #[error("it is a move of the other game")]
    WrongGame,
    /// The line has ended.
    #[error("the game is over")]
    Ended,
}
