//! Where a game came from.

use super::{GameId, Name};
use crate::rules::Seat;

/// How a game reached the log, with what is known of its past.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Played,
    Piped,
    /// A fork begins with copies of its parent's first `moves`, and never reads the parent again.
    /// So the parent may be `GameId::UNLOGGED`.
    Forked {
        parent: GameId,
        moves: u8,
    },
    Imported(Box<Provenance>),
}

/// An origin as lists and filters name it. A fork is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Played,
    Piped,
    Imported,
}

impl Origin {
    pub fn source(&self) -> Source {
        match self {
            Origin::Played | Origin::Forked { .. } => Source::Played,
            Origin::Piped => Source::Piped,
            Origin::Imported(_) => Source::Imported,
        }
    }

    pub fn provenance(&self) -> Option<&Provenance> {
        match self {
            Origin::Imported(provenance) => Some(provenance),
            _ => None,
        }
    }
}

impl Source {
    pub const ALL: [Source; 3] = [Source::Played, Source::Piped, Source::Imported];

    pub fn name(self) -> &'static str {
        match self {
            Source::Played => "played",
            Source::Piped => "piped",
            Source::Imported => "imported",
        }
    }
}

/// What a record says of a game besides its players and moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The tournament, site or opening.
    pub event: Option<Name>,
    pub date: Option<Date>,
    pub result: Option<Verdict>,
    /// Hashes by which the same game is known when it is imported again.
    pub marks: Vec<u64>,
}

/// A result as a record states it, which the last position need not bear out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub winner: Option<Seat>,
    /// Black's and White's.
    pub score: Option<[u8; 2]>,
    pub manner: Option<Manner>,
}

impl Verdict {
    pub fn of_score(score: [u8; 2]) -> Verdict {
        Verdict { winner: crate::rules::othello::leader(score), score: Some(score), manner: None }
    }
}

/// Why a recorded game stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Resigned,
    Time,
    Agreed,
}

impl Manner {
    pub const ALL: [Manner; 3] = [Manner::Resigned, Manner::Time, Manner::Agreed];

    pub fn name(self) -> &'static str {
        match self {
            Manner::Resigned => "resigned",
            Manner::Time => "time",
            Manner::Agreed => "agreed",
        }
    }
}

/// A month or day of 0 is unknown. Records rarely name a zone, so all are taken as UTC.
/// `formats` reads and writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
    /// Hour, minute and second.
    pub time: Option<[u8; 3]>,
}
