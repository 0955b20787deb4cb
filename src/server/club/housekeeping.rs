//! What a server does each second with no command from anyone.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use rustc_hash::FxHashSet;

use super::connections::Told;
use super::tournaments::Tournaments;
use crate::domain::game::{CLOCK_TOLERANCE_MS, Command, GameId, Millis, Summary};
use crate::domain::tournament::{Pace, Stage};
use crate::runtime::{blocking, clock, now};
use crate::server::games::{Heartbeater, Router};
use crate::server::limits::Admission;
use crate::server::presence::Presence;
use crate::server::projections::{Label, Overview, Projector};

const MOST_EXPIRED_AT_ONCE: usize = 1_000;
const ROUNDS_FOR_BUDGETS: u64 = 60;

/// The games that go on with nobody at them, each with a time that changes when it must be woken anew.
type Running = BTreeSet<(GameId, Millis)>;

pub struct Housekeeping {
    pub overview: Arc<Projector<Overview>>,
    pub games: Arc<Router>,
    pub presence: Arc<Presence>,
    pub admission: Arc<Admission>,
    pub heartbeat: Arc<Heartbeater>,
    pub tournaments: Arc<Tournaments>,
    pub expire_after_ms: Millis,
}

/// What the last round has seen to.
#[derive(Default)]
struct LastRound {
    woken: Running,
    /// On a shared store, a game is woken only in the round after it is noticed: another server may
    /// only just have begun it, or be about to move for the bot. None in the first round.
    noticed: Option<Running>,
    told: Told,
    has_run: bool,
}

/// What a round has to do.
struct Chores {
    to_wake: Vec<GameId>,
    to_expire: Vec<GameId>,
}

impl LastRound {
    /// `elsewhere` are the games that have a player on another server, if the store is shared.
    fn survey(
        &mut self,
        overview: &Overview,
        elsewhere: Option<&FxHashSet<GameId>>,
        expire_after_ms: Millis,
    ) -> Chores {
        let open = &overview.open;
        // The server that has a player calls the flag, so no other need follow that game.
        let is_left = |game: &GameId| elsewhere.is_none_or(|games| !games.contains(game));
        let timed = open.numbers(Label::WithRunningClock).filter(is_left).map(|game| (game, 0));
        let for_bot = open.with(Label::WithBot).filter(|game| game.awaits_bot());
        let mut running: Running =
            timed.chain(for_bot.map(|game| (game.summary.game, game.progress.last_at))).collect();
        let noticed = std::mem::replace(&mut self.noticed, elsewhere.map(|_| running.clone()));
        running.retain(|game| noticed.as_ref().is_none_or(|noticed| noticed.contains(game)));
        let newly_running = running.difference(&self.woken).map(|&(game, _)| game);
        let to_wake =
            newly_running.chain(open.fallen_flags(now()).take(MOST_EXPIRED_AT_ONCE)).collect();
        self.woken = running;

        let is_overdue = |game: &&Summary| {
            let slow = game.conditions().clock.filter(|clock| clock.per_move);
            clock::since(game.created_at)
                >= expire_after_ms.max(slow.map_or(0, |clock| clock.initial_ms.into()))
        };
        let is_deserted = |game: &&Summary| {
            let challenged =
                game.conditions().challenged().and_then(|it| overview.club.own_account(it));
            game.host().is_some_and(|(_, host)| overview.club.is_shut_out(host, now()))
                || challenged.is_some_and(|account| account.is_closed)
        };
        let waiting = open.with(Label::Waiting).map(|game| &game.summary);
        let overdue = waiting.filter(|game| is_overdue(game) || is_deserted(game));
        Chores {
            to_wake,
            to_expire: overdue.map(|game| game.game).take(MOST_EXPIRED_AT_ONCE).collect(),
        }
    }
}

impl Housekeeping {
    pub async fn run(self) {
        let mut last = LastRound::default();
        for round in 1u64.. {
            self.round(&mut last).await;
            if round % ROUNDS_FOR_BUDGETS == 0 {
                self.tidy_budgets().await;
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn round(&self, last: &mut LastRound) {
        let Ok(overview) = self.overview.latest().await else { return };
        last.told.catch_up(&overview.club, &self.presence);
        self.heartbeat.set_clocks_running(overview.has_clocks_from(Millis::MAX));
        if !last.has_run {
            last.has_run = true;
            self.wake_slow_games_in_future(&overview);
        }
        let seen = Arc::clone(&overview);
        let mut round = std::mem::take(last);
        let elsewhere = self.presence.games_elsewhere();
        let expire_after_ms = self.expire_after_ms;
        let survey = move || {
            let chores = round.survey(&seen, elsewhere.as_ref(), expire_after_ms);
            (chores, round)
        };
        let Ok((chores, round)) = blocking(survey).await else { return };
        *last = round;
        self.games.wake(chores.to_wake);
        join_all(chores.to_expire.into_iter().map(|game| self.games.apply(game, Command::Expire)))
            .await;
        self.cancel_deserted_tournaments(&overview).await;
        for id in Tournaments::due(&overview) {
            self.tournaments.advance(id).await;
        }
    }

    /// One that is under way goes on without its organiser, for its players' sake, unless it is held.
    async fn cancel_deserted_tournaments(&self, overview: &Overview) {
        for tournament in overview.club.tournaments.values().filter(|it| !it.is_over()) {
            let needs_organiser = tournament.stage == Stage::Open || tournament.pace == Pace::Held;
            if needs_organiser && overview.club.is_banned(&tournament.organiser) {
                let _ = self.tournaments.cancel(tournament).await;
            }
        }
    }

    /// Drops what no longer counts against each address, so that it can be forgotten.
    async fn tidy_budgets(&self) {
        let budgets = self.admission.budgets().into_iter();
        let budgets: Vec<_> = budgets.map(|budget| (budget.games.stored(), budget)).collect();
        let Ok(overview) = self.overview.latest().await else { return };
        let tidy = move || {
            for (games, budget) in budgets {
                budget.games.update(games, |game| overview.open.status(game));
                budget
                    .visitors
                    .forget_old(now(), |person| overview.club.restraint_by(person).holds(now()));
            }
        };
        let _ = blocking(tidy).await;
    }

    /// The time may have been set back since the last server ran. A slow game whose turn began in the
    /// future must be loaded for its clock to run.
    fn wake_slow_games_in_future(&self, overview: &Overview) {
        let latest = Some(now() + CLOCK_TOLERANCE_MS);
        let slow =
            overview.open.with(Label::Slow).filter(|game| game.progress.turn_began() > latest);
        self.games.wake(slow.map(|game| game.summary.game).collect());
    }
}
