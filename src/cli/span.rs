//! Ranges of games, as `import` prints them and `retract` takes them.

use std::fmt;
use std::str::FromStr;

/// Games with consecutive numbers.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: u64,
    pub last: u64,
}

impl Span {
    pub fn contains(self, game: u64) -> bool {
        (self.first..=self.last).contains(&game)
    }

    /// Adds a game to a list of spans.
    pub fn extend(spans: &mut Vec<Span>, game: u64) {
        match spans.last_mut() {
            Some(span) if span.last.checked_add(1) == Some(game) => span.last = game,
            _ => spans.push(Span { first: game, last: game }),
        }
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Span, &'static str> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Span { first, last }),
            _ => Err("it is no game's number, or range such as 12-40"),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(out, "{}", self.first)
        } else {
            write!(out, "{}-{}", self.first, self.last)
        }
    }
}
