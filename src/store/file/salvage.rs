//! Reads every append that is still intact in a damaged log, and changes nothing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::checkpoint::{self, Checkpoint, INDEX, MARK_POLL, MARK_POLLS, Tip};
use super::disk::{Access, DiskFile, Folder, RealFolder};
use super::frame::{BATCH_HEADER_BYTES, BatchHeader, LogId, Position, StoredAppend};
use super::heads::{Head, Heads};
use super::segments::{self, END_MARK, HEADER_BYTES, SegmentHeader};
use super::snapshot::Snapshot;
use crate::store::{Append, Changes, Cursor, Damage, Gap, Loss, StoreError, Stream};

const APPENDS_A_STEP: usize = 16_384;
const SECTOR_BYTES: usize = 512;

/// Passes over a damaged log. It has one segment in memory at a time.
pub struct Salvage {
    folder: Arc<dyn Folder>,
    log: LogId,
    files: BTreeMap<u32, Arc<dyn DiskFile>>,
    /// The end of what was acknowledged, as far as it is known.
    marked: Tip,
    /// Beside a writer, what follows `marked` may be half written, and is not read.
    has_writer: bool,
    /// Only the index shows the loss of a stream's last appends.
    indexed: Heads,
    indexed_end: Position,
    pass: Pass,
}

#[derive(Default)]
struct Pass {
    at: Position,
    segment: Vec<u8>,
    /// The end of the last header or append that was read.
    read_to: Position,
    /// The batch that is being read, unless there has been a gap since its header.
    batch: Option<Tip>,
    gaps: Vec<Gap>,
    last_gap_end: Position,
    /// Each stream up to its first missing append.
    kept: Heads,
    /// The streams that go on after a missing append, each with its last record.
    beyond: BTreeMap<Stream, u64>,
}

impl Salvage {
    /// Reads all that the files hold. Fails if a server is using them.
    pub fn open(path: &Path) -> Result<Salvage, StoreError> {
        let folder = RealFolder::existing(path)?;
        if !folder.keep_writers_out()? {
            return Err(StoreError::InUse(path.to_owned()));
        }
        Salvage::of(Arc::new(folder))
    }

    /// Like `open`, but beside a server it reads all that the server has acknowledged.
    pub fn open_in_use(path: &Path) -> Result<Salvage, StoreError> {
        let folder = RealFolder::existing(path)?;
        let has_writer = !folder.keep_writers_out()?;
        let folder: Arc<dyn Folder> = Arc::new(folder);
        for _ in 0..MARK_POLLS {
            let salvage = Salvage::of(Arc::clone(&folder))?;
            // The mark fails its checksum while it is being written.
            if !has_writer || salvage.marked != Tip::of_empty_log() {
                return Ok(Salvage { has_writer, ..salvage });
            }
            std::thread::sleep(MARK_POLL);
        }
        Err(StoreError::InUse(path.to_owned()))
    }

    pub fn of(folder: Arc<dyn Folder>) -> Result<Salvage, StoreError> {
        // Read in this order, the mark covers the index and the segments cover the mark, even while a
        // server writes.
        let index = Checkpoint::load(&*folder, &checkpoint::cache_file(INDEX));
        let mark = Checkpoint::load(&*folder, END_MARK);
        let numbers = segments::numbers(&folder.list().map_err(|cause| folder.error("", cause))?);
        let mut files = BTreeMap::new();
        let mut id_in_intact_header = None;
        let mut id_in_any_header = None;
        for segment in numbers {
            let name = segments::name(segment);
            let file = folder.open(&name, Access::Read).map_err(|it| folder.error(&name, it))?;
            if let Ok(header) = SegmentHeader::read(&*file) {
                if let Some(version) = header.newer_version() {
                    return Err(StoreError::Newer { file: folder.path().join(name), version });
                }
                if header.is_intact(segment) {
                    id_in_intact_header.get_or_insert(header.log());
                }
                id_in_any_header.get_or_insert(header.log());
            }
            files.insert(segment, file);
        }
        // Every checksum depends on the log's id, so take it from the most reliable copy.
        let log = id_in_intact_header
            .or(mark.as_ref().map(|mark| mark.log))
            .or(id_in_any_header)
            .ok_or_else(|| StoreError::NoData(folder.path().to_owned()))?;
        let marked = mark.filter(|mark| mark.log == log).map_or(Tip::of_empty_log(), |it| it.tip);
        let mut salvage = Salvage {
            folder,
            log,
            files,
            marked,
            has_writer: false,
            indexed: Heads::default(),
            indexed_end: Position::default(),
            pass: Pass::default(),
        };
        if let Some(index) = index
            && index.log == log
            && let Some(heads) = Heads::decode(index.payload)
        {
            salvage.indexed = heads;
            salvage.indexed_end = index.tip.end;
        }
        Ok(salvage)
    }

    /// Reads a log that is open. The last step's cursor is the snapshot's end.
    pub(super) fn of_snapshot(Snapshot { segments, heads, tip }: Snapshot) -> Salvage {
        Salvage {
            folder: Arc::clone(&segments.folder),
            log: segments.log,
            files: (1..).zip(segments.files()).collect(),
            marked: tip,
            has_writer: true,
            indexed: heads,
            indexed_end: tip.end,
            pass: Pass::default(),
        }
    }

    fn last_segment(&self) -> u32 {
        let marked = self.marked.end.segment();
        match self.files.last_key_value() {
            Some((&found, _)) if !self.has_writer => found.max(marked),
            _ => marked,
        }
    }

    /// The next intact appends, in the order in which they were written.
    pub fn step(&mut self) -> Changes {
        let mut appends = Vec::new();
        while appends.len() < APPENDS_A_STEP {
            if (self.pass.at.offset() as usize) < self.pass.segment.len() {
                if let Some(append) = self.read_next() {
                    appends.push(append);
                }
            } else if self.pass.at.segment() < self.last_segment() {
                self.load(self.pass.at.segment() + 1);
            } else {
                return Changes { appends, next: self.marked.cursor(), has_more: false };
            }
        }
        Changes { appends, next: Cursor::default(), has_more: true }
    }

    fn load(&mut self, segment: u32) {
        let is_marked = segment == self.marked.end.segment();
        let most = if is_marked && self.has_writer { self.marked.end.offset() } else { u64::MAX };
        let bytes = &mut self.pass.segment;
        bytes.clear();
        if let Some(file) = self.files.get(&segment) {
            bytes.resize(file.size().unwrap_or(0).min(most) as usize, 0);
            if file.read(bytes, 0).is_err() {
                // Zeros stand where the disk gives an error.
                for (index, sector) in bytes.chunks_mut(SECTOR_BYTES).enumerate() {
                    let _ = file.read(sector, (index * SECTOR_BYTES) as u64);
                }
            }
        }
        let end = Position::new(segment, bytes.len() as u64);
        // Only the last segment can have no batch yet.
        let least = HEADER_BYTES + usize::from(segment < self.last_segment());
        if self.pass.segment.len() < least || (is_marked && end < self.marked.end) {
            self.note_missing(end);
        }
        self.pass.at = segments::start(segment);
    }

    /// Steps over one append, one batch header, or what is neither.
    fn read_next(&mut self) -> Option<Append> {
        let is_last_segment = self.pass.at.segment() == self.last_segment();
        let pass = &mut self.pass;
        let at = pass.at;
        let rest = &pass.segment[at.offset() as usize..];
        if let Some(append) = StoredAppend::decode(self.log, at, rest) {
            pass.at = at.plus(append.length);
            pass.read_to = pass.at;
            if pass.kept.get(append.stream).seq == append.after {
                pass.kept.replace(append.stream, Head { seq: append.last_seq(), at });
            } else {
                pass.beyond.insert(append.stream, append.last_seq());
            }
            return Some(append.to_append());
        }
        if let Some(header) = BatchHeader::decode(self.log, at, rest) {
            self.begin_batch(header);
            return None;
        }
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        let is_written_ahead = zeros == rest.len() && at >= self.marked.end && is_last_segment;
        // A checksum may begin with zero bytes, so the end of a run of them is tried too.
        let skipped = if zeros == rest.len() { zeros } else { zeros.saturating_sub(8).max(1) };
        pass.at = at.plus(skipped);
        if !is_written_ahead {
            self.note_unreadable(at, skipped);
        }
        None
    }

    fn begin_batch(&mut self, header: BatchHeader) {
        let Pass { at, read_to, batch, .. } = self.pass;
        // A segment that was cut between two appends has no unreadable byte to show for it.
        let follows =
            |it: Tip| it.end == read_to && it.last.number.wrapping_add(1) == header.number;
        if !batch.is_none_or(follows) {
            self.note_missing(read_to);
        }
        let body = at.plus(BATCH_HEADER_BYTES);
        self.pass.at = body;
        self.pass.read_to = body;
        self.pass.batch = Some(Tip { end: at.plus(header.batch_bytes()), last: header });
    }

    fn note_missing(&mut self, from: Position) {
        let end = if from.segment() == self.marked.end.segment() {
            self.marked.end
        } else {
            Position::new(from.segment().saturating_add(1), 0)
        };
        self.note_gap(from, end, None);
    }

    fn note_unreadable(&mut self, from: Position, length: usize) {
        match self.pass.gaps.last_mut() {
            Some(Gap { bytes: Some(bytes), .. }) if self.pass.last_gap_end == from => {
                *bytes += length as u64;
                self.pass.last_gap_end = from.plus(length);
            }
            _ => self.note_gap(from, from.plus(length), Some(length as u64)),
        }
    }

    fn note_gap(&mut self, from: Position, end: Position, bytes: Option<u64>) {
        let file = self.folder.path().join(segments::name(from.segment()));
        self.pass.gaps.push(Gap { file, offset: from.offset(), bytes });
        self.pass.last_gap_end = end;
        self.pass.batch = None;
    }

    /// What the pass that has just ended found. The next step begins another.
    pub fn finish(&mut self) -> Damage {
        let Pass { gaps, last_gap_end, kept, beyond, .. } = std::mem::take(&mut self.pass);
        let indexed = self.indexed.iter().map(|(stream, head)| (stream, head.seq));
        let mut losses = BTreeMap::new();
        for (stream, length) in indexed.chain(beyond) {
            let kept = kept.get(stream).seq;
            if kept < length {
                let loss = losses.entry(stream).or_insert(Loss { kept, length });
                loss.length = length.max(loss.length);
            }
        }
        let may_hide_losses = last_gap_end > self.indexed_end;
        Damage { gaps, losses, may_hide_losses }
    }

    /// Makes a whole pass, and shows `visit` each intact append.
    pub fn survey(&mut self, mut visit: impl FnMut(&Append)) -> Damage {
        loop {
            let Changes { appends, has_more, .. } = self.step();
            for append in &appends {
                visit(append);
            }
            if !has_more {
                return self.finish();
            }
        }
    }
}
