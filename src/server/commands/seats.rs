//! Coming to a game, and leaving it.

use std::sync::Arc;

use super::client::Client;
use super::history;
use super::joined_games::HeldSeat;
use super::step::{Handled, Step};
use crate::domain::game::{Action, GameId, Key, Refusal, Seq};
use crate::protocol::{Code, Failure, HistoryForm, Reply, Update, Viewer};
use crate::rules::Seat;
use crate::runtime::fresh_key;
use crate::server::games::{Joining, Operation, Proof};
use crate::server::limits::{Guess, Secret};
use crate::server::presence::{Response, SeatTakenAt};

pub fn check_room(client: &Client, game: Option<GameId>) -> Result<(), Failure> {
    client.session().games.check_room(game, client.permit.limits().games_per_connection)
}

/// Takes note of a seat or a watch that has begun, and makes its game the current one.
fn arrive(client: &Client, response: &Response, key: Option<Key>) -> Viewer {
    client.refresh_agenda();
    let mut session = client.session();
    session.look_away_from_replay();
    session.analysis = None;
    session.games.current = Some(response.update.view.game);
    session
        .games
        .arrive(&response.update.view, response.seated.map(|sides| HeldSeat { sides, key }))
}

/// Arrives, and sends the events that follow event `after` before the reply.
fn catch_up(
    client: &Client,
    response: Response,
    key: Option<Key>,
    after: Option<Seq>,
    reply: impl FnOnce(Arc<Update>) -> Reply,
) -> Step<'_> {
    let reply = Step::Reply(reply(Arc::clone(&response.update)), arrive(client, &response, key));
    // The reply has the events that the request itself has logged.
    let missed = after.unwrap_or(Seq::MAX)..response.update.seq_before();
    history::part(client, response.update, missed, HistoryForm::Missed, reply)
}

/// A key takes an account's seat with no login, so the bans must be up to date first.
async fn seating_time_with_key(client: &Client, game: GameId) -> Result<SeatTakenAt, Failure> {
    let services = &client.services;
    if let Ok(view) = services.games.view(game).await
        && Seat::BOTH.into_iter().filter_map(|seat| view.name(seat)).any(|name| name.is_account())
    {
        services.overview.latest().await?;
    }
    Ok(services.games.seating_time().await?)
}

/// Counts a key that the client gave as wrong, unless the response shows that it was not.
fn settle(
    client: &Client,
    guess: Option<Guess>,
    response: Result<Response, Failure>,
) -> Result<Response, Failure> {
    let Some(guess) = guess else { return response };
    match response {
        Err(failure) if failure.code == Code::BadKey => return Err(guess.wrong(failure)),
        // This tests a key too, but is also how an honest bot loses the race for a seat.
        Err(ref failure) if failure.is_seat_gone() => client.permit.forgive_connection(),
        _ => client.permit.forgive(guess),
    }
    response
}

pub async fn join(
    client: &Client,
    game: GameId,
    chosen: Option<Key>,
    invitation: Option<Key>,
    seen: Option<Seq>,
) -> Handled<'_> {
    check_room(client, Some(game))?;
    let guess = chosen.as_ref().map(|_| client.permit.guess(Secret::Key(game))).transpose()?;
    let taken_at = if chosen.is_some() {
        seating_time_with_key(client, game).await?
    } else {
        SeatTakenAt::default()
    };
    let overview = client.services.overview.published();
    let listed = overview.as_ref().and_then(|overview| overview.open.get(game));
    if listed.is_none_or(|it| it.summary.conditions().clock.is_some()) {
        // The clocks wait unless the host is at the game, perhaps on another server.
        client.services.presence.exchange().await;
    }
    let played = client.session().games.seats().collect();
    let joining = Joining {
        played,
        seen,
        taken_at,
        invitation,
        ..Joining::new(client.name(), chosen.map_or_else(fresh_key, Ok)?)
    };
    Ok(take_free_seat(game, joining, guess, |_, failure| Err(failure)))
}

/// Asks for a game's free seat. `if_gone` says what to do if somebody else was quicker.
pub fn take_free_seat<'a>(
    game: GameId,
    joining: Joining,
    guess: Option<Guess>,
    if_gone: impl FnOnce(&'a Client, Failure) -> Handled<'a> + Send + 'a,
) -> Step<'a> {
    let key = joining.key.clone();
    Step::ask_and_wait(game, Operation::Join(Box::new(joining)), move |client, response| {
        match settle(client, guess, response) {
            Err(failure) if failure.is_seat_gone() => if_gone(client, failure),
            Err(failure) => Err(failure),
            Ok(response) => {
                let viewer = arrive(client, &response, Some(key.clone()));
                Ok(Step::Reply(Reply::Seated(response.update, Some(key)), viewer))
            }
        }
    })
}

pub async fn resume(
    client: &Client,
    game: GameId,
    given: Option<Key>,
    after: Option<Seq>,
) -> Handled<'_> {
    check_room(client, Some(game))?;
    let guess = given.as_ref().map(|_| client.permit.guess(Secret::Key(game))).transpose()?;
    let key = given.or_else(|| client.session().games.known_key(game).cloned());
    let taken_at = if key.is_some() {
        seating_time_with_key(client, game).await?
    } else {
        client.services.games.seating_time().await?
    };
    let proof = Box::new(Proof { name: client.name(), key: key.clone() });
    Ok(Step::ask_and_wait(
        game,
        Operation::Resume { proof, taken_at, after },
        move |client, response| {
            Ok(catch_up(client, settle(client, guess, response)?, key.clone(), after, |now| {
                let key = key.filter(|key| now.view.invitation(key).is_some());
                Reply::Seated(now, key)
            }))
        },
    ))
}

/// Takes the seat that waits for this account, if the command can be for no other game, and `then`
/// goes on with the command.
pub fn sit_if_expected<'a>(
    client: &'a Client,
    named: Option<GameId>,
    then: impl FnOnce(&'a Client) -> Handled<'a> + Send + 'a,
) -> Step<'a> {
    Step::in_turn(async move {
        let Some(game) = client.session().games.expected_for(named) else { return then(client) };
        check_room(client, Some(game))?;
        let proof = Box::new(Proof { name: client.name(), key: None });
        let taken_at = client.services.games.seating_time().await?;
        Ok(Step::ask_and_wait(
            game,
            Operation::Resume { proof, taken_at, after: None },
            move |client, response| {
                let response = response?;
                {
                    // The replay keeps the focus, since the command may yet be refused.
                    let games = &mut client.session().games;
                    if named.is_none() {
                        games.current = Some(game);
                    }
                    games.arrive(
                        &response.update.view,
                        response.seated.map(|sides| HeldSeat { sides, key: None }),
                    );
                }
                then(client)
            },
        ))
    })
}

pub fn watch(client: &Client, game: GameId, after: Option<Seq>) -> Handled<'_> {
    check_room(client, Some(game))?;
    Ok(Step::ask_and_wait(game, Operation::Watch { after }, move |client, response| {
        Ok(catch_up(client, response?, None, after, Reply::Board))
    }))
}

pub fn readmit(client: &Client, named: Option<GameId>) -> Handled<'_> {
    let game = client.game(named)?;
    let key = fresh_key()?;
    let operation = Operation::act(Action::Readmit(Box::new(key.hash(game))), None);
    Ok(Step::ask(game, operation, move |client, response| {
        let update = response?.update;
        let viewer = client.session().games.observe(&update.view);
        Ok(Step::Reply(Reply::Readmitted(update, key), viewer))
    }))
}

pub fn choose<'a>(game: GameId) -> Step<'a> {
    Step::ask_and_wait(game, Operation::LOOK, move |client, response| {
        let response = response?;
        if !client.session().games.includes(game) {
            return Err(Failure::refused(Refusal::NotSeated, &response.update.view));
        }
        let viewer = arrive(client, &response, None);
        Ok(Step::Reply(Reply::Board(response.update), viewer))
    })
}

/// The lines behind it need not wait, so the current game changes before the response comes.
pub fn leave(client: &Client, named: Option<GameId>) -> Handled<'_> {
    let game = client.game(named)?;
    let mut session = client.session();
    let was_current = session.games.current.take_if(|current| *current == game);
    session.games.leaving.push(game);
    Ok(Step::ask(game, Operation::Leave, move |client, response| {
        let mut session = client.session();
        if response.is_ok() {
            session.look_away_from_replay();
        }
        let games = &mut session.games;
        games.leaving.retain(|&left| left != game);
        if response.is_err() {
            games.current = games.current.or(was_current);
        }
        let update = response?.update;
        let viewer = Viewer { is_elsewhere: false, ..games.observe(&update.view) };
        Ok(Step::Reply(Reply::Left(update, games.leave(game).and_then(|seat| seat.key)), viewer))
    }))
}
