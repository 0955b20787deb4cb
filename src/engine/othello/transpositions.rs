//! What searches remember of the positions that they have been through. Threads share it with no lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::board::Board;
use super::reach::Reach;
use crate::rules::Square;

const SLOTS_A_BUCKET: usize = 4;
const CLAIMS: usize = 1 << 10;

/// Bounds on a position's score, and the best move found.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub reach: Reach,
    pub least: i16,
    pub most: i16,
    pub best: Square,
    /// The logarithm of the work that they took. The cheapest in a bucket gives way.
    pub cost: u8,
}

impl Bounds {
    #[inline]
    fn pack(self) -> u64 {
        let [least, most] = [self.least.to_le_bytes(), self.most.to_le_bytes()];
        let Reach { depth, caution } = self.reach;
        let best = self.best.index();
        u64::from_le_bytes([least[0], least[1], most[0], most[1], depth, caution, best, self.cost])
    }

    #[inline]
    fn unpack(packed: u64) -> Option<Bounds> {
        let bytes = packed.to_le_bytes();
        Some(Bounds {
            least: i16::from_le_bytes([bytes[0], bytes[1]]),
            most: i16::from_le_bytes([bytes[2], bytes[3]]),
            reach: Reach { depth: bytes[4], caution: bytes[5] },
            best: Square::from_index(bytes[6])?,
            cost: bytes[7],
        })
    }

    /// Takes in what was known of the same position. None if that was worth more.
    #[inline]
    fn merged(mut self, old: Bounds) -> Option<Bounds> {
        if (old.reach.depth, old.reach.caution) > (self.reach.depth, self.reach.caution) {
            return None;
        }
        if old.reach == self.reach && old.least <= self.most && self.least <= old.most {
            // Only the move that gave the higher lower bound is known to reach it.
            if old.least >= self.least {
                self.least = old.least;
                self.best = old.best;
            }
            self.most = self.most.min(old.most);
        }
        self.cost = self.cost.max(old.cost);
        Some(self)
    }
}

/// `check` is the position's hash XOR `bounds`, so a slot that two threads wrote at once fits no position.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    bounds: AtomicU64,
}

/// It fills one line of the processor's cache.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; SLOTS_A_BUCKET]);

pub struct Table {
    buckets: Vec<Bucket>,
    /// Hashes of the positions that a thread is searching. It is empty if there is only one thread.
    claims: Vec<AtomicU64>,
}

impl Table {
    /// It remembers two to the power of `bits` positions, in 16 bytes each.
    pub fn new(bits: u32) -> Table {
        let count = (1_usize << bits).div_ceil(SLOTS_A_BUCKET);
        Table { buckets: (0..count).map(|_| Bucket::default()).collect(), claims: Vec::new() }
    }

    /// Threads that run the same search with such a table share out its work.
    pub fn for_threads(bits: u32, threads: usize) -> Table {
        let claims = if threads > 1 { CLAIMS } else { 0 };
        Table { claims: (0..claims).map(|_| AtomicU64::new(0)).collect(), ..Table::new(bits) }
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        !self.claims.is_empty()
    }

    #[inline]
    fn bucket(&self, board: Board) -> (&Bucket, u64) {
        let [place, hash] = board.hashes();
        (&self.buckets[place as usize & (self.buckets.len() - 1)], hash)
    }

    #[inline]
    pub fn get(&self, board: Board) -> Option<Bounds> {
        let (bucket, hash) = self.bucket(board);
        for slot in &bucket.0 {
            let bounds = slot.bounds.load(Relaxed);
            if slot.check.load(Relaxed) ^ bounds == hash {
                return Bounds::unpack(bounds);
            }
        }
        None
    }

    #[inline]
    pub fn insert(&self, board: Board, mut new: Bounds) {
        let (bucket, hash) = self.bucket(board);
        let mut chosen = &bucket.0[0];
        let mut least_cost = u8::MAX;
        for slot in &bucket.0 {
            let packed = slot.bounds.load(Relaxed);
            let Some(old) = Bounds::unpack(packed) else { continue };
            if slot.check.load(Relaxed) ^ packed == hash {
                let Some(merged) = new.merged(old) else { return };
                new = merged;
                chosen = slot;
                break;
            }
            if old.cost < least_cost {
                least_cost = old.cost;
                chosen = slot;
            }
        }
        let packed = new.pack();
        chosen.bounds.store(packed, Relaxed);
        chosen.check.store(hash ^ packed, Relaxed);
    }

    /// Marks the position as being searched, unless another thread has done so.
    pub fn claim(&self, board: Board) -> Option<Claim<'_>> {
        let [place, hash] = board.hashes();
        let mark = self.claims.get(place as usize % CLAIMS)?;
        if mark.swap(hash, Relaxed) == hash { None } else { Some(Claim(mark)) }
    }
}

/// A claim can be lost to another in the same place. That only wastes some work.
pub struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
