//! The bytes of batches and appends. `docs/storage.md` describes them.

use bytes::{Buf, BufMut};

use crate::store::{Append, Records, Stream, varint};

/// A place in the log: the segment's number in the high half, the offset in the low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub u64);

impl Position {
    pub fn new(segment: u32, offset: u64) -> Position {
        Position(u64::from(segment) << 32 | offset)
    }

    pub fn segment(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn offset(self) -> u64 {
        self.0 & 0xffff_ffff
    }

    pub fn plus(self, bytes: usize) -> Position {
        Position(self.0.saturating_add(bytes as u64))
    }
}

/// Random, and the same in all files of one log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogId(pub u64);

impl LogId {
    /// Bytes pass only in the log and at the place where they were written. So neither stale
    /// blocks nor a user's text can pass for a batch.
    fn checksum(self, at: Position, bytes: &[u8]) -> u32 {
        // A CRC is linear. With a plain XOR here, a moved append with one flipped bit could pass.
        let seed = ((self.0 ^ at.0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let mut hasher = crc32fast::Hasher::new_with_initial(seed);
        hasher.update(bytes);
        hasher.finalize()
    }
}

pub const BATCH_HEADER_BYTES: usize = 16;
/// Above what any one transaction needs. It bounds what a reader allocates.
pub const MAX_BATCH_BYTES: usize = 32 << 20;
/// The checksum and four varints.
pub const MAX_APPEND_OVERHEAD: usize = 4 + 4 * 10;

/// What stands before a batch's appends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BatchHeader {
    /// Counts from 1, and wraps.
    pub number: u32,
    pub body_bytes: u32,
    pub body_checksum: u32,
}

impl BatchHeader {
    pub fn new(log: LogId, at: Position, number: u32, body: &[u8]) -> BatchHeader {
        BatchHeader { number, body_bytes: body.len() as u32, body_checksum: log.checksum(at, body) }
    }

    /// A batch with no appends marks a clean stop.
    pub fn is_seal(&self) -> bool {
        self.body_bytes == 0 && self.number != 0
    }

    pub fn batch_bytes(&self) -> usize {
        BATCH_HEADER_BYTES + self.body_bytes as usize
    }

    /// Writes the 12 bytes that follow the header's checksum.
    pub fn put_fields(&self, out: &mut impl BufMut) {
        out.put_u32_le(self.number);
        out.put_u32_le(self.body_bytes);
        out.put_u32_le(self.body_checksum);
    }

    /// The caller has checked that `input` has 12 bytes.
    pub fn take_fields(input: &mut &[u8]) -> BatchHeader {
        BatchHeader {
            number: input.get_u32_le(),
            body_bytes: input.get_u32_le(),
            body_checksum: input.get_u32_le(),
        }
    }

    pub fn encode(&self, log: LogId, at: Position) -> [u8; BATCH_HEADER_BYTES] {
        let mut bytes = [0; BATCH_HEADER_BYTES];
        let (mut checksum, fields) = bytes.split_at_mut(4);
        self.put_fields(&mut &mut *fields);
        checksum.put_u32_le(log.checksum(at, fields));
        bytes
    }

    /// Reads the header that `bytes` begin with.
    pub fn decode(log: LogId, at: Position, bytes: &[u8]) -> Option<BatchHeader> {
        // Space that is written ahead must never pass, whatever the checksum of zeros is here.
        let mut input = bytes.get(..BATCH_HEADER_BYTES).filter(|bytes| bytes[4..] != [0; 12])?;
        let is_intact = input.get_u32_le() == log.checksum(at, input);
        let header = BatchHeader::take_fields(&mut input);
        (is_intact && header.batch_bytes() <= MAX_BATCH_BYTES).then_some(header)
    }

    pub fn matches(&self, log: LogId, at: Position, body: &[u8]) -> bool {
        *self == BatchHeader::new(log, at, self.number, body)
    }
}

pub fn put_stream(out: &mut Vec<u8>, stream: Stream) {
    varint::put(out, stream.number());
}

pub fn take_stream(input: &mut &[u8]) -> Option<Stream> {
    varint::take(input).map(Stream::from_number)
}

/// Writes an append that will stand at `at`, and points back to its stream's `previous` one.
pub fn put_append(
    out: &mut Vec<u8>,
    log: LogId,
    at: Position,
    previous: Option<Position>,
    append: &Append,
) {
    let start = out.len();
    out.put_u32_le(0);
    varint::put_sized(out, |out| {
        put_stream(out, append.stream);
        varint::put(out, append.after);
        varint::put(out, previous.map_or(0, |previous| at.0 - previous.0));
        out.extend_from_slice(append.records.packed());
    });
    let (mut checksum, rest) = out[start..].split_at_mut(4);
    checksum.put_u32_le(log.checksum(at, rest));
}

/// An append as it lies in the log.
pub struct StoredAppend<'a> {
    pub at: Position,
    pub length: usize,
    pub stream: Stream,
    pub after: u64,
    pub previous: Option<Position>,
    count: u64,
    packed: &'a [u8],
}

impl<'a> StoredAppend<'a> {
    /// The length that the append at the start of `bytes` claims, before any check.
    pub fn claimed_length(bytes: &[u8]) -> Option<usize> {
        let mut rest = bytes.get(4..)?;
        let body = varint::take(&mut rest).filter(|&body| body < MAX_BATCH_BYTES as u64)?;
        Some(bytes.len() - rest.len() + body as usize)
    }

    /// Reads the append that `bytes` begin with.
    pub fn decode(log: LogId, at: Position, bytes: &'a [u8]) -> Option<StoredAppend<'a>> {
        let length = StoredAppend::claimed_length(bytes)?;
        let mut rest = bytes.get(..length)?;
        let checksum = rest.get_u32_le();
        let covered = rest;
        let mut body = varint::take_sized(&mut rest)?;
        let stream = take_stream(&mut body)?;
        let after = varint::take(&mut body)?;
        let back = varint::take(&mut body)?;
        let previous = at.0.checked_sub(back).map(Position)?;
        // The shape is checked first, since salvage tries this at every byte of a damaged stretch.
        let count = Records::count_packed(body).filter(|&count| count > 0)?;
        let is_sound = (after == 0) == (back == 0)
            && after.checked_add(count).is_some()
            && checksum == log.checksum(at, covered);
        if !is_sound {
            return None;
        }
        let previous = (back > 0).then_some(previous);
        Some(StoredAppend { at, length, stream, after, previous, count, packed: body })
    }

    pub fn last_seq(&self) -> u64 {
        self.after + self.count
    }

    pub fn to_append(&self) -> Append {
        let records = Records::from_packed(self.packed, self.count);
        Append::new(self.stream, self.after, records)
    }
}
