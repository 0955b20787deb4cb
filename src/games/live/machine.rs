//! The stages of a live game, and the ways from one to the next.

use std::collections::VecDeque;
use std::sync::Arc;

use super::bot_turn::{self, Search};
use super::disconnects::DisconnectTracker;
use super::flags::ClockWatch;
use super::serve::Round;
use super::subscribers::Subscribers;
use super::vocabulary::{Context, Effect, Effects, Input, RatedResult};
use crate::game::{
    self, Action, Command, Event, EventKind, Game, GameId, Millis, Seq, Sides, Status,
};
use crate::games::request::{Operation, Request};
use crate::presence::{Mail, Response};
use crate::protocol::{Failure, FormerNames, Unavailable, Update};
use crate::repository;
use crate::store::{Append, Commit};

/// How long the game's own work waits after the store has failed it.
const RETRY_MS: Millis = 1_000;

/// Requests whose responses wait for the append in flight.
type Held = Vec<(Request, Result<Response, Failure>)>;

/// A game that is None does not exist in the store.
#[derive(Default)]
enum Stage {
    #[default]
    Stored,
    Loading,
    Ready(Option<Game>),
    /// The store has just refused a write, so the next round logs nothing.
    Refused(Option<Game>, Unavailable),
    /// A clock runs, and only a heartbeat will show whether there was an outage.
    AwaitingBeat(Option<Game>),
    /// The game is ahead of the store, so nothing may read it.
    Appending(Option<Game>, Held),
}

/// What the game does with no request.
#[derive(Default)]
struct Duties {
    /// They must be looked at in the next round.
    is_due: bool,
    timer: Option<Millis>,
    is_searching: bool,
    /// This server stored the last event, so it searches for the bot.
    wrote_last: bool,
}

pub struct LiveGame {
    id: GameId,
    stage: Stage,
    /// The last event that is durable, and has been announced.
    durable: Seq,
    /// An append's outcome is unknown, so the log may turn out longer than that.
    is_in_doubt: bool,
    queue: VecDeque<Request>,
    /// Appends from the feed that the game in memory may lack.
    appended: Vec<Append>,
    subscribers: Subscribers,
    /// None in a solo game.
    disconnects: Option<Box<DisconnectTracker>>,
    duties: Duties,
}

impl LiveGame {
    pub fn new(id: GameId) -> LiveGame {
        let (stage, durable, is_in_doubt, queue, appended, disconnects, duties) =
            Default::default();
        let subscribers = Subscribers::new(id);
        LiveGame {
            id,
            stage,
            durable,
            is_in_doubt,
            queue,
            appended,
            subscribers,
            disconnects,
            duties,
        }
    }

    fn game(&self) -> Option<&Game> {
        match &self.stage {
            Stage::Stored | Stage::Loading => None,
            Stage::Ready(game)
            | Stage::Refused(game, _)
            | Stage::AwaitingBeat(game)
            | Stage::Appending(game, _) => game.as_ref(),
        }
    }

    fn is_at_rest(&self) -> bool {
        self.queue.is_empty()
            && !self.duties.is_due
            && matches!(self.stage, Stage::Stored | Stage::Ready(_))
    }

    /// Whether nothing would be lost with it.
    pub fn is_deserted(&self) -> bool {
        let has_duties =
            self.is_in_doubt || self.duties.is_searching || self.duties.timer.is_some();
        self.is_at_rest() && self.subscribers.is_empty() && !has_duties
    }

    pub fn is_finished(&self) -> bool {
        self.game().is_some_and(|game| game.status() == Status::Finished)
    }

    /// The events in memory, counting the game's fixed cost as some more.
    pub fn weight(&self) -> u64 {
        self.game().map_or(0, |game| 16 + game.seq().max(64) + game.chat_bytes() / 32)
    }

    /// Frees the game's events, unless they are in use.
    pub fn unload(&mut self) {
        if self.is_at_rest() {
            (self.stage, self.queue) = Default::default();
        }
    }

    /// True if the game was at rest, so that it must now be told to `advance`.
    pub fn enqueue(&mut self, request: Request) -> bool {
        let was_at_rest = self.is_at_rest();
        if let (true, Stage::Stored, Operation::Create(_)) =
            (was_at_rest, &self.stage, &request.operation)
        {
            self.stage = Stage::Ready(None);
        }
        self.queue.push_back(request);
        was_at_rest
    }

    /// It must then be told to `advance`.
    pub fn accept(&mut self, input: Input, context: &Context<'_>, effects: &mut Effects) {
        match input {
            Input::Loaded(loaded) => self.loaded(*loaded, context, effects),
            Input::Committed(commit) => {
                if let Stage::Appending(game, held) = std::mem::take(&mut self.stage) {
                    self.stage = self.committed(commit, game, held, context, effects);
                }
            }
            Input::Beat { is_stored } => {
                if let Stage::AwaitingBeat(game) = std::mem::take(&mut self.stage) {
                    self.stage = if is_stored {
                        Stage::Ready(game)
                    } else {
                        Stage::Refused(game, Unavailable::CannotWrite)
                    };
                }
            }
            Input::BotMove { seen, played } => {
                // With `seen`, the move is dropped if the game has moved on, so the bot moves once.
                let by = self.disconnects.as_ref().and_then(|tracker| tracker.bot).map(Sides::One);
                let act = |(by, played)| Command::Act {
                    by,
                    action: Action::Move(played),
                    seen: Some(seen),
                };
                self.queue
                    .extend(by.zip(played).map(|it| own_request(self.id, act(it), context.now)));
                self.duties.is_searching = false;
                self.set_timer(Some(context.now + RETRY_MS), false, effects);
            }
            Input::Timer => {
                self.set_timer(None, false, effects);
                self.duties.is_due = true;
            }
            Input::Appended(append) => self.appended.push(append),
            Input::Claimed(seat, claim) => {
                self.subscribers.yield_to(seat, claim, self.durable, effects)
            }
            Input::Notice(audience, notice) => self.subscribers.tell(audience, *notice, effects),
        }
    }

    /// Serves every queued request that it can.
    pub fn advance(&mut self, context: &Context<'_>, effects: &mut Effects) {
        // Once for those whom the last append seated, and once for those who leave now.
        self.track_disconnects(context, effects);
        if !self.appended.is_empty() {
            self.catch_up(effects);
        }
        self.stage = match std::mem::take(&mut self.stage) {
            Stage::Stored => self.load(context, effects),
            Stage::Ready(game) => self.serve_queue(game, None, context, effects),
            Stage::Refused(game, why) => self.serve_queue(game, Some(why), context, effects),
            waiting @ (Stage::Loading | Stage::AwaitingBeat(_) | Stage::Appending(..)) => waiting,
        };
        self.track_disconnects(context, effects);
    }

    pub fn track_disconnects(&mut self, context: &Context<'_>, effects: &mut Effects) {
        if let Some(tracker) = &mut self.disconnects {
            tracker.review(&self.subscribers, context, effects);
        }
    }

    fn load(&mut self, context: &Context<'_>, effects: &mut Effects) -> Stage {
        while let Some(gone) =
            self.queue.pop_front_if(|it| matches!(it.operation, Operation::Disconnect))
        {
            self.subscribers.respond(
                gone,
                Err(Unavailable::CannotRead.into()),
                context.now,
                effects,
            );
        }
        if self.is_at_rest() {
            return Stage::Stored;
        }
        effects.push((self.id, Effect::Load));
        Stage::Loading
    }

    fn loaded(
        &mut self,
        loaded: Result<Option<Game>, Unavailable>,
        context: &Context<'_>,
        effects: &mut Effects,
    ) {
        let game = match loaded {
            Ok(game) => game,
            Err(why) => return self.fail_queue(why, context, effects),
        };
        // Events that this server did not make, or was never sure of.
        if let Some(game) =
            game.as_ref().filter(|it| it.seq() > self.durable && !self.subscribers.is_empty())
            && let Ok(mut told) = game.until(self.durable)
        {
            self.retell(&mut told, game.since(self.durable).iter().cloned().map(Some), effects);
        }
        self.duties.wrote_last &= game.as_ref().is_some_and(|game| game.seq() == self.durable);
        self.adopt(game.as_ref());
        self.stage = Stage::Ready(game);
    }

    /// Those who are here may be owed events, so the game is tried again for them too.
    fn fail_queue(&mut self, why: Unavailable, context: &Context<'_>, effects: &mut Effects) {
        let has_duties = std::mem::take(&mut self.duties.is_due) || self.duties.timer.is_some();
        self.set_timer(has_duties.then_some(context.now + RETRY_MS), false, effects);
        self.stage = Stage::Stored;
        for request in self.queue.drain(..) {
            self.subscribers.respond(request, Err(why.into()), context.now, effects);
        }
    }

    /// The game is now known to be what the store has.
    fn adopt(&mut self, game: Option<&Game>) {
        self.durable = game.map_or(0, Game::seq);
        if let Some(game) = game.filter(|game| !game.is_solo()) {
            self.disconnects
                .get_or_insert_with(|| Box::new(DisconnectTracker::new(game)))
                .follow(game);
        }
    }

    /// Takes in what other servers have appended.
    fn catch_up(&mut self, effects: &mut Effects) {
        if matches!(self.stage, Stage::Loading | Stage::AwaitingBeat(_) | Stage::Appending(..)) {
            return;
        }
        for append in std::mem::take(&mut self.appended) {
            if append.last_seq() <= self.durable {
                continue;
            }
            let events = repository::decode(self.id, append.after, &append.records).map(Result::ok);
            if let Stage::Ready(Some(mut game)) | Stage::Refused(Some(mut game), _) =
                std::mem::take(&mut self.stage)
                && append.after == self.durable
                && self.retell(&mut game, events, effects).is_some()
            {
                self.adopt(Some(&game));
                (self.stage, self.duties.wrote_last) = (Stage::Ready(Some(game)), false);
            } else {
                self.duties.is_due |= !self.subscribers.is_empty() || self.duties.timer.is_some();
            }
        }
    }

    /// Adds events that are stored already, and announces each command's as its own server did. None if
    /// one cannot be read or does not follow.
    fn retell(
        &self,
        game: &mut Game,
        events: impl Iterator<Item = Option<Event>>,
        effects: &mut Effects,
    ) -> Option<()> {
        let mut told = game.seq();
        for event in events {
            game::evolve(game, event?).ok()?;
            if game.check_whole().is_ok() {
                let (events, view) = (game.since(told).into(), game.view());
                let update = Update { events, view, former_names: FormerNames::default() };
                self.subscribers.announce(&Arc::new(update), None, effects);
                told = game.seq();
            }
        }
        (told == game.seq()).then_some(())
    }

    fn clock_watch(&self, game: &Game, context: &Context<'_>) -> ClockWatch {
        if game.deadline().is_none() {
            return ClockWatch::default();
        }
        let seen_at = self
            .disconnects
            .as_ref()
            .map_or(self.subscribers.seated_at[0], |it| it.seen_at(game.mover()));
        ClockWatch::new(game, context.outages, seen_at)
    }

    fn serve_queue(
        &mut self,
        game: Option<Game>,
        outage: Option<Unavailable>,
        context: &Context<'_>,
        effects: &mut Effects,
    ) -> Stage {
        let timed = game.as_ref().filter(|game| game.deadline().is_some());
        let clock = timed.map(|game| self.clock_watch(game, context)).unwrap_or_default();
        if let (Some(timed), None) = (timed, outage) {
            let Some(outages) = context.outages else {
                effects.push((self.id, Effect::Beat));
                return Stage::AwaitingBeat(game);
            };
            let is_only_read = self.queue.iter().all(|request| request.operation.only_reads());
            if let Some(command) = clock.outage(timed, outages, context.now, is_only_read) {
                self.queue.push_front(own_request(self.id, command, context.now));
            }
        }
        let patience = context.limits.abandon_after_ms;
        let mut round = Round {
            context,
            holders: self.subscribers.holders(),
            absences: self
                .disconnects
                .as_ref()
                .map(|it| it.absences(patience, clock.held_until()))
                .unwrap_or_default(),
            // A flag that seems to have fallen may yet be excused by this very outage.
            is_in_doubt: self.is_in_doubt || (timed.is_some() && outage.is_some()),
            game,
            outage,
            fault: None,
        };
        let (mut held, mut was_own) = (Held::with_capacity(self.queue.len()), false);
        // The game's own requests take turns with those in the queue, so the round must end.
        while let Some(request) = self.next_request(&round, &mut was_own) {
            // The game in memory may be behind a shared store, so a response that rests on it waits
            // for an append, if only an empty one, to show that it is not.
            let needs_check = context.is_shared
                && request.from.is_some()
                && !matches!(request.operation, Operation::Disconnect);
            let response = match outage {
                Some(why) if needs_check => Err(why.into()),
                _ => round.serve(&request),
            };
            if let Some(broken) = round.fault.take() {
                effects.push((self.id, Effect::Fault(broken)));
                self.queue.push_front(request);
                held.into_iter().rev().for_each(|(request, _)| self.queue.push_front(request));
                self.fail_queue(Unavailable::CannotReplay, context, effects);
                return Stage::Stored;
            }
            let is_ahead = round.game.as_ref().is_some_and(|game| game.seq() > self.durable);
            if is_ahead || !held.is_empty() || (needs_check && outage.is_none()) {
                held.push((request, response));
            } else {
                self.subscribers.respond(request, response, context.now, effects);
            }
        }
        self.duties.is_due = false;
        let (game, durable) = (round.game, self.durable);
        let unsaved = game.as_ref().map_or(&[][..], |game| game.since(durable));
        // An append that leaves the position alone must not keep the bot waiting.
        if unsaved.iter().all(|event| matches!(event.kind, EventKind::Said { .. })) {
            self.plan_duties(game.as_ref(), outage.is_some(), context, effects);
        }
        if held.is_empty() {
            return Stage::Ready(game);
        }
        let append = repository::game_append(self.id, durable, unsaved);
        let is_ending = unsaved.iter().any(|event| matches!(event.kind, EventKind::Finished(_)));
        effects.push(match game.as_ref().filter(|_| is_ending).and_then(RatedResult::of) {
            Some(result) => (self.id, Effect::AppendRated(append, Box::new(result))),
            None => (self.id, Effect::Append(append)),
        });
        Stage::Appending(game, held)
    }

    /// A flag that had fallen when the next request arrived is called before it. The bot answers an
    /// offer in the same append, so that it is never seen to be open.
    fn next_request(&mut self, round: &Round<'_>, was_own: &mut bool) -> Option<Request> {
        let next = self.queue.front();
        let at = next.map_or(round.context.now, |request| request.arrived_at);
        let is_outage = matches!(next, Some(Request { operation: Operation::Apply(command), .. }) if matches!(**command, Command::CheckClock { .. }));
        let game =
            round.game.as_ref().filter(|_| round.outage.is_none() && !is_outage && !*was_own);
        let own = game.and_then(|game| match game.bot_answer() {
            Some(answer) => Some((answer, game.last_at())),
            None => self.clock_watch(game, round.context).flag(game, at).zip(Some(at)),
        });
        *was_own = own.is_some();
        own.map(|(command, at)| own_request(self.id, command, at))
            .or_else(|| self.queue.pop_front())
    }

    /// Sets the timer, and asks for the bot's move if that is due.
    fn plan_duties(
        &mut self,
        game: Option<&Game>,
        has_failed: bool,
        context: &Context<'_>,
        effects: &mut Effects,
    ) {
        let now = context.now;
        let mut due = game.and_then(|game| self.clock_watch(game, context).next_check(game, now));
        let (is_clock, level) = (due.is_some(), game.and_then(bot_turn::level_to_move));
        if has_failed {
            due = (is_clock || level.is_some()).then_some(now + RETRY_MS);
        } else if let Some((game, level)) = game.zip(level).filter(|_| !self.duties.is_searching) {
            if context.is_shared && !self.duties.wrote_last && now < bot_turn::stand_by_until(game)
            {
                due = Some(bot_turn::stand_by_until(game));
            } else {
                self.duties.is_searching = true;
                effects.push((
                    self.id,
                    Effect::Search(self.durable, Box::new(Search::of(game, level, now))),
                ));
            }
        }
        self.set_timer(due, is_clock, effects);
    }

    fn set_timer(&mut self, due: Option<Millis>, is_clock: bool, effects: &mut Effects) {
        if std::mem::replace(&mut self.duties.timer, due) != due {
            effects.push((self.id, Effect::SetTimer { due, is_clock }));
        }
    }

    fn committed(
        &mut self,
        commit: Commit,
        game: Option<Game>,
        held: Held,
        context: &Context<'_>,
        effects: &mut Effects,
    ) -> Stage {
        if commit == Commit::Durable {
            game.iter().for_each(|game| self.report_stored(game, effects));
            self.is_in_doubt = false;
            self.adopt(game.as_ref());
            for (request, response) in held {
                if let Some(update) = logged(&request, &response) {
                    self.subscribers.announce(update, request.from.as_ref(), effects);
                }
                self.subscribers.respond(request, response, context.now, effects);
            }
            return Stage::Ready(game);
        }

        self.is_in_doubt |= commit == Commit::Unknown;
        // The game's own requests are not queued again, since the next round finds those that still hold.
        self.duties.is_due = true;
        for (request, response) in held.into_iter().rev() {
            let is_unknown = commit == Commit::Unknown && logged(&request, &response).is_some();
            match request.from {
                // Neither "ok" nor "unavailable" would be honest.
                Some(from) if is_unknown => {
                    effects.push((self.id, Effect::Mail(from, Mail::HangUp(Failure::IN_DOUBT))))
                }
                Some(_) => self.queue.push_front(request),
                None => {}
            }
        }
        let Commit::Refused(outage) = commit else { return Stage::Stored };
        match game.filter(|_| self.durable > 0).map(|game| game.until(self.durable)).transpose() {
            Ok(stored) => Stage::Refused(stored, repository::unavailable(outage)),
            Err(broken) => {
                effects.push((self.id, Effect::Fault(broken)));
                self.fail_queue(Unavailable::CannotReplay, context, effects);
                Stage::Stored
            }
        }
    }

    fn report_stored(&mut self, game: &Game, effects: &mut Effects) {
        let mut moves = 0;
        for event in game.since(self.durable) {
            self.duties.wrote_last = true;
            match event.kind {
                EventKind::Moved { .. } => moves += 1,
                EventKind::Finished(outcome) if outcome.reason.is_aborted() => {
                    effects.push((self.id, Effect::ChallengeEnded(Box::new(game.view()))))
                }
                _ => {}
            }
        }
        effects.push((self.id, Effect::Count { moves, is_new: self.durable == 0 }));
    }
}

fn own_request(game: GameId, command: Command, arrived_at: Millis) -> Request {
    Request { game, operation: Operation::apply(command), from: None, ticket: 0, arrived_at }
}

/// The update, if the request added its events to the log.
fn logged<'a>(
    request: &Request,
    response: &'a Result<Response, Failure>,
) -> Option<&'a Arc<Update>> {
    let update = &response.as_ref().ok()?.update;
    (!update.events.is_empty() && !request.operation.only_reads()).then_some(update)
}
