//! `agenda` and `lobby`, and the notices that follow them.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::client::Client;
use crate::domain::game::{GameId, Name, Status, View};
use crate::protocol::{Agenda, AgendaKind, ClubReply, Failure, Notice, Unavailable};
use crate::rules::Seat;
use crate::server::club::Topic;
use crate::server::projections::{Asker, Follower, Overview};

const MOST_SEEN_RESULTS: usize = 64;

pub fn asker(client: &Client) -> Asker {
    let session = client.session();
    Asker {
        name: session.name.clone(),
        seats: session.games.open_seats().collect(),
        played: session.games.seats().collect(),
    }
}

pub fn of(client: &Client, overview: &Overview) -> Agenda {
    let mut agenda = overview.agenda(&asker(client));
    let seen = &client.session().seen_results;
    agenda.0.retain(|item| item.kind != AgendaKind::Result || !seen.contains(&item.summary.game));
    agenda
}

pub async fn latest(client: &Client) -> Result<Agenda, Unavailable> {
    Ok(of(client, &*client.services.overview.latest().await?))
}

/// Has the herald watch this agenda. Gives it, and whether it differs from the last that was sent.
fn follow(client: &Client, overview: &Arc<Follower<Overview>>) -> (Agenda, bool) {
    let agenda = of(client, overview);
    let mut topics: Vec<Topic> = client.name().addressees().map(Topic::Addressee).collect();
    topics.extend(client.session().games.seats().map(Topic::Game));
    client.services.herald.follow_agenda(&client.mailbox, topics, overview);
    let items = agenda.0.iter().map(|item| (item.kind, item.summary.game, item.deadline));
    let hash = Some(rustc_hash::FxBuildHasher.hash_one(Vec::from_iter(items)));
    let is_news = std::mem::replace(&mut client.session().agenda, hash) != hash;
    (agenda, is_news)
}

pub async fn show(client: &Client, clears: bool) -> Result<ClubReply, Failure> {
    let services = &client.services;
    if clears {
        let (overview, person) = (services.overview.latest().await?, client.person()?);
        let games = overview.missed.of(person).map(|summary| summary.game).collect();
        services.people.see_results(person, games).await?;
    }
    let (agenda, _) = follow(client, &services.overview.latest().await?);
    Ok(ClubReply::Agenda(agenda))
}

/// The notice for a connection that has been told that its agenda may have changed.
pub fn changed(client: &Client) -> Option<Notice> {
    let (agenda, is_news) = follow(client, &client.services.overview.published()?);
    is_news.then_some(Notice::Agenda(agenda))
}

/// Takes a game that the client has been shown off its agenda, if it has missed the end.
pub fn note_shown(client: &Client, view: &View) {
    if view.status != Status::Finished {
        return;
    }
    let name = client.name();
    let has_missed = |seat: Seat| {
        view.missed_by.0[seat.index()] && view.name(seat).is_some_and(|it| name.owns(it))
    };
    if Seat::BOTH.into_iter().any(has_missed) && !client.session().seen_results.contains(&view.game)
    {
        see_result(client, &name, view.game);
    }
}

/// Logs that the result has been seen, without waiting. If that fails, it is only listed once more.
fn see_result(client: &Client, name: &Name, game: GameId) {
    let Some(person) = name.person() else { return };
    {
        let seen = &mut client.session().seen_results;
        seen.truncate(MOST_SEEN_RESULTS - 1);
        seen.push_front(game);
    }
    let services = Arc::clone(&client.services);
    crate::runtime::spawn(async move {
        let _ = services.people.see_results(person, vec![game]).await;
    });
    client.refresh_agenda();
}

pub async fn lobby(client: &Client, is_on: bool) -> Result<ClubReply, Failure> {
    let services = &client.services;
    if !is_on {
        services.herald.leave_lobby(&client.mailbox);
        return Ok(ClubReply::Lobby(None));
    }
    let overview = services.overview.latest().await?;
    Ok(ClubReply::Lobby(Some(services.herald.follow_lobby(&client.mailbox, &overview))))
}
