//! A lesson or a puzzle on the analysis board: its moves, its hint, and what is logged of it.

use super::analysis::{self, view};
use super::client::Client;
use super::job;
use super::session::{AnalysisBoard, Attempt};
use crate::domain::game::{GameId, Start, Variations};
use crate::domain::learner::Practice;
use crate::domain::people::PersonChange;
use crate::protocol::{Code, Exercise, ExercisePosition, Failure, Reply, TriedMove, Unavailable};
use crate::rules::{Line, Move};
use crate::server::jobs::EngineUse;
use crate::server::limits::Spending;

pub async fn open(client: &Client, exercise: Exercise, line: &Line) -> Result<Reply, Failure> {
    job::check_may_have_help(client, EngineUse::NextMove(line)).await?;
    if let Exercise::Puzzle { id, .. } = exercise {
        log(client, Practice::OpenedPuzzle { puzzle: id }).await?;
    }
    let attempt =
        Attempt { exercise, seat: line.mover(), given: line.moves().len(), is_solved: false };
    Ok(Reply::Exercise(show(client, attempt, line)?))
}

pub async fn look(client: &Client, attempt: Attempt) -> Result<Reply, Failure> {
    Ok(Reply::Exercise(show(client, attempt, variations(client).await?.here())?))
}

pub async fn begin_again(client: &Client, attempt: Attempt) -> Result<Reply, Failure> {
    let mut line = variations(client).await?.here().clone();
    line.keep_first(attempt.given);
    Ok(Reply::Exercise(show(client, Attempt { is_solved: false, ..attempt }, &line)?))
}

/// A wrong move is taken back. After a right one, the defence is played.
pub async fn play(client: &Client, attempt: Attempt, moves: &[Move]) -> Result<Reply, Failure> {
    let mut board = unsolved(client, attempt).await?;
    let &[played] = moves else {
        return Err(Failure::new(Code::BadArgument, "Here, send one move at a time."));
    };
    let before = board.here().clone();
    analysis::play_on(&mut board, moves)?;
    let (goal, asked) = (attempt.exercise.goal(), before.clone());
    let verdict = client.search(move || goal.check(&asked, played)).await?;
    let verdict = verdict.ok_or(Unavailable::JobFailed)?;
    let mut steps = vec![view(&board)?];
    for answer in verdict.defence {
        analysis::play_on(&mut board, &[answer])?;
        steps.push(view(&board)?);
    }
    if verdict.is_solved || verdict.fault.is_some() {
        log_end_of_try(client, attempt.exercise, verdict.is_solved).await?;
    }
    let line = if verdict.fault.is_some() { &before } else { board.here() };
    let mut shown = show(client, Attempt { is_solved: verdict.is_solved, ..attempt }, line)?;
    shown.tried = Some(TriedMove { fault: verdict.fault, steps });
    Ok(Reply::Exercise(shown))
}

/// Shows a right move. A puzzle then counts as missed.
pub async fn hint(client: &Client, attempt: Attempt) -> Result<Reply, Failure> {
    let board = unsolved(client, attempt).await?;
    let (goal, line) = (attempt.exercise.goal(), board.here().clone());
    let answers = client.search(move || goal.answers(&line)).await?;
    log_end_of_try(client, attempt.exercise, false).await?;
    let mut shown = show(client, attempt, board.here())?;
    shown.hint = answers.first().copied();
    Ok(Reply::Exercise(shown))
}

/// Runs a command that can give away the answer to the puzzle on the board, which then counts as missed.
pub async fn giving_up<T>(
    client: &Client,
    named: Option<GameId>,
    command: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    let attempt = client.session().attempt();
    if let Some(attempt) = attempt.filter(|it| named.is_none() && !it.is_solved) {
        log_end_of_try(client, attempt.exercise, false).await?;
    }
    command.await
}

async fn variations(client: &Client) -> Result<Variations, Failure> {
    analysis::variations_in_view(client, None, None).await
}

/// The board, if there is still a move to find and the client may be told of it.
async fn unsolved(client: &Client, attempt: Attempt) -> Result<Variations, Failure> {
    if attempt.is_solved {
        let ways =
            format!("That is solved. Type \"back\", or: {}", attempt.exercise.next_command());
        return Err(Failure::new(Code::GameOver, ways));
    }
    let board = variations(client).await?;
    job::check_may_have_help(client, EngineUse::NextMove(board.here())).await?;
    Ok(board)
}

/// Makes the end of that line the connection's board.
fn show(client: &Client, attempt: Attempt, line: &Line) -> Result<Box<ExercisePosition>, Failure> {
    let variations = Variations::new(Start::of(line), line);
    let mut session = client.session();
    let shown = ExercisePosition {
        exercise: attempt.exercise,
        view: view(&variations)?,
        moves: line.moves().to_vec(),
        seat: attempt.seat,
        is_solved: attempt.is_solved,
        tried: None,
        hint: None,
        game_in_play: session.games.expected.or(session.games.current_in_play()),
    };
    session.open_board(AnalysisBoard { variations, deepening: None, attempt: Some(attempt) });
    Ok(Box::new(shown))
}

async fn log_end_of_try(client: &Client, exercise: Exercise, solved: bool) -> Result<(), Failure> {
    match exercise {
        Exercise::Puzzle { id, .. } => {
            log(client, Practice::TriedPuzzle { puzzle: id, solved }).await
        }
        Exercise::Lesson(lesson) if solved => log(client, Practice::FinishedLesson(lesson)).await,
        Exercise::Lesson(_) => Ok(()),
    }
}

async fn log(client: &Client, practice: Practice) -> Result<(), Failure> {
    let person = client.person()?;
    let learner = client.services.overview.latest().await?.club.people.learner(person).cloned();
    match learner {
        Some(learner) if !learner.is_news(practice) => return Ok(()),
        Some(_) => {}
        None => client.permit.spend(Spending::NewLearner)?,
    }
    client.services.people.change(person, PersonChange::Practised(practice)).await
}
