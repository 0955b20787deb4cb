//! The index: where each stream's last append is.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::frame::{self, Position};
use crate::store::{Stream, StreamKind, varint};

/// A stream's last record and the append that holds it. All zeros for a stream with none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub seq: u64,
    pub at: Position,
}

impl Head {
    pub fn position(self) -> Option<Position> {
        (self.seq > 0).then_some(self.at)
    }
}

const PAGE: u64 = 128;
type Page = [Head; PAGE as usize];

fn page_of(stream: Stream) -> (StreamKind, u64) {
    (stream.kind, stream.id / PAGE)
}

/// Ids are dense, so heads are kept in pages. A clone shares the pages, which lets a checkpoint be
/// written while appends go on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heads {
    pages: BTreeMap<(StreamKind, u64), Arc<Page>>,
}

impl Heads {
    pub fn get(&self, stream: Stream) -> Head {
        let page = self.pages.get(&page_of(stream));
        page.map_or(Head::default(), |page| page[(stream.id % PAGE) as usize])
    }

    /// Gives the head that was there.
    pub fn replace(&mut self, stream: Stream, head: Head) -> Head {
        std::mem::replace(&mut self.page_mut(page_of(stream))[(stream.id % PAGE) as usize], head)
    }

    fn page_mut(&mut self, key: (StreamKind, u64)) -> &mut Page {
        let empty = || Arc::new([Head::default(); PAGE as usize]);
        Arc::make_mut(self.pages.entry(key).or_insert_with(empty))
    }

    pub fn highest_id(&self, kind: StreamKind) -> u64 {
        let last = self.pages.range((kind, 0)..=(kind, u64::MAX)).next_back();
        last.map_or(0, |(&(_, page), heads)| {
            page * PAGE + heads.iter().rposition(|head| head.seq > 0).unwrap_or(0) as u64
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Stream, Head)> {
        let all = self.pages.iter().flat_map(|(&(kind, page), heads)| {
            (page * PAGE..).zip(heads.iter()).map(move |(id, &head)| (Stream { kind, id }, head))
        });
        all.filter(|(_, head)| head.seq > 0)
    }

    /// About the size of `encode`'s result.
    pub fn encoded_bytes(&self) -> u64 {
        self.pages.len() as u64 * PAGE * 10
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for (stream, head) in self.iter() {
            frame::put_stream(&mut out, stream);
            varint::put(&mut out, head.seq);
            varint::put(&mut out, head.at.0);
        }
        out
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Heads> {
        let (mut heads, mut open) = (Heads::default(), None);
        while !bytes.is_empty() {
            let stream = frame::take_stream(&mut bytes)?;
            let (seq, at) = (varint::take(&mut bytes)?, Position(varint::take(&mut bytes)?));
            // They come in order, so each page is looked for once.
            let page = match open {
                Some((key, page)) if key == page_of(stream) => page,
                _ => heads.page_mut(page_of(stream)),
            };
            page[(stream.id % PAGE) as usize] = Head { seq, at };
            open = Some((page_of(stream), page));
        }
        Some(heads)
    }
}
