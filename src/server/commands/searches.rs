//! Finding games by a filter, to list them, add them up or export them.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::client::Client;
use super::step::Handled;
use super::{invitations, seats};
use crate::domain::game::{Game, GameId, Name, Sides, Status, Summary};
use crate::formats::records::{self, Format};
use crate::protocol::{
    Code, ExportedPage, Failure, Filter, Own, Page, Reply, Search, Style, Totals, Unavailable,
};
use crate::runtime::blocking;
use crate::server::projections::{Label, Overview, Owner, Read};

/// With no filter, these are found too soon to be worth a turn among the searches.
const QUICK_PAGES: u64 = 5;
/// Each is loaded to see whose turn it is.
const MOST_LOOKED_AT: usize = 200;

/// Runs a job that reads the list of games.
async fn read<T: Send + 'static>(
    client: &Client,
    job: impl FnOnce(&Overview) -> Read<T> + Clone + Send + Sync + 'static,
) -> Result<T, Unavailable> {
    let found = client.services.overview.query(|overview| {
        let job = job.clone();
        client.search(move || job(&overview))
    });
    found.await
}

/// Gives the filter with what the indexes know of it, and whose games it is among.
async fn look_up(
    client: &Client,
    Search { mut filter, own, .. }: Search,
) -> Result<(Filter, Option<Owner>), Failure> {
    if let Some(opening) = filter.opening {
        client.check_is_in_no_rated_game().await?;
        let reaching =
            client.services.positions.query(|it| client.search(move || it.reaching(opening)));
        filter.lookups.games = Some(reaching.await?);
    }
    if filter.forgiven_words().next().is_some() {
        filter = read(client, |overview| overview.look_up(filter)).await?;
    }
    let owner = own.map(|_| Owner {
        account: Some(client.name()).filter(Name::is_account),
        seats: client.session().games.seats().collect(),
    });
    Ok((filter, owner))
}

pub async fn games(client: &Client, search: Search) -> Result<Reply, Failure> {
    let Search { own, page, .. } = search;
    let is_for_person = client.session().style == Style::Text && page == 1;
    let wants_totals = search.wants_totals || (is_for_person && search.filter.is_search());
    let (filter, owner) = look_up(client, search).await?;
    let few = match own {
        Some(Own::Invited) => invitations::open(client, &*client.services.overview.latest().await?)
            .into_iter()
            .rev()
            .collect(),
        Some(Own::Turn) => awaiting_move(client).await?,
        Some(Own::Mine) | None => {
            let (counted, among) = (filter.clone(), owner.clone());
            let totals = match wants_totals {
                true => Some(Box::new(
                    read(client, move |it| it.totals(&counted, among.as_ref())).await?,
                )),
                false => None,
            };
            return Ok(Reply::Games(find(client, filter, owner, page).await?, totals));
        }
    };
    let few: Vec<Summary> = few.into_iter().filter(filter.compile()).collect();
    let totals = wants_totals.then(|| Box::new(Totals::of(few.iter().cloned(), &filter)));
    Ok(Reply::Games(Page::cut(few.into_iter(), page), totals))
}

/// From the one whose flag falls first.
async fn awaiting_move(client: &Client) -> Result<Vec<Summary>, Failure> {
    let (overview, name) = (client.services.overview.latest().await?, client.name());
    let of_account =
        overview.open.with(Label::OfAccount(name.folded())).rev().filter(|_| name.is_account());
    let seated = client.session().games.ways_back().into_iter().map(|(game, _)| game);
    let own: BTreeSet<GameId> = seated.chain(of_account).take(MOST_LOOKED_AT).collect();
    let games = join_all(own.into_iter().map(|game| client.services.games.copy(game))).await;
    let is_own_move = |game: &Game| {
        let sides = client.session().games.sides(game.id()).or(game.sides_of_account(&name));
        game.status() == Status::Playing && sides == Some(Sides::One(game.mover()))
    };
    let mut games: Vec<Game> = games.into_iter().flatten().filter(is_own_move).collect();
    games.sort_by_key(|game| game.deadline().or(game.awaited_until(0)).unwrap_or(u64::MAX));
    Ok(games.iter().filter_map(Summary::of).collect())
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

/// Of all the games that are found, from the lowest.
pub async fn numbers(client: &Client, search: Search) -> Result<Vec<GameId>, Failure> {
    if matches!(search.own, Some(Own::Invited | Own::Turn)) {
        return Err(Failure::new(Code::BadArgument, "That filter goes only with \"games\"."));
    }
    let (filter, owner) = look_up(client, search).await?;
    Ok(read(client, move |overview| overview.numbers(&filter, owner.as_ref())).await?)
}

/// It leaves out the games that the format cannot hold, and names them.
pub async fn export(client: &Client, format: Format, search: Search) -> Result<Reply, Failure> {
    let number = search.page;
    let mut page = Page::cut(numbers(client, search).await?.into_iter(), number);
    let (overview, mut text) = (client.services.overview.latest().await?, String::new());
    let mut left_out = Vec::new();
    for game in std::mem::take(&mut page.entries) {
        let game = client.services.games.copy(game).await?;
        match records::export(&game, format, overview.club.event_of(&game)) {
            Ok(record) => {
                page.entries.push(game.id());
                text += &record;
            }
            Err(why) => left_out.push((game.id(), why)),
        }
    }
    Ok(Reply::ExportedPage(Box::new(ExportedPage { page, text, left_out })))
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
