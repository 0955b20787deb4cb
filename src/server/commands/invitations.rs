//! Challenges and rematch offers: finding and answering them.

use super::client::Client;
use super::session::Session;
use super::step::Handled;
use super::{agenda, new_games, play, seats};
use crate::domain::game::{
    Action, Command, GameId, Name, Opponent, Refusal, Sides, Status, Summary,
};
use crate::protocol::{AgendaKind, Code, Failure, Style, Unavailable};
use crate::server::games::Operation;
use crate::server::projections::Label;

/// More games than one host has open for any good reason.
const MOST_FOUND: usize = 1_000;

/// The games that wait for this connection, from the oldest.
async fn open(client: &Client) -> Result<Vec<Summary>, Unavailable> {
    Ok(agenda::latest(client).await?.summaries(AgendaKind::Challenge).into_iter().rev().collect())
}

/// A rematch offer goes by its own number, and by that of the game before.
fn is_called(invitation: &Summary, game: GameId) -> bool {
    invitation.game == game || invitation.conditions().rematch_of() == Some(game)
}

/// `accept` and `decline`. An offer in the current game comes before an invitation. A program in a game
/// means only the offer, even if it has just lapsed.
pub async fn answer(client: &Client, named: Option<GameId>, is_yes: bool) -> Handled<'_> {
    let is_about_offer = client.view(named).await.is_ok_and(|view| {
        let session = client.session();
        let own = session.games.sides(view.game).and_then(Sides::seat);
        let is_offered = view.offer.is_some_and(|offer| own == Some(offer.seat.other()));
        is_offered || (session.style == Style::Json && view.status == Status::Playing)
    });
    let mut invitations = Vec::new();
    if !is_about_offer {
        invitations = open(client).await?;
        invitations.retain(|it| named.is_none_or(|game| is_called(it, game)));
    }
    match (&invitations[..], client.game(named)) {
        ([only], _) if is_yes => take_up(client, only).await,
        ([only], _) => turn_down(client, Some(only.game)).await,
        ([Summary { game, .. }, ..], _) => {
            let verb = if is_yes { "accept" } else { "decline" };
            let ways = format!(
                "You have several invitations. Type \"games invited\", or name one: {verb} {game}"
            );
            Err(Failure::new(Code::BadArgument, ways))
        }
        ([], Ok(game)) => {
            let action = if is_yes { Action::Accept } else { Action::Decline };
            play::act(client, Some(game), action, None)
        }
        ([], Err(_)) => Err(Failure::new(
            Code::NoGame,
            "You are not at a game, and have no invitation to answer.",
        )),
    }
}

async fn take_up<'a>(client: &'a Client, open: &Summary) -> Handled<'a> {
    match open.conditions().rematch_of() {
        Some(old) => new_games::rematch(client, Some(old), None).await,
        None => seats::join(client, open.game, None, None, None).await,
    }
}

/// `join NAME`. An invitation from that player comes before a game of theirs that is open to anyone.
pub async fn join_player(client: &Client, host: Name) -> Handled<'_> {
    let overview = client.services.overview.latest().await?;
    let is_hosts = |game: &Summary| overview.open.has(game.game, Label::HostedBy(host.folded()));
    let for_anyone = || {
        let mut hosted = overview
            .open
            .with(Label::HostedBy(host.folded()))
            .rev()
            .take(MOST_FOUND)
            .map(|game| &game.summary);
        hosted.find(|game| game.conditions().opponent == Opponent::Anyone).cloned()
    };
    let Some(game) = open(client).await?.into_iter().rfind(is_hosts).or_else(for_anyone) else {
        let ways = format!("{host} has no open game. To invite them, type: challenge {host}");
        return Err(Failure::new(Code::UnknownGame, ways));
    };
    take_up(client, &game).await
}

pub async fn turn_down(client: &Client, named: Option<GameId>) -> Handled<'_> {
    let mut view = client.view(named).await?;
    if view.status == Status::Finished
        && let Some(offer) = open(client).await?.iter().find(|it| is_called(it, view.game))
    {
        view = client.view(Some(offer.game)).await?;
    }
    let Session { games, name: own, .. } = &*client.session();
    let has_seat_before =
        view.conditions().rematch_by_seat().is_some_and(|old| games.seats().any(|it| it == old));
    let name = if has_seat_before && games.sides(view.game).is_none() {
        view.conditions().challenged()
    } else {
        Some(own).filter(|own| view.conditions().is_for(own) || view.status != Status::Waiting)
    };
    let name = name.cloned().ok_or_else(|| Failure::refused(Refusal::NotChallenged, &view))?;
    Ok(play::ask(view.game, Operation::apply(Command::TurnDown(name))))
}
