//! How far a search looks, and how readily it passes over what a shallow look finds hopeless.

use super::network::DISC;

/// For each level of caution, by how many tenths of its usual error a shallow search must miss.
const MARGINS: [i32; 4] = [10, 15, 21, 28];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// In moves. Passes do not count.
    pub depth: u8,
    pub caution: u8,
}

impl Reach {
    /// At this caution nothing is passed over.
    pub const FULL_CAUTION: u8 = MARGINS.len() as u8;
    pub const EXACT: Reach = Reach::full(64);

    pub const fn full(depth: u8) -> Reach {
        Reach { depth, caution: Reach::FULL_CAUTION }
    }

    pub const fn selective(depth: u8) -> Reach {
        Reach { depth, caution: 0 }
    }

    #[inline]
    pub fn covers(self, other: Reach) -> bool {
        self.depth >= other.depth && self.caution >= other.caution
    }

    #[inline]
    pub fn within(self, empties: u32) -> Reach {
        Reach { depth: self.depth.min(empties as u8), ..self }
    }

    #[inline]
    pub fn after_move(self) -> Reach {
        Reach { depth: self.depth - 1, ..self }
    }

    #[inline]
    pub fn sees_end(self, empties: u32) -> bool {
        u32::from(self.depth) >= empties
    }

    #[inline]
    pub fn is_exact(self, empties: u32) -> bool {
        self.sees_end(empties) && self.caution == Reach::FULL_CAUTION
    }

    /// The shallow search that may stand in for this one, if there is one. It ends on the same side's
    /// move, since the last mover's position looks better than it is.
    #[inline]
    pub fn probe(self, empties: u32) -> Option<Reach> {
        let least = if self.sees_end(empties) { 12 } else { 2 };
        if self.caution == Reach::FULL_CAUTION || self.depth < least {
            return None;
        }
        Some(Reach { depth: self.depth / 4 * 2 + self.depth % 2, ..self })
    }

    /// By how much a search of the `shallow` depth must miss a bound for this one to be skipped. The
    /// usual error is a fit to how far searches of two depths differed in the engine's own games.
    #[inline]
    pub fn margin(self, shallow: u8, empties: u32) -> i32 {
        let gap = i32::from(self.depth - shallow).min(10);
        // This is the usual error, in hundredths of a disc, of judging at sight instead of two moves deep.
        let by_stage = (540 - 15 * empties as i32 / 2).clamp(160, 420);
        let percent = (85 + 9 * gap - 15 * i32::from(shallow.min(8)) / 2).max(50);
        MARGINS[usize::from(self.caution)] * by_stage * percent * DISC / 100_000
    }
}
