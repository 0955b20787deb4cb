//! The marks of imported games, by which the same game is known when it comes again.

use bytes::{Buf, BufMut, Bytes};
use rustc_hash::FxHashMap;

use super::projection::Projection;
use crate::game::{Event, EventKind, GameId};

/// How many imported games bear each mark.
#[derive(Clone, Default)]
pub struct Imports(FxHashMap<u64, u32>);

impl Imports {
    /// Counts one more game with this mark, and gives how many bear it now.
    pub fn count(&mut self, mark: u64) -> u32 {
        *self.0.entry(mark).and_modify(|count| *count += 1).or_insert(1)
    }

    /// Whether a game with these marks and ranks is not among those that were counted.
    pub fn lacks(&self, ranks: &[(u64, u32)]) -> bool {
        ranks.iter().all(|(mark, rank)| self.0.get(mark).is_none_or(|count| count < rank))
    }
}

impl Projection for Imports {
    const CHECKPOINT: &'static str = "imports-2";

    fn evolve_game(&mut self, _: GameId, events: &[Event]) {
        for event in events {
            if let EventKind::Created(setup) = &event.kind {
                let marks = setup.origin.provenance().into_iter().flat_map(|it| &it.marks);
                marks.for_each(|&mark| _ = self.count(mark));
            } else if let EventKind::Retracted { marks } = &event.kind {
                for &mark in marks.iter() {
                    self.0.entry(mark).and_modify(|count| *count = count.saturating_sub(1));
                }
            }
        }
    }

    fn size(&self) -> usize {
        self.0.len()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        for (&mark, &count) in &self.0 {
            out.put_u64_le(mark);
            out.put_u32_le(count);
        }
    }

    fn decode(bytes: Bytes) -> Option<Imports> {
        Some(Imports(
            bytes
                .chunks_exact(12)
                .map(|mut entry| (entry.get_u64_le(), entry.get_u32_le()))
                .collect(),
        ))
    }
}
