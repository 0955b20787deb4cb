//! What a server does each second with no command from anyone.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use super::tournaments::Tournaments;
use crate::domain::game::{CLOCK_TOLERANCE_MS, Command, GameId, Millis, Summary};
use crate::runtime::{blocking, clock, now};
use crate::server::games::{Heartbeater, Router};
use crate::server::presence::{Mail, Presence, Push};
use crate::server::projections::{Club, Label, Overview, Projector};

const MOST_EXPIRED_AT_ONCE: usize = 1_000;

pub struct Housekeeping {
    pub overview: Arc<Projector<Overview>>,
    pub games: Arc<Router>,
    pub presence: Arc<Presence>,
    pub heartbeat: Arc<Heartbeater>,
    pub tournaments: Arc<Tournaments>,
    pub expire_after_ms: Millis,
}

/// What the last round has seen to.
#[derive(Default)]
struct Done {
    /// The games that go on with nobody at them, each with a time that changes when it must be woken
    /// anew.
    woken: BTreeSet<(GameId, Millis)>,
    /// On a shared store, the same before they are woken: another server may only just have begun one,
    /// or be about to move for the bot. None in the first round.
    noticed: Option<BTreeSet<(GameId, Millis)>>,
    revocations: u64,
    has_begun: bool,
}

impl Housekeeping {
    pub async fn run(self) {
        let mut done = Done::default();
        loop {
            self.round(&mut done).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn round(&self, done: &mut Done) -> Option<()> {
        let overview = self.overview.latest().await.ok()?;
        let club = &overview.club;
        if std::mem::replace(&mut done.revocations, club.revocations) != club.revocations {
            self.end_void_logins(club);
        }
        self.heartbeat.set_clocks_running(overview.has_clocks_from(Millis::MAX));

        if !std::mem::replace(&mut done.has_begun, true) {
            self.wake_slow_games_in_future(&overview);
        }
        let (seen, woken) = (Arc::clone(&overview), std::mem::take(&mut done.woken));
        let (now, expire_after_ms) = (now(), self.expire_after_ms);
        let (noticed, elsewhere) = (done.noticed.take(), self.presence.games_elsewhere());
        let survey = move || {
            // The server that has a player calls the flag, so no other need follow that game.
            let is_left = |game: &GameId| elsewhere.as_ref().is_none_or(|it| !it.contains(game));
            let timed =
                seen.open.with(Label::WithRunningClock).filter(is_left).map(|game| (game, 0));
            let mut running: BTreeSet<_> = timed.chain(seen.awaiting_bot.clone()).collect();
            let now_noticed = elsewhere.map(|_| running.clone());
            running.retain(|it| noticed.as_ref().is_none_or(|noticed| noticed.contains(it)));
            let to_wake = running.difference(&woken).map(|&(game, _)| game);
            let to_wake =
                to_wake.chain(seen.slow_flags.fallen(now).take(MOST_EXPIRED_AT_ONCE)).collect();
            let patience = |game: &Summary| {
                let slow = game.conditions().clock.filter(|clock| clock.per_move);
                expire_after_ms.max(slow.map_or(0, |clock| clock.initial_ms.into()))
            };
            let overdue = seen
                .open_games(Label::Waiting)
                .filter(|it| clock::since(it.created_at) >= patience(it));
            let overdue: Vec<_> = overdue.map(|it| it.game).take(MOST_EXPIRED_AT_ONCE).collect();
            (running, now_noticed, to_wake, overdue)
        };
        let (to_wake, overdue);
        (done.woken, done.noticed, to_wake, overdue) = blocking(survey).await.ok()?;
        self.games.wake(to_wake);
        join_all(overdue.into_iter().map(|game| self.games.apply(game, Command::Expire))).await;

        for id in Tournaments::due(&overview) {
            self.tournaments.advance(id).await;
        }
        Some(())
    }

    /// The time may have been set back since the last server ran. A slow game whose turn began in the
    /// future must be loaded for its clock to run.
    fn wake_slow_games_in_future(&self, overview: &Overview) {
        let latest = now() + CLOCK_TOLERANCE_MS;
        let slow = overview.open_games(Label::Slow).filter(|game| {
            let move_ms = game.conditions().clock.map_or(0, |clock| clock.initial_ms.into());
            overview.slow_flags.get(game.game).is_some_and(|flag| flag > latest + move_ms)
        });
        self.games.wake(slow.map(|it| it.game).collect());
    }

    /// Tells each connection of an account how the account now stands.
    fn end_void_logins(&self, club: &Club) {
        for (name, mailbox) in
            self.presence.people.lock().all_here().filter(|(name, _)| name.is_account())
        {
            if let Some(account) = club.account(name).filter(|account| account.epoch > 0) {
                let (name, epoch, is_banned) =
                    (name.clone(), account.epoch, account.is_banned && !account.is_closed);
                mailbox.post(Mail::Push(Push::LoginsEnded { name, epoch, is_banned }));
            }
        }
    }
}
