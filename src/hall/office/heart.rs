//! Stores a heartbeat each second while clocks run, and knows from it when no server was running.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::clerk::Clerk;
use crate::club::{self, Beat, Pulse};
use crate::game::{Event, Millis};
use crate::hall::{archive, now};
use crate::store::{Commit, Store, StoreError, Stream, StreamKind};

/// A silence longer than this is an outage.
const SILENCE_MS: Millis = 2_000;
/// Another server's beat that is this recent serves for this one too.
const RECENT_MS: Millis = 700;
const PULSE: Stream = Stream { kind: StreamKind::PULSE, id: 1 };

#[derive(Clone)]
struct Known {
    pulse: Pulse,
    /// When this server last stored a beat, or found that none was needed.
    checked_at: Millis,
}

pub struct Heart {
    born_at: Millis,
    /// None until the first check.
    known: Mutex<Option<Known>>,
    checking: tokio::sync::Mutex<()>,
    pub are_clocks_running: AtomicBool,
}

/// Marks a finished backup, so that a server which starts on it gives players time to come back.
pub async fn mark_backup(store: &dyn Store, beats: u64) -> Result<(), StoreError> {
    let mark = Beat { at: now(), down_since: None, backup: true };
    let append = archive::entry(PULSE.kind, PULSE.id, beats, &mark);
    match store.append(vec![[append].into()]).await == [Commit::Durable] {
        true => Ok(()),
        false => Err(StoreError::Failed("the backup could not be marked as one")),
    }
}

impl Heart {
    pub fn new() -> Heart {
        let (known, checking, are_clocks_running) = Default::default();
        Heart { born_at: now(), known, checking, are_clocks_running }
    }

    fn known(&self) -> MutexGuard<'_, Option<Known>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For how long no server ran between two times. None if that cannot be said before a `beat`.
    pub fn downtime(&self, from: Millis, now: Millis) -> Option<Millis> {
        self.are_clocks_running.store(true, Ordering::Relaxed);
        let known = self.known();
        let fresh = known.as_ref().filter(|known| now <= known.checked_at + SILENCE_MS)?;
        Some(fresh.pulse.downtime(from, now))
    }

    /// When clocks wait for players who have not come back.
    pub fn hold(&self, events: &[Event]) -> Option<Range<Millis>> {
        self.known().as_ref()?.pulse.hold(events)
    }

    /// None if the store cannot be reached, which the next beat that is stored will show.
    pub async fn beat(&self, clerk: &Clerk) -> Option<()> {
        let _turn = self.checking.lock().await;
        let known = self.known().clone();
        // A store that has no other server was down until this one started, however briefly.
        let silence = if known.is_none() && clerk.store.peers().is_none() { 0 } else { SILENCE_MS };
        let (Known { mut pulse, checked_at }, is_needed) = match known {
            Some(known) if now().abs_diff(known.checked_at) < RECENT_MS / 2 => return Some(()),
            // A clock may have started just before a silence, unknown to this server.
            Some(known) if now() > known.checked_at + SILENCE_MS => (known, true),
            Some(known) => (known, self.are_clocks_running.load(Ordering::Relaxed)),
            None => {
                let born_at = self.born_at;
                let first = clerk.directory.consult(move |it| {
                    (it.club.pulse.clone(), it.catalog.has_clocks_from(born_at))
                });
                let (pulse, is_needed) = first.await.ok()?;
                self.are_clocks_running.fetch_or(is_needed, Ordering::Relaxed);
                (Known { pulse, checked_at: 0 }, is_needed)
            }
        };
        loop {
            for record in clerk.store.read(PULSE, pulse.seq).await.ok()?.iter() {
                pulse.evolve(club::decode(record).ok()?);
            }
            let (at, alive_at) = (now(), pulse.last_at.max(checked_at));
            let was_down = pulse.is_backup || at > alive_at + silence;
            let beat = Beat { at, down_since: was_down.then_some(alive_at), backup: false };
            if is_needed && (beat.down_since.is_some() || at.abs_diff(pulse.last_at) > RECENT_MS) {
                match clerk
                    .commit([archive::entry(PULSE.kind, PULSE.id, pulse.seq, &beat)].into())
                    .await
                {
                    Commit::Durable => pulse.evolve(beat),
                    Commit::Conflict => continue,
                    Commit::Refused(_) | Commit::Unknown => return None,
                }
            }
            *self.known() = Some(Known { pulse, checked_at: at });
            return Some(());
        }
    }
}
