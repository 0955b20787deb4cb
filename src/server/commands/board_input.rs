//! Which commands go to the analysis board rather than to the current game, and what they do there.

use super::analysis;
use super::client::Client;
use crate::domain::game::Action;
use crate::protocol::{Command, Failure, ReplayStep, Reply};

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
    match command {
        Command::Act { action: Action::Move(played), .. } => {
            analysis::play(client, vec![played]).await
        }
        Command::Act { action: Action::Run(moves), .. } => analysis::play(client, moves).await,
        Command::Act { action: Action::Undo { to }, .. } => {
            analysis::step(client, to.map_or(ReplayStep::Back(1), ReplayStep::To)).await
        }
        Command::MoveAt(row, column) => analysis::play_at(client, row, column).await,
        Command::OffBoard => analysis::off_board(client).await,
        Command::Step(step) => analysis::step(client, step).await,
        Command::NextOrNo => analysis::step(client, ReplayStep::Forward(1)).await,
        Command::Legal => analysis::legal(client).await,
        Command::Leave => analysis::close(client).await,
        _ => analysis::open(client, None, None, None).await,
    }
}
