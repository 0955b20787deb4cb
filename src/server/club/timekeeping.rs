//! Keeps the server's time near the reference, which is the wall clock, or on a shared store the
//! database's. It mends drift a little at a time, and follows a step only when that can harm nothing.

use std::sync::Arc;
use std::time::Duration;

use crate::domain::game::{CLOCK_TOLERANCE_MS, Millis};
use crate::domain::moderation::SHORT_BAN_MS;
use crate::domain::tournament::Stage;
use crate::runtime::{clock, now};
use crate::server::presence::Presence;
use crate::server::projections::{Label, Overview, Projector};
use crate::store::Store;

const ROUND: Duration = Duration::from_secs(1);
/// A step counts once the reference has kept to it for so many rounds.
const ROUNDS_TO_LAST: u32 = 60;
/// A smaller lead is left alone.
const LEAST_DRIFT_MS: Millis = 20;

/// How far the server's time is ahead of the reference.
#[derive(Clone, Copy)]
struct Reading {
    lead_ms: i64,
    /// How long it took to ask, which is how wrong the lead may be.
    took_ms: Millis,
}

async fn read(store: &dyn Store) -> Option<Reading> {
    let asked_at = now();
    let reference = match store.peers() {
        Some(peers) => peers.clock().await.ok()? / 1_000,
        None => clock::wall(),
    };
    let took_ms = now().saturating_sub(asked_at);
    Some(Reading { lead_ms: (asked_at + took_ms / 2) as i64 - reference as i64, took_ms })
}

fn is_step(millis: i64) -> bool {
    millis.unsigned_abs() > CLOCK_TOLERANCE_MS
}

pub struct Timekeeping {
    pub store: Arc<dyn Store>,
    pub overview: Arc<Projector<Overview>>,
    pub presence: Arc<Presence>,
}

impl Timekeeping {
    /// On a shared store, takes the time of the servers that run already, or else the database's.
    /// Their snapshots must have been seen, and nothing may have been timed yet.
    pub async fn join_peers(&self) {
        let theirs = self.presence.leads.lock().others.first().copied().unwrap_or(0);
        if let Some(Reading { lead_ms, took_ms }) = read(&*self.store).await
            && lead_ms.abs_diff(theirs) > LEAST_DRIFT_MS + took_ms
        {
            clock::shift(theirs - lead_ms);
        }
        self.presence.leads.lock().own = Some(theirs);
    }

    pub async fn run(self) {
        let mut last_lead_ms = 0;
        let mut steady_rounds = 0;
        loop {
            tokio::time::sleep(ROUND).await;
            let reading = read(&*self.store).await.filter(|it| it.took_ms < CLOCK_TOLERANCE_MS / 2);
            let Some(Reading { lead_ms, took_ms }) = reading else { continue };
            steady_rounds = if is_step(lead_ms - last_lead_ms) { 0 } else { steady_rounds + 1 };
            last_lead_ms = lead_ms;
            self.presence.leads.lock().own = Some(lead_ms);
            if !is_step(lead_ms) {
                clock::set_error(0);
                if lead_ms.unsigned_abs() > LEAST_DRIFT_MS + took_ms {
                    clock::shift(-lead_ms.signum());
                }
            } else if steady_rounds >= ROUNDS_TO_LAST {
                self.answer_step(lead_ms, steady_rounds == ROUNDS_TO_LAST).await;
            }
        }
    }

    async fn answer_step(&self, lead_ms: i64, is_news: bool) {
        let seconds = -lead_ms / 1_000;
        // All servers must have the same time, so when one has followed, the others do.
        let has_peer_followed = self.presence.leads.lock().others.iter().any(|&it| !is_step(it));
        if has_peer_followed || self.is_nothing_timed().await {
            clock::shift(-lead_ms);
            clock::set_error(0);
            tracing::info!("the server's time moves by {seconds:+} s, to the system's");
        } else {
            clock::set_error(lead_ms);
            if is_news {
                tracing::warn!(
                    "the system's time has moved by {seconds:+} s. The server will follow when it \
                     is idle, or at its next start"
                );
            }
        }
    }

    async fn is_nothing_timed(&self) -> bool {
        if self.presence.people.lock().all_connections() > 0 {
            return false;
        }
        let Ok(overview) = self.overview.latest().await else { return false };
        let has_games = [Label::Waiting, Label::WithRunningClock, Label::Slow]
            .into_iter()
            .any(|label| overview.open.with(label).next().is_some());
        let has_rounds = overview.club.tournaments.values().any(|it| it.stage == Stage::Playing);
        let mut measures = overview.club.moderation.latest.iter();
        let has_measures = measures.any(|it| it.until().unwrap_or(it.at + SHORT_BAN_MS) > now());
        !(has_games || has_rounds || has_measures)
    }
}
