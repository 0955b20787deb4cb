//! `review`, and playing on from the mistake that it finds.

use std::sync::Arc;

use super::client::Client;
use super::step::Handled;
use super::{in_view, job, new_games};
use crate::domain::game::{Game, GameId, Opponent};
use crate::engine::Progress;
use crate::protocol::{Failure, Notice, Pasted, Reply, Reviewed, Seating, Unavailable};
use crate::rules::Seat;
use crate::server::jobs::EngineUse;
use crate::server::limits::Spending;

async fn finished_game(client: &Client, named: Option<GameId>) -> Result<Game, Failure> {
    let game = in_view::game(client, named).await?;
    if !game.can_be_reviewed() {
        return Err(
            Failure::not_allowed("A game can be reviewed when it is over.").at(&game.view())
        );
    }
    in_view::keep_if_unlogged(client, &game);
    Ok(game)
}

fn progress_notice(game: &Game, progress: &Progress) -> Option<Notice> {
    let moves = game.line().moves().len();
    (moves > 0).then(|| Notice::Reviewing { game: game.id(), done: progress.moves(), moves })
}

async fn review_of(client: &Client, game: &Game) -> Result<Reviewed, Failure> {
    let reviews = &client.services.reviews;
    let wanted = EngineUse::WholeGame(game.line());
    let review = if let Some(review) = reviews.kept(game).await {
        job::check_may_have_help(client, wanted).await?;
        review
    } else {
        let progress = Arc::<Progress>::default();
        let work = async {
            client.permit.spend(Spending::Review)?;
            Ok(reviews.make(game, Arc::clone(&progress)).await?)
        };
        let made = job::run(client, wanted, work, || progress_notice(game, &progress)).await;
        made.map_err(|failure| failure.at(&game.view()))?
    };
    Ok(Reviewed { view: game.view(), review, seat: own_seat(client, game) })
}

pub async fn review(
    client: &Client,
    named: Option<GameId>,
    pasted: Option<Pasted>,
) -> Result<Reply, Failure> {
    let game = finished_game(client, in_view::keep(client, named, pasted)).await?;
    let reviewed = review_of(client, &game).await?;
    add_to_replay(client, &reviewed);
    Ok(Reply::Reviewed(Box::new(reviewed)))
}

/// Replies at once. A connection has one such review coming, so this takes the place of any other.
pub async fn review_later(
    client: &Client,
    named: Option<GameId>,
    pasted: Option<Pasted>,
) -> Result<Reply, Failure> {
    let game = finished_game(client, in_view::keep(client, named, pasted)).await?;
    let is_kept = client.services.reviews.kept(&game).await.is_some();
    job::check_may_have_help(client, EngineUse::WholeGame(game.line())).await?;
    if !is_kept {
        client.permit.spend(Spending::Review)?;
    }
    let (services, mailbox) = (Arc::clone(&client.services), client.mailbox.clone());
    let view = game.view();
    let seat = own_seat(client, &game);
    client.session().later_review = Some(job::start(client, async move {
        let progress = Arc::<Progress>::default();
        let report = || progress_notice(&game, &progress).filter(|_| !is_kept);
        let made = tokio::select! {
            made = services.reviews.make(&game, Arc::clone(&progress)) => made,
            never = job::keep_reporting(&mailbox, report) => never,
        };
        Some(match made {
            Ok(review) => Notice::Reviewed(Box::new(Reviewed { view: game.view(), review, seat })),
            Err(why) => Notice::Stopped(why.into()),
        })
    }));
    Ok(Reply::ReviewBegun(Box::new(view)))
}

/// Takes the end of a `review … later`, unless the client may no longer have it.
pub fn take_review(client: &Client, reviewed: &Reviewed) -> Result<(), Failure> {
    client.session().forget_ended_jobs();
    let mut line = reviewed.view.start().line();
    for judgement in &reviewed.review.judgements {
        line.play(judgement.played).or(Err(Unavailable::CannotReplay))?;
    }
    job::check_may_be_sent(client, EngineUse::WholeGame(&line))?;
    add_to_replay(client, reviewed);
    Ok(())
}

/// Lets the connection's replay show the review, if it is of that game as it now stands.
fn add_to_replay(client: &Client, Reviewed { view, review, .. }: &Reviewed) {
    let Some(replaying) = &mut client.session().replay else { return };
    let game = replaying.replay.game();
    let judged = review.judgements.iter().map(|it| (it.seat, it.played));
    if game.id() == view.game
        && game.view().position == view.position
        && judged.eq(game.line().moves().iter().copied())
    {
        replaying.replay.review = Some(Arc::clone(review));
    }
}

fn own_seat(client: &Client, game: &Game) -> Option<Seat> {
    let (name, session) = (client.name(), client.session());
    let by_key = || game.sides_of(session.games.known_key(game.id())?);
    session.games.sides(game.id()).or_else(by_key).or(game.sides_of_person(&name))?.seat()
}

/// Unless the line names an opponent, a game against the bot is tried again at the level that it had.
pub async fn fork_at_mistake(
    client: &Client,
    named: Option<GameId>,
    side: Option<Seat>,
    names_opponent: bool,
    seating: Seating,
) -> Handled<'_> {
    let game = finished_game(client, named).await?;
    let mut seating = seating.for_kind(game.kind())?;
    let reviewed = review_of(client, &game).await?;
    let side = side.unwrap_or(reviewed.side_to_teach());
    let Some(mistake) = reviewed.review.mistake(side) else {
        let mut why = format!("{} made no mistake", side.title(game.kind()));
        if reviewed.review.mistake(side.other()).is_some() {
            why += &format!(". For the other's, add \"as {}\"", side.other().name(game.kind()));
        }
        return Err(Failure::cannot(&game.view(), &why));
    };
    seating.seat = Some(side);
    if !names_opponent && let Some(level) = game.setup().conditions.bot_level() {
        seating.conditions.opponent = Opponent::Bot(level);
    }
    new_games::fork(client, &game, &game.line().moves()[..mistake - 1], seating).await
}
