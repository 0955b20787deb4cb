//! Which commands go to the analysis board rather than to the current game, and what they do there,
//! with or without an exercise on it.

use super::client::Client;
use super::{analysis, exercise, learning, positions};
use crate::domain::game::Action;
use crate::protocol::{Command, Failure, ReplayStep, Reply};
use crate::rules::Move;

/// Whether the command means the analysis board while that is open, unless it names a game.
fn can_be_for_board(command: &Command) -> bool {
    command.is_move()
        || matches!(
            command,
            Command::Act { action: Action::Undo { .. }, seen: None }
                | Command::Step(_)
                | Command::NextOrNo
                | Command::Board { .. }
                | Command::Legal
                | Command::Hint
                | Command::Leave
        )
}

/// Whether a command that names no game may turn out to be the board's, when its turn comes.
#[inline]
pub fn may_take(client: &Client, command: &Command) -> bool {
    let session = client.session();
    match session.analysis {
        Some(_) => can_be_for_board(command),
        None => session.replay_in_focus().is_some() && command.is_move(),
    }
}

/// A move in a replay opens the board, unless the connection has a game in which it could be played.
pub fn is_in_view(client: &Client) -> bool {
    let session = client.session();
    let has_game = session.games.current_in_play().or(session.games.expected).is_some();
    session.analysis.is_some() || (session.replay_in_focus().is_some() && !has_game)
}

pub async fn take(client: &Client, command: Command) -> Result<Reply, Failure> {
    let attempt = client.session().attempt();
    let step = match command {
        Command::Act { action: Action::Move(played), .. } => {
            return play(client, vec![played]).await;
        }
        Command::Act { action: Action::Run(moves), .. } => return play(client, moves).await,
        Command::MoveAt(row, column) => {
            return play(client, vec![analysis::move_at(client, row, column).await?]).await;
        }
        Command::OffBoard => return analysis::off_board(client).await,
        Command::Legal => return analysis::legal(client).await,
        Command::Leave => return analysis::close(client).await,
        Command::Hint => {
            return match attempt {
                Some(attempt) => exercise::hint(client, attempt).await,
                None => Ok(Reply::Club(Box::new(positions::hint(client, None).await?))),
            };
        }
        Command::Act { action: Action::Undo { to }, .. } => {
            Some(to.map_or(ReplayStep::Back(1), ReplayStep::To))
        }
        Command::Step(step) => Some(step),
        Command::NextOrNo => Some(ReplayStep::Forward(1)),
        _ => None,
    };
    match (attempt, step) {
        (Some(attempt), Some(ReplayStep::Forward(_))) => {
            learning::go_on(client, attempt.exercise).await
        }
        (Some(attempt), Some(_)) => exercise::begin_again(client, attempt).await,
        (Some(attempt), None) => exercise::look(client, attempt).await,
        (None, Some(step)) => analysis::step(client, step).await,
        (None, None) => analysis::open(client, None, None, None).await,
    }
}

async fn play(client: &Client, moves: Vec<Move>) -> Result<Reply, Failure> {
    let attempt = client.session().attempt();
    match attempt {
        Some(attempt) => exercise::play(client, attempt, &moves).await,
        None => analysis::play(client, moves).await,
    }
}
