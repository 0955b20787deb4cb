//! The marks of imported games, by which the same game is known when it comes again.

use bytes::{Buf, BufMut};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::game_table::MOST_RECENT;
use super::projection::Projection;
use super::volumes::{Read, Volumes};
use crate::domain::game::{Event, EventKind, GameId};

const VOLUMES: u64 = if cfg!(test) { 2 } else { 16 };
const BLOCKS: usize = if cfg!(test) { 2 } else { 1_024 };
const ENTRY_BYTES: usize = 12;

/// How many games bear each of some marks.
#[derive(Default)]
pub struct Marks(FxHashMap<u64, u32>);

impl Marks {
    /// Counts one more game with this mark, and gives how many bear it now.
    pub fn count(&mut self, mark: u64) -> u32 {
        *self.0.entry(mark).and_modify(|count| *count += 1).or_insert(1)
    }

    /// Whether a game with these marks and ranks is not among those that were counted.
    pub fn lacks(&self, ranks: &[(u64, u32)]) -> bool {
        ranks.iter().all(|(mark, rank)| self.0.get(mark).is_none_or(|count| count < rank))
    }

    /// Takes the counts of the marks that it does not know yet.
    pub fn learn(&mut self, Marks(others): Marks) {
        for (mark, count) in others {
            self.0.entry(mark).or_insert(count);
        }
    }
}

/// A mark is a hash, so its own bits say which volume and block have its count.
#[derive(Clone)]
pub struct Imports {
    volumes: Volumes,
    /// What is to be added to those counts.
    recent: imbl::GenericHashMap<u64, i32, FxBuildHasher, imbl::shared_ptr::DefaultSharedPtr>,
}

fn place(mark: u64) -> (u64, usize) {
    (mark % VOLUMES, (mark / VOLUMES % BLOCKS as u64) as usize)
}

fn entries(bytes: &[u8]) -> impl Iterator<Item = (u64, i32)> {
    bytes.chunks_exact(ENTRY_BYTES).map(|mut entry| (entry.get_u64_le(), entry.get_i32_le()))
}

fn put_entry(out: &mut Vec<u8>, mark: u64, count: i32) {
    out.put_u64_le(mark);
    out.put_i32_le(count);
}

impl Imports {
    pub fn marks(&self, wanted: &[u64]) -> Read<Marks> {
        let recent = |&mark| (mark, self.recent.get(&mark).copied().unwrap_or(0));
        let mut counts: FxHashMap<u64, i32> = wanted.iter().map(recent).collect();
        let mut blocks: Vec<_> = wanted.iter().copied().map(place).collect();
        blocks.sort_unstable();
        blocks.dedup();
        self.volumes.read(blocks, |_, bytes| {
            for (mark, saved) in entries(bytes) {
                if let Some(count) = counts.get_mut(&mark) {
                    *count += saved;
                }
            }
            Some(())
        })?;
        Ok(Marks(counts.into_iter().map(|(mark, count)| (mark, count.max(0) as u32)).collect()))
    }
}

impl Projection for Imports {
    const CHECKPOINT: &'static str = "imports-2";

    fn new(volumes: Volumes) -> Imports {
        Imports { volumes, recent: imbl::GenericHashMap::default() }
    }

    fn evolve_game(&mut self, _: GameId, events: &[Event]) -> Read<()> {
        for event in events {
            let (marks, change) = match &event.kind {
                EventKind::Created(setup) if let Some(it) = setup.origin.provenance() => {
                    (&it.marks[..], 1)
                }
                EventKind::Retracted { marks } => (&marks[..], -1),
                _ => continue,
            };
            for &mark in marks {
                *self.recent.entry(mark).or_default() += change;
            }
        }
        Ok(())
    }

    fn volumes(&self) -> &Volumes {
        &self.volumes
    }

    /// A mark is small, and a few of them would change every volume.
    fn recent(&self) -> usize {
        self.recent.len() / VOLUMES as usize
    }

    fn write_volumes(&mut self) -> Read<()> {
        if self.recent() <= MOST_RECENT {
            return Ok(());
        }
        for number in 0..VOLUMES {
            let own = self.recent.iter().filter(|(mark, _)| place(**mark).0 == number);
            let mut counts: Vec<(u64, i32)> = own.map(|(&mark, &change)| (mark, change)).collect();
            self.volumes.read((0..BLOCKS).map(|block| (number, block)), |_, bytes| {
                counts.extend(entries(bytes));
                Some(())
            })?;
            counts.sort_unstable();
            let mut blocks = vec![Vec::new(); BLOCKS];
            for same in counts.chunk_by(|one, other| one.0 == other.0) {
                let (mark, _) = same[0];
                let (_, block) = place(mark);
                put_entry(&mut blocks[block], mark, same.iter().map(|&(_, count)| count).sum());
            }
            self.volumes.write(number, &blocks)?;
        }
        self.recent.clear();
        Ok(())
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(&Vec::from_iter(&self.recent))
    }

    fn decode(volumes: Volumes, input: &[u8]) -> Option<Imports> {
        let recent: Vec<(u64, i32)> = postcard::from_bytes(input).ok()?;
        Some(Imports { volumes, recent: recent.into_iter().collect() })
    }
}
