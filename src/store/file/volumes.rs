//! The caches' volumes, as files beside the log.

use std::io::ErrorKind;
use std::ops::Range;
use std::sync::Arc;

use super::disk::{Access, Folder};
use crate::store::volume_files::volume_name;
use crate::store::{StoreError, VolumeFiles};

/// No volume is held open, since there are hundreds.
pub struct FolderVolumes {
    pub folder: Arc<dyn Folder>,
    /// A reader cannot know which volumes a server still needs.
    pub may_delete: bool,
}

impl VolumeFiles for FolderVolumes {
    fn read(&self, cache: &str, parts: &[(u64, Range<u32>)]) -> Result<Vec<Vec<u8>>, StoreError> {
        let mut found = Vec::with_capacity(parts.len());
        for of_one_volume in parts.chunk_by(|(id, _), (next_id, _)| id == next_id) {
            let (id, _) = of_one_volume[0];
            let name = volume_name(cache, id);
            let failed = |cause| self.folder.error(&name, cause);
            let file = match self.folder.open(&name, Access::Read) {
                Ok(file) => file,
                Err(cause) if cause.kind() == ErrorKind::NotFound => {
                    found.resize(found.len() + of_one_volume.len(), Vec::new());
                    continue;
                }
                Err(cause) => return Err(failed(cause)),
            };
            for (_, range) in of_one_volume {
                let mut bytes = vec![0; range.len()];
                let length = file.read(&mut bytes, range.start.into()).map_err(failed)?;
                bytes.truncate(length);
                found.push(bytes);
            }
        }
        Ok(found)
    }

    fn write(&self, cache: &str, id: u64, bytes: Vec<u8>) -> Result<(), StoreError> {
        let name = volume_name(cache, id);
        self.folder.write_whole(&name, &bytes).map_err(|cause| self.folder.error(&name, cause))?;
        Ok(())
    }

    fn keep_only(&self, cache: &str, ids: &[u64]) {
        if !self.may_delete {
            return;
        }
        let kept: Vec<String> = ids.iter().map(|&id| volume_name(cache, id)).collect();
        let is_volume = |name: &String| name.starts_with(cache) && name.contains(".volume");
        for name in self.folder.list().unwrap_or_default() {
            if is_volume(&name) && !kept.contains(&name) {
                let _ = self.folder.remove(&name);
            }
        }
    }
}
