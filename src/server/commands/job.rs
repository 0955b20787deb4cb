//! Runs the engine for a client: the check that it may have help, word of how far the work has got,
//! and the way to stop it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;

use super::client::Client;
use crate::domain::game::GameId;
use crate::protocol::{Failure, Notice, Unavailable};
use crate::server::jobs::{EngineUse, rated_game_in_the_way};
use crate::server::presence::{Mail, Push};

const REPORT_PERIOD: Duration = Duration::from_secs(1);

/// Refuses a player in a rated game. It stands before all that tells of good moves, whether that is
/// worked out now or looked up.
pub async fn check_may_have_help(client: &Client, wanted: EngineUse<'_>) -> Result<(), Failure> {
    let overview = client.services.overview.latest().await?;
    let seats: Vec<GameId> = client.session().games.open_seats().map(|(game, _)| game).collect();
    match rated_game_in_the_way(&overview, &client.name(), &seats, wanted) {
        Some(game) => {
            Err(Failure::not_allowed(format_args!("Finish your rated game {game} first.")))
        }
        None => Ok(()),
    }
}

/// Runs `work` if the client may have help, and sends what `report` gives each second meanwhile.
/// `Session::stop_job` ends it early.
pub async fn run<T>(
    client: &Client,
    wanted: EngineUse<'_>,
    work: impl Future<Output = Result<T, Failure>>,
    report: impl Fn() -> Option<Notice>,
) -> Result<T, Failure> {
    let (stopper, stopped) = oneshot::channel();
    // The stopper is set before the check, so that no game can start between the two unnoticed.
    client.session().job_stopper = Some(stopper);
    check_may_have_help(client, wanted).await?;
    let keep_reporting = async {
        loop {
            if let Some(notice) = report() {
                client.mailbox.post(Mail::Push(Push::Notice(Arc::new(notice))));
            }
            tokio::time::sleep(REPORT_PERIOD).await;
        }
    };
    tokio::select! {
        biased;
        why = stopped => Err(why.unwrap_or_else(|_| Unavailable::Closing.into())),
        done = work => done,
        never = keep_reporting => never,
    }
}

/// Stops the client's job, since a move in that game would wait behind it, or could be helped by it.
pub fn stop_for_game(client: &Client, game: GameId) {
    let why = format!("That is stopped, since the clocks of game {game} now run, or it is rated.");
    client.session().stop_job(Failure::not_allowed(why));
}
