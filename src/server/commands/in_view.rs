//! Which game and position a command for study means: a named or pasted game, or else the analysis
//! board's, or else the replay's, or else the current game's.

use super::client::Client;
use crate::domain::game::{self, Game, GameId, Replay};
use crate::protocol::{Failure, Pasted, Unavailable};
use crate::rules::Line;

/// Makes a pasted game the connection's game 0. Gives the game that the line names by that or otherwise.
pub fn keep(client: &Client, named: Option<GameId>, pasted: Option<Pasted>) -> Option<GameId> {
    let Some(Pasted(events)) = pasted else { return named };
    client.session().unlogged = game::replay(GameId::UNLOGGED, events).ok().map(Box::new);
    Some(GameId::UNLOGGED)
}

/// Whether a command that names no game has anything to mean.
pub fn exists(client: &Client) -> bool {
    let session = client.session();
    session.analysis.is_some()
        || session.replay_in_focus().is_some()
        || session.games.current.is_some()
}

/// Lets the number 0, which a reply will give for this game, mean it from now on.
pub fn keep_if_unlogged(client: &Client, game: &Game) {
    if game.id() == GameId::UNLOGGED {
        client.session().unlogged = Some(Box::new(game.clone()));
    }
}

pub async fn game(client: &Client, named: Option<GameId>) -> Result<Game, Failure> {
    let meant = {
        let session = client.session();
        let replayed = session.replay_in_focus().map(Replay::game);
        match (named, &session.analysis, replayed) {
            (Some(game), ..) => Some(game),
            (_, Some(board), _) => {
                return Ok(board.variations.game().ok_or(Unavailable::CannotReplay)?);
            }
            (.., Some(game)) if game.id() == GameId::UNLOGGED => return Ok(game.clone()),
            (.., game) => game.map(Game::id),
        }
    };
    client.copy_of(client.game(meant)?).await
}

/// The game, and its line up to `moves` if it is named, and otherwise up to the position that is shown.
pub async fn position(
    client: &Client,
    named: Option<GameId>,
    moves: Option<u64>,
) -> Result<(Game, Line), Failure> {
    let shown = {
        let session = client.session();
        let on_board = session.analysis.as_ref().map(|board| board.variations.here().clone());
        on_board.or_else(|| Some(session.replay_in_focus()?.line())).filter(|_| named.is_none())
    };
    let game = game(client, named).await?;
    if game.view().is_rated_in_play() {
        return Err(Failure::not_allowed("That is a rated game in play.").at(&game.view()));
    }
    let line = match shown {
        Some(line) => line,
        None => game.line_after(moves).map_err(|why| Failure::refused(why, &game.view()))?,
    };
    Ok((game, line))
}
