//! A place between any two events of the feed, and the word that a follower knows it by.

use std::fmt::Write;

use crate::store::{Cursor, varint};

/// The store's own cursors lie between its commits, and one commit can hold many thousands of events.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FeedCursor {
    pub from: Cursor,
    /// So many events have been sent of the changes that then led to this cursor.
    pub within: Option<(u64, Cursor)>,
}

fn put_cursor(out: &mut Vec<u8>, cursor: &Cursor) {
    let (high, low) = ((cursor.place >> 64) as u64, cursor.place as u64);
    varint::put(out, high);
    varint::put(out, low);
    varint::put(out, cursor.open.len() as u64);
    // These are seldom far behind, and the word must fit in a line.
    for &open in &cursor.open {
        varint::put(out, low.wrapping_sub(open));
    }
    varint::put(out, cursor.witness);
}

fn take_cursor(input: &mut &[u8], has_witness: bool) -> Option<Cursor> {
    let high = varint::take(input)?;
    let low = varint::take(input)?;
    let count = varint::take(input)?;
    let open =
        (0..count).map(|_| Some(low.wrapping_sub(varint::take(input)?))).collect::<Option<_>>()?;
    let witness = if has_witness { varint::take(input)? } else { 0 };
    Some(Cursor { place: u128::from(high) << 64 | u128::from(low), open, witness })
}

/// The checksum that ends a word. It is wrong for a word that is mistyped, and for one from another
/// log.
fn checksum(log: u64, bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(&[&log.to_le_bytes(), bytes].concat()).to_le_bytes()
}

impl FeedCursor {
    pub fn word(&self, log: u64) -> String {
        let mut bytes = Vec::new();
        put_cursor(&mut bytes, &self.from);
        if let Some((sent, to)) = &self.within {
            varint::put(&mut bytes, *sent);
            put_cursor(&mut bytes, to);
        }
        bytes.extend(checksum(log, &bytes));
        // The letter in front keeps it from passing for a number, and names the layout.
        let mut word = String::from("d");
        for byte in bytes {
            let _ = write!(word, "{byte:02x}");
        }
        word
    }

    pub fn parse(word: &str, log: u64) -> Option<FeedCursor> {
        // Followers have stored words of the layout `c`, which has no witness.
        let has_witness = word.starts_with(['d', 'D']);
        let pairs = word.strip_prefix(['c', 'C', 'd', 'D'])?.as_bytes().chunks(2);
        let bytes = pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
        let bytes = bytes.collect::<Option<Vec<u8>>>()?;
        let (mut input, _) =
            bytes.split_last_chunk().filter(|(rest, sum)| **sum == checksum(log, rest))?;
        let from = take_cursor(&mut input, has_witness)?;
        let within = match input {
            [] => None,
            _ => Some((varint::take(&mut input)?, take_cursor(&mut input, has_witness)?)),
        };
        Some(FeedCursor { from, within })
    }
}
