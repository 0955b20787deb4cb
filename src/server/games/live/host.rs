//! The clocks of a game wait for a host who is away when somebody joins, and then start only with
//! both players there. Otherwise the host could choose a moment at which the other is gone.

use super::serve::RequestBatch;
use super::vocabulary::LiveContext;
use crate::domain::game::{Absence, Command, Game, Millis};
use crate::rules::Seat;

/// Nothing tells a game that a seat has been taken on another server, so it looks this often.
const LOOK_AGAIN_MS: Millis = 500;

fn is_here(game: &Game, seat: Seat, batch: &RequestBatch<'_>, context: &LiveContext<'_>) -> bool {
    batch.holders.has(seat) || (context.is_shared && (context.is_seated_elsewhere)(game.id(), seat))
}

/// If the game has yet to start, tells the batch whether its host is at it on any server.
pub fn note_presence(batch: &mut RequestBatch<'_>, context: &LiveContext<'_>) {
    let Some(game) = batch.game.as_deref() else { return };
    let Some(host) = game.free_seat().map(|free| free.other()) else { return };
    let is_here = is_here(game, host, batch, context);
    let absence = Absence { since: context.now, patience: 0, was_here: false };
    batch.absences[host.index()] = if is_here { None } else { Some(absence) };
}

/// What ends the wait, if it is due. The server that has the awaited player starts the clocks.
pub fn end_of_wait(
    game: &Game,
    batch: &RequestBatch<'_>,
    context: &LiveContext<'_>,
) -> Option<Command> {
    let awaited = game.awaited()?;
    if batch.holders.has(awaited) {
        if game.setup().conditions.is_slow() || is_here(game, awaited.other(), batch, context) {
            return Some(Command::Greet);
        }
        if game.setup().seat == Some(awaited) {
            return Some(Command::AwaitJoiner);
        }
    }
    let until = game.awaited_until(context.limits.expire_after_ms)?;
    (until <= context.now).then_some(Command::StopWaiting)
}

/// When the wait must be looked at. A slow game is woken for that, and can leave memory.
pub fn next_check(game: &Game, context: &LiveContext<'_>) -> Option<Millis> {
    let until = game.awaited_until(context.limits.expire_after_ms)?;
    if game.setup().conditions.is_slow() {
        None
    } else if context.is_shared && game.awaited() != game.setup().seat {
        Some(until.min(context.now + LOOK_AGAIN_MS))
    } else {
        Some(until)
    }
}
