//! `review`, and playing on from the mistake that it finds.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use super::client::Client;
use super::step::Handled;
use super::{new_games, positions};
use crate::bot::{Progress, Review};
use crate::game::{Game, GameId, Sides};
use crate::limits::Spending;
use crate::presence::{Mail, Push};
use crate::protocol::{Failure, Notice, Reply, Seating};
use crate::rules::Seat;

const NOTICE_PERIOD: Duration = Duration::from_secs(1);

/// The named game, or else the replay's, or else the current one.
async fn finished_game(client: &Client, named: Option<GameId>) -> Result<Game, Failure> {
    positions::check_is_in_no_rated_game(client).await?;
    let replayed = client.session().replay_in_focus().map(|replay| replay.game().id());
    let game = client.services.games.copy(client.game(named.or(replayed))?).await?;
    match game.outcome() {
        Some(_) => Ok(game),
        None => {
            Err(Failure::not_allowed("A game can be reviewed when it is over.").at(&game.view()))
        }
    }
}

async fn review_of(client: &Client, game: &Game) -> Result<Arc<Review>, Failure> {
    let (reviews, progress) = (&client.services.reviews, Arc::<Progress>::default());
    if let Some(review) = reviews.kept(game.line()).await {
        return Ok(review);
    }
    client.permit.spend(Spending::Review).map_err(|failure| failure.at(&game.view()))?;
    let mut review = pin!(async {
        let _turn = client.permit.wait_to_review().await;
        reviews.make(game.line(), Arc::clone(&progress)).await
    });
    loop {
        let (done, moves) = (progress.moves(), game.line().moves().len());
        let notice = Notice::Reviewing { game: game.id(), done, moves };
        client.mailbox.post(Mail::Push(Push::Notice(Arc::new(notice))));
        if let Ok(made) = tokio::time::timeout(NOTICE_PERIOD, &mut review).await {
            return Ok(made?);
        }
    }
}

pub async fn review(client: &Client, named: Option<GameId>) -> Result<Reply, Failure> {
    let game = finished_game(client, named).await?;
    let review = review_of(client, &game).await?;
    if let Some(replaying) = &mut client.session().replay
        && replaying.replay.game().line() == game.line()
    {
        replaying.replay.review = Some(Arc::clone(&review));
    }
    Ok(Reply::Reviewed(Box::new(game.view()), review))
}

/// The side that the client played, or else the one that lost.
fn own_side(client: &Client, game: &Game) -> Option<Seat> {
    let (name, session) = (client.name(), client.session());
    let by_key = || game.sides_of(session.games.known_key(game.id())?);
    let sides = session.games.sides(game.id()).or_else(by_key).or(game.sides_of_account(&name));
    sides.and_then(Sides::seat).or(game.outcome()?.winner.map(Seat::other))
}

pub async fn fork_at_mistake(
    client: &Client,
    named: Option<GameId>,
    side: Option<Seat>,
    seating: Seating,
) -> Handled<'_> {
    let game = finished_game(client, named).await?;
    let mut seating = seating.for_kind(game.kind())?;
    let side = side.or_else(|| own_side(client, &game)).unwrap_or(Seat::First);
    let Some(mistake) = review_of(client, &game).await?.mistake(side) else {
        let why = format!("{} made no mistake", side.title(game.kind()));
        return Err(Failure::cannot(&game.view(), &why));
    };
    seating.seat = Some(side);
    new_games::fork(client, &game, &game.line().moves()[..mistake - 1], seating).await
}
