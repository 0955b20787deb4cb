//! `progress`, and the folds over one person's games and ratings that a profile shares with it.

use std::sync::Arc;

use super::client::Client;
use super::searches;
use crate::domain::account::{self, Account};
use crate::domain::game::{Game, GameId, Name, Status, Summary};
use crate::domain::learner::Learner;
use crate::engine::learning::puzzles::PuzzleId;
use crate::protocol::{Career, Failure, Filter, Losses, OwnProgress, Reply, Unavailable};
use crate::rules::Kind;
use crate::runtime::clock::calendar;
use crate::server::projections::Owner;
use crate::store::{Stream, StreamKind, repository};

/// Losses and puzzles come from so many games.
const LATEST_GAMES: usize = 20;
/// A log may have any number of solo games in a row.
const MOST_LOOKED_AT: usize = 2_000;
const DAY_MS: u64 = 86_400_000;

pub async fn show(client: &Client) -> Result<Reply, Failure> {
    let name = client.name();
    let overview = client.services.overview.latest().await?;
    let account = overview.club.account(&name).filter(|_| name.is_account());
    Ok(Reply::Progress(Box::new(OwnProgress {
        learner: learner(client).await?,
        daily: daily_puzzle(),
        careers: careers(client, &name, account).await?,
        losses: losses(client, &name).await?,
    })))
}

pub async fn learner(client: &Client) -> Result<Arc<Learner>, Unavailable> {
    let overview = client.services.overview.latest().await?;
    Ok(overview.club.people.learner(client.person()?).cloned().unwrap_or_default())
}

/// It changes at midnight in UTC.
pub fn daily_puzzle() -> PuzzleId {
    PuzzleId::daily(calendar() / DAY_MS)
}

pub async fn careers(
    client: &Client,
    name: &Name,
    account: Option<&Account>,
) -> Result<[Career; 2], Unavailable> {
    let player = name.clone();
    let mut careers = searches::read(client, move |archive| {
        let owner = Owner { name: Some(player.clone()), ..Owner::default() };
        archive.fold(&Filter::default(), Some(&owner), |games| Career::of(&player, games))
    })
    .await?;
    if let Some(account) = account {
        let stream = Stream { kind: StreamKind::ACCOUNT, id: account.id };
        // An account that has lost an event to damage has no graph.
        let records = client.services.store.read(stream, 0).await.unwrap_or_default();
        let fold = move || account::rating_history(records.iter().flat_map(repository::from_json));
        for (career, ratings) in careers.iter_mut().zip(client.search(fold).await?) {
            career.ratings = ratings;
        }
    }
    Ok(careers)
}

/// The latest finished games of Othello between two players, of that `player` or of anybody.
pub async fn latest_games(
    client: &Client,
    player: Option<Name>,
) -> Result<Vec<Summary>, Unavailable> {
    let filter =
        Filter { kind: Some(Kind::Othello), status: Some(Status::Finished), ..Filter::default() };
    let owner = player.map(|name| Owner { name: Some(name), ..Owner::default() });
    let was_played =
        |game: &Summary| !game.is_solo && game.outcome.is_some_and(|it| !it.reason.is_aborted());
    searches::read(client, move |archive| {
        archive.fold(&filter, owner.as_ref(), |games| {
            games.take(MOST_LOOKED_AT).filter(was_played).take(LATEST_GAMES).collect()
        })
    })
    .await
}

/// The game, unless the log has lost some of it.
pub async fn readable(client: &Client, game: GameId) -> Result<Option<Game>, Failure> {
    match client.copy_of(game).await {
        Ok(game) => Ok(Some(game)),
        Err(failure) if failure.retry.is_none() => Ok(None),
        Err(failure) => Err(failure),
    }
}

async fn losses(client: &Client, name: &Name) -> Result<Losses, Failure> {
    let mut losses = Losses::default();
    for summary in latest_games(client, Some(name.clone())).await? {
        let Some(seat) = summary.seat_of(name).filter(|_| summary.is_standard) else { continue };
        let Some(game) = readable(client, summary.game).await? else { continue };
        if game.line().moves().is_empty() {
            continue;
        }
        match client.services.reviews.kept(&game).await {
            Some(review) => losses.add(&review, seat),
            None => losses.unreviewed.push(summary.game),
        }
    }
    Ok(losses)
}
