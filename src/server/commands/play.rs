//! Moves, offers and the other things that a player does, and looking at the board.

use std::sync::Arc;

use super::client::Client;
use super::seats;
use super::step::{Handled, Step};
use crate::domain::game::{Action, GameId, Seq};
use crate::protocol::{Code, Failure, Reply, Update, Viewer};
use crate::server::games::Operation;
use crate::server::presence::Response;

pub fn act(
    client: &Client,
    named: Option<GameId>,
    action: Action,
    seen: Option<Seq>,
) -> Handled<'_> {
    let session = client.session();
    if matches!(action, Action::Undo { .. })
        && named.is_none()
        && session.replay_in_focus().is_some()
    {
        // A move that is still on its way may yet take the focus from the replay.
        return Ok(Step::in_turn(async move {
            if client.session().replay_in_focus().is_none() {
                return act(client, named, action, seen);
            }
            let ways = "In a replay, type \"back\". To undo in a game, put its number first, as in 7: undo";
            Err(Failure::new(Code::BadArgument, ways))
        }));
    }
    let is_for_any = seen.is_none() && matches!(action, Action::Move(_) | Action::Resign);
    if session.games.expected.is_some_and(|game| named.map_or(is_for_any, |named| named == game)) {
        return Ok(seats::sit_if_expected(client, named, move |client| {
            request(client, named, action, seen)
        }));
    }
    let game = named.or(session.games.current).ok_or_else(Failure::no_game)?;
    Ok(ask(game, Operation::act(action, seen)))
}

fn request(
    client: &Client,
    named: Option<GameId>,
    action: Action,
    seen: Option<Seq>,
) -> Handled<'_> {
    Ok(ask(client.game(named)?, Operation::act(action, seen)))
}

/// Sends what changes a game, and replies with what it logged.
pub fn ask<'a>(game: GameId, operation: Operation) -> Step<'a> {
    // Two closures that capture nothing spare each move an allocation.
    match operation {
        Operation::Act { action: Action::Move(_) | Action::Run(_), .. } => {
            Step::ask(game, operation, |client, response| Ok(acted(client, response?, true)))
        }
        _ => Step::ask(game, operation, |client, response| Ok(acted(client, response?, false))),
    }
}

fn acted<'a>(
    client: &Client,
    Response { update, original, .. }: Response,
    is_move: bool,
) -> Step<'a> {
    let mut session = client.session();
    session.look_away_from_replay();
    // Lines behind this one may have changed the current game already.
    let viewer = Viewer { is_elsewhere: false, ..session.games.observe(&update.view) };
    match original {
        Some(original) => Step::Reply(Reply::Duplicate { now: update, original, is_move }, viewer),
        None => Step::Reply(Reply::Acted(update), viewer),
    }
}

/// Plays the one move that there is at a row and a column, which were typed with no sign.
pub async fn move_at(client: &Client, named: Option<GameId>, row: u8, column: u8) -> Handled<'_> {
    let expected = client.session().games.expected_for(named);
    let view = client.view(expected.or(named)).await?;
    let played = view.move_at(row, column).ok_or_else(|| Failure::off_board(&view))?;
    act(client, named, Action::Move(played), None)
}

pub fn off_board<'a>(game: GameId) -> Step<'a> {
    Step::ask(game, Operation::LOOK, |_, response| Err(Failure::off_board(&response?.update.view)))
}

pub fn legal(client: &Client, named: Option<GameId>) -> Handled<'_> {
    let show = move |client| look(client, named, None, Reply::Legal);
    let is_expected = named.is_none() && client.session().games.expected.is_some();
    if is_expected { Ok(seats::sit_if_expected(client, named, show)) } else { show(client) }
}

pub fn board(client: &Client, named: Option<GameId>, moves: Option<u64>) -> Handled<'_> {
    look(client, named, moves, Reply::Board)
}

fn look(
    client: &Client,
    named: Option<GameId>,
    moves: Option<u64>,
    reply: fn(Arc<Update>) -> Reply,
) -> Handled<'_> {
    let game = client.game(named)?;
    let is_elsewhere = client.session().games.current != Some(game);
    Ok(Step::ask(game, Operation::Look { moves }, move |client, response| {
        let update = response?.update;
        let viewer = Viewer { is_elsewhere, ..client.session().games.observe(&update.view) };
        Ok(Step::Reply(reply(update), viewer))
    }))
}
