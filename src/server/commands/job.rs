//! Runs the engine for a client: the check that it may have help, word of how far the work has got,
//! and the way to stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use super::client::Client;
use super::session::BackgroundJob;
use crate::domain::game::GameId;
use crate::protocol::{Failure, Notice, Unavailable};
use crate::runtime::spawn;
use crate::server::jobs::{EngineUse, rated_game_in_the_way};
use crate::server::limits::{charged_to, payer};
use crate::server::presence::{Mail, Mailbox, Push};
use crate::server::projections::Overview;

const REPORT_PERIOD: Duration = Duration::from_secs(1);

/// Refuses a player in a rated game. It stands before all that tells of good moves, whether that is
/// worked out now or looked up.
pub async fn check_may_have_help(client: &Client, wanted: EngineUse<'_>) -> Result<(), Failure> {
    check_in(&*client.services.overview.latest().await?, client, wanted)
}

/// The same check, for help that was asked for earlier and is about to be sent. A rated game may have
/// begun meanwhile, on any of the person's connections.
pub fn check_may_be_sent(client: &Client, help: EngineUse<'_>) -> Result<(), Failure> {
    let overview = client.services.overview.published().ok_or(Unavailable::CannotRead)?;
    check_in(&overview, client, help)
}

fn check_in(overview: &Overview, client: &Client, wanted: EngineUse<'_>) -> Result<(), Failure> {
    let seats: Vec<GameId> = client.session().games.open_seats().map(|(game, _)| game).collect();
    match rated_game_in_the_way(overview, &client.name(), &seats, wanted) {
        Some(game) => {
            Err(Failure::not_allowed(format_args!("Finish your rated game {game} first.")))
        }
        None => Ok(()),
    }
}

/// Runs `work` if the client may have help, and sends what `report` gives each second meanwhile.
/// `Session::stop_jobs` ends it early.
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
    tokio::select! {
        biased;
        why = stopped => Err(why.unwrap_or_else(|_| Unavailable::Closing.into())),
        done = work => check_may_be_sent(client, wanted).and(done),
        never = keep_reporting(&client.mailbox, report) => never,
    }
}

pub fn post(mailbox: &Mailbox, notice: Notice) {
    mailbox.post(Mail::Push(Push::Notice(Arc::new(notice))));
}

/// Sends what `report` gives each second, and never ends.
pub async fn keep_reporting<T>(mailbox: &Mailbox, report: impl Fn() -> Option<Notice>) -> T {
    loop {
        if let Some(notice) = report() {
            post(mailbox, notice);
        }
        tokio::time::sleep(REPORT_PERIOD).await;
    }
}

/// Starts work at the cost of the client's address, and sends the notice with which it ends, if any. The
/// caller has checked that the client may have help, and keeps the job in the session.
pub fn start(
    client: &Client,
    work: impl Future<Output = Option<Notice>> + Send + 'static,
) -> BackgroundJob {
    let mailbox = client.mailbox.clone();
    let has_ended = Arc::new(AtomicBool::new(false));
    let ended = Arc::clone(&has_ended);
    let task = spawn(charged_to(payer(), async move {
        if let Some(notice) = work.await {
            ended.store(true, Ordering::Relaxed);
            post(&mailbox, notice);
        }
    }));
    BackgroundJob { has_ended, _task: AbortOnDropHandle::new(task) }
}

/// Stops the client's jobs, since a move in that game would wait behind them, or could be helped by them.
pub fn stop_for_game(client: &Client, game: GameId) {
    let why =
        format!("The engine is stopped, since the clocks of game {game} now run, or it is rated.");
    stop_jobs(client, &why);
}

/// Stops the client's jobs, and tells it why.
pub fn stop_jobs(client: &Client, why: &str) {
    let mut session = client.session();
    if session.awaits_engine() {
        post(&client.mailbox, Notice::Stopped(Failure::not_allowed(why)));
    }
    session.stop_jobs(Failure::not_allowed(why));
}
