//! What a store that several servers share offers besides its streams. None of it is durable, and
//! no promise about the log rests on it.

use super::{Append, Cursor, StoreError, Stream};

/// Work that only one process should do at a time.
#[derive(Clone, Copy)]
pub enum Lock {
    /// There is a lock for each kind of game, named by the kind's hash.
    Matchmaking(u16),
    Import,
    Checkpoint,
}

#[async_trait::async_trait]
pub trait Peers: Send + Sync {
    /// Where the log ends. It is `Rewound` if the log no longer has all that came before `seen`, or
    /// something that this process has read or written since. It also starts to listen for the other servers.
    async fn end(&self, seen: &Cursor) -> Result<Cursor, StoreError>;

    /// Returns with the games that other servers say they have appended to. Such a hint can be lost.
    async fn hints(&self) -> Vec<u64>;

    /// The appends to these streams beyond these lengths, each stream's in order.
    async fn read_on(&self, known: &[(Stream, u64)]) -> Result<Vec<Append>, StoreError>;

    /// Sends a short text to the other servers. It can be lost.
    fn send(&self, text: String);

    async fn receive(&self) -> String;

    /// The database's time in microseconds, which is the same for all servers.
    async fn clock(&self) -> Result<u64, StoreError>;

    /// Shows `snapshot` to the other servers for the next few seconds, and gives theirs.
    async fn exchange(&self, snapshot: Vec<u8>) -> Result<Vec<Vec<u8>>, StoreError>;

    /// False if another process has the lock. It is released if this process dies or stands still, so
    /// long work asks again before each step.
    async fn try_lock(&self, lock: Lock) -> Result<bool, StoreError>;

    async fn unlock(&self, lock: Lock);
}
