//! A volume's index of positions, which are known by a hash that all their images share.
//!
//! Each position of each game takes two bytes: eight bits of its hash, beyond those that choose the
//! bucket, and the block that has the game. That only tells where to look. A position that many of the
//! volume's games reach has its counts there too, so that none of them need be read.

use bytes::{Buf, BufMut};

use super::transcript::Transcript;
use crate::domain::game::GameId;
use crate::rules::othello::Position;
use crate::rules::{Square, Symmetry};
use crate::server::projections::game_table::{BLOCKS, Row, place};
use crate::store::varint;

const BUCKET_BITS: u32 = if cfg!(test) { 1 } else { 14 };
/// From this many games of a volume on, a position is counted ahead.
const FEWEST_COUNTED: usize = if cfg!(test) { 3 } else { 8 };
const NO_MOVE: u8 = 64;

/// What was played from a position, in so many games with this result.
#[derive(Clone, Copy)]
pub struct Count {
    pub next: Option<Square>,
    pub result: u8,
    pub games: u64,
}

#[derive(Clone, Copy)]
pub struct PositionKey {
    hash: u64,
    /// The symmetry that turns the position into the image that stands for all.
    symmetry: Symmetry,
}

/// SplitMix64's last step.
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

fn bucket(hash: u64) -> usize {
    (hash >> (64 - BUCKET_BITS)) as usize
}

fn tag(hash: u64) -> u8 {
    (hash >> (56 - BUCKET_BITS)) as u8
}

impl PositionKey {
    pub fn of(position: &Position) -> PositionKey {
        let images = Symmetry::all().map(|it| (position.bits().map(|bits| it.bits(bits)), it));
        let (mut least, mut symmetry) = images[0];
        for (bits, other) in images {
            if bits < least {
                least = bits;
                symmetry = other;
            }
        }
        let [black, white] = least;
        let hash = mix(mix(mix(black) ^ white) ^ position.turn().index() as u64);
        PositionKey { hash, symmetry }
    }

    /// The block of a volume that `look_up` needs.
    pub fn block(self) -> usize {
        BLOCKS + bucket(self.hash)
    }

    /// The position's counts, if it has any, and the blocks whose games may reach it.
    pub fn look_up(self, mut input: &[u8]) -> Option<(Vec<Count>, impl Iterator<Item = usize>)> {
        let mut counted = varint::take_sized(&mut input)?;
        let mut counts = Vec::new();
        while let Ok(hash) = counted.try_get_u64_le() {
            let mut fields = varint::take_sized(&mut counted)?;
            if hash != self.hash {
                continue;
            }
            while let Some(&[next, result @ ..4]) = fields.split_off(..2) {
                let next = Square::from_index(next).map(|square| self.symmetry.undo(square));
                counts.push(Count { next, result, games: varint::take(&mut fields)? });
            }
        }
        let tagged = input.chunks_exact(2).filter(move |entry| entry[0] == tag(self.hash));
        Some((counts, tagged.map(|entry| entry[1].into())))
    }
}

impl Row for Transcript {
    fn game(&self) -> GameId {
        self.game
    }

    fn put(&self, out: &mut Vec<u8>) {
        self.encode(out);
    }

    fn take(input: &mut &[u8]) -> Option<Transcript> {
        Transcript::decode(input)
    }

    fn index(rows: &[Transcript]) -> Vec<Vec<u8>> {
        let mut buckets = vec![Vec::new(); 1 << BUCKET_BITS];
        for row in rows {
            let block = place(row.game).1 as u8;
            for (position, next) in row.positions() {
                let PositionKey { hash, symmetry } = PositionKey::of(&position);
                let next = next.map_or(NO_MOVE, |square| symmetry.square(square).index());
                buckets[bucket(hash)].push(Visit { hash, next, result: row.result, block });
            }
        }
        buckets.into_iter().map(encode_bucket).collect()
    }
}

/// One game at one position.
#[derive(Clone, Copy)]
struct Visit {
    hash: u64,
    next: u8,
    result: u8,
    block: u8,
}

fn encode_bucket(mut visits: Vec<Visit>) -> Vec<u8> {
    visits.sort_unstable_by_key(|it| (it.hash, it.block));
    let mut entries: Vec<[u8; 2]> = visits.iter().map(|it| [tag(it.hash), it.block]).collect();
    entries.dedup();
    let mut out = Vec::new();
    varint::put_sized(&mut out, |out| {
        let positions = visits.chunk_by_mut(|one, other| one.hash == other.hash);
        for visits in positions.filter(|visits| visits.len() >= FEWEST_COUNTED) {
            out.put_u64_le(visits[0].hash);
            visits.sort_unstable_by_key(|it| (it.next, it.result));
            varint::put_sized(out, |out| {
                for same in visits.chunk_by(|a, b| (a.next, a.result) == (b.next, b.result)) {
                    out.put_slice(&[same[0].next, same[0].result]);
                    varint::put(out, same.len() as u64);
                }
            });
        }
    });
    out.put_slice(entries.as_flattened());
    out
}
