//! The contract that every store keeps.

use std::sync::Arc;

use super::file::Salvage;
use super::{
    Append, Changes, Commit, Cursor, Peers, Records, StoreError, Stream, StreamKind, Transaction,
    VolumeFiles,
};
use crate::domain::game::Seq;
use crate::domain::revision::Revisions;

/// Durable streams. No call ever shows a record that could still be lost.
#[async_trait::async_trait]
pub trait Store: Send + Sync {
    /// An id that no other caller gets. One that is never appended to may be given out again after
    /// a restart.
    async fn allot(&self, kind: StreamKind) -> Result<u64, StoreError>;

    /// Gives one answer for each transaction, in order. One that fails does not fail the others.
    async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit>;

    /// A stream's records after number `after`. A stream that does not exist has none.
    async fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError>;

    /// The next appends since `cursor`. This is how every projection catches up.
    async fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError>;

    /// Like `changes`, but a store may leave out routine appends if that is cheaper.
    async fn notable_changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        self.changes(cursor).await
    }

    /// Begins with the appends that `changes(from)` gave, in the same order, when it led to `to`.
    async fn changes_again(&self, from: &Cursor, _to: &Cursor) -> Result<Changes, StoreError> {
        self.changes(from).await
    }

    /// The revisions that its reads apply. A store that gives its records as they were written has none.
    fn revisions(&self) -> Revisions {
        Revisions::default()
    }

    /// Looks for further revisions, if it knows of fewer than that.
    async fn expect_revisions(&self, _at_least: Seq) -> Result<(), StoreError> {
        Ok(())
    }

    /// A number that tells this store's cursors from another's. 0 if their witnesses do that.
    fn id(&self) -> u64 {
        0
    }

    /// Lets a store that was opened only to read see what has been added since.
    fn refresh(&self) -> Result<(), StoreError> {
        Ok(())
    }

    /// A way to read all that is intact, for when `changes` has met damage.
    fn salvage(&self) -> Option<Salvage> {
        None
    }

    /// What `save_cache` was last given, if it is intact and belongs to this history.
    async fn load_cache(&self, name: &'static str) -> Option<Vec<u8>>;

    /// Keeps a projection's checkpoint. It may be lost at any time.
    async fn save_cache(&self, name: &'static str, bytes: Vec<u8>);

    fn volume_files(&self) -> Arc<dyn VolumeFiles>;

    /// Appends a single transaction.
    async fn commit(&self, transaction: Transaction) -> Commit {
        self.append(vec![transaction]).await.pop().unwrap_or(Commit::Unknown)
    }

    async fn can_write(&self) -> bool {
        let stream = Stream { kind: StreamKind::GAME, id: 0 };
        self.commit([Append::check(stream, 0)].into()).await == Commit::Durable
    }

    /// None unless other servers may be using the store too.
    fn peers(&self) -> Option<&dyn Peers> {
        None
    }

    /// Returns when the store has no writer any more, so that it can never append again.
    async fn writer_ended(&self) {
        std::future::pending::<()>().await;
    }

    /// Stops the store cleanly. Appends may be refused from then on.
    async fn close(&self) -> Result<(), StoreError> {
        Ok(())
    }
}
