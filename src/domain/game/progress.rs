//! Whose turn it is in an unfinished two-player game, and until when. This fold needs no rules, so it
//! is cheap to keep for every such game.

use super::clock::Clocks;
use super::event::{Event, EventKind, Offer, Setup};
use super::units::Millis;
use crate::rules::{Move, Seat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The moves that stand.
    pub moves: Vec<(Seat, Move)>,
    pub mover: Seat,
    pub offer: Option<Offer>,
    /// When the last event happened, by the server's time.
    pub last_at: Millis,
    pub(super) clocks: Option<Clocks>,
    /// How far the game's events are stamped ahead of the server's time.
    pub(super) ahead: Millis,
}

impl Progress {
    pub fn begin(setup: &Setup, at: Millis) -> Progress {
        Progress {
            moves: Vec::new(),
            mover: setup.start.line().turn(),
            offer: None,
            last_at: at,
            clocks: setup.conditions.clock.map(|control| Clocks::new(control, at)),
            ahead: 0,
        }
    }

    pub fn evolve(&mut self, event: &Event) {
        if let Some(clocks) = &mut self.clocks {
            clocks.evolve(&event.kind, event.at.saturating_sub(self.ahead));
        }
        match event.kind {
            EventKind::Moved { seat, played, .. } => {
                self.moves.push((seat, played));
                self.mover = seat.other();
            }
            EventKind::Passed { seat } => self.mover = seat.other(),
            EventKind::Undone { to } => {
                if let Some(&(seat, _)) = self.moves.get(usize::from(to)) {
                    self.mover = seat;
                }
                self.moves.truncate(to.into());
                self.offer = None;
            }
            EventKind::Offered(offer) => self.offer = Some(offer),
            EventKind::Declined { .. } | EventKind::Withdrawn { .. } => self.offer = None,
            EventKind::SetBack { millis } => self.ahead += millis,
            _ => {}
        }
        self.last_at = event.at.saturating_sub(self.ahead);
    }

    /// When the mover's flag falls, in a game that has started. None while no clock runs.
    pub fn deadline(&self) -> Option<Millis> {
        let clocks = self.clocks.as_ref().filter(|clocks| clocks.awaited.is_none())?;
        Some(clocks.deadline(self.mover))
    }

    /// When the mover's time began to count, or the wait for a player who is away.
    pub fn turn_began(&self) -> Option<Millis> {
        self.clocks.as_ref().map(Clocks::turn_began)
    }
}
