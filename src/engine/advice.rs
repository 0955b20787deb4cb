//! A move, and what the search thinks of it.

use crate::rules::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice {
    pub played: Move,
    /// In Othello, the mover's lead in discs at the end.
    pub lead: Option<i8>,
    /// The lead is what best play gives, and no estimate.
    pub is_exact: bool,
}
