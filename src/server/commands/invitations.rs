//! Challenges and rematch offers: finding and answering them.

use std::collections::BTreeSet;

use super::client::Client;
use super::step::Handled;
use super::{new_games, play, seats};
use crate::domain::game::{
    Action, Command, GameId, Name, Opponent, Refusal, Sides, Status, Summary,
};
use crate::protocol::{Code, Failure, Style};
use crate::server::games::Operation;
use crate::server::projections::{Label, Overview};

/// More than anybody will answer.
const MOST_FOUND: usize = 1_000;

/// The games that wait for this connection, from those whom it has not muted.
pub fn open(client: &Client, overview: &Overview) -> Vec<Summary> {
    let session = client.session();
    let (name, seats) = (&session.name, session.games.seats().collect::<BTreeSet<_>>());
    let is_for = |game: &Summary, test: &dyn Fn(&Name) -> bool| {
        game.conditions().challenged().is_some_and(test)
    };
    let by_name = overview.open_games(Label::Challenging(name.folded())).rev().take(MOST_FOUND);
    let by_name = by_name
        .filter(|game| !name.is_anonymous() && is_for(game, &|called| name.answers_to(called)));
    let by_name = by_name.filter(|game| game.conditions().needs_seat_in().is_none());
    let by_seat = seats.iter().flat_map(|&old| overview.open_games(Label::RematchOf(old)));
    let by_seat = by_seat.filter(|game| is_for(game, &|called| !called.is_account()));
    let is_heard = |game: &&Summary| {
        !seats.contains(&game.game)
            && game.host().is_some_and(|(_, host)| !session.muted.contains(&host.folded()))
    };
    let mut open: Vec<Summary> = by_name.chain(by_seat).filter(is_heard).cloned().collect();
    open.sort_by_key(|game| game.game);
    open.dedup_by_key(|game| game.game);
    open
}

/// An offer in the current game comes first. A program in a game means only that, even if the offer
/// has just lapsed.
pub async fn answer(client: &Client, named: Option<GameId>, is_yes: bool) -> Handled<'_> {
    let is_about_offer = client.view(named).await.is_ok_and(|view| {
        let session = client.session();
        let own = session.games.sides(view.game).and_then(Sides::seat);
        let is_offered = view.offer.is_some_and(|offer| own == Some(offer.seat.other()));
        is_offered || (session.style == Style::Json && view.status == Status::Playing)
    });
    let mut invitations = Vec::new();
    if !is_about_offer {
        invitations = open(client, &*client.services.overview.latest().await?);
        invitations.retain(|it| named.is_none_or(|game| game == it.game));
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
        ([], Ok(game)) => play::act(
            client,
            Some(game),
            if is_yes { Action::Accept } else { Action::Decline },
            None,
        ),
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

/// An invitation from that player comes before a game that is open to anyone.
pub async fn join_player(client: &Client, host: Name) -> Handled<'_> {
    let overview = client.services.overview.latest().await?;
    let is_hosts = |game: &Summary| overview.open.has(game.game, Label::HostedBy(host.folded()));
    let for_anyone = || {
        let mut hosted = overview.open_games(Label::HostedBy(host.folded())).rev().take(MOST_FOUND);
        hosted.find(|game| game.conditions().opponent == Opponent::Anyone).cloned()
    };
    let Some(game) = open(client, &overview).into_iter().rfind(is_hosts).or_else(for_anyone) else {
        let ways = format!("{host} has no open game. To invite them, type: challenge {host}");
        return Err(Failure::new(Code::UnknownGame, ways));
    };
    take_up(client, &game).await
}

pub async fn turn_down(client: &Client, named: Option<GameId>) -> Handled<'_> {
    let (view, session) = (client.view(named).await?, client.session());
    let (games, own) = (&session.games, &session.name);
    let name = match view.conditions().rematch_of() {
        Some(old) if games.seats().any(|it| it == old) && games.sides(view.game).is_none() => {
            view.conditions().challenged().filter(|rival| !rival.is_account() || *rival == own)
        }
        _ if view.conditions().needs_seat_in().is_some() => None,
        _ => Some(own).filter(|name| !name.is_anonymous()),
    };
    let name = name.cloned().ok_or_else(|| Failure::refused(Refusal::NotChallenged, &view))?;
    Ok(play::ask(view.game, Operation::apply(Command::TurnDown(name))))
}
