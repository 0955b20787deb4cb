//! What a search remembers of the positions that it has been through.

use super::board::Board;
use crate::rules::Square;

/// Bounds on a position's score at one depth, and the best move found.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub board: Board,
    pub depth: u8,
    pub least: i16,
    pub most: i16,
    pub best: Option<Square>,
}

/// A later entry takes the place of an earlier one.
pub struct TranspositionTable(Vec<Entry>);

impl TranspositionTable {
    pub fn new(bits: u32) -> TranspositionTable {
        TranspositionTable(vec![Entry::default(); 1 << bits])
    }

    fn place(&self, board: Board) -> usize {
        let mixed = (board.own.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ board.other)
            .wrapping_mul(0xd6e8_feb8_6659_fd93);
        (mixed >> 40) as usize & (self.0.len() - 1)
    }

    pub fn get(&self, board: Board) -> Option<Entry> {
        Some(self.0[self.place(board)]).filter(|entry| entry.board == board)
    }

    pub fn insert(&mut self, entry: Entry) {
        let place = self.place(entry.board);
        self.0[place] = entry;
    }
}
