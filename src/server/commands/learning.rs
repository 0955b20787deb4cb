//! `rules`, `learn` and `puzzle`: which exercise a person gets.

use std::sync::Arc;

use super::client::Client;
use super::{exercise, progress};
use crate::domain::game::{GameId, Name};
use crate::domain::learner::{Learner, LessonId};
use crate::engine::learning::puzzles::{self, PuzzleId};
use crate::engine::learning::{lessons, rules};
use crate::protocol::{Code, Exercise, Failure, PuzzleChoice, Reply, Unavailable};
use crate::rules::{Kind, Line, othello};
use crate::runtime::entropy;
use crate::server::limits::Spending;

/// One in so many of a person's puzzles is from a game, if one of their level is to be had.
const FROM_GAMES_EVERY: usize = 3;

type Puzzle = (PuzzleId, othello::Position);

pub async fn rules(client: &Client, kind: Option<Kind>) -> Result<Reply, Failure> {
    let on_board = client.session().analysis.as_ref().map(|it| it.variations.start().kind());
    let kind = match kind.or(on_board) {
        Some(kind) => kind,
        None => client.view(None).await.map_or(Kind::Othello, |view| view.kind()),
    };
    Ok(Reply::Rules(Box::new(rules::of(kind).ok_or(Unavailable::CannotReplay)?)))
}

pub async fn learn(client: &Client, kind: Kind, number: Option<u8>) -> Result<Reply, Failure> {
    let number = match number {
        Some(number) => number,
        None => progress::learner(client).await?.next_lesson(kind).map_or(1, |it| it.number),
    };
    let line = lessons::find(kind, number).and_then(lessons::Lesson::line);
    let line = line.ok_or(Unavailable::CannotReplay)?;
    exercise::open(client, Exercise::Lesson(LessonId { kind, number }), &line).await
}

/// Opens the exercise that follows this one. After the last lesson come the puzzles.
pub async fn go_on(client: &Client, exercise: Exercise) -> Result<Reply, Failure> {
    match exercise {
        Exercise::Lesson(lesson) if let Some(next) = lesson.next() => {
            learn(client, next.kind, Some(next.number)).await
        }
        Exercise::Puzzle {
            chosen_as: same @ (PuzzleChoice::OwnMistake | PuzzleChoice::FromGames),
            ..
        } => puzzle(client, same).await,
        _ => puzzle(client, PuzzleChoice::Next).await,
    }
}

pub async fn puzzle(client: &Client, choice: PuzzleChoice) -> Result<Reply, Failure> {
    client.permit.spend(Spending::Puzzle)?;
    let (id, position) = choose(client, choice).await?;
    let level = puzzles::level(&position).ok_or(Unavailable::CannotReplay)?;
    let exercise = Exercise::Puzzle { id, level, chosen_as: choice };
    exercise::open(client, exercise, &Line::othello(position)).await
}

async fn choose(client: &Client, choice: PuzzleChoice) -> Result<Puzzle, Failure> {
    let learner = progress::learner(client).await?;
    let none_left = |whose| {
        let why =
            format!("{whose} latest games have no missed win that is new to you. Type: puzzle");
        Failure::new(Code::UnknownGame, why)
    };
    match choice {
        PuzzleChoice::Number(id) => numbered(client, id).await,
        PuzzleChoice::Daily => numbered(client, progress::daily_puzzle()).await,
        PuzzleChoice::OwnMistake => {
            let found = missed_win(client, &learner, Some(client.name()), None).await?;
            found.ok_or_else(|| none_left("Your"))
        }
        PuzzleChoice::FromGames => {
            missed_win(client, &learner, None, None).await?.ok_or_else(|| none_left("The"))
        }
        PuzzleChoice::Next => next(client, &learner).await,
    }
}

async fn next(client: &Client, learner: &Arc<Learner>) -> Result<Puzzle, Failure> {
    if (learner.puzzles.len() + 1).is_multiple_of(FROM_GAMES_EVERY) {
        for player in [Some(client.name()), None] {
            if let Some(found) = missed_win(client, learner, player, Some(learner.level())).await? {
                return Ok(found);
            }
        }
    }
    if let Some(id) = learner.next_built_in(u32::from_le_bytes(entropy()?)) {
        return numbered(client, id).await;
    }
    let why = "You have had every puzzle that there is. To try one again, type: puzzle NUMBER";
    missed_win(client, learner, None, None)
        .await?
        .ok_or_else(|| Failure::new(Code::UnknownGame, why))
}

async fn numbered(client: &Client, id: PuzzleId) -> Result<Puzzle, Failure> {
    let unknown =
        || Failure::new(Code::BadArgument, format!("There is no puzzle {id}. Type: puzzle"));
    let Some((game, number)) = id.source() else {
        return Ok((id, puzzles::built_in(id).ok_or_else(unknown)?));
    };
    let game = match client.copy_of(GameId(game)).await {
        Err(failure) if failure.code == Code::UnknownGame => return Err(unknown()),
        game => game?,
    };
    // The answer to a position of a game in play could help one of its players.
    let position = puzzles::before_move(game.line(), number).filter(|_| game.outcome().is_some());
    let position = position.ok_or_else(unknown)?;
    client.search(move || puzzles::answer(&position)).await?.ok_or_else(unknown)?;
    Ok((id, position))
}

/// A puzzle that the learner has not had, from the latest games of that `player` or of anybody.
/// With a `level`, it is within one of that.
async fn missed_win(
    client: &Client,
    learner: &Arc<Learner>,
    player: Option<Name>,
    level: Option<u8>,
) -> Result<Option<Puzzle>, Failure> {
    for summary in progress::latest_games(client, player.clone()).await? {
        let Some(game) = progress::readable(client, summary.game).await? else { continue };
        let own_seat = player.as_ref().and_then(|player| summary.seat_of(player));
        let learner = Arc::clone(learner);
        let find = move || {
            let id = |number| PuzzleId::of_game(game.id().0, number);
            let number = puzzles::missed_win(game.line(), |number, seat, its_level| {
                own_seat.is_none_or(|own| own == seat && number > game.given_moves())
                    && level.is_none_or(|level| level.abs_diff(its_level) <= 1)
                    && !learner.has_had(id(number))
            })?;
            Some((id(number), puzzles::before_move(game.line(), number)?))
        };
        if let Some(found) = client.search(find).await? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
