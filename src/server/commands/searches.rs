//! Finding games by a filter, to list them, add them up or export them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::client::Client;
use super::session::FoundGames;
use super::step::Handled;
use super::{agenda, job, seats};
use crate::domain::game::{GameId, Name, Progress, Status, Summary};
use crate::formats::records::{self, Format};
use crate::protocol::{
    AgendaKind, Code, ExportedPage, Failure, Filter, Involvement, Own, Page, Reply, Search, Style,
    Totals, Unavailable,
};
use crate::rules::Line;
use crate::runtime::blocking;
use crate::server::jobs::EngineUse;
use crate::server::projections::{Archive, Owner, Read};

/// With no filter, these are found too soon to be worth a turn among the searches.
const QUICK_PAGES: u64 = 5;

/// Runs a job that reads the list of games.
pub async fn read<T: Send + 'static>(
    client: &Client,
    job: impl FnOnce(&Archive) -> Read<T> + Clone + Send + Sync + 'static,
) -> Result<T, Unavailable> {
    let found = client.services.archive.query(|archive| {
        let job = job.clone();
        client.search(move || job(&archive))
    });
    found.await
}

/// Gives the filter with what the indexes know of it, and whose games it is among.
async fn look_up(
    client: &Client,
    Search { mut filter, own, .. }: Search,
) -> Result<(Filter, Option<Owner>), Failure> {
    if let Some(opening) = filter.opening {
        job::check_may_have_help(client, EngineUse::NextMove(&Line::othello(opening))).await?;
        let reaching =
            client.services.positions.query(|it| client.search(move || it.reaching(opening)));
        filter.lookups.games = Some(reaching.await?);
    }
    if filter.forgiven_words().next().is_some() {
        let overview = client.services.overview.latest().await?;
        filter = read(client, move |archive| archive.look_up(filter, Some(&overview))).await?;
    }
    let owner = own.map(|_| Owner {
        name: Some(client.name()),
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
        Some(Own::Invited) => agenda::latest(client).await?.summaries(AgendaKind::Challenge),
        Some(Own::Turn) => agenda::latest(client).await?.summaries(AgendaKind::Move),
        Some(Own::Mine) | None => {
            let (counted, among) = (filter.clone(), owner.clone());
            let mut totals = None;
            if wants_totals {
                totals = Some(Box::new(
                    read(client, move |it| it.totals(&counted, among.as_ref())).await?,
                ));
            }
            let page = find(client, filter, owner, page).await?;
            let own =
                if own.is_some() { involvements(client, &page).await? } else { BTreeMap::new() };
            return Ok(Reply::Games { page, totals, own });
        }
    };
    let few: Vec<Summary> = few.into_iter().filter(filter.compile()).collect();
    let totals = wants_totals.then(|| Box::new(Totals::of(few.iter().cloned(), &filter)));
    let page = Page::cut(few.into_iter(), page);
    Ok(Reply::Games { own: involvements(client, &page).await?, page, totals })
}

/// The client's part in each of these games in which it has a seat.
async fn involvements(
    client: &Client,
    games: &Page,
) -> Result<BTreeMap<GameId, Involvement>, Unavailable> {
    let (name, overview) = (client.name(), client.services.overview.latest().await?);
    let involvement = |summary: &Summary| {
        let by_key = || client.session().games.sides(summary.game)?.seat();
        let seat = summary.seat_of(&name).or_else(by_key)?;
        let progress =
            overview.open.get(summary.game).filter(|it| it.is_playing()).map(|it| &it.progress);
        let deadline = progress.and_then(Progress::deadline);
        Some((summary.game, Involvement { seat, mover: progress.map(|it| it.mover), deadline }))
    };
    Ok(games.entries.iter().filter_map(involvement).collect())
}

async fn find(
    client: &Client,
    filter: Filter,
    owner: Option<Owner>,
    page: u64,
) -> Result<Page, Unavailable> {
    let is_quick = owner.is_none() && filter == Filter::default() && page <= QUICK_PAGES;
    let overview = client.services.overview.latest().await?;
    let found = client.services.archive.query(|archive| {
        let (overview, filter, owner) = (Arc::clone(&overview), filter.clone(), owner.clone());
        let search = move || archive.page(&overview, &filter, owner.as_ref(), page);
        async move { if is_quick { blocking(search).await } else { client.search(search).await } }
    });
    found.await
}

/// The numbers of all the games that a search finds, from the lowest.
pub async fn numbers(client: &Client, search: Search) -> Result<Vec<GameId>, Failure> {
    if matches!(search.own, Some(Own::Invited | Own::Turn)) {
        return Err(Failure::new(Code::BadArgument, "That filter goes only with \"games\"."));
    }
    let (filter, owner) = look_up(client, search).await?;
    Ok(read(client, move |archive| archive.numbers(&filter, owner.as_ref())).await?)
}

/// One page of the numbers that a search finds. Later pages are cut from what the first one found.
async fn page_of_numbers(client: &Client, search: Search) -> Result<Page<GameId>, Failure> {
    let number = search.page;
    let search = Search { page: 1, ..search };
    let kept = client.session().found.take().filter(|found| number > 1 && found.search == search);
    let found = if let Some(found) = kept {
        found
    } else {
        let games = numbers(client, search.clone()).await?;
        client.permit.check_memory()?;
        Box::new(FoundGames { _held: client.permit.hold(size_of_val(&games[..])), search, games })
    };
    let page = Page::cut(found.games.iter().copied(), number);
    client.session().found = Some(found).filter(|_| page.has_more);
    Ok(page)
}

/// Exports one page of what a search finds, and names the games that the format cannot hold.
pub async fn export(client: &Client, format: Format, search: Search) -> Result<Reply, Failure> {
    let mut page = page_of_numbers(client, search).await?;
    let overview = client.services.overview.latest().await?;
    let mut text = String::new();
    let mut left_out = Vec::new();
    for id in std::mem::take(&mut page.entries) {
        let game = client.copy_of(id).await?;
        let event = overview.club.event_of(&game);
        match client.search(move || records::export(&game, format, event)).await? {
            Ok(record) => {
                page.entries.push(id);
                text += &record;
            }
            Err(why) => left_out.push((id, why)),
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
