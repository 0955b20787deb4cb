//! The index: where each stream's last append is.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use bytes::Bytes;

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

const PAGE: u64 = if cfg!(test) { 4 } else { 128 };
/// Beyond this many, the page that was opened first is packed again.
const MOST_OPEN_PAGES: usize = if cfg!(test) { 2 } else { 1_024 };
/// A saved index begins with these bytes. One that does not is rebuilt from the log.
const LAYOUT: [u8; 10] = [0xff; 10];

type Key = (StreamKind, u64);
type OpenPage = [Head; PAGE as usize];

#[derive(Clone, Debug)]
enum Page {
    Open(Arc<OpenPage>),
    /// Each head's length, and unless that is 0, how far it is from the last. That takes a quarter of
    /// the room, and a start uses these bytes as it finds them.
    Packed(Bytes),
}

fn pack(heads: &OpenPage, out: &mut Vec<u8>) {
    let mut last = 0;
    for head in heads {
        varint::put(out, head.seq);
        if head.seq > 0 {
            let step = head.at.0.wrapping_sub(std::mem::replace(&mut last, head.at.0)) as i64;
            varint::put(out, ((step << 1) ^ (step >> 63)) as u64);
        }
    }
}

fn unpack(mut bytes: &[u8]) -> impl Iterator<Item = Head> {
    let mut last = 0u64;
    std::iter::from_fn(move || {
        let seq @ 1.. = varint::take(&mut bytes)? else { return Some(Head::default()) };
        let step = varint::take(&mut bytes)?;
        last = last.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
        Some(Head { seq, at: Position(last) })
    })
}

impl Page {
    fn heads(&self) -> OpenPage {
        match self {
            Page::Open(heads) => **heads,
            Page::Packed(bytes) => {
                let mut heads = unpack(bytes);
                std::array::from_fn(|_| heads.next().unwrap_or_default())
            }
        }
    }
}

fn place(stream: Stream) -> (Key, usize) {
    ((stream.kind, stream.id / PAGE), (stream.id % PAGE) as usize)
}

/// Ids are dense, so heads are kept in pages. A clone shares the pages, which lets a checkpoint be
/// written while appends go on.
#[derive(Clone, Debug, Default)]
pub struct Heads {
    pages: BTreeMap<Key, Page>,
    open: VecDeque<Key>,
}

impl PartialEq for Heads {
    fn eq(&self, other: &Heads) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Heads {
    pub fn get(&self, stream: Stream) -> Head {
        let (key, slot) = place(stream);
        match self.pages.get(&key) {
            Some(Page::Open(heads)) => heads[slot],
            Some(Page::Packed(bytes)) => unpack(bytes).nth(slot).unwrap_or_default(),
            None => Head::default(),
        }
    }

    /// Gives the head that was there.
    pub fn replace(&mut self, stream: Stream, head: Head) -> Head {
        let (key, slot) = place(stream);
        let page = self.pages.entry(key).or_insert(Page::Packed(Bytes::new()));
        if let Page::Open(heads) = page {
            return std::mem::replace(&mut Arc::make_mut(heads)[slot], head);
        }
        let mut heads = page.heads();
        let before = std::mem::replace(&mut heads[slot], head);
        *page = Page::Open(Arc::new(heads));
        self.open.push_back(key);
        let is_crowded = self.open.len() > MOST_OPEN_PAGES;
        let oldest = self.open.pop_front_if(|_| is_crowded);
        if let Some(page) = oldest.and_then(|key| self.pages.get_mut(&key)) {
            let mut bytes = Vec::new();
            pack(&page.heads(), &mut bytes);
            *page = Page::Packed(Bytes::copy_from_slice(&bytes));
        }
        before
    }

    pub fn highest_id(&self, kind: StreamKind) -> u64 {
        let last = self.pages.range((kind, 0)..=(kind, u64::MAX)).next_back();
        last.map_or(0, |(&(_, number), page)| {
            number * PAGE + page.heads().iter().rposition(|head| head.seq > 0).unwrap_or(0) as u64
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Stream, Head)> {
        let all = self.pages.iter().flat_map(|(&(kind, number), page)| {
            (number * PAGE..).zip(page.heads()).map(move |(id, head)| (Stream { kind, id }, head))
        });
        all.filter(|(_, head)| head.seq > 0)
    }

    /// About the size of `encode`'s result.
    pub fn encoded_bytes(&self) -> u64 {
        self.pages.len() as u64 * PAGE * 4
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = LAYOUT.to_vec();
        for (&(kind, number), page) in &self.pages {
            frame::put_stream(&mut out, Stream { kind, id: number * PAGE });
            varint::put_sized(&mut out, |out| match page {
                Page::Open(heads) => pack(heads, out),
                Page::Packed(bytes) => out.extend_from_slice(bytes),
            });
        }
        out
    }

    /// None if the bytes are not what `encode` writes.
    pub fn decode(bytes: Vec<u8>) -> Option<Heads> {
        let bytes = Bytes::from(bytes);
        let mut input = bytes.strip_prefix(&LAYOUT)?;
        let mut heads = Heads::default();
        while !input.is_empty() {
            let (key, _) = place(frame::take_stream(&mut input)?);
            let packed = bytes.slice_ref(varint::take_sized(&mut input)?);
            heads.pages.insert(key, Page::Packed(packed));
        }
        Some(heads)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_or_not_and_saved_or_not_it_is_a_map() {
        let (mut random, mut heads) = (fastrand::Rng::with_seed(15), Heads::default());
        let mut map = BTreeMap::new();
        for step in 0..2_000 {
            let stream = Stream { kind: StreamKind::GAME, id: random.u64(1..60) };
            let head = Head { seq: random.u64(1..), at: Position(random.u64(..) >> (step % 64)) };
            assert_eq!(heads.get(stream), map.get(&stream).copied().unwrap_or_default());
            assert_eq!(heads.replace(stream, head), map.insert(stream, head).unwrap_or_default());
            if step % 100 == 0 {
                heads = Heads::decode(heads.encode()).unwrap();
            }
            assert_eq!(heads.highest_id(StreamKind::GAME), map.keys().last().unwrap().id);
        }
        assert!(heads.iter().eq(map));
    }
}
