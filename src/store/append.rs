//! What goes into a store, what becomes of it, and how it is read back in order.

use super::{Records, Stream};

/// Records that follow record number `after` of a stream. With none, it checks that length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Append {
    pub stream: Stream,
    pub after: u64,
    pub records: Records,
    /// A routine append changes no list, so `notable_changes` may leave it out. The flag is false in
    /// an append that is read back.
    pub is_routine: bool,
}

impl Append {
    pub fn new(stream: Stream, after: u64, records: Records) -> Append {
        Append { stream, after, records, is_routine: false }
    }

    /// Makes a transaction depend on the stream's having just that many records.
    pub fn check(stream: Stream, length: u64) -> Append {
        Append::new(stream, length, Records::default())
    }

    pub fn last_seq(&self) -> u64 {
        self.after.saturating_add(self.records.count())
    }
}

/// Appends to different streams, of which all are stored or none.
pub type Transaction = smallvec::SmallVec<[Append; 1]>;

/// What became of a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Durable,
    /// A stream's last record is not the one that was named. Nothing was stored.
    Conflict,
    /// Nothing was stored.
    Refused(WriteFailure),
    /// The transaction may or may not have been stored.
    Unknown,
}

/// Why a store takes no writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteFailure {
    /// Writes go on by themselves once there is room.
    Full,
    /// A fault that may pass.
    Fault,
    /// No write is taken until the server is started again.
    Stopped,
}

/// A place in the order of all appends. The default is the beginning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub place: u128,
    /// Earlier places at which something may yet appear.
    pub open: Vec<u64>,
    /// Stands for what came just before this place. A log that was put back to an earlier state and
    /// has grown again reaches the same place with another witness.
    pub witness: u64,
}

/// A stretch of the appends to all streams. Those of one stream are in its own order.
#[derive(Debug, Default)]
pub struct Changes {
    pub appends: Vec<Append>,
    pub next: Cursor,
    pub has_more: bool,
}
