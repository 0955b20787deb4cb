//! Chess clocks, as a fold over a game's events.

use super::{EventKind, Millis, TimeControl};
use crate::rules::Seat;

/// No move is credited with more of the network's delay, since a client can fake that.
pub const MOST_LAG_MS: u32 = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clocks {
    control: TimeControl,
    /// Both sides' times after each move that stands, which is what an undo goes back to.
    pub(super) after_moves: Vec<[u32; 2]>,
    /// When the turn began, put later by any outage since.
    pub(super) since: Millis,
    stopped_at: Option<Millis>,
    /// The seat of an absent player, for whom the clocks wait before they start.
    pub(super) awaited: Option<Seat>,
}

impl Clocks {
    pub(super) fn new(control: TimeControl, now: Millis) -> Clocks {
        Clocks { control, after_moves: Vec::new(), since: now, stopped_at: None, awaited: None }
    }

    pub(super) fn evolve(&mut self, kind: &EventKind, at: Millis) {
        match *kind {
            EventKind::Started { .. } => self.since = at,
            EventKind::Awaited { seat } => self.awaited = Some(seat),
            EventKind::Arrived { .. } => {
                self.since = at;
                self.awaited = None;
            }
            EventKind::Moved { seat, spent, .. } => {
                let mut left = self.at_turn();
                if let Some(spent) = spent
                    && !self.control.per_move
                {
                    let own = &mut left[seat.index()];
                    *own = own.saturating_sub(spent).saturating_add(self.control.increment_ms);
                }
                self.after_moves.push(left);
                self.since = at;
            }
            EventKind::Undone { to } => {
                self.after_moves.truncate(to.into());
                self.since = at;
                self.stopped_at = None;
            }
            EventKind::Outage { millis } => self.since += millis,
            EventKind::SetBack { millis } => self.since = self.since.saturating_sub(millis),
            EventKind::Finished(..) => self.stopped_at = Some(at),
            _ => {}
        }
    }

    /// Both sides' times after that many moves.
    pub(super) fn after(&self, moves: usize) -> [u32; 2] {
        let after = moves.checked_sub(1).and_then(|last| self.after_moves.get(last));
        after.copied().unwrap_or([self.control.initial_ms; 2])
    }

    /// Both sides' times as the turn began.
    pub(super) fn at_turn(&self) -> [u32; 2] {
        self.after(self.after_moves.len())
    }

    /// What a move that comes `now` is charged, but for its lag.
    pub(super) fn spent(&self, now: Millis) -> u32 {
        if self.awaited.is_some() {
            return 0;
        }
        self.stopped_at.unwrap_or(now).saturating_sub(self.since).try_into().unwrap_or(u32::MAX)
    }

    pub(super) fn read(&self, mover: Seat, now: Millis) -> [u32; 2] {
        let mut left = self.at_turn();
        left[mover.index()] = left[mover.index()].saturating_sub(self.spent(now));
        left
    }

    pub(super) fn turn_began(&self) -> Millis {
        self.since
    }

    pub(super) fn deadline(&self, mover: Seat) -> Millis {
        self.since + Millis::from(self.at_turn()[mover.index()])
    }
}
