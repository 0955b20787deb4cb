//! The people who have lately been at one address. A guest can come back as a new person, so a
//! moderator's measure against one of these holds for all guests there. None of it is logged.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::domain::game::{Millis, Person};

const MOST_KEPT: usize = 256;
/// A moderator can still reach the address of somebody who left this long ago.
const KEPT_MS: Millis = 60 * 60_000;

/// From the one who was seen longest ago, each with when that was.
#[derive(Default)]
pub struct Visitors(Mutex<VecDeque<(Person, Millis)>>);

impl Visitors {
    /// Nobody who `is_restrained` is forgotten to make room, or a crowd could end a ban.
    pub fn note(&self, person: Person, now: Millis, is_restrained: impl Fn(Person) -> bool) {
        let mut visitors = self.0.lock();
        visitors.retain(|&(known, _)| known != person);
        if visitors.len() >= MOST_KEPT
            && let Some(oldest) = visitors.iter().position(|&(known, _)| !is_restrained(known))
        {
            visitors.remove(oldest);
        }
        visitors.push_back((person, now));
    }

    pub fn forget_old(&self, now: Millis, is_restrained: impl Fn(Person) -> bool) {
        self.0.lock().retain(|&(person, seen_at)| now < seen_at + KEPT_MS || is_restrained(person));
    }

    pub fn all(&self) -> Vec<Person> {
        self.0.lock().iter().map(|&(person, _)| person).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }
}
