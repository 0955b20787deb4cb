//! The log's numbered files, and the header that each begins with.

use std::io;
use std::sync::Arc;

use bytes::{Buf, BufMut};

use super::disk::{Access, DiskFile, Folder, TEMPORARY_SUFFIX};
use super::frame::{LogId, Position};
use crate::store::StoreError;

const MAGIC: &[u8; 8] = b"fliplog\n";
const VERSION: u32 = 1;
pub const HEADER_BYTES: usize = 32;
/// Says how much of the log is durable, and whether it is sealed.
pub const END_MARK: &str = "end-mark";
/// Stands in a folder until a copy into it is complete.
pub const UNFINISHED: &str = "unfinished-copy";

pub fn name(segment: u32) -> String {
    format!("{segment:08}.log")
}

/// The numbers of the segments among `names`, in order.
pub fn numbers(names: &[String]) -> Vec<u32> {
    let number = |file: &String| {
        let number = file.strip_suffix(".log")?.parse().ok()?;
        (number > 0 && name(number) == *file).then_some(number)
    };
    let mut numbers: Vec<u32> = names.iter().filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

/// Where a segment's first batch stands.
pub fn start(segment: u32) -> Position {
    Position::new(segment, HEADER_BYTES as u64)
}

fn encode_header(log: LogId, segment: u32) -> Vec<u8> {
    let mut out = MAGIC.to_vec();
    out.put_u32_le(VERSION);
    out.put_u32_le(crc32fast::hash(&out));
    out.put_u64_le(log.0);
    out.put_u32_le(segment);
    out.put_u32_le(crc32fast::hash(&out));
    out
}

/// A header's fields, before any check.
pub struct SegmentHeader {
    bytes: [u8; HEADER_BYTES],
}

impl SegmentHeader {
    pub fn read(file: &dyn DiskFile) -> io::Result<SegmentHeader> {
        let mut bytes = [0; HEADER_BYTES];
        file.read(&mut bytes, 0)?;
        Ok(SegmentHeader { bytes })
    }

    pub fn log(&self) -> LogId {
        LogId((&self.bytes[16..]).get_u64_le())
    }

    pub fn is_intact(&self, segment: u32) -> bool {
        self.bytes[..] == encode_header(self.log(), segment)
    }

    /// The first 16 bytes keep their meaning in every version, and have their own checksum.
    pub fn newer_version(&self) -> Option<u32> {
        let version = (&self.bytes[8..]).get_u32_le();
        let is_intact = (&self.bytes[12..]).get_u32_le() == crc32fast::hash(&self.bytes[..12]);
        (is_intact && self.bytes.starts_with(MAGIC) && version > VERSION).then_some(version)
    }

    fn fault(&self) -> &'static str {
        if !self.bytes.starts_with(MAGIC) {
            "it does not begin as a fliplog log does"
        } else if (&self.bytes[8..]).get_u32_le() > VERSION {
            "its header names a newer format version, but fails its checksum"
        } else {
            "its header fails its checksum"
        }
    }
}

/// The open files of one log, from the first.
#[derive(Clone)]
pub struct Segments {
    pub folder: Arc<dyn Folder>,
    pub log: LogId,
    earlier: Vec<Arc<dyn DiskFile>>,
    last: Arc<dyn DiskFile>,
}

impl Segments {
    /// None if the folder is fit for a new log.
    pub fn open(folder: Arc<dyn Folder>, access: Access) -> Result<Option<Segments>, StoreError> {
        let path = folder.path().to_owned();
        let names = folder.list().map_err(|cause| StoreError::Io { path: path.clone(), cause })?;
        if names.iter().any(|name| name == UNFINISHED) {
            return Err(StoreError::Unfinished(path));
        }
        let damaged =
            |segment, what| StoreError::Damaged { file: path.join(name(segment)), offset: 0, what };
        let mut log = None;
        let mut files = Vec::new();
        for (segment, found) in (1..).zip(numbers(&names)) {
            if segment != found {
                return Err(damaged(segment, "the file is missing"));
            }
            let failed = |cause| folder.error(&name(segment), cause);
            let file = folder.open(&name(segment), access).map_err(failed)?;
            let header = SegmentHeader::read(&*file).map_err(failed)?;
            if let Some(version) = header.newer_version() {
                return Err(StoreError::Newer { file: path.join(name(segment)), version });
            }
            if !header.is_intact(segment) {
                return Err(damaged(segment, header.fault()));
            }
            if *log.get_or_insert(header.log()) != header.log() {
                return Err(damaged(segment, "it belongs to another log"));
            }
            files.push(file);
        }
        if let Some(log) = log
            && let Some(last) = files.pop()
        {
            return Ok(Some(Segments { folder, log, earlier: files, last }));
        }
        if names.iter().any(|name| name == END_MARK) {
            return Err(damaged(1, "the file is missing"));
        }
        check_is_empty(&*folder, names)?;
        Ok(None)
    }

    /// Starts a log. Its file's name is durable after the folder's next sync.
    pub fn create(folder: Arc<dyn Folder>, log: LogId) -> Result<Segments, StoreError> {
        let last = folder.write_whole(&name(1), &encode_header(log, 1));
        let last = last.map_err(|cause| folder.error(&name(1), cause))?;
        Ok(Segments { folder, log, earlier: Vec::new(), last })
    }

    /// These segments and a new last one, whose name is durable after the folder's next sync.
    pub fn extended(&self) -> io::Result<Segments> {
        let segment = self.last_number() + 1;
        let mut longer = self.clone();
        longer.last = self.folder.write_whole(&name(segment), &encode_header(self.log, segment))?;
        longer.earlier.push(Arc::clone(&self.last));
        Ok(longer)
    }

    pub fn last_number(&self) -> u32 {
        self.earlier.len() as u32 + 1
    }

    pub fn files(&self) -> impl Iterator<Item = Arc<dyn DiskFile>> {
        self.earlier.iter().chain([&self.last]).cloned()
    }

    pub fn last(&self) -> &dyn DiskFile {
        &*self.last
    }

    pub fn file(&self, at: Position) -> Result<&dyn DiskFile, StoreError> {
        if at.segment() == self.last_number() {
            return Ok(self.last());
        }
        let file = self.earlier.get((at.segment() as usize).wrapping_sub(1));
        let start = Position::new(at.segment(), 0);
        file.map(|file| &**file).ok_or_else(|| self.damaged(start, "the file is missing"))
    }

    /// The size of the segment that holds `at`.
    pub fn size(&self, at: Position) -> Result<u64, StoreError> {
        self.file(at)?.size().map_err(|cause| self.failed(at, cause))
    }

    /// Sets `buffer` to the `length` bytes from `at`, or to as many as the segment has.
    pub fn read(
        &self,
        at: Position,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> Result<(), StoreError> {
        buffer.resize(length, 0);
        let read = self.file(at)?.read(buffer, at.offset());
        buffer.truncate(read.map_err(|cause| self.failed(at, cause))?);
        Ok(())
    }

    pub fn damaged(&self, at: Position, what: &'static str) -> StoreError {
        let file = self.folder.path().join(name(at.segment()));
        StoreError::Damaged { file, offset: at.offset(), what }
    }

    pub fn failed(&self, at: Position, cause: io::Error) -> StoreError {
        self.folder.error(&name(at.segment()), cause)
    }
}

/// Checks that a folder with no log has nothing else either, so that a log may be started in it.
fn check_is_empty(folder: &dyn Folder, mut names: Vec<String>) -> Result<(), StoreError> {
    let path = folder.path().to_owned();
    names.retain(|name| !is_clutter(name));
    let holds_log =
        |inner: &&String| folder.open(&format!("{inner}/{}", name(1)), Access::Read).is_ok();
    if let Some(inner) = names.iter().filter(holds_log).max() {
        return Err(StoreError::Above { inner: path.join(inner), folder: path });
    }
    match names.into_iter().next() {
        Some(file) => Err(StoreError::NotOurs { folder: path, file }),
        None => Ok(()),
    }
}

/// What a file system, a desktop or an interrupted first start leaves in a folder that is empty to
/// its owner.
pub fn is_clutter(name: &str) -> bool {
    ["lost+found", ".DS_Store", ".gitkeep", ".gitignore"].contains(&name)
        || name.ends_with(TEMPORARY_SUFFIX)
}
