//! Where a store keeps the parts of its caches that are too large for memory.

use std::ops::Range;

use super::StoreError;

/// A volume is written whole, and read in parts. It may be lost or damaged at any time, so its reader
/// checks it. Each call blocks, and so is not for a thread that runs tasks.
pub trait VolumeFiles: Send + Sync {
    /// Reads parts, each given as a volume's id and a range of its bytes. A part comes back short if
    /// its volume is too short, or is gone.
    fn read(&self, cache: &str, parts: &[(u64, Range<u32>)]) -> Result<Vec<Vec<u8>>, StoreError>;

    fn write(&self, cache: &str, id: u64, bytes: Vec<u8>) -> Result<(), StoreError>;

    /// Deletes the cache's other volumes, if it can.
    fn keep_only(&self, cache: &str, ids: &[u64]);
}

pub(super) fn volume_name(cache: &str, id: u64) -> String {
    format!("{cache}.{id:016x}.volume")
}
