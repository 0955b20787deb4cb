//! Withdraws imported games, straight in a store or by way of a running server's games.

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::router::Router;
use crate::domain::game::{self, Command, Context, Decision, GameId};
use crate::protocol::Code;
use crate::runtime::now;
use crate::store::{Commit, Store, repository};

/// What became of one game.
#[derive(Serialize, Deserialize)]
pub enum Retraction {
    Done,
    DoneBefore,
    Refused(String),
}

const UNKNOWN: &str = "there is no such game";
const NOT_IMPORTED: &str = "it was played here, and only an imported game can be retracted";
const NOT_WRITTEN: &str = "the log cannot be read or written. Run the command again once it can";

/// Retracts games in a store that no server has to itself.
pub async fn retract(store: &dyn Store, games: &[u64]) -> Vec<Retraction> {
    let retract = async |game| retract_one(store, GameId(game)).await;
    let answers = join_all(games.iter().copied().map(retract)).await;
    answers.into_iter().map(|answer| answer.unwrap_or_else(Retraction::Refused)).collect()
}

async fn retract_one(store: &dyn Store, id: GameId) -> Result<Retraction, String> {
    loop {
        let game =
            repository::load(store, id).await.map_err(|it| it.to_string())?.ok_or(UNKNOWN)?;
        let decision = game::decide(&game, &Command::Retract, &Context::at(now()));
        let Decision::Log(events) = decision.or(Err(NOT_IMPORTED))? else {
            return Ok(Retraction::DoneBefore);
        };
        match store.append(vec![[repository::game_append(id, game.seq(), &events)].into()]).await[..]
        {
            [Commit::Durable] => return Ok(Retraction::Done),
            [Commit::Conflict] => {}
            _ => return Err(NOT_WRITTEN.to_owned()),
        }
    }
}

/// Retracts games on a running server. Those who are at one of the games hear of it.
pub async fn retract_live(router: &Router, games: &[u64]) -> Vec<Retraction> {
    let retract = async |&game| match router.apply(GameId(game), Command::Retract).await {
        Ok(response) if response.original.is_some() => Retraction::DoneBefore,
        Ok(_) => Retraction::Done,
        Err(failure) => Retraction::Refused(String::from(match failure.code {
            Code::BadArgument => NOT_IMPORTED,
            Code::UnknownGame => UNKNOWN,
            _ => NOT_WRITTEN,
        })),
    };
    join_all(games.iter().map(retract).collect::<Vec<_>>()).await
}
