//! `review`, and playing on from the mistake that it finds.

use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use super::client::Client;
use super::new_games;
use super::step::Handled;
use crate::domain::game::{Game, GameId};
use crate::engine::{Progress, Review};
use crate::protocol::{Failure, Notice, Reply, Seating, Unavailable};
use crate::rules::Seat;
use crate::server::limits::Spending;
use crate::server::presence::{Mail, Push};
use crate::server::projections::Label;

const CHECK_PERIOD: Duration = Duration::from_millis(200);
const CHECKS_A_NOTICE: u32 = 5;

/// The named game, or else the replay's, or else the current one.
async fn finished_game(client: &Client, named: Option<GameId>) -> Result<Game, Failure> {
    client.check_is_in_no_rated_game().await?;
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
    if let Some(review) = reviews.kept(game).await {
        return Ok(review);
    }
    client.permit.spend(Spending::Review).map_err(|failure| failure.at(&game.view()))?;
    let mut review = pin!(async {
        let _turn = client.permit.wait_to_review().await;
        reviews.make(game, Arc::clone(&progress)).await
    });
    let timed_before = timed_games(client).await?;
    for check in 0.. {
        let (done, moves) = (progress.moves(), game.line().moves().len());
        if check % CHECKS_A_NOTICE == 0 && moves > 0 {
            let notice = Notice::Reviewing { game: game.id(), done, moves };
            client.mailbox.post(Mail::Push(Push::Notice(Arc::new(notice))));
        }
        if let Ok(made) = tokio::time::timeout(CHECK_PERIOD, &mut review).await {
            return Ok(made?);
        } else if client.session().is_closing {
            break;
        }
        // A move would wait behind the review.
        if let Some(begun) = timed_games(client).await?.difference(&timed_before).next() {
            let why = format!("The review is stopped, since the clocks of game {begun} now run.");
            return Err(Failure::not_allowed(why).at(&game.view()));
        }
    }
    Err(Failure::from(Unavailable::Closing).at(&game.view()))
}

/// The client's games whose clocks run.
async fn timed_games(client: &Client) -> Result<BTreeSet<GameId>, Unavailable> {
    let overview = client.services.overview.latest().await?;
    let games = &client.session().games;
    let own = games.seats().chain(games.expected);
    Ok(own.filter(|&game| overview.open.has(game, Label::WithRunningClock)).collect())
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
    session.games.sides(game.id()).or_else(by_key).or(game.sides_of_account(&name))?.seat()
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
