//! The one stream copy, from any source of appends into a store.

use std::collections::BTreeMap;

use super::{Append, Changes, Commit, Cursor, Store, StoreError, Stream, StreamKind, WriteFailure};

/// What a copy did.
#[derive(Debug, Default)]
pub struct Copied {
    /// The other streams are copied too, and not counted.
    pub games: u64,
    pub events: u64,
    pub last_game: u64,
    /// The length of the heartbeat, which is too long to read back.
    pub beats: u64,
    /// The streams that have a gap, each with the last record that was seen beyond it.
    pub cut_short: BTreeMap<Stream, u64>,
}

/// Appends to `target` all that `source` gives from the beginning, each stream up to its first gap.
pub async fn copy(
    mut source: impl AsyncFnMut(&Cursor) -> Result<Changes, StoreError>,
    target: &dyn Store,
) -> Result<Copied, StoreError> {
    let mut copied = Copied::default();
    let mut cursor = Cursor::default();
    loop {
        let Changes { appends, next, has_more } = source(&cursor).await?;
        let span = |append: &Append| (append.stream, append.after, append.last_seq());
        let spans: Vec<_> = appends.iter().map(span).collect();
        let commits =
            target.append(appends.into_iter().map(|append| [append].into()).collect()).await;
        for ((stream, after, last), commit) in spans.into_iter().zip(commits) {
            match commit {
                Commit::Durable if stream.kind == StreamKind::HEARTBEAT => copied.beats = last,
                Commit::Durable if stream.kind != StreamKind::GAME => {}
                Commit::Durable => {
                    copied.games += u64::from(after == 0);
                    copied.events += last - after;
                    copied.last_game = copied.last_game.max(stream.id);
                }
                Commit::Conflict => drop(copied.cut_short.insert(stream, last)),
                Commit::Refused(WriteFailure::Full) => {
                    return Err(StoreError::Failed("the disk of the copy is full"));
                }
                _ => return Err(StoreError::Failed("the copy could not be written")),
            }
        }
        if !has_more {
            return Ok(copied);
        }
        cursor = next;
    }
}
