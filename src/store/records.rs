//! A run of opaque records in one buffer.

use super::varint;

/// Records, each with its length in front.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    bytes: Vec<u8>,
    count: u64,
}

impl Records {
    /// With room for that many short records.
    pub fn for_about(count: usize) -> Records {
        Records { bytes: Vec::with_capacity(16 * count), count: 0 }
    }

    /// Adds the record that `fill` writes.
    pub fn push(&mut self, fill: impl FnOnce(&mut Vec<u8>)) {
        varint::put_sized(&mut self.bytes, fill);
        self.count += 1;
    }

    pub(super) fn extend(&mut self, later: &Records) {
        self.bytes.extend_from_slice(&later.bytes);
        self.count += later.count;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || varint::take_sized(&mut rest))
    }

    /// Replaces each record for which `rewrite` gives another. It is told the record's place, from 0.
    pub(super) fn rewrite(&mut self, mut rewrite: impl FnMut(u64, &[u8]) -> Option<Vec<u8>>) {
        let mut rewritten = Records { bytes: Vec::with_capacity(self.bytes.len()), count: 0 };
        for (record, place) in self.iter().zip(0..) {
            let other = rewrite(place, record);
            rewritten.push(|out| out.extend_from_slice(other.as_deref().unwrap_or(record)));
        }
        *self = rewritten;
    }

    pub(super) fn packed(&self) -> &[u8] {
        &self.bytes
    }

    /// `count` is what `count_packed` gave for these bytes.
    pub(super) fn from_packed(bytes: &[u8], count: u64) -> Records {
        Records { bytes: bytes.to_vec(), count }
    }

    /// None unless the bytes are whole records, none of them empty.
    pub(super) fn count_packed(mut bytes: &[u8]) -> Option<u64> {
        let mut count = 0;
        while !bytes.is_empty() {
            varint::take_sized(&mut bytes).filter(|record| !record.is_empty())?;
            count += 1;
        }
        Some(count)
    }
}

impl<'a> FromIterator<&'a [u8]> for Records {
    fn from_iter<I: IntoIterator<Item = &'a [u8]>>(records: I) -> Records {
        let mut all = Records::default();
        for record in records {
            all.push(|out| out.extend_from_slice(record));
        }
        all
    }
}
