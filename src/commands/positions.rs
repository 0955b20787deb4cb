//! What can be done with a position: `fork`, `explore`, `hint` and `export`.

use super::client::Client;
use super::step::{Handled, Step};
use super::{history, new_games};
use crate::formats::records::{self, Format};
use crate::game::{Game, GameId, Refusal, Status};
use crate::games::Search;
use crate::projections::Label;
use crate::protocol::{ClubReply, Failure, HistoryForm, Reply, Seating, Unavailable};
use crate::repository;
use crate::rules::{Line, Position, othello};

/// Help with any position could be help with the one that counts.
pub async fn check_is_in_no_rated_game(client: &Client) -> Result<(), Failure> {
    let overview = client.services.overview.latest().await?;
    let (name, seats) = (client.name(), client.session().games.ways_back());
    let of_account =
        overview.open.with(Label::OfAccount(name.folded())).rev().filter(|_| name.is_account());
    let own = of_account.chain(seats.into_iter().map(|(game, _)| game));
    match own
        .filter_map(|game| overview.open.get(game))
        .find(|it| it.conditions().is_rated && it.status() == Status::Playing)
    {
        Some(rated) => {
            Err(Failure::not_allowed(format_args!("Finish your rated game {} first.", rated.game)))
        }
        None => Ok(()),
    }
}

/// The named game up to `moves`, or else the replay's position, or else the current game's.
async fn line_in_view(
    client: &Client,
    named: Option<GameId>,
    moves: Option<u64>,
) -> Result<(Game, Line), Failure> {
    let replayed = client
        .session()
        .replay_in_focus()
        .filter(|_| named.is_none())
        .map(|it| (it.game().id(), it.line()));
    let (replayed, line) = replayed.unzip();
    let game = client.services.games.copy(client.game(replayed.or(named))?).await?;
    if game.view().is_rated_in_play() {
        return Err(Failure::not_allowed("That is a rated game in play.").at(&game.view()));
    }
    let line = line
        .map_or_else(|| game.line_after(moves), Ok)
        .map_err(|why| Failure::refused(why, &game.view()))?;
    Ok((game, line))
}

pub async fn fork(
    client: &Client,
    named: Option<GameId>,
    moves: Option<u64>,
    seating: Seating,
) -> Handled<'_> {
    check_is_in_no_rated_game(client).await?;
    let (parent, line) = line_in_view(client, named, moves).await?;
    new_games::fork(client, &parent, line.moves(), seating.for_kind(parent.kind())?).await
}

pub async fn explore(
    client: &Client,
    named: Option<GameId>,
    position: Option<othello::Position>,
    page: u64,
) -> Result<Reply, Failure> {
    check_is_in_no_rated_game(client).await?;
    let has_no_game = client.game(named).is_err() && client.session().replay_in_focus().is_none();
    let position = match position {
        Some(position) => position,
        None if has_no_game => othello::Position::START,
        None => match line_in_view(client, named, None).await? {
            (_, line) if let Position::Othello(position) = line.position() => position,
            (game, _) => return Err(Failure::cannot(&game.view(), "only Othello can be explored")),
        },
    };
    let positions = &client.services.positions;
    let stats = positions.query(|it| client.search(move || it.explore(position, page))).await?;
    let described = repository::describe(&*client.services.store, stats).await;
    Ok(Reply::Explored(Box::new(described.or(Err(Unavailable::CannotRead))?)))
}

pub async fn hint(client: &Client, named: Option<GameId>) -> Result<ClubReply, Failure> {
    check_is_in_no_rated_game(client).await?;
    let (game, line) = line_in_view(client, named, None).await?;
    let view = game.view();
    if !(view.is_solo() || view.conditions().bot_level().is_some() || view.outcome.is_some()) {
        let why = "Hints are for solo games, games with the bot, and replays of finished games.";
        return Err(Failure::not_allowed(why).at(&view));
    }
    let seat = if line.must_pass() { line.turn().other() } else { line.turn() };
    let advice = client.services.bot.run(Search::hint(line)).await?;
    let advice = advice.ok_or_else(|| Failure::refused(Refusal::GameOver, &view))?;
    Ok(ClubReply::Hint(Box::new(view), seat, advice))
}

pub async fn export(client: &Client, named: Option<GameId>, format: Format) -> Handled<'_> {
    let replayed = client.session().replay_in_focus().map(|replay| replay.game().id());
    let id = client.game(named.or(replayed))?;
    // Only this format grows with the log, so it is sent in parts.
    if format == Format::Jsonl {
        return Ok(history::whole(id, HistoryForm::Export));
    }
    let game = client.services.games.copy(id).await?;
    let text = records::export(&game, format).map_err(|why| Failure::cannot(&game.view(), why))?;
    let (before, after) = format.frame(game.kind(), 1);
    Ok(Step::from(Reply::Export(Box::new(game.view()), before + &text + after)))
}
