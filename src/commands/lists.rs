//! Lists of games and of people.

use super::client::Client;
use super::step::Handled;
use super::{invitations, seats};
use crate::game::{Name, Status};
use crate::projections::Owner;
use crate::protocol::{ClubReply, Code, Failure, Filter, Own, Page, Profile, Reply, Unavailable};
use crate::rules::Kind;
use crate::runtime::{blocking, now};

/// With no filter, these are found too soon to be worth a turn among the searches.
const QUICK_PAGES: u64 = 5;

pub async fn games(
    client: &Client,
    filter: Filter,
    own: Option<Own>,
    page: u64,
) -> Result<Reply, Failure> {
    let owner = match own {
        Some(Own::Invited) => {
            let open = invitations::open(client, &*client.services.overview.latest().await?);
            let wanted = open.into_iter().rev().filter(filter.compile());
            return Ok(Reply::Games(Page::cut(wanted, page)));
        }
        Some(Own::Mine) => {
            let account = Some(client.name()).filter(Name::is_account);
            Some(Owner { account, seats: client.session().games.seats().collect() })
        }
        None => None,
    };
    Ok(Reply::Games(find(client, filter, owner, page).await?))
}

async fn find(
    client: &Client,
    filter: Filter,
    owner: Option<Owner>,
    page: u64,
) -> Result<Page, Unavailable> {
    let is_quick = owner.is_none() && filter == Filter::default() && page <= QUICK_PAGES;
    let found = client.services.overview.query(|overview| {
        let (filter, owner) = (filter.clone(), owner.clone());
        let search = move || overview.page(&filter, owner.as_ref(), page);
        async move { if is_quick { blocking(search).await } else { client.search(search).await } }
    });
    found.await
}

pub async fn watch_player(client: &Client, player: Name) -> Handled<'_> {
    let filter = Filter {
        player: Some(player.to_string()),
        status: Some(Status::Playing),
        ..Filter::default()
    };
    let found = find(client, filter, None, 1).await?;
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
    let games = client.services.overview.query(|overview| {
        let name = account.name.clone();
        client.search(move || overview.latest_of(&name, 10))
    });
    Ok(ClubReply::Profile(Profile {
        is_online: client.services.presence.is_here(&account.name),
        since: account.since,
        is_banned: account.is_banned,
        ratings: Kind::ALL.map(|kind| (kind, account.rating(kind, now()))),
        games: games.await?,
        name: account.name,
    }))
}
