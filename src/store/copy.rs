//! The one stream copy, from any source of appends into a store.

use std::collections::BTreeMap;

use super::{Append, Changes, Commit, Cursor, Store, StoreError, Stream, StreamKind, WriteFailure};

/// What a copy did.
#[derive(Debug, Default)]
pub struct Copied {
    /// Only games and their events are counted, though every stream is copied.
    pub games: u64,
    pub events: u64,
    pub last_game: u64,
    /// The length of the heartbeat, which is too long to read back.
    pub beats: u64,
    /// The streams that have a gap, each with the last record that was seen beyond it.
    pub cut_short: BTreeMap<Stream, u64>,
}

/// Where an append stands in its stream.
struct Span {
    stream: Stream,
    after: u64,
    last_seq: u64,
}

impl Span {
    fn of(append: &Append) -> Span {
        Span { stream: append.stream, after: append.after, last_seq: append.last_seq() }
    }
}

impl Copied {
    fn count(&mut self, span: &Span) {
        if span.stream.kind == StreamKind::HEARTBEAT {
            self.beats = span.last_seq;
        } else if span.stream.kind == StreamKind::GAME {
            if span.after == 0 {
                self.games += 1;
            }
            self.events += span.last_seq - span.after;
            self.last_game = self.last_game.max(span.stream.id);
        }
    }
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
        let spans: Vec<Span> = appends.iter().map(Span::of).collect();
        let transactions = appends.into_iter().map(|append| [append].into()).collect();
        let commits = target.append(transactions).await;
        for (span, commit) in spans.iter().zip(commits) {
            match commit {
                Commit::Durable => copied.count(span),
                Commit::Conflict => {
                    copied.cut_short.insert(span.stream, span.last_seq);
                }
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
