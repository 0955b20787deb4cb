//! A projection with its place in the store's feed: catching up, and checkpoints.

use std::ops::Deref;

use bytes::{Buf, BufMut, Bytes};

use super::damage;
use super::projection::Projection;
use crate::repository::RepositoryError;
use crate::runtime::{METRICS, blocking};
use crate::store::{Append, Cursor, Store, StoreError};

/// The least number of events between checkpoints.
const CHECKPOINT_EVENTS: u64 = 400_000;
/// Fewer events than this are folded sooner than another thread could be woken.
const FEW_EVENTS: u64 = 100;

#[derive(Clone, Default)]
pub struct Follower<P> {
    projection: P,
    cursor: Cursor,
    /// The events that this process has folded. It never falls.
    folded: u64,
    /// Then it is never checkpointed, so that a log that is mended shows whole again.
    is_around_damage: bool,
    /// Where it met damage and could not be built around it. That is not tried again.
    stuck_at: Option<Cursor>,
}

impl<P> Deref for Follower<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.projection
    }
}

impl<P: Projection> Follower<P> {
    /// From its checkpoint if there is one, and up to all that is durable now.
    pub async fn open(store: &dyn Store) -> Result<Follower<P>, RepositoryError> {
        let mut follower = Follower::<P>::from_checkpoint(store).await;
        follower.catch_up(store).await.map(|()| follower)
    }

    pub(super) async fn from_checkpoint(store: &dyn Store) -> Follower<P> {
        let saved = store.load_cache(P::CHECKPOINT).await;
        let decode = move || {
            let mut rest = Bytes::from(saved?);
            let (place, count) = (rest.try_get_u128_le().ok()?, rest.try_get_u32_le().ok()?);
            let open = (0..count).map(|_| rest.try_get_u64_le().ok()).collect::<Option<_>>()?;
            let (projection, cursor) = (P::decode(rest)?, Cursor { place, open });
            Some(Follower { projection, cursor, ..Follower::default() })
        };
        blocking(decode).await.ok().flatten().unwrap_or_default()
    }

    pub async fn catch_up(&mut self, store: &dyn Store) -> Result<(), RepositoryError> {
        loop {
            let changes = match store.changes(&self.cursor).await {
                Err(StoreError::Rewound) => {
                    *self = Follower { folded: self.folded + 1, ..Follower::default() };
                    continue;
                }
                Err(error @ StoreError::Damaged { .. }) => {
                    METRICS.log_damaged.set(1);
                    let last_try = self.stuck_at.replace(self.cursor.clone());
                    let salvage =
                        store.salvage().filter(|_| last_try != self.stuck_at).ok_or(error)?;
                    (self.projection, self.cursor) =
                        blocking(|| damage::fold_around(salvage)).await??;
                    (self.is_around_damage, self.stuck_at, self.folded) =
                        (true, None, self.folded + 1);
                    continue;
                }
                changes => changes?,
            };
            let events = changes.appends.iter().map(|append| append.records.count()).sum();
            self.fold(changes.appends, events).await?;
            (self.cursor, self.folded) = (changes.next, self.folded + events);
            if !changes.has_more {
                return Ok(());
            }
        }
    }

    async fn fold(&mut self, appends: Vec<Append>, events: u64) -> Result<(), RepositoryError> {
        if events < FEW_EVENTS {
            return self.projection.fold(&appends);
        }
        // If the job fails, what is left here starts again from the beginning.
        let mut taken =
            std::mem::replace(self, Follower { folded: self.folded + 1, ..Follower::default() });
        let outcome;
        (outcome, *self) = blocking(move || (taken.projection.fold(&appends), taken)).await?;
        outcome
    }

    pub(super) fn folded(&self) -> u64 {
        self.folded
    }

    /// For a subcommand to end with, once it has shown what there is.
    pub fn check_whole(&self) -> Result<(), RepositoryError> {
        if self.is_around_damage { Err(RepositoryError::Partial) } else { Ok(()) }
    }

    /// The gap grows with the projection, so that checkpoints never cost more than the log itself.
    pub fn is_checkpoint_due(&self, saved: u64) -> bool {
        self.folded >= saved + CHECKPOINT_EVENTS.max(3 * self.size() as u64)
    }

    pub async fn save(&self, store: &dyn Store) {
        let Follower { projection, cursor, is_around_damage: false, .. } = self.clone() else {
            return;
        };
        let encode = move || {
            let mut bytes = Vec::new();
            bytes.put_u128_le(cursor.place);
            bytes.put_u32_le(cursor.open.len() as u32);
            cursor.open.iter().for_each(|&place| bytes.put_u64_le(place));
            projection.encode(&mut bytes);
            bytes
        };
        if let Ok(bytes) = blocking(encode).await {
            store.save_cache(P::CHECKPOINT, bytes).await;
        }
    }
}
