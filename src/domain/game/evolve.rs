//! The one fold from events to a game. It refuses a history that `decide` could not have made.

use std::sync::Arc;

use super::clock::{Clocks, MOST_LAG_MS};
use super::decide::undo_target;
use super::event::MissedBy;
use super::{
    Chat, Event, EventKind, Game, GameId, Millis, Offer, Outcome, Reason, Seq, Sides, Status, Terms,
};
use crate::rules::{Move, Seat, othello};

/// An event that cannot follow the ones before it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, event {seq}: {why}")]
pub struct BrokenHistory {
    pub game: GameId,
    pub seq: Seq,
    pub why: &'static str,
}

type Checked = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// The game that consists of `first` alone.
pub fn begin(id: GameId, first: Option<Event>) -> Result<Game, BrokenHistory> {
    let Some(Event { at, kind: EventKind::Created(setup) }) = first else {
        return Err(BrokenHistory { game: id, seq: 1, why: "the game was never created" });
    };
    // Room for a whole game of Othello and its passes saves growing the log five times.
    let mut log = Vec::with_capacity(68);
    log.push(Event { at, kind: EventKind::Created(Arc::clone(&setup)) });
    Ok(Game {
        id,
        line: setup.start.line(),
        clocks: setup.conditions.clock.map(|control| Box::new(Clocks::new(control, at))),
        log,
        setup,
        joiner: None,
        has_passed: false,
        offer: None,
        outcome: None,
        missed_by: MissedBy::default(),
        chat_bytes: 0,
        ahead: 0,
        bare_undos: Vec::new(),
    })
}

/// Folds a whole log.
pub fn replay(id: GameId, events: impl IntoIterator<Item = Event>) -> Result<Game, BrokenHistory> {
    let mut events = events.into_iter();
    let mut game = begin(id, events.next())?;
    for event in events {
        evolve(&mut game, event)?;
    }
    game.check_whole()?;
    Ok(game)
}

/// Adds one event. After an error the game is of no further use.
pub fn evolve(game: &mut Game, event: Event) -> Result<(), BrokenHistory> {
    let at = game.time_of(&event);
    if game.log.last().is_some_and(|last| event.at < last.at) {
        return Err(game.broken("its time goes backwards"));
    }
    game.apply(&event.kind, at).map_err(|why| game.broken(why))?;
    if let Some(clocks) = &mut game.clocks {
        clocks.evolve(&event.kind, at);
    }
    game.log.push(event);
    Ok(())
}

impl Game {
    /// Checks that the log does not stop among the events of one command.
    pub fn check_whole(&self) -> Result<(), BrokenHistory> {
        let is_whole = self.owed().is_none() && !self.awaits_move() && !self.is_copying();
        require(is_whole, "it is missing").map_err(|why| self.broken(why))
    }

    /// The game as it was at that event.
    pub fn until(&self, seq: Seq) -> Result<Game, BrokenHistory> {
        replay(self.id, self.log.iter().take(seq as usize).cloned())
    }

    fn broken(&self, why: &'static str) -> BrokenHistory {
        BrokenHistory { game: self.id, seq: self.seq() + 1, why }
    }

    /// A solo pass and a lapsed offer are logged only with the move that causes them.
    fn awaits_move(&self) -> bool {
        match self.log.last().map(|event| &event.kind) {
            Some(EventKind::Passed { .. }) => self.is_solo() || self.joiner.is_none(),
            Some(&EventKind::Withdrawn { lapsed, .. }) => lapsed,
            _ => false,
        }
    }

    /// Checks that nothing else has to come first. `owed` is the event that the rules call for.
    fn check_order(&self, kind: &EventKind, owed: Option<&EventKind>) -> Checked {
        require(!self.is_retracted(), "the game was retracted")?;
        let is_as_owed = match (owed, kind) {
            (None, _) => true,
            (Some(EventKind::Finished(owed, _)), EventKind::Finished(outcome, _)) => {
                owed == outcome
            }
            (Some(owed), _) => owed == kind,
        };
        require(is_as_owed, "the rules call for another event")?;
        require(!self.awaits_move() || matches!(kind, EventKind::Moved { .. }), "a move is missing")
    }

    fn apply(&mut self, kind: &EventKind, at: Millis) -> Checked {
        let owed = self.owed();
        self.check_order(kind, owed.as_ref())?;
        match *kind {
            EventKind::Created(_) => return Err("the game is created twice"),
            EventKind::Started { seat, ref joiner } => {
                require(self.free_seat() == Some(seat), "that seat is not free")?;
                self.joiner = Some(Arc::clone(joiner));
            }
            EventKind::Undone { to } => self.undo(to)?,
            EventKind::Finished(outcome, missed_by) => {
                require(
                    owed.is_some() || self.may_stop_with(outcome, at),
                    "the result is not earned",
                )?;
                self.outcome = Some(outcome);
                self.missed_by = missed_by;
                self.offer = None;
            }
            EventKind::Corrected { score: [first, second] } => {
                let outcome = self.outcome.ok_or("there is no result to correct")?;
                require(self.may_be_corrected(), "it is no tournament's game")?;
                require(first.saturating_add(second) <= 64, "the score is impossible")?;
                self.outcome = Some(outcome.corrected([first, second]));
            }
            EventKind::Said { seat, ref text } => {
                require(self.player(seat).is_some(), "that seat is empty")?;
                self.chat_bytes += text.as_str().len() as u64;
            }
            // Whoever reads the game reads this copy of its events.
            EventKind::Hidden { said } => match self.log.get_mut(said.wrapping_sub(1) as usize) {
                Some(Event { kind: EventKind::Said { text, .. }, .. }) => *text = Chat::hidden(),
                _ => return Err("that event said nothing"),
            },
            EventKind::Outage { millis } => {
                require(self.deadline().is_some(), "no clock is running")?;
                require(millis <= at - self.last_at(), "the outage is longer than the pause")?;
            }
            EventKind::SetBack { millis } => {
                require(millis <= at, "the time is set back beyond its beginning")?;
                self.ahead += millis;
            }
            EventKind::Retracted { ref marks } => {
                let own = self.setup.origin.provenance().map(|provenance| &provenance.marks);
                require(own == Some(marks), "it is not that import")?;
            }
            EventKind::Reclaimed { seat } => {
                require(self.has_further_key(seat), "that seat has no further key")?;
            }
            _ if !self.is_in_play_for(kind) => return Err("the game is not in play"),
            EventKind::Awaited { seat } => {
                let is_start = self.deadline().is_some() && !self.has_moved(seat.other());
                let is_for_host = is_start && self.unproven_host() == Some(seat);
                let is_for_joiner =
                    self.setup.seat == Some(seat.other()) && self.awaited() == self.setup.seat;
                require(is_for_host || is_for_joiner, "no clock can wait now")?;
            }
            EventKind::Arrived { seat } => {
                require(self.awaited() == Some(seat), "that seat is not awaited")?;
            }
            EventKind::Readmitted { .. } => require(!self.is_solo(), "there is no opponent")?,
            EventKind::Moved { seat, played, spent } => {
                self.check_time(spent, at)?;
                self.play(seat, played)?;
            }
            EventKind::Passed { seat } => {
                require(seat == self.turn() && !self.has_passed, "it is not that seat's turn")?;
                require(self.line.must_pass(), "a side passes that has a move")?;
                self.has_passed = true;
            }
            EventKind::Offered(offer) => {
                require(!self.is_solo() && self.offer.is_none(), "no offer can be made now")?;
                if let Terms::Undo { to } = offer.terms {
                    self.note_undo(Sides::One(offer.seat), to)?;
                }
                self.offer = Some(offer);
            }
            EventKind::Declined { seat, terms } => {
                self.close(Offer { seat: seat.other(), terms })?;
            }
            EventKind::Withdrawn { offer, .. } => self.close(offer)?,
        }
        Ok(())
    }

    /// Only a tournament's game is corrected, but an import no longer says whether it was one.
    fn may_be_corrected(&self) -> bool {
        let is_import = self.setup.origin.provenance().is_some();
        self.joiner.is_some() && (is_import || self.setup.conditions.tournament().is_some())
    }

    /// Whether an event of play may come now. A fork has moves before it starts, and so has its
    /// import.
    fn is_in_play_for(&self, kind: &EventKind) -> bool {
        let is_copy = || {
            matches!(kind, EventKind::Moved { .. } | EventKind::Passed { .. })
                && (self.is_copying() || self.setup.origin.provenance().is_some())
        };
        self.status() == Status::Playing || (self.status() == Status::Waiting && is_copy())
    }

    fn check_time(&self, spent: Option<u32>, at: Millis) -> Checked {
        match (&self.clocks, self.deadline()) {
            (Some(clocks), Some(deadline)) if !self.is_copying() => {
                // An import has forgotten which of its moves are copies, and those took no time.
                let most_lag = if spent.is_some() { MOST_LAG_MS } else { 0 };
                let lag = clocks.spent(at).checked_sub(spent.unwrap_or(0));
                let lag = lag.filter(|&lag| lag <= most_lag).ok_or("the time charged is wrong")?;
                require(at < deadline + Millis::from(lag), "the mover's time is up")
            }
            _ => require(spent.is_none(), "time is charged with no clock running"),
        }
    }

    fn play(&mut self, seat: Seat, played: Move) -> Checked {
        require(self.offer.is_none_or(|offer| offer.seat != seat), "the mover's offer is open")?;
        require(seat == self.turn(), "it is not that seat's turn")?;
        self.line.play(played).map_err(|_| "the move is illegal")?;
        require(self.line.moves().last() == Some(&(seat, played)), "a pass is missing")?;
        self.has_passed = false;
        Ok(())
    }

    fn undo(&mut self, to: u8) -> Checked {
        if self.is_solo() {
            self.note_undo(Sides::Both, to)?;
        } else {
            let offered = self.offer.take().map(|offer| offer.terms);
            require(offered == Some(Terms::Undo { to }), "that undo was not offered")?;
        }
        self.line.keep_first(to.into());
        self.outcome = None;
        // Between two players a pass is logged with the move before it, and stands with it.
        self.has_passed = !self.is_solo() && self.line.must_pass();
        Ok(())
    }

    fn note_undo(&mut self, by: Sides, to: u8) -> Checked {
        undo_target(self, by, Some(to.into())).map_err(|_| "there is no such move to undo")?;
        if self.bare_undo_target(by) == Some(to) {
            self.bare_undos.push(self.seq() + 1);
        }
        Ok(())
    }

    fn close(&mut self, offer: Offer) -> Checked {
        require(self.offer.take() == Some(offer), "that offer is not open")
    }

    fn may_stop_with(&self, outcome: Outcome, at: Millis) -> bool {
        let is_draw_offered = self.offer.is_some_and(|offer| offer.terms == Terms::Draw);
        let is_allowed = match (outcome.reason, self.status(), outcome.winner) {
            (Reason::Cancelled | Reason::Expired, Status::Waiting, None) => true,
            (Reason::Declined, Status::Waiting, None) => true,
            (Reason::Cancelled, Status::Playing, None) => {
                self.setup.conditions.tournament().is_some()
                    || self.setup.origin.provenance().is_some()
                    || self.unproven_host().is_some()
                    || self.awaited().is_some()
            }
            (Reason::Expired, Status::Playing, None) => self.awaited().is_some(),
            (Reason::Resigned, Status::Playing, Some(_)) => true,
            (Reason::Abandoned, Status::Playing, Some(winner)) => winner != self.mover(),
            (Reason::Time, Status::Playing, Some(winner)) => {
                winner != self.mover() && self.deadline().is_some_and(|deadline| deadline <= at)
            }
            (Reason::Ruled { score }, Status::Playing, winner) => winner == othello::leader(score),
            (Reason::Agreed, Status::Playing, None) => self.is_solo() || is_draw_offered,
            _ => self.closing_outcome() == Some(outcome),
        };
        is_allowed && outcome.discs == self.line.position().discs()
    }
}
