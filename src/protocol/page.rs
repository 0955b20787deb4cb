//! Lists come a page at a time.

use crate::domain::game::Summary;

/// One page of a list.
#[derive(Clone, Debug)]
pub struct Page<T = Summary> {
    pub number: u64,
    pub entries: Vec<T>,
    pub has_more: bool,
}

impl<T> Page<T> {
    const ENTRIES: usize = 20;

    /// Page `number` of a list, from 1.
    pub fn cut(list: impl Iterator<Item = T>, number: u64) -> Page<T> {
        let mut rest = list.skip((number.saturating_sub(1) as usize).saturating_mul(Self::ENTRIES));
        let entries = rest.by_ref().take(Self::ENTRIES).collect();
        Page { number, entries, has_more: rest.next().is_some() }
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Page<U> {
        let Page { number, entries, has_more } = self;
        Page { number, entries: entries.into_iter().map(change).collect(), has_more }
    }

    /// Where its first entry stands in the whole list, from 1.
    pub fn first_place(&self) -> u64 {
        (self.number - 1) * Self::ENTRIES as u64 + 1
    }
}
