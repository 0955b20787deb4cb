//! The clocks of a game wait for a host who is away when somebody joins.

use super::serve::RequestBatch;
use super::vocabulary::Context;
use crate::game::{Absence, Command, Game, Millis};

/// If the game has yet to start, tells the batch whether its host is at it on any server.
pub fn note_presence(batch: &mut RequestBatch<'_>, context: &Context<'_>) {
    let Some(game) = batch.game.as_deref() else { return };
    let Some(host) = game.free_seat().map(|free| free.other()) else { return };
    let is_here = batch.holders.has(host)
        || (context.is_shared && (context.is_seated_elsewhere)(game.id(), host));
    let absence = Absence { since: context.now, patience: 0, was_here: false };
    batch.absences[host.index()] = (!is_here).then_some(absence);
}

/// What ends the wait, if it is due. The server that has the host starts the clocks.
pub fn end_of_wait(
    game: &Game,
    batch: &RequestBatch<'_>,
    context: &Context<'_>,
) -> Option<Command> {
    if batch.holders.has(game.awaited()?) {
        return Some(Command::Greet);
    }
    let until = game.awaited_until(context.limits.expire_after_ms)?;
    (until <= context.now).then_some(Command::StopWaiting)
}

/// When the wait must be looked at. A slow game is woken for that, and can leave memory.
pub fn next_check(game: &Game, context: &Context<'_>) -> Option<Millis> {
    let until = game.awaited_until(context.limits.expire_after_ms);
    until.filter(|_| !game.setup().conditions.is_slow())
}
