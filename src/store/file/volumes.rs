//! The caches' volumes, as files beside the log.

use std::io::ErrorKind;
use std::ops::Range;
use std::sync::Arc;

use super::disk::{Access, Folder};
use crate::store::volume_files::volume_name;
use crate::store::{StoreError, VolumeFiles};

/// No file is held open, since there are hundreds.
pub struct FolderVolumes {
    pub folder: Arc<dyn Folder>,
    /// A reader cannot know which of them a server still needs.
    pub may_delete: bool,
}

impl VolumeFiles for FolderVolumes {
    fn read(&self, cache: &str, parts: &[(u64, Range<u32>)]) -> Result<Vec<Vec<u8>>, StoreError> {
        let mut found = Vec::with_capacity(parts.len());
        for of_one in parts.chunk_by(|one, other| one.0 == other.0) {
            let name = volume_name(cache, of_one[0].0);
            let failed = |cause| self.folder.error(&name, cause);
            let file = match self.folder.open(&name, Access::Read) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => None,
                file => Some(file.map_err(failed)?),
            };
            for (_, part) in of_one {
                let mut bytes = vec![0; part.len()];
                let read = file.as_ref().map_or(Ok(0), |it| it.read(&mut bytes, part.start.into()));
                bytes.truncate(read.map_err(failed)?);
                found.push(bytes);
            }
        }
        Ok(found)
    }

    fn write(&self, cache: &str, id: u64, bytes: Vec<u8>) -> Result<(), StoreError> {
        let name = volume_name(cache, id);
        self.folder.write_whole(&name, &bytes).map(drop).map_err(|it| self.folder.error(&name, it))
    }

    fn keep_only(&self, cache: &str, ids: &[u64]) {
        let kept: Vec<String> = ids.iter().map(|&id| volume_name(cache, id)).collect();
        let is_volume = |name: &String| name.starts_with(cache) && name.contains(".volume");
        for name in self.folder.list().unwrap_or_default() {
            if self.may_delete && is_volume(&name) && !kept.contains(&name) {
                let _ = self.folder.remove(&name);
            }
        }
    }
}
