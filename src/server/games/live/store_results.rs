//! What a live game makes of the store's answers: a load, a commit, and other servers' appends.

use std::sync::Arc;

use super::disconnects::DisconnectTracker;
use super::stages::{HeldResponses, LiveGame, LiveStage};
use super::vocabulary::{Effect, LiveContext};
use crate::domain::game::{self, Event, EventKind, Game};
use crate::protocol::{Failure, Unavailable, Update};
use crate::rules::Seat;
use crate::server::games::request::{Operation, Request};
use crate::server::presence::{Mail, Response};
use crate::store::{Commit, repository};

impl LiveGame {
    pub(super) fn load(&mut self, context: &mut LiveContext<'_>) -> LiveStage {
        while let Some(gone) =
            self.queue.pop_front_if(|it| matches!(it.operation, Operation::Disconnect))
        {
            self.subscribers.respond(gone, Err(Unavailable::CannotRead.into()), context);
        }
        if self.is_at_rest() {
            return LiveStage::Unloaded;
        }
        context.emit(self.id, Effect::Load);
        LiveStage::Loading
    }

    pub(super) fn loaded(
        &mut self,
        loaded: Result<Option<Game>, Unavailable>,
        context: &mut LiveContext<'_>,
    ) {
        let game = match loaded {
            Ok(game) => game,
            Err(why) => return self.fail_queue(why, context),
        };
        // Events that this server did not make, or was never sure of.
        if let Some(game) = &game
            && game.seq() > self.durable
            && !self.subscribers.is_empty()
            && let Ok(mut told) = game.until(self.durable)
        {
            self.retell(&mut told, game.since(self.durable).iter().cloned().map(Some), context);
        }
        self.duties.wrote_last &= game.as_ref().is_some_and(|game| game.seq() == self.durable);
        self.adopt(game.as_ref());
        self.stage = LiveStage::Ready(game.map(Box::new));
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
    pub(super) fn catch_up(&mut self, context: &mut LiveContext<'_>) {
        if matches!(
            self.stage,
            LiveStage::Loading | LiveStage::AwaitingBeat(_) | LiveStage::Appending(..)
        ) {
            return;
        }
        for append in std::mem::take(&mut self.appended) {
            if !self.lacks(&append) {
                continue;
            }
            let events = repository::decode(self.id, append.after, &append.records).map(Result::ok);
            if let LiveStage::Ready(Some(mut game)) | LiveStage::Refused(Some(mut game), _) =
                std::mem::take(&mut self.stage)
                && append.after == self.durable
                && self.retell(&mut game, events, context).is_some()
            {
                self.adopt(Some(&game));
                self.stage = LiveStage::Ready(Some(game));
                self.duties.wrote_last = false;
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
        context: &mut LiveContext<'_>,
    ) -> Option<()> {
        let mut told = game.seq();
        for event in events {
            game::evolve(game, event?).ok()?;
            if game.check_whole().is_ok() {
                let update = Update { events: game.since(told).into(), view: game.view() };
                self.subscribers.announce(&Arc::new(update), None, context);
                told = game.seq();
            }
        }
        (told == game.seq()).then_some(())
    }

    pub(super) fn committed(
        &mut self,
        commit: Commit,
        game: Option<Box<Game>>,
        held: HeldResponses,
        context: &mut LiveContext<'_>,
    ) -> LiveStage {
        if commit == Commit::Durable {
            if let Some(game) = &game {
                self.report_stored(game, context);
            }
            self.is_in_doubt = false;
            self.adopt(game.as_deref());
            for (request, response) in held {
                if let Some(update) = logged(&request, &response) {
                    self.subscribers.announce(update, request.from.as_ref(), context);
                }
                self.subscribers.respond(request, response, context);
            }
            return LiveStage::Ready(game);
        }

        self.is_in_doubt |= commit == Commit::Unknown;
        // The game's own requests are not queued again, since the next batch finds those that still hold.
        self.duties.is_due = true;
        for (request, response) in held.into_iter().rev() {
            let is_unknown = commit == Commit::Unknown && logged(&request, &response).is_some();
            match request.from {
                // Neither "ok" nor "unavailable" would be honest.
                Some(from) if is_unknown => {
                    context.emit(self.id, Effect::Mail(from, Mail::HangUp(Failure::IN_DOUBT)));
                }
                Some(_) => self.queue.push_front(request),
                None => {}
            }
        }
        let Commit::Refused(failure) = commit else { return LiveStage::Unloaded };
        match game.filter(|_| self.durable > 0).map(|game| game.until(self.durable)).transpose() {
            Ok(stored) => {
                LiveStage::Refused(stored.map(Box::new), repository::unavailable(failure))
            }
            Err(broken) => {
                context.emit(self.id, Effect::Fault(broken));
                self.fail_queue(Unavailable::CannotReplay, context);
                LiveStage::Unloaded
            }
        }
    }

    fn report_stored(&mut self, game: &Game, context: &mut LiveContext<'_>) {
        let mut moves = 0;
        for event in game.since(self.durable) {
            self.duties.wrote_last = true;
            match event.kind {
                EventKind::Moved { .. } => moves += 1,
                EventKind::Finished(outcome, _)
                    if outcome.reason.is_aborted()
                        && Seat::BOTH.iter().any(|&seat| game.player(seat).is_none()) =>
                {
                    context.emit(self.id, Effect::ChallengeEnded(Box::new(game.view())));
                }
                _ => {}
            }
        }
        context.emit(self.id, Effect::Count { moves, is_new: self.durable == 0 });
    }
}

/// The update, if the request added its events to the log.
fn logged<'a>(
    request: &Request,
    response: &'a Result<Response, Failure>,
) -> Option<&'a Arc<Update>> {
    let update = &response.as_ref().ok()?.update;
    (!update.events.is_empty() && !request.operation.only_reads()).then_some(update)
}
