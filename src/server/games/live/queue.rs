//! A live game's queue is served as one batch: every queued request is decided, and their events
//! share one append.

use super::bot_turn::{self, Search};
use super::clock_checks::{ClockChecks, is_in_future};
use super::host;
use super::serve::{RequestBatch, mover_lag};
use super::stages::{HeldResponses, LiveGame, LiveStage, RETRY_MS};
use super::vocabulary::{Effect, LiveContext, RatedResult};
use crate::domain::game::{Command, EventKind, Game, GameId, MOST_LAG_MS, Millis};
use crate::protocol::Unavailable;
use crate::rules::Seat;
use crate::server::games::request::{Operation, Request};
use crate::store::repository;

impl LiveGame {
    fn clock_checks(&self, game: &Game, context: &LiveContext<'_>) -> ClockChecks {
        if game.deadline().is_none() {
            return ClockChecks::default();
        }
        let seen_at = self
            .disconnects
            .as_ref()
            .map_or(self.subscribers.seated_at[0], |it| it.seen_at(game.mover()));
        ClockChecks::new(game, context.outages, seen_at)
    }

    /// Each seat's lag. That of a player on another server is not known here, so their flag waits
    /// longest.
    fn lags(&self, game: &Game, context: &LiveContext<'_>) -> [u32; 2] {
        Seat::BOTH.map(|seat| {
            match self.subscribers.player(if game.is_solo() { Seat::First } else { seat }) {
                Some(player) => player.mailbox.lag(),
                None if context.is_shared && (context.is_seated_elsewhere)(self.id, seat) => {
                    MOST_LAG_MS
                }
                None => 0,
            }
        })
    }

    pub(super) fn serve_queue(
        &mut self,
        game: Option<Box<Game>>,
        unavailable: Option<Unavailable>,
        context: &mut LiveContext<'_>,
    ) -> LiveStage {
        let has_duties = |game: &Game| {
            game.deadline().is_some() || game.bot().is_some() || game.awaited().is_some()
        };
        if self.queue.is_empty()
            && self.duties.timer.is_none()
            && !game.as_deref().is_some_and(has_duties)
        {
            self.duties.is_due = false;
            return LiveStage::Ready(game);
        }
        let timed = game
            .as_deref()
            .filter(|game| game.deadline().is_some() || is_in_future(game, context.now));
        let clock = timed.map(|game| self.clock_checks(game, context)).unwrap_or_default();
        if let (Some(timed), None) = (timed, unavailable) {
            let Some(outages) = context.outages else {
                context.emit(self.id, Effect::Beat);
                return LiveStage::AwaitingBeat(game);
            };
            let is_only_read = self.queue.iter().all(|request| request.operation.only_reads());
            if let Some(command) = clock.if_outage(timed, outages, context.now, is_only_read) {
                self.queue.push_front(own_request(self.id, command, context.now));
            }
        }
        let patience = context.limits.abandon_after_ms;
        let id = self.id;
        let is_shared = context.is_shared;
        let is_seated_elsewhere = context.is_seated_elsewhere;
        let mut batch = RequestBatch {
            is_seated_elsewhere: &|seat| is_shared && is_seated_elsewhere(id, seat),
            max_events: context.limits.max_events,
            is_banned: context.is_banned,
            holders: self.subscribers.holders(),
            absences: self
                .disconnects
                .as_ref()
                .map(|it| it.absences(patience, clock.held_until()))
                .unwrap_or_default(),
            lags: timed.map(|game| self.lags(game, context)).unwrap_or_default(),
            // A flag that seems to have fallen may yet be excused by this very failure.
            is_in_doubt: self.is_in_doubt || (timed.is_some() && unavailable.is_some()),
            game,
            unavailable,
            fault: None,
        };
        let mut held = HeldResponses::with_capacity(self.queue.len());
        let mut was_own = false;
        // The game's own requests take turns with those in the queue, so the batch must end.
        while let Some(request) = self.next_request(&batch, &mut was_own, context) {
            // The game in memory may be behind a shared store, so a response that rests on it waits
            // for an append, if only an empty one, to show that it is not.
            let needs_check = context.is_shared
                && request.from.is_some()
                && !matches!(request.operation, Operation::Disconnect);
            if matches!(request.operation, Operation::Join(_)) {
                host::note_presence(&mut batch, context);
            }
            let response = match unavailable {
                Some(why) if needs_check => Err(why.into()),
                _ => batch.serve(&request),
            };
            if let Some(broken) = batch.fault.take() {
                context.emit(self.id, Effect::Fault(broken));
                self.queue.push_front(request);
                for (request, _) in held.into_iter().rev() {
                    self.queue.push_front(request);
                }
                self.fail_queue(Unavailable::CannotReplay, context);
                return LiveStage::Unloaded;
            }
            let is_ahead = batch.game.as_deref().is_some_and(|game| game.seq() > self.durable);
            if is_ahead || !held.is_empty() || (needs_check && unavailable.is_none()) {
                held.push((request, response));
            } else {
                self.subscribers.respond(request, response, context);
            }
        }
        self.end_batch(batch.game, held, unavailable.is_some(), context)
    }

    /// Plans the game's own work, and starts the append for which the `held` responses wait.
    #[inline]
    fn end_batch(
        &mut self,
        game: Option<Box<Game>>,
        held: HeldResponses,
        has_failed: bool,
        context: &mut LiveContext<'_>,
    ) -> LiveStage {
        self.duties.is_due = false;
        let durable = self.durable;
        let unsaved = game.as_deref().map_or(&[][..], |game| game.since(durable));
        // An append that leaves the position alone must not keep the bot waiting.
        if unsaved.iter().all(|event| matches!(event.kind, EventKind::Said { .. })) {
            self.plan_duties(game.as_deref(), has_failed, context);
        }
        if held.is_empty() {
            return LiveStage::Ready(game);
        }
        let mut append = repository::game_append(self.id, durable, unsaved);
        // Every server keeps track of whose turn it is in two-player games.
        append.is_routine = context.is_shared
            && game.as_deref().is_some_and(Game::is_solo)
            && unsaved
                .iter()
                .all(|it| matches!(it.kind, EventKind::Moved { .. } | EventKind::Passed { .. }));
        let is_ending = unsaved.iter().any(|event| matches!(event.kind, EventKind::Finished(..)));
        let effect = if is_ending && let Some(result) = game.as_deref().and_then(RatedResult::of) {
            Effect::AppendRated(append, Box::new(result))
        } else {
            Effect::Append(append)
        };
        context.emit(self.id, effect);
        LiveStage::Appending(game, held)
    }

    /// The next request to serve. `was_own` says whether the last one was the game's own, since two
    /// of those never come in a row.
    fn next_request(
        &mut self,
        batch: &RequestBatch<'_>,
        was_own: &mut bool,
        context: &LiveContext<'_>,
    ) -> Option<Request> {
        let own = if *was_own { None } else { self.due_request(batch, context) };
        *was_own = own.is_some();
        own.or_else(|| self.queue.pop_front())
    }

    /// The game's own request that must come before the next in the queue, if there is one. A flag
    /// that had fallen when that request arrived is called first. The bot answers an offer in the
    /// same append, so that the offer is never seen to be open.
    #[inline]
    fn due_request(&self, batch: &RequestBatch<'_>, context: &LiveContext<'_>) -> Option<Request> {
        let game = batch.game.as_deref()?;
        let next = self.queue.front();
        if batch.unavailable.is_some() || next.is_some_and(is_clock_check) {
            return None;
        }
        if let Some(answer) = game.bot_answer() {
            return Some(own_request(self.id, answer, game.last_at()));
        }
        if game.deadline().is_none() {
            let command = host::end_of_wait(game, batch, context)?;
            return Some(own_request(self.id, command, context.now));
        }
        let at = next.map_or(context.now, |request| request.arrived_at);
        let lag = mover_lag(game, batch.lags);
        let command = self.clock_checks(game, context).if_flag_fell(game, lag, at)?;
        Some(own_request(self.id, command, at))
    }

    /// Sets the timer, and asks for the bot's move if that is due.
    fn plan_duties(
        &mut self,
        game: Option<&Game>,
        has_failed: bool,
        context: &mut LiveContext<'_>,
    ) {
        let now = context.now;
        let mut due = game.filter(|game| game.deadline().is_some()).and_then(|game| {
            let lag = mover_lag(game, self.lags(game, context));
            self.clock_checks(game, context).next_check(game, lag, now)
        });
        let is_clock = due.is_some();
        let level = game.and_then(bot_turn::level_to_move);
        due = due.or_else(|| host::next_check(game?, context));
        if has_failed {
            let is_awaiting = game.is_some_and(|game| game.awaited().is_some());
            due = (is_clock || is_awaiting || level.is_some()).then_some(now + RETRY_MS);
        } else if let Some(game) = game
            && let Some(level) = level
            && !self.duties.is_searching
        {
            if context.is_shared && !self.duties.wrote_last && now < bot_turn::stand_by_until(game)
            {
                due = Some(bot_turn::stand_by_until(game));
            } else {
                self.duties.is_searching = true;
                context.emit(
                    self.id,
                    Effect::Search(self.durable, Box::new(Search::of(game, level, now))),
                );
            }
        }
        self.set_timer(due, is_clock, context);
    }
}

fn is_clock_check(request: &Request) -> bool {
    let Operation::Apply(command) = &request.operation else { return false };
    matches!(**command, Command::CheckClock { .. } | Command::SetBack { .. })
}

pub fn own_request(game: GameId, command: Command, arrived_at: Millis) -> Request {
    Request { game, operation: Operation::apply(command), from: None, ticket: 0, arrived_at }
}
