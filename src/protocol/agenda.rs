//! What waits for one person, and the lists that a lobby shows to everybody.

use std::sync::Arc;

use super::visitor::Visitor;
use crate::domain::game::{Millis, Name, Summary};
use crate::domain::tournament::Tournament;
use crate::rules::Seat;

/// The kinds of thing that can wait for a person, in the order in which an agenda lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum AgendaKind {
    Move,
    Offer,
    Challenge,
    Result,
}

#[derive(Clone, Debug)]
pub struct AgendaItem {
    pub kind: AgendaKind,
    pub summary: Summary,
    /// The reader's seat, or the one that a challenge offers them.
    pub seat: Seat,
    /// When the reader's flag falls.
    pub deadline: Option<Millis>,
}

impl AgendaItem {
    /// The other player, or in a game that never started the one who was challenged.
    pub fn opponent(&self) -> Option<&Name> {
        let seated = self.summary.names[self.seat.other().index()].as_ref();
        seated.or(self.summary.conditions().challenged())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Agenda(pub Vec<AgendaItem>);

impl Agenda {
    pub fn of_kind(&self, kind: AgendaKind) -> impl Iterator<Item = &AgendaItem> + Clone {
        self.0.iter().filter(move |item| item.kind == kind)
    }

    /// The games of one kind, from the newest where the kind has no other order.
    pub fn summaries(&self, kind: AgendaKind) -> Vec<Summary> {
        self.of_kind(kind).map(|item| item.summary.clone()).collect()
    }
}

/// The first page of each list.
#[derive(Clone, Debug, Default)]
pub struct LobbyLists {
    /// The games that anyone may join.
    pub open: Vec<Summary>,
    /// The two-player games in play.
    pub live: Vec<Summary>,
    pub tournaments: Vec<Arc<Tournament>>,
    pub people: Vec<Visitor>,
}
