//! What can be done with a position: `fork`, `explore`, `hint` and `export`.

use std::sync::Arc;

use super::client::Client;
use super::step::{Handled, Step};
use super::{history, in_view, job, new_games, searches};
use crate::domain::game::{GameId, Refusal};
use crate::formats::records::{self, Format};
use crate::protocol::{
    ClubReply, Exploration, Failure, Filter, HistoryForm, PositionStats, Reply, Search, Seating,
    Unavailable,
};
use crate::rules::{Line, Position, othello};
use crate::server::games;
use crate::server::jobs::EngineUse;
use crate::store::repository;

pub async fn fork(
    client: &Client,
    named: Option<GameId>,
    moves: Option<u64>,
    seating: Seating,
) -> Handled<'_> {
    let (parent, line) = in_view::position(client, named, moves).await?;
    job::check_may_have_help(client, EngineUse::NextMove(&line)).await?;
    new_games::fork(client, &parent, line.moves(), seating.for_kind(parent.kind())?).await
}

pub async fn explore(
    client: &Client,
    named: Option<GameId>,
    position: Option<othello::Position>,
    among: Search,
) -> Result<Reply, Failure> {
    let has_no_game = named.is_none() && !in_view::exists(client);
    let position = match position {
        Some(position) => position,
        None if has_no_game => othello::Position::START,
        None => match in_view::position(client, named, None).await? {
            (_, line) if let Position::Othello(position) = line.position() => position,
            (game, _) => return Err(Failure::cannot(&game.view(), "only Othello can be explored")),
        },
    };
    job::check_may_have_help(client, EngineUse::NextMove(&Line::othello(position))).await?;
    let stats = count(client, position, among.clone()).await?;
    let mut by_seat = None;
    if let Some([black, white]) = among.filter.for_each_seat() {
        let count = |filter| count(client, position, Search { filter, ..among.clone() });
        by_seat = Some([count(black).await?, count(white).await?]);
    }
    let page = repository::describe(&*client.services.store, &stats.games).await;
    let page = page.or(Err(Unavailable::CannotRead))?;
    let is_own = among.own.is_some();
    Ok(Reply::Explored(Box::new(Exploration {
        stats,
        page,
        filter: among.filter,
        is_own,
        by_seat,
    })))
}

/// What the games that a search finds say of a position.
async fn count(
    client: &Client,
    position: othello::Position,
    among: Search,
) -> Result<PositionStats, Failure> {
    let page = among.page;
    let is_filtered = among.own.is_some() || among.filter != Filter::default();
    let among =
        if is_filtered { Some(Arc::new(searches::numbers(client, among).await?)) } else { None };
    let stats = client.services.positions.query(|it| {
        let among = among.clone();
        client.search(move || match among {
            Some(games) => it.explore_among(position, &games, page),
            None => it.explore(position, page),
        })
    });
    Ok(stats.await?)
}

pub async fn hint(client: &Client, named: Option<GameId>) -> Result<ClubReply, Failure> {
    let (game, line) = in_view::position(client, named, None).await?;
    let view = game.view();
    if !(view.is_solo() || view.conditions().bot_level().is_some() || view.outcome.is_some()) {
        let why = "Hints are for solo games, games with the bot, and replays of finished games.";
        return Err(Failure::not_allowed(why).at(&view));
    }
    let seat = line.mover();
    let work = async { Ok(client.services.bot.run(games::Search::hint(line.clone())).await?) };
    let advice = job::run(client, EngineUse::NextMove(&line), work, || None).await?;
    let advice = advice.ok_or_else(|| Failure::refused(Refusal::GameOver, &view))?;
    Ok(ClubReply::Hint(Box::new(view), seat, advice))
}

pub async fn export(client: &Client, named: Option<GameId>, format: Format) -> Handled<'_> {
    let game = in_view::game(client, named).await?;
    // Only this format grows with the log, so it is sent in parts.
    if format == Format::Jsonl {
        in_view::keep_if_unlogged(client, &game);
        return Ok(history::whole(client, game.id(), HistoryForm::Export));
    }
    let event = client.services.overview.latest().await?.club.event_of(&game);
    let text =
        records::export(&game, format, event).map_err(|why| Failure::cannot(&game.view(), why))?;
    let (before, after) = format.frame(game.kind(), 1);
    Ok(Step::from(Reply::Export(Box::new(game.view()), before + &text + after)))
}
