//! A game as it stands in a list. This fold skips the moves, so it is cheap to keep for all games.

use std::sync::Arc;

use super::{
    Conditions, Event, EventKind, Game, GameId, Millis, Name, Outcome, Source, Status, Variant,
};
use crate::rules::{Kind, Seat};

/// Who plays what, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub game: GameId,
    pub created_at: Millis,
    pub kind: Kind,
    pub size: u8,
    pub is_solo: bool,
    pub source: Source,
    pub is_standard: bool,
    /// The conditions, unless they are plain, as those of most games are.
    pub(super) conditions: Option<Arc<Conditions>>,
    pub names: [Option<Name>; 2],
    /// The tournament or site that an imported record names.
    pub event: Option<Name>,
    pub outcome: Option<Outcome>,
}

impl Summary {
    /// The summary of the game that `first` creates, or None if it is another event.
    pub fn begin(game: GameId, first: &Event) -> Option<Summary> {
        let EventKind::Created(setup) = &first.kind else { return None };
        let holds = |seat| setup.seat.is_none_or(|creator| creator == seat);
        Some(Summary {
            game,
            created_at: first.at,
            kind: setup.start.kind(),
            size: setup.start.size(),
            is_solo: setup.seat.is_none(),
            source: setup.origin.source(),
            is_standard: setup.is_standard(),
            conditions: (setup.conditions != *Conditions::PLAIN)
                .then(|| Arc::new(setup.conditions.clone())),
            names: Seat::BOTH.map(|seat| holds(seat).then(|| setup.creator.name.clone())),
            event: setup.origin.provenance().and_then(|it| it.event.clone()),
            outcome: None,
        })
    }

    pub fn of(game: &Game) -> Option<Summary> {
        let mut summary = Summary::begin(game.id(), game.log().first()?)?;
        for event in game.log() {
            summary.evolve(&event.kind);
        }
        Some(summary)
    }

    /// Whether `evolve` would do anything with such an event.
    pub fn is_changed_by(kind: &EventKind) -> bool {
        matches!(
            kind,
            EventKind::Started { .. }
                | EventKind::Finished(..)
                | EventKind::Corrected { .. }
                | EventKind::Undone { .. }
        )
    }

    pub fn evolve(&mut self, kind: &EventKind) {
        match kind {
            EventKind::Started { seat, joiner } => {
                self.names[seat.index()] = Some(joiner.name.clone());
            }
            EventKind::Finished(outcome, _) => self.outcome = Some(*outcome),
            &EventKind::Corrected { score } => {
                self.outcome = self.outcome.map(|outcome| outcome.corrected(score));
            }
            EventKind::Undone { .. } => self.outcome = None,
            _ => {}
        }
    }

    pub fn conditions(&self) -> &Conditions {
        self.conditions.as_deref().unwrap_or(Conditions::PLAIN)
    }

    pub fn variant(&self) -> Variant {
        Variant::of(self.kind, self.size)
    }

    /// In a game that waits, the seat that is taken.
    pub fn host(&self) -> Option<(Seat, &Name)> {
        Seat::BOTH.into_iter().find_map(|seat| Some((seat, self.names[seat.index()].as_ref()?)))
    }

    /// The seat that this person has in a two-player game.
    pub fn seat_of(&self, person: &Name) -> Option<Seat> {
        let is_own =
            |seat: &Seat| self.names[seat.index()].as_ref().is_some_and(|it| person.owns(it));
        Seat::BOTH.into_iter().find(is_own).filter(|_| !self.is_solo)
    }

    pub fn status(&self) -> Status {
        Status::of(self.names.iter().all(Option::is_some), self.outcome)
    }
}
