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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PageKey {
    kind: StreamKind,
    number: u64,
}

impl PageKey {
    fn of(stream: Stream) -> PageKey {
        PageKey { kind: stream.kind, number: stream.id / PAGE }
    }

    fn stream_at(self, slot: usize) -> Stream {
        Stream { kind: self.kind, id: self.number * PAGE + slot as u64 }
    }
}

type OpenPage = [Head; PAGE as usize];

#[derive(Clone, Debug)]
enum Page {
    Open(Arc<OpenPage>),
    /// Each head's `seq`, and unless that is 0, its distance from the head before. That takes a
    /// quarter of the room, and a start uses these bytes as it finds them.
    Packed(Bytes),
}

/// Moves the sign to the lowest bit, so that a short step back is a small number too.
fn zigzag(step: u64) -> u64 {
    let step = step as i64;
    ((step << 1) ^ (step >> 63)) as u64
}

fn unzigzag(coded: u64) -> u64 {
    (coded >> 1) ^ (coded & 1).wrapping_neg()
}

fn pack(heads: &OpenPage, out: &mut Vec<u8>) {
    let mut last = 0;
    for head in heads {
        varint::put(out, head.seq);
        if head.seq > 0 {
            varint::put(out, zigzag(head.at.0.wrapping_sub(last)));
            last = head.at.0;
        }
    }
}

fn unpack(mut bytes: &[u8]) -> impl Iterator<Item = Head> {
    let mut last = 0u64;
    std::iter::from_fn(move || {
        let seq = varint::take(&mut bytes)?;
        if seq == 0 {
            return Some(Head::default());
        }
        last = last.wrapping_add(unzigzag(varint::take(&mut bytes)?));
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

/// Where a stream's head is in its page.
fn slot(stream: Stream) -> usize {
    (stream.id % PAGE) as usize
}

/// Ids are dense, so heads are kept in pages. A clone shares the pages, which lets a checkpoint be
/// written while appends go on.
#[derive(Clone, Debug, Default)]
pub struct Heads {
    pages: BTreeMap<PageKey, Page>,
    open: VecDeque<PageKey>,
}

impl PartialEq for Heads {
    fn eq(&self, other: &Heads) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Heads {
    pub fn get(&self, stream: Stream) -> Head {
        match self.pages.get(&PageKey::of(stream)) {
            Some(Page::Open(heads)) => heads[slot(stream)],
            Some(Page::Packed(bytes)) => unpack(bytes).nth(slot(stream)).unwrap_or_default(),
            None => Head::default(),
        }
    }

    /// Gives the head that was there.
    pub fn replace(&mut self, stream: Stream, head: Head) -> Head {
        let key = PageKey::of(stream);
        let page = self.pages.entry(key).or_insert(Page::Packed(Bytes::new()));
        if let Page::Open(heads) = page {
            return std::mem::replace(&mut Arc::make_mut(heads)[slot(stream)], head);
        }
        let mut heads = page.heads();
        let before = std::mem::replace(&mut heads[slot(stream)], head);
        *page = Page::Open(Arc::new(heads));
        self.open.push_back(key);
        if self.open.len() > MOST_OPEN_PAGES {
            self.pack_oldest_page();
        }
        before
    }

    fn pack_oldest_page(&mut self) {
        if let Some(key) = self.open.pop_front()
            && let Some(page) = self.pages.get_mut(&key)
        {
            let mut bytes = Vec::new();
            pack(&page.heads(), &mut bytes);
            // A copy has none of the vector's spare capacity.
            *page = Page::Packed(Bytes::copy_from_slice(&bytes));
        }
    }

    pub fn highest_id(&self, kind: StreamKind) -> u64 {
        let of_kind = PageKey { kind, number: 0 }..=PageKey { kind, number: u64::MAX };
        let Some((key, page)) = self.pages.range(of_kind).next_back() else { return 0 };
        let last_slot = page.heads().iter().rposition(|head| head.seq > 0).unwrap_or(0);
        key.stream_at(last_slot).id
    }

    pub fn iter(&self) -> impl Iterator<Item = (Stream, Head)> {
        let all = self.pages.iter().flat_map(|(&key, page)| {
            let slots = page.heads().into_iter().enumerate();
            slots.map(move |(slot, head)| (key.stream_at(slot), head))
        });
        all.filter(|(_, head)| head.seq > 0)
    }

    /// About the size of `encode`'s result.
    pub fn encoded_bytes(&self) -> u64 {
        self.pages.len() as u64 * PAGE * 4
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = LAYOUT.to_vec();
        for (key, page) in &self.pages {
            frame::put_stream(&mut out, key.stream_at(0));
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
            let key = PageKey::of(frame::take_stream(&mut input)?);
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
        let mut random = fastrand::Rng::with_seed(15);
        let mut heads = Heads::default();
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
