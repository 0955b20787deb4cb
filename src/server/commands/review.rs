//! `review`, and playing on from the mistake that it finds.

use std::sync::Arc;

use super::client::Client;
use super::step::Handled;
use super::{job, new_games};
use crate::domain::game::{Game, GameId};
use crate::engine::{Progress, Review};
use crate::protocol::{Failure, Notice, Reply, Seating};
use crate::rules::Seat;
use crate::server::jobs::EngineUse;
use crate::server::limits::Spending;

/// The named game, or else the replay's, or else the current one.
async fn finished_game(client: &Client, named: Option<GameId>) -> Result<Game, Failure> {
    let replayed = client.session().replay_in_focus().map(|replay| replay.game().id());
    let game = client.copy_of(client.game(named.or(replayed))?).await?;
    match game.outcome() {
        Some(_) => Ok(game),
        None => {
            Err(Failure::not_allowed("A game can be reviewed when it is over.").at(&game.view()))
        }
    }
}

async fn review_of(client: &Client, game: &Game) -> Result<Arc<Review>, Failure> {
    let reviews = &client.services.reviews;
    let wanted = EngineUse::WholeGame(game.line());
    if let Some(review) = reviews.kept(game).await {
        job::check_may_have_help(client, wanted).await?;
        return Ok(review);
    }
    let progress = Arc::<Progress>::default();
    let work = async {
        client.permit.spend(Spending::Review)?;
        Ok(reviews.make(game, Arc::clone(&progress)).await?)
    };
    let moves = game.line().moves().len();
    let report = || {
        (moves > 0).then(|| Notice::Reviewing { game: game.id(), done: progress.moves(), moves })
    };
    job::run(client, wanted, work, report).await.map_err(|failure| failure.at(&game.view()))
}

pub async fn review(client: &Client, named: Option<GameId>) -> Result<Reply, Failure> {
    let game = finished_game(client, named).await?;
    let review = review_of(client, &game).await?;
    if let Some(replaying) = &mut client.session().replay
        && replaying.replay.game().line() == game.line()
        && replaying.replay.game().given_moves() == game.given_moves()
    {
        replaying.replay.review = Some(Arc::clone(&review));
    }
    Ok(Reply::Reviewed(Box::new(game.view()), review))
}

fn own_seat(client: &Client, game: &Game) -> Option<Seat> {
    let (name, session) = (client.name(), client.session());
    let by_key = || game.sides_of(session.games.known_key(game.id())?);
    session.games.sides(game.id()).or_else(by_key).or(game.sides_of_person(&name))?.seat()
}

pub async fn fork_at_mistake(
    client: &Client,
    named: Option<GameId>,
    side: Option<Seat>,
    seating: Seating,
) -> Handled<'_> {
    let game = finished_game(client, named).await?;
    let mut seating = seating.for_kind(game.kind())?;
    let review = review_of(client, &game).await?;
    let loser = game.outcome().and_then(|it| it.winner).map_or(Seat::First, Seat::other);
    let erring = if review.mistake(loser).is_some() { loser } else { loser.other() };
    let side = side.or_else(|| own_seat(client, &game)).unwrap_or(erring);
    let Some(mistake) = review.mistake(side) else {
        let mut why = format!("{} made no mistake", side.title(game.kind()));
        if review.mistake(side.other()).is_some() {
            why += &format!(". For the other's, add \"as {}\"", side.other().name(game.kind()));
        }
        return Err(Failure::cannot(&game.view(), &why));
    };
    seating.seat = Some(side);
    new_games::fork(client, &game, &game.line().moves()[..mistake - 1], seating).await
}
