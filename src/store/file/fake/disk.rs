//! A disk in memory that fails by seed, as harshly as POSIX and Linux allow.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::store::file::disk::{Access, DiskFile, Folder};

/// Far smaller than a real one, so that short batches tear too.
const SECTOR: usize = 32;

/// The faults in force. The default is none.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    /// The process dies at this many changes to the disk from now.
    pub dies_in: Option<u32>,
    /// One write in this many fails, having written any part of its bytes.
    pub write_error_odds: Option<u32>,
    /// One sync in this many fails, and forgets which sectors it did not write.
    pub sync_error_odds: Option<u32>,
    /// Files cannot grow by more than this.
    pub free_bytes: Option<usize>,
    /// Syncs report success and do nothing. A test that passes with this proves nothing.
    pub skips_syncs: bool,
}

#[derive(Clone, Default)]
struct Inode {
    /// What reads see.
    cached: Vec<u8>,
    /// What is sure to survive a loss of power.
    durable: Vec<u8>,
    dirty: BTreeSet<usize>,
}

impl Inode {
    /// Writes back the dirty sectors that `chosen` picks, and then counts them all as clean.
    fn write_back(&mut self, mut chosen: impl FnMut() -> bool) {
        if chosen() {
            self.durable.resize(self.cached.len(), 0);
        }
        for sector in std::mem::take(&mut self.dirty) {
            let end = ((sector + 1) * SECTOR).min(self.cached.len()).min(self.durable.len());
            if sector * SECTOR < end && chosen() {
                self.durable[sector * SECTOR..end]
                    .copy_from_slice(&self.cached[sector * SECTOR..end]);
            }
        }
    }
}

struct DiskState {
    random: fastrand::Rng,
    faults: Faults,
    is_dead: bool,
    inodes: Vec<Inode>,
    names: BTreeMap<String, usize>,
    durable_names: BTreeMap<String, usize>,
}

impl DiskState {
    /// Every change passes here, and a dead process makes none.
    fn live(&mut self) -> io::Result<()> {
        self.is_dead |= self.faults.dies_in == Some(0);
        self.faults.dies_in = self.faults.dies_in.map(|left| left.saturating_sub(1));
        if self.is_dead { Err(io::Error::other("the process is dead")) } else { Ok(()) }
    }

    fn strikes(&mut self, odds: Option<u32>) -> bool {
        odds.is_some_and(|odds| self.random.u32(..odds) == 0)
    }
}

/// One folder on the fake disk.
#[derive(Clone)]
pub struct FakeDisk(Arc<Mutex<DiskState>>);

impl FakeDisk {
    pub fn new(seed: u64) -> FakeDisk {
        FakeDisk(Arc::new(Mutex::new(DiskState {
            random: fastrand::Rng::with_seed(seed),
            faults: Faults::default(),
            is_dead: false,
            inodes: Vec::new(),
            names: BTreeMap::new(),
            durable_names: BTreeMap::new(),
        })))
    }

    fn state(&self) -> MutexGuard<'_, DiskState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn folder(&self) -> Arc<dyn Folder> {
        Arc::new(self.clone())
    }

    /// Starts a new process under these faults. The kernel's cache is as the last one left it.
    pub fn restart(&self, faults: Faults) {
        let mut state = self.state();
        state.faults = faults;
        state.is_dead = false;
    }

    pub fn set_free_bytes(&self, free_bytes: Option<usize>) {
        self.state().faults.free_bytes = free_bytes;
    }

    pub fn is_dead(&self) -> bool {
        self.state().is_dead
    }

    /// Each file's name, and what a read of it would give.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let DiskState { names, inodes, .. } = &*self.state();
        names.iter().map(|(name, &inode)| (name.clone(), inodes[inode].cached.clone())).collect()
    }

    /// Any part of what was not synced survives, in any order, and the rest is gone.
    pub fn lose_power(&self) {
        let DiskState { random, inodes, names, durable_names, .. } = &mut *self.state();
        let survival = random.f32();
        for inode in inodes {
            inode.write_back(|| random.f32() < survival);
            inode.cached = inode.durable.clone();
        }
        for name in names.keys().chain(durable_names.keys()).cloned().collect::<BTreeSet<_>>() {
            if random.bool() {
                continue;
            }
            match names.get(&name) {
                Some(&inode) => durable_names.insert(name, inode),
                None => durable_names.remove(&name),
            };
        }
        *names = durable_names.clone();
    }

    /// Changes a file behind the log's back, durably.
    pub fn tamper(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut state = self.state();
        if let Some(&index) = state.names.get(name) {
            let inode = &mut state.inodes[index];
            change(&mut inode.cached);
            inode.durable = inode.cached.clone();
        }
    }
}

impl Folder for FakeDisk {
    fn path(&self) -> &Path {
        Path::new("fake")
    }

    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.state().names.keys().cloned().collect())
    }

    fn open(&self, name: &str, access: Access) -> io::Result<Arc<dyn DiskFile>> {
        let mut state = self.state();
        if access == Access::Write && !state.names.contains_key(name) {
            state.live()?;
            let inode = state.inodes.len();
            state.inodes.push(Inode::default());
            state.names.insert(name.to_owned(), inode);
        }
        let inode = *state.names.get(name).ok_or(io::ErrorKind::NotFound)?;
        Ok(Arc::new(FakeFile { disk: self.clone(), inode }))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let mut state = self.state();
        state.live()?;
        let inode = state.names.remove(from).ok_or(io::ErrorKind::NotFound)?;
        state.names.insert(to.to_owned(), inode);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        let mut state = self.state();
        state.live()?;
        state.names.remove(name).map(drop).ok_or(io::ErrorKind::NotFound.into())
    }

    fn sync(&self) -> io::Result<()> {
        let state = &mut *self.state();
        state.live()?;
        if state.strikes(state.faults.sync_error_odds) {
            return Err(io::Error::other("the folder's sync failed"));
        }
        state.durable_names = state.names.clone();
        Ok(())
    }
}

struct FakeFile {
    disk: FakeDisk,
    inode: usize,
}

impl DiskFile for FakeFile {
    fn size(&self) -> io::Result<u64> {
        Ok(self.disk.state().inodes[self.inode].cached.len() as u64)
    }

    fn read(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let state = self.disk.state();
        let rest = state.inodes[self.inode].cached.get(offset as usize..).unwrap_or_default();
        let length = rest.len().min(buffer.len());
        buffer[..length].copy_from_slice(&rest[..length]);
        Ok(length)
    }

    fn write(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let state = &mut *self.disk.state();
        let was_dead = state.is_dead;
        let mut result = state.live();
        if state.strikes(state.faults.write_error_odds) {
            result = Err(io::Error::other("the write failed"));
        }
        let mut length = match result {
            Ok(()) => bytes.len(),
            Err(_) if was_dead => 0,
            Err(_) => state.random.usize(..=bytes.len()),
        };

        let inode = &mut state.inodes[self.inode];
        let start = offset as usize;
        if let Some(free) = &mut state.faults.free_bytes {
            let room = (inode.cached.len() + *free).saturating_sub(start);
            if length > room {
                length = room;
                result = Err(io::ErrorKind::StorageFull.into());
            }
            *free = free.saturating_sub((start + length).saturating_sub(inode.cached.len()));
        }
        if length > 0 {
            inode.cached.resize(inode.cached.len().max(start + length), 0);
            inode.cached[start..start + length].copy_from_slice(&bytes[..length]);
            inode.dirty.extend(start / SECTOR..(start + length).div_ceil(SECTOR));
        }
        result
    }

    fn truncate(&self, size: u64) -> io::Result<()> {
        let state = &mut *self.disk.state();
        state.live()?;
        let inode = &mut state.inodes[self.inode];
        let freed = inode.cached.len().saturating_sub(size as usize);
        state.faults.free_bytes = state.faults.free_bytes.map(|free| free + freed);
        inode.cached.resize(size as usize, 0);
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        let state = &mut *self.disk.state();
        state.live()?;
        let fails = state.strikes(state.faults.sync_error_odds);
        if !state.faults.skips_syncs {
            state.inodes[self.inode].write_back(|| !fails || state.random.bool());
        }
        if fails { Err(io::Error::other("the sync failed")) } else { Ok(()) }
    }
}
