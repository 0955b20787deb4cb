//! How far a reader may go in a folder's log, with or without a server at work on it.

use std::path::Path;
use std::sync::Arc;

use super::checkpoint::{Checkpoint, MARK_POLL, MARK_POLLS, Tip};
use super::disk::{Access, Folder, RealFolder};
use super::recovery;
use super::segments::{END_MARK, Segments};
use crate::store::StoreError;

pub struct DurableLog {
    pub segments: Segments,
    pub tip: Tip,
    /// The size of a torn batch beyond the tip.
    pub torn_bytes: usize,
}

impl DurableLog {
    pub fn find(path: &Path) -> Result<DurableLog, StoreError> {
        let folder = Arc::new(RealFolder::existing(path)?);
        let open = || {
            let segments = Segments::open(Arc::clone(&folder) as Arc<dyn Folder>, Access::Read)?;
            segments.ok_or_else(|| StoreError::NoData(path.to_owned()))
        };
        for _ in 0..MARK_POLLS {
            if folder.keep_writers_out()? {
                let segments = open()?;
                let end = recovery::find_end(&segments)?;
                if end.is_in_doubt {
                    // The last server may have died between a write and its sync. Where this fails,
                    // the file system is read-only and has nothing waiting.
                    let _ = segments.last().sync();
                }
                folder.unlock();
                return Ok(DurableLog { segments, tip: end.tip, torn_bytes: end.torn.len() });
            }
            // The mark fails its checksum while it is being written, and a new server has none yet.
            if let Some(mark) = Checkpoint::load(&*folder, END_MARK) {
                return Ok(DurableLog { segments: open()?, tip: mark.tip, torn_bytes: 0 });
            }
            std::thread::sleep(MARK_POLL);
        }
        Err(StoreError::InUse(path.to_owned()))
    }
}
