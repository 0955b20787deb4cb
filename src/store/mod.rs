//! The contract that every store keeps: numbered streams of opaque records, appended on condition.

mod copy;
mod damage;
mod error;
pub mod file;
mod peers;
pub mod postgres;
mod records;
#[cfg(test)]
mod tests;
pub mod varint;

pub use copy::{Copied, copy};
pub use damage::{Damage, Gap, Loss};
pub use error::StoreError;
pub use peers::{Lock, Peers};
pub use records::Records;

/// What a stream is about. The file format has room for eight kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamKind(u8);

impl StreamKind {
    pub const GAME: StreamKind = StreamKind(0);
    /// The watchers' talk at the game of the same id.
    pub const TALK: StreamKind = StreamKind(1);
    pub const ACCOUNT: StreamKind = StreamKind(2);
    pub const TOURNAMENT: StreamKind = StreamKind(3);
    /// The servers' heartbeat, in one stream.
    pub const HEARTBEAT: StreamKind = StreamKind(4);
}

/// A stream's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stream {
    pub kind: StreamKind,
    pub id: u64,
}

const KIND_BITS: u32 = 3;

impl Stream {
    /// One with a higher id can have no records.
    fn is_nameable(self) -> bool {
        self.id <= u64::MAX >> KIND_BITS
    }

    /// Its name as every store has it.
    fn number(self) -> u64 {
        self.id << KIND_BITS | u64::from(self.kind.0)
    }

    fn from_number(number: u64) -> Stream {
        Stream { kind: StreamKind((number % (1 << KIND_BITS)) as u8), id: number >> KIND_BITS }
    }
}

impl std::fmt::Display for Stream {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = ["game", "talk at game", "account", "tournament", "heartbeat"];
        write!(out, "{} {}", names.get(usize::from(self.kind.0)).unwrap_or(&"stream"), self.id)
    }
}

/// Records that follow record number `after` of a stream. With none, it checks that length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Append {
    pub stream: Stream,
    pub after: u64,
    pub records: Records,
}

impl Append {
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
    Refused(Outage),
    /// It may or may not have been stored.
    Unknown,
}

/// Why a store takes no writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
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
}

/// A stretch of the appends to all streams. Those of one stream are in its own order.
#[derive(Debug, Default)]
pub struct Changes {
    pub appends: Vec<Append>,
    pub next: Cursor,
    pub has_more: bool,
}

/// Durable streams. No call ever shows a record that could still be lost.
#[async_trait::async_trait]
pub trait Store: Send + Sync {
    /// An id that no other caller gets. One that is never appended to may be given out again after
    /// a restart.
    async fn allot(&self, kind: StreamKind) -> Result<u64, StoreError>;

    /// Gives one answer for each transaction, in order. One's failure does not fail the others.
    async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit>;

    /// A stream's records after number `after`. A stream that does not exist has none.
    async fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError>;

    /// The next appends since `cursor`. This is how every index catches up.
    async fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError>;

    /// A way to read all that is intact, for when `changes` has met damage.
    fn salvage(&self) -> Option<file::Salvage> {
        None
    }

    /// What `save_cache` was last given, if it is intact and belongs to this history.
    async fn load_cache(&self, name: &'static str) -> Option<Vec<u8>>;

    /// Keeps an index's checkpoint. It may be lost at any time.
    async fn save_cache(&self, name: &'static str, bytes: Vec<u8>);

    /// One transaction alone.
    async fn commit(&self, transaction: Transaction) -> Commit {
        self.append(vec![transaction]).await.pop().unwrap_or(Commit::Unknown)
    }

    async fn can_write(&self) -> bool {
        let stream = Stream { kind: StreamKind::GAME, id: 0 };
        let nothing = Append { stream, after: 0, records: Records::default() };
        self.commit([nothing].into()).await == Commit::Durable
    }

    /// None unless other servers may be using it too.
    fn peers(&self) -> Option<&dyn Peers> {
        None
    }

    /// Ends its use cleanly. Appends may be refused from then on.
    async fn close(&self) -> Result<(), StoreError> {
        Ok(())
    }
}
