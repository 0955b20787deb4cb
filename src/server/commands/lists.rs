//! Lists of people.

use super::client::Client;
use super::progress;
use crate::domain::game::Name;
use crate::protocol::{ClubReply, Failure, Page, Profile};
use crate::rules::Kind;
use crate::runtime::now;

pub async fn who(client: &Client, page: u64) -> Result<ClubReply, Failure> {
    client.services.presence.exchange().await;
    let overview = client.services.overview.latest().await?;
    let (people, connections) = client.services.herald.who(&overview, page);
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
    let games = client.services.archive.query(|archive| {
        let name = account.name.clone();
        client.search(move || archive.latest_of(&name, 10))
    });
    Ok(ClubReply::Profile(Box::new(Profile {
        is_online: client.services.presence.is_here(&account.name),
        since: account.since,
        is_banned: account.is_banned && !account.is_closed,
        is_closed: account.is_closed,
        is_moderator: account.is_moderator,
        ratings: Kind::ALL.map(|kind| (kind, account.rating(kind, now()))),
        careers: progress::careers(client, &account.name, Some(&account)).await?,
        games: games.await?,
        name: account.name,
    })))
}
