//! Sends a game's events in parts, each fetched when the last has been sent.

use std::ops::Range;
use std::sync::Arc;

use super::client::Client;
use super::step::{PartAndRest, Step};
use crate::domain::game::{GameId, Seq};
use crate::protocol::{Failure, HistoryForm, HistoryPart, Update};
use crate::server::games::Operation;

pub fn log(client: &Client, game: GameId) -> Step<'_> {
    whole(client, game, HistoryForm::Log)
}

/// A reply that is all of the game's events.
pub fn whole(client: &Client, game: GameId, form: HistoryForm) -> Step<'_> {
    if game == GameId::UNLOGGED {
        // It came in one line, so it fits in one part.
        return Step::in_turn(async move {
            let game = client.copy_of(game).await?;
            let now = Arc::new(Update { events: game.log().into(), view: game.view() });
            let part = HistoryPart { form, recalled: Arc::clone(&now), now, after: 0 };
            Ok(Step::Part(Box::new(PartAndRest { part, rest: Step::Done })))
        });
    }
    Step::ask(game, Operation::LOOK, move |client, response| {
        let now = response?.update;
        let all = 0..now.view.seq;
        Ok(part(client, now, all, form, Step::Done))
    })
}

/// The events after the first number of `events` up to its last, and `then` the rest of the reply.
pub fn part<'a>(
    client: &'a Client,
    now: Arc<Update>,
    events: Range<Seq>,
    form: HistoryForm,
    then: Step<'a>,
) -> Step<'a> {
    let Range { start: after, end } = events;
    if after >= end {
        return then;
    }
    Step::in_turn(async move {
        let recalled =
            client.services.games.ask(now.view.game, Operation::Recall { after, last: end }).await;
        // Some of the reply may have been sent, so it is too late for a refusal.
        let recalled = recalled.ok().filter(|response| !response.update.events.is_empty());
        let recalled = recalled
            .ok_or_else(|| Failure::hang_up("the history that it asked for cannot be read"))?;
        let last = after + recalled.update.events.len() as Seq;
        let sent = HistoryPart { form, now: Arc::clone(&now), after, recalled: recalled.update };
        let rest = part(client, now, last..end, form, then);
        Ok(Step::Part(Box::new(PartAndRest { part: sent, rest })))
    })
}
