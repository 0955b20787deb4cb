//! Lists of games and of people.

use std::collections::BTreeSet;

use super::client::Client;
use super::step::Handled;
use super::{invitations, seats};
use crate::game::{Name, Status, Summary};
use crate::protocol::{ClubReply, Code, Failure, Filter, Own, Page, Profile, Reply};
use crate::rules::Kind;
use crate::runtime::now;

/// With no filter, these are found sooner than a search could start.
const QUICK_PAGES: u64 = 5;

pub async fn games(
    client: &Client,
    filter: Filter,
    own: Option<Own>,
    page: u64,
) -> Result<Reply, Failure> {
    let overview = client.services.overview.latest().await?;
    let (name, seats) = (client.name(), client.session().games.seats().collect::<BTreeSet<_>>());
    let is_mine = move |game: &Summary| {
        seats.contains(&game.game)
            || (name.is_account() && game.names.iter().flatten().any(|it| *it == name))
    };
    Ok(Reply::Games(match own {
        Some(Own::Invited) => {
            let open = invitations::open(client, &overview);
            let is_wanted =
                filter.compile(open.iter().flat_map(|game| game.names.iter().flatten()));
            Page::cut(open.iter().rev().filter(|game| is_wanted(game)).cloned(), page)
        }
        Some(Own::Mine) => client.search(move || overview.page(&filter, is_mine, page)).await?,
        None if filter == Filter::default() && page <= QUICK_PAGES => {
            overview.page(&filter, |_| true, page)
        }
        None => client.search(move || overview.page(&filter, |_| true, page)).await?,
    }))
}

pub async fn watch_player(client: &Client, player: Name) -> Handled<'_> {
    let filter = Filter {
        player: Some(player.to_string()),
        status: Some(Status::Playing),
        ..Filter::default()
    };
    let overview = client.services.overview.latest().await?;
    let found = client.search(move || overview.page(&filter, |_| true, 1)).await?;
    let none = || {
        Failure::new(
            Code::UnknownGame,
            format!("{player} has no game in play. Type \"games\" for a list."),
        )
    };
    seats::watch(client, found.entries.first().ok_or_else(none)?.game, None)
}

pub async fn who(client: &Client, page: u64) -> Result<ClubReply, Failure> {
    client.services.presence.exchange().await;
    let overview = client.services.overview.latest().await?;
    let (mut people, connections) = client.services.presence.who(page);
    for visitor in people.entries.iter_mut().filter(|visitor| visitor.name.is_account()) {
        let rating = overview.club.account(&visitor.name).map(|it| it.rating(Kind::Othello, now()));
        visitor.rating = rating.filter(|rating| rating.games() > 0);
    }
    Ok(ClubReply::Who { people, connections })
}

/// Ratings that have settled come before those that are still uncertain.
pub async fn top(client: &Client, kind: Kind, page: u64) -> Result<ClubReply, Failure> {
    let (overview, now) = (client.services.overview.latest().await?, now());
    let rank = move || {
        let accounts = overview.club.accounts.values().filter(|account| !account.is_banned);
        let mut rated: Vec<_> =
            accounts.map(|it| (it.name.clone(), it.rating(kind, now))).collect();
        rated.retain(|(_, rating)| rating.games() > 0);
        rated.sort_by_key(|(_, rating)| (rating.is_provisional(), -rating.rounded()));
        Page::cut(rated.into_iter(), page)
    };
    Ok(ClubReply::Top(kind, client.search(rank).await?))
}

pub async fn profile(client: &Client, name: Option<Name>) -> Result<ClubReply, Failure> {
    let name = name.map_or_else(|| client.member("A profile of your own"), Ok)?;
    let overview = client.services.overview.latest().await?;
    let account =
        overview.club.account(&name).ok_or_else(|| Failure::unknown_player(&name))?.clone();
    let name = account.name.clone();
    let latest_games = move || {
        let own = overview
            .games
            .all()
            .rev()
            .filter(|game| game.names.iter().flatten().any(|it| *it == name));
        Page::cut(own.take(10).cloned(), 1)
    };
    Ok(ClubReply::Profile(Profile {
        is_online: client.services.presence.is_here(&account.name),
        since: account.since,
        is_banned: account.is_banned,
        ratings: Kind::ALL.map(|kind| (kind, account.rating(kind, now()))),
        games: client.search(latest_games).await?,
        name: account.name,
    }))
}
