//! The part of a projection that is on disk: numbered volumes, each a list of checksummed blocks.
//!
//! A volume begins with a table that has each block's offset and checksum, and then the last one's
//! end. It never changes. Its id is a hash of its blocks, and seeds their checksums.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, BufMut};

use crate::store::VolumeFiles;
use crate::store::repository::RepositoryError;

const ENTRY_BYTES: u32 = 8;
/// Only damage makes a block seem longer.
const MOST_BLOCK_BYTES: usize = 16 << 20;

pub type Read<T> = Result<T, RepositoryError>;

#[derive(Clone)]
pub struct Volumes {
    files: Arc<dyn VolumeFiles>,
    cache: &'static str,
    ids: imbl::OrdMap<u64, u64>,
}

/// A block to be read, with its volume's id and number.
struct WantedBlock {
    id: u64,
    number: u64,
    block: usize,
}

fn checksum(id: u64, block: usize, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(id as u32 ^ block as u32);
    hasher.update(bytes);
    hasher.finalize()
}

impl Volumes {
    pub fn new(files: Arc<dyn VolumeFiles>, cache: &'static str) -> Volumes {
        Volumes { files, cache, ids: imbl::OrdMap::new() }
    }

    /// The volumes' numbers, from the highest.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.ids.keys().copied().rev()
    }

    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.ids.values().copied()
    }

    /// Hands each of these blocks, as a volume's number and a place in it, to `parse`. Those of a
    /// volume that was never written are left out.
    pub fn read(
        &self,
        wanted: impl IntoIterator<Item = (u64, usize)>,
        mut parse: impl FnMut(u64, &[u8]) -> Option<()>,
    ) -> Read<()> {
        let with_id =
            |(number, block)| Some(WantedBlock { id: *self.ids.get(&number)?, number, block });
        let wanted: Vec<WantedBlock> = wanted.into_iter().filter_map(with_id).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let entry = |&WantedBlock { id, block, .. }: &WantedBlock| {
            let start = block as u32 * ENTRY_BYTES;
            (id, start..start + ENTRY_BYTES + 4)
        };
        let entries = self.files.read(self.cache, &Vec::from_iter(wanted.iter().map(entry)))?;

        let mut parts = Vec::new();
        let mut checksums = Vec::new();
        for (&WantedBlock { id, .. }, entry) in wanted.iter().zip(&entries) {
            let (part, checksum) = take_entry(entry).ok_or(RepositoryError::Volume(id))?;
            parts.push((id, part));
            checksums.push(checksum);
        }
        let blocks = self.files.read(self.cache, &parts)?;
        for ((&WantedBlock { id, number, block }, bytes), sum) in
            wanted.iter().zip(&blocks).zip(checksums)
        {
            if checksum(id, block, bytes) != sum || parse(number, bytes).is_none() {
                return Err(RepositoryError::Volume(id));
            }
        }
        Ok(())
    }

    /// Writes a volume, which takes the place of any of that number.
    pub fn write(&mut self, number: u64, blocks: &[Vec<u8>]) -> Read<()> {
        let mut hasher = DefaultHasher::new();
        blocks.hash(&mut hasher);
        let id = hasher.finish();
        let mut offset = blocks.len() as u32 * ENTRY_BYTES + 4;
        let length = offset as usize + blocks.iter().map(Vec::len).sum::<usize>();
        let mut bytes = Vec::with_capacity(length);
        for (place, block) in blocks.iter().enumerate() {
            bytes.put_u32_le(offset);
            bytes.put_u32_le(checksum(id, place, block));
            offset += block.len() as u32;
        }
        bytes.put_u32_le(offset);
        for block in blocks {
            bytes.put_slice(block);
        }
        self.files.write(self.cache, id, bytes)?;
        self.ids.insert(number, id);
        Ok(())
    }

    /// Deletes all other volumes but those of `earlier`, since a reader may still be at them.
    pub fn delete_older_than(&self, earlier: &Volumes) {
        self.files.keep_only(self.cache, &Vec::from_iter(self.ids().chain(earlier.ids())));
    }

    /// Each volume's id by its number, for a checkpoint.
    pub fn saved(&self) -> imbl::OrdMap<u64, u64> {
        self.ids.clone()
    }

    pub fn with_saved(self, ids: imbl::OrdMap<u64, u64>) -> Volumes {
        Volumes { ids, ..self }
    }
}

fn take_entry(mut entry: &[u8]) -> Option<(Range<u32>, u32)> {
    let start = entry.try_get_u32_le().ok()?;
    let checksum = entry.try_get_u32_le().ok()?;
    let end = entry.try_get_u32_le().ok()?;
    let part = start..end;
    (part.len() <= MOST_BLOCK_BYTES).then_some((part, checksum))
}
