//! Sends a game's events in parts, each fetched when the last has been sent.

use std::sync::Arc;

use super::client::Client;
use super::step::Step;
use crate::domain::game::{GameId, Seq};
use crate::protocol::{Failure, HistoryForm, HistoryPart, Update};
use crate::server::games::Operation;

const EVENTS_A_PART: Seq = 256;

pub fn log<'a>(game: GameId) -> Step<'a> {
    whole(game, HistoryForm::Log)
}

/// A reply that is all of the game's events.
pub fn whole<'a>(game: GameId, form: HistoryForm) -> Step<'a> {
    Step::ask(game, Operation::LOOK, move |client, response| {
        Ok(since(client, response?.update, 0, form, Step::Done))
    })
}

/// The events that follow event `after`, up to those of `now`, and `then` the rest of the reply.
pub fn since<'a>(
    client: &'a Client,
    now: Arc<Update>,
    after: Seq,
    form: HistoryForm,
    then: Step<'a>,
) -> Step<'a> {
    if after >= now.view.seq {
        return then;
    }
    Step::in_turn(async move {
        let last = now.view.seq.min(after + EVENTS_A_PART);
        let recalled =
            client.services.games.ask(now.view.game, Operation::Recall { after, last }).await;
        // Some of the reply may have been sent, so it is too late for a refusal.
        let recalled =
            recalled.or(Err(Failure::hang_up("the history that it asked for cannot be read")))?;
        let part = HistoryPart { form, now: Arc::clone(&now), after, recalled: recalled.update };
        Ok(Step::Part(Box::new((part, since(client, now, last, form, then)))))
    })
}
