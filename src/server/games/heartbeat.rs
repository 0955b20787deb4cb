//! Stores a heartbeat while clocks run, and knows from it when no server was running.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwapOption;
use tokio::sync::Mutex;

use crate::domain::game::{CLOCK_TOLERANCE_MS, Heartbeat, Millis, Outages};
use crate::runtime::{clock, now};
use crate::server::projections::{Overview, Projector};
use crate::store::{Commit, Store, StoreError, Stream, StreamKind, repository};

/// A silence longer than this is an outage.
const SILENCE_MS: Millis = 2_000;
/// Another server's beat that is this recent serves for this one too.
const RECENT_MS: Millis = 700;
/// The time between beats while only slow games are in play. Otherwise there is a beat each second.
const SLOW_PERIOD_MS: Millis = 30_000;
const STREAM: Stream = Stream { kind: StreamKind::HEARTBEAT, id: 1 };

pub struct CheckedOutages {
    pub outages: Outages,
    /// When this server last stored a beat, or found that none was needed.
    at: Millis,
}

pub struct Heartbeater {
    store: Arc<dyn Store>,
    overview: Arc<Projector<Overview>>,
    started_at: Millis,
    /// None until the first beat.
    checked: ArcSwapOption<CheckedOutages>,
    beating: Mutex<()>,
    are_clocks_running: AtomicBool,
}

/// Marks a finished backup, whose heartbeat has that many events, so that a server which starts on it
/// gives players time to come back.
pub async fn mark_backup(store: &dyn Store, beats: u64) -> Result<(), StoreError> {
    let mark = Heartbeat { at: now(), backup: true, ..Heartbeat::default() };
    let append = repository::club_append(STREAM.kind, STREAM.id, beats, &mark);
    match store.commit([append].into()).await {
        Commit::Durable => Ok(()),
        _ => Err(StoreError::Failed("the backup could not be marked as one")),
    }
}

impl Heartbeater {
    pub fn new(store: Arc<dyn Store>, overview: Arc<Projector<Overview>>) -> Arc<Heartbeater> {
        Arc::new(Heartbeater {
            store,
            overview,
            started_at: now(),
            checked: ArcSwapOption::empty(),
            beating: Mutex::new(()),
            are_clocks_running: AtomicBool::new(false),
        })
    }

    /// The outages up to now. None if there may be one that only a `beat` would show.
    pub(super) fn checked(&self, now: Millis) -> Option<Arc<CheckedOutages>> {
        self.checked.load_full().filter(|checked| now <= checked.at + SILENCE_MS)
    }

    pub fn set_clocks_running(&self, are_running: bool) {
        self.are_clocks_running.store(are_running, Ordering::Relaxed);
    }

    /// Stores a beat if one is needed. None if the store cannot be reached, which the next beat
    /// that is stored will show.
    pub async fn beat(&self) -> Option<()> {
        let _turn = self.beating.lock().await;
        let last = self.checked.load_full();
        // A store that has no other server was down until this one started, however briefly.
        let silence = if last.is_none() && self.store.peers().is_none() { 0 } else { SILENCE_MS };
        let checked_at = last.as_ref().map_or(0, |last| last.at);
        let (mut outages, is_needed) = match last {
            Some(last) if now().abs_diff(last.at) < RECENT_MS / 2 => return Some(()),
            // A clock may have started just before a silence, unknown to this server.
            Some(last) if now() > last.at + SILENCE_MS => (last.outages.clone(), true),
            Some(last) => (last.outages.clone(), self.are_clocks_running.load(Ordering::Relaxed)),
            None => {
                let overview = self.overview.latest().await.ok()?;
                let is_needed = overview.has_clocks_from(self.started_at);
                self.are_clocks_running.fetch_or(is_needed, Ordering::Relaxed);
                (overview.club.outages.clone(), is_needed)
            }
        };
        let has_slow_games = self.overview.published().is_some_and(|it| it.open.has_slow_games());
        loop {
            for record in self.store.read(STREAM, outages.seq).await.ok()?.iter() {
                outages.evolve(repository::from_json(record).ok()?);
            }
            let at = now();
            let is_set_back = outages.is_set_back(at);
            let alive_at = if is_set_back {
                outages.last_at.saturating_sub(outages.ahead).min(at)
            } else {
                outages.last_at.max(checked_at)
            };
            let was_down = outages.is_backup || is_set_back || at > alive_at + silence;
            let ahead = at.checked_sub(clock::wall()).filter(|&it| it > CLOCK_TOLERANCE_MS);
            let beat =
                Heartbeat { at, down_since: was_down.then_some(alive_at), backup: false, ahead };
            let is_slow_due = has_slow_games && at.abs_diff(outages.last_at) > SLOW_PERIOD_MS;
            if (is_needed || is_slow_due || is_set_back || outages.is_backup)
                && (was_down || at.abs_diff(outages.last_at) > RECENT_MS)
            {
                let append = repository::club_append(STREAM.kind, STREAM.id, outages.seq, &beat);
                match self.store.commit([append].into()).await {
                    Commit::Durable => outages.evolve(beat),
                    Commit::Conflict => continue,
                    Commit::Refused(_) | Commit::Unknown => return None,
                }
            }
            self.checked.store(Some(Arc::new(CheckedOutages { outages, at })));
            return Some(());
        }
    }
}
