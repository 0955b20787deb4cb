//! Finds where the log ends, and tells a torn last batch from damage. `docs/storage.md` has the
//! cases as a table.

use std::io;

use super::checkpoint::{Checkpoint, Tip};
use super::frame::{BATCH_HEADER_BYTES, BatchHeader, MAX_BATCH_BYTES, Position};
use super::scan::Scan;
use super::segments::{self, END_MARK, Segments};
use crate::store::StoreError;

/// How a log that has no writer ends.
pub struct LogEnd {
    pub tip: Tip,
    /// Where the next batch belongs. It is past `tip` if the last segment has no batch yet.
    pub next: Position,
    /// What stands at `next` of a batch that was never acknowledged.
    pub torn: Vec<u8>,
    /// The end mark does not cover the last batch, so its sync may never have finished.
    pub is_in_doubt: bool,
}

/// Changes nothing.
pub fn find_end(segments: &Segments) -> Result<LogEnd, StoreError> {
    let mark =
        Checkpoint::load(&*segments.folder, END_MARK).filter(|mark| mark.log == segments.log);
    let marked = mark.as_ref().map_or(Tip::of_empty_log(), |mark| mark.tip);
    let size = segments.size(marked.end)?;
    if size < marked.end.offset() {
        let at = Position::new(marked.end.segment(), size);
        return Err(segments.damaged(at, "the file ends before moves that were acknowledged"));
    }

    let mut tip = marked;
    let mut scan = Scan::new(segments, tip.end, Position(u64::MAX));
    let (next, stop) = loop {
        let before = scan.at;
        match scan.batch_after(&mut tip) {
            Ok(_) => {}
            Err(stop @ StoreError::Damaged { .. }) => {
                let segment = scan.at.segment();
                let next =
                    if segment == before.segment() { before } else { segments::start(segment) };
                break (next, stop);
            }
            Err(error) => return Err(error),
        }
    };

    let is_sealed = tip == marked && mark.is_some_and(|mark| mark.says_sealed());
    let Some(torn) = read_tail(segments, next)? else { return Err(stop) };
    let is_damage = !torn.is_empty() && (is_sealed || holds_batch(segments, next, &torn));
    if is_damage {
        return Err(stop);
    }
    Ok(LogEnd { tip, next, torn, is_in_doubt: tip != marked })
}

/// The bytes from `from` to the last that is not zero. None if they cannot be one torn batch.
fn read_tail(segments: &Segments, from: Position) -> Result<Option<Vec<u8>>, StoreError> {
    // Space is written ahead by less than a batch's limit.
    let length = segments.size(from)?.saturating_sub(from.offset()) as usize;
    if from.segment() != segments.last_number() || length > 2 * MAX_BATCH_BYTES {
        return Ok(None);
    }
    let mut tail = Vec::new();
    segments.read(from, length, &mut tail)?;
    tail.truncate(tail.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    Ok(Some(tail))
}

/// A batch is written only after the one before it is durable. So if a later one has begun, what
/// lies before it is damage.
fn holds_batch(segments: &Segments, from: Position, tail: &[u8]) -> bool {
    let padded = [tail, &[0; BATCH_HEADER_BYTES]].concat();
    padded.windows(BATCH_HEADER_BYTES).enumerate().any(|(skipped, bytes)| {
        let at = from.plus(skipped);
        BatchHeader::decode(segments.log, at, bytes).is_some_and(|header| {
            let body = padded.get(skipped + BATCH_HEADER_BYTES..skipped + header.batch_bytes());
            // The torn batch's own header may be whole. If its body is too, it is out of turn.
            skipped > 0 || body.is_some_and(|body| header.matches(segments.log, at, body))
        })
    })
}

/// Cuts a torn batch, keeping its bytes in a side file, and makes what remains durable.
pub fn repair(segments: &Segments, end: &LogEnd) -> Result<(), StoreError> {
    let failed = |cause| segments.failed(end.next, cause);
    if !end.torn.is_empty() {
        // On a full disk, the space written ahead makes room for the side file.
        segments.last().truncate(end.next.plus(end.torn.len()).offset()).map_err(failed)?;
        let side_file =
            keep_aside(segments, end).map_err(|cause| segments.folder.error("", cause))?;
        segments.last().truncate(end.next.offset()).map_err(failed)?;
        tracing::warn!(
            "{}: cut {} bytes at offset {}, torn by a crash and never acknowledged. They are kept \
             in {side_file}",
            segments.folder.path().join(segments::name(end.next.segment())).display(),
            end.torn.len(),
            end.next.offset(),
        );
    }
    if end.is_in_doubt {
        // After a failed sync Linux shows the pages and calls them clean, so another sync would
        // skip them. Writing the same bytes again makes it count.
        let start = end.tip.last_start();
        let mut batch = Vec::new();
        segments.read(start, end.tip.last.batch_bytes(), &mut batch)?;
        let file = segments.file(start)?;
        file.write(&batch, start.offset()).and_then(|()| file.sync()).map_err(failed)?;
    }
    segments.last().sync().and_then(|()| segments.folder.sync()).map_err(failed)
}

fn keep_aside(segments: &Segments, end: &LogEnd) -> io::Result<String> {
    let segment = end.next.segment();
    let offset = end.next.offset();
    let name = format!("torn-{segment:08}-{offset}-{:08x}.bin", crc32fast::hash(&end.torn));
    segments.folder.write_whole(&name, &end.torn)?;
    segments.folder.sync()?;
    Ok(name)
}
