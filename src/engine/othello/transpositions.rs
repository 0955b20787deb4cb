//! What a search remembers of the positions that it has been through.

use super::board::Board;
use crate::rules::Square;

/// Bounds on a position's score at one depth, and the best move found.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub board: Board,
    pub depth: u8,
    pub least: i16,
    pub most: i16,
    pub best: Option<Square>,
}

/// A new entry takes the place of the shallower of two, so that small searches do not wipe out large
/// ones.
pub struct TranspositionTable(Vec<[Bounds; 2]>);

impl TranspositionTable {
    pub fn new(bits: u32) -> TranspositionTable {
        TranspositionTable(vec![[Bounds::default(); 2]; 1 << bits.saturating_sub(1)])
    }

    fn place(&self, board: Board) -> usize {
        let mixed = (board.own.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ board.other)
            .wrapping_mul(0xd6e8_feb8_6659_fd93);
        (mixed >> 40) as usize & (self.0.len() - 1)
    }

    pub fn get(&self, board: Board) -> Option<Bounds> {
        self.0[self.place(board)].iter().find(|entry| entry.board == board).copied()
    }

    pub fn insert(&mut self, mut new: Bounds) {
        let place = self.place(new.board);
        let pair = &mut self.0[place];
        let same = pair.iter().position(|entry| entry.board == new.board);
        let old = &mut pair[same.unwrap_or(usize::from(pair[1].depth <= pair[0].depth))];
        if same.is_some() && old.depth > new.depth {
            return;
        } else if same.is_some() && old.depth == new.depth && old.least <= new.most {
            // Only the move that gave the higher lower bound is known to reach it.
            if old.least >= new.least {
                new.least = old.least;
                new.best = old.best;
            }
            new.most = new.most.min(old.most).max(new.least);
        }
        *old = new;
    }
}
