//! Reads every append that is still intact in a damaged log, and changes nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checkpoint::{self, Checkpoint, END_MARK, INDEX};
use super::disk::{Access, Folder, RealFolder};
use super::frame::{BATCH_HEADER_BYTES, BatchHeader, LogId, Position, StoredAppend};
use super::heads::Heads;
use super::segments::{self, HEADER_BYTES, Header};
use crate::store::{Append, Changes, Cursor, StoreError, Stream};

const APPENDS_A_STEP: usize = 16_384;
const SECTOR_BYTES: usize = 512;

/// A stretch of a file from which nothing could be read.
#[derive(Debug, PartialEq, Eq)]
pub struct Gap {
    pub file: PathBuf,
    pub offset: u64,
    /// None if the file ends there too soon, or is missing.
    pub bytes: Option<u64>,
}

/// A pass over a damaged log.
pub struct Salvage {
    folder: Arc<dyn Folder>,
    log: LogId,
    last_segment: u32,
    /// The end of what was acknowledged, as far as it is known.
    marked_end: Position,
    at: Position,
    segment: Vec<u8>,
    gaps: Vec<Gap>,
}

impl Salvage {
    pub fn open(path: &Path) -> Result<Salvage, StoreError> {
        let folder = RealFolder::existing(path)?;
        // A server at work would be caught halfway through a batch.
        if !folder.keep_writers_out()? {
            return Err(StoreError::InUse(path.to_owned()));
        }
        Salvage::of(Arc::new(folder))
    }

    pub fn of(folder: Arc<dyn Folder>) -> Result<Salvage, StoreError> {
        let numbers = segments::numbers(&folder.list().map_err(|cause| folder.error("", cause))?);
        let mut headers = Vec::new();
        for &segment in &numbers {
            let name = segments::name(segment);
            let header = folder.open(&name, Access::Read).and_then(|file| Header::read(&*file));
            let Ok(header) = header else { continue };
            if let Some(version) = header.newer_version() {
                return Err(StoreError::Newer { file: folder.path().join(name), version });
            }
            headers.push((header.is_intact(segment), header.log()));
        }
        // Every checksum depends on the log's id, so take it from the best witness.
        let mark = Checkpoint::load(&*folder, END_MARK);
        let log = (headers.iter().find(|(is_intact, _)| *is_intact).map(|&(_, log)| log))
            .or(mark.as_ref().map(|mark| mark.log))
            .or(headers.first().map(|&(_, log)| log))
            .ok_or_else(|| StoreError::NoData(folder.path().to_owned()))?;
        let marked_end = mark.filter(|mark| mark.log == log).map(|mark| mark.tip.end);
        let marked_end = marked_end.unwrap_or_default();
        let last_segment = marked_end.segment().max(numbers.last().copied().unwrap_or(0));
        let (at, segment, gaps) = (Position::default(), Vec::new(), Vec::new());
        Ok(Salvage { folder, log, last_segment, marked_end, at, segment, gaps })
    }

    /// The next intact appends, in the order in which they were written.
    pub fn step(&mut self) -> Changes {
        let mut appends = Vec::new();
        while appends.len() < APPENDS_A_STEP {
            if (self.at.offset() as usize) < self.segment.len() {
                appends.extend(self.read_next());
            } else if self.at.segment() < self.last_segment {
                self.load(self.at.segment() + 1);
            } else {
                return Changes { appends, next: Cursor::default(), has_more: false };
            }
        }
        Changes { appends, next: Cursor::default(), has_more: true }
    }

    fn load(&mut self, segment: u32) {
        self.at = segments::start(segment);
        let name = segments::name(segment);
        self.segment = self.folder.read_whole(&name).unwrap_or_else(|_| self.read_by_sector(&name));
        let size = self.segment.len();
        if size < HEADER_BYTES
            || (segment == self.marked_end.segment() && (size as u64) < self.marked_end.offset())
        {
            let file = self.folder.path().join(name);
            self.gaps.push(Gap { file, offset: size as u64, bytes: None });
        }
    }

    /// Leaves zeros where the disk gives an error.
    fn read_by_sector(&self, name: &str) -> Vec<u8> {
        let Ok(file) = self.folder.open(name, Access::Read) else { return Vec::new() };
        let mut bytes = vec![0; file.size().unwrap_or(0) as usize];
        for (sector, offset) in bytes.chunks_mut(SECTOR_BYTES).zip((0..).step_by(SECTOR_BYTES)) {
            let _ = file.read(sector, offset);
        }
        bytes
    }

    /// Steps over one append, one batch header, or what is neither.
    fn read_next(&mut self) -> Option<Append> {
        let (at, rest) = (self.at, &self.segment[self.at.offset() as usize..]);
        if let Some(append) = StoredAppend::decode(self.log, at, rest) {
            self.at = at.plus(append.length);
            return Some(append.to_append());
        }
        if BatchHeader::decode(self.log, at, rest).is_some() {
            self.at = at.plus(BATCH_HEADER_BYTES);
            return None;
        }
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        let is_written_ahead =
            zeros == rest.len() && at >= self.marked_end && at.segment() == self.last_segment;
        // A checksum may begin with zero bytes, so the end of a run of them is tried too.
        let skipped = if zeros == rest.len() { zeros } else { zeros.saturating_sub(8).max(1) };
        self.at = at.plus(skipped);
        if !is_written_ahead {
            self.note_gap(at, skipped as u64);
        }
        None
    }

    fn note_gap(&mut self, at: Position, length: u64) {
        let file = self.folder.path().join(segments::name(at.segment()));
        match self.gaps.last_mut() {
            Some(Gap { file: last, offset, bytes: Some(bytes) })
                if *last == file && *offset + *bytes == at.offset() =>
            {
                *bytes += length;
            }
            _ => self.gaps.push(Gap { file, offset: at.offset(), bytes: Some(length) }),
        }
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// How many records each stream had when the index was last saved, and whether that was at
    /// the log's end. Only this shows the loss of a stream's last appends.
    pub fn indexed_lengths(&self) -> (Vec<(Stream, u64)>, bool) {
        let index = Checkpoint::load(&*self.folder, &checkpoint::cache_file(INDEX));
        let Some(index) = index.filter(|index| index.log == self.log) else {
            return (Vec::new(), false);
        };
        let heads = Heads::decode(&index.payload).unwrap_or_default();
        (
            heads.iter().map(|(stream, head)| (stream, head.seq)).collect(),
            index.tip.end == self.marked_end,
        )
    }
}
