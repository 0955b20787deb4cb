//! All that the log asks of a file system, so that a fake one can stand in and fail on purpose.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::store::StoreError;

pub trait DiskFile: Send + Sync {
    fn size(&self) -> io::Result<u64>;
    /// Fills `buffer`, or as much of it as the file has. Gives the number of bytes read.
    fn read(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
    fn write(&self, bytes: &[u8], offset: u64) -> io::Result<()>;
    fn truncate(&self, size: u64) -> io::Result<()>;
    fn sync(&self) -> io::Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Creates the file if it is not there.
    Write,
}

pub trait Folder: Send + Sync {
    fn path(&self) -> &Path;
    fn list(&self) -> io::Result<Vec<String>>;
    fn open(&self, name: &str, access: Access) -> io::Result<Arc<dyn DiskFile>>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Makes the names in the folder durable.
    fn sync(&self) -> io::Result<()>;
}

pub const TEMPORARY_SUFFIX: &str = ".fliplog-tmp";

impl dyn Folder {
    pub fn error(&self, name: &str, cause: io::Error) -> StoreError {
        StoreError::Io { path: self.path().join(name), cause }
    }

    pub fn read_whole(&self, name: &str) -> io::Result<Vec<u8>> {
        let file = self.open(name, Access::Read)?;
        let mut bytes = vec![0; file.size()? as usize];
        let length = file.read(&mut bytes, 0)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    /// Writes a file that appears whole or not at all. Its name is durable after the next `sync`.
    pub fn write_whole(&self, name: &str, bytes: &[u8]) -> io::Result<Arc<dyn DiskFile>> {
        let temporary = format!("{name}{TEMPORARY_SUFFIX}");
        let file = self.open(&temporary, Access::Write)?;
        let written = (file.truncate(0))
            .and_then(|()| file.write(bytes, 0))
            .and_then(|()| file.sync())
            .and_then(|()| self.rename(&temporary, name));
        if written.is_err() {
            // On a full disk the log needs this room more.
            let _ = self.remove(&temporary);
        }
        written.map(|()| file)
    }
}

/// A folder on the real disk. The lock is on the folder itself, so there is no lock file to lose.
pub struct RealFolder {
    path: PathBuf,
    handle: File,
}

/// The log holds password hashes, private chat and the SSH host key.
const OWNER_ONLY: u32 = 0o600;
const LOCK_POLL: Duration = Duration::from_millis(10);
/// Readers hold the lock only while they find the log's end.
const LOCK_POLLS_FOR_READERS: u32 = 3_000;

impl RealFolder {
    pub fn existing(path: &Path) -> Result<RealFolder, StoreError> {
        match File::open(path) {
            Ok(handle) => Ok(RealFolder { path: path.to_owned(), handle }),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Err(StoreError::NoData(path.to_owned()))
            }
            Err(cause) => Err(StoreError::Io { path: path.to_owned(), cause }),
        }
    }

    /// Creates the folder if need be, and takes the writer's lock.
    pub fn for_writing(path: &Path) -> Result<RealFolder, StoreError> {
        let failed = |cause| StoreError::Io { path: path.to_owned(), cause };
        create_durably(path).map_err(failed)?;
        let folder = RealFolder::existing(path)?;
        for _ in 0..LOCK_POLLS_FOR_READERS {
            match folder.handle.try_lock() {
                Ok(()) => return Ok(folder),
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) if folder.keep_writers_out()? => folder.unlock(),
                Err(TryLockError::WouldBlock) => break,
            }
            std::thread::sleep(LOCK_POLL);
        }
        Err(StoreError::InUse(path.to_owned()))
    }

    /// Holds off writers until `unlock`. False if one is at work already.
    pub fn keep_writers_out(&self) -> Result<bool, StoreError> {
        match self.handle.try_lock_shared() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(cause)) => {
                Err(StoreError::Io { path: self.path.clone(), cause })
            }
        }
    }

    pub fn unlock(&self) {
        // The lock also goes when the process ends.
        let _ = self.handle.unlock();
    }

    /// Takes away other users' access to the store's own files, which `cp` or a checkout may give.
    pub fn close_to_others(&self, is_own: impl Fn(&str) -> bool) -> io::Result<()> {
        for name in self.list()?.into_iter().filter(|name| is_own(name)) {
            let path = self.path.join(name);
            let found = fs::symlink_metadata(&path)?;
            if found.is_file() && found.mode() & 0o077 != 0 {
                fs::set_permissions(path, Permissions::from_mode(found.mode() & 0o700))?;
            }
        }
        Ok(())
    }

    fn create(&self, path: &Path) -> io::Result<File> {
        let file =
            File::options().read(true).write(true).create_new(true).mode(OWNER_ONLY).open(path)?;
        // A subcommand that root runs must not leave files that the folder's server cannot read.
        if rustix::process::geteuid().is_root() {
            let folder = self.handle.metadata()?;
            // Where owners are fixed for a whole file system, this fails and is not needed.
            let _ = std::os::unix::fs::fchown(&file, Some(folder.uid()), Some(folder.gid()));
        }
        Ok(file)
    }
}

fn create_durably(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let missing = path.ancestors().take_while(|folder| !folder.exists()).count();
    if missing > 0 {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
    }
    for parent in path.ancestors().skip(1).take(missing) {
        File::open(parent)?.sync_all()?;
    }
    Ok(())
}

impl Folder for RealFolder {
    fn path(&self) -> &Path {
        &self.path
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        fs::read_dir(&self.path)?.map(|entry| entry.map(name)).collect()
    }

    fn open(&self, name: &str, access: Access) -> io::Result<Arc<dyn DiskFile>> {
        let path = self.path.join(name);
        let writes = access == Access::Write;
        let file = match File::options().read(true).write(writes).open(&path) {
            Ok(file) => file,
            Err(cause) if writes && cause.kind() == io::ErrorKind::NotFound => {
                self.create(&path)?
            }
            Err(cause) => return Err(cause),
        };
        Ok(Arc::new(file))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.path.join(from), self.path.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.path.join(name))
    }

    fn sync(&self) -> io::Result<()> {
        self.handle.sync_all()
    }
}

impl DiskFile for File {
    fn size(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    fn read(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.read_at(&mut buffer[filled..], offset + filled as u64) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(filled)
    }

    fn write(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.write_all_at(bytes, offset)
    }

    fn truncate(&self, size: u64) -> io::Result<()> {
        self.set_len(size)
    }

    fn sync(&self) -> io::Result<()> {
        // On macOS this is F_FULLFSYNC, which empties the drive's own cache too.
        self.sync_data()
    }
}
