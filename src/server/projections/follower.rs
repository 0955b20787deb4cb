//! A projection with its place in the store's feed: catching up, checkpoints, and starting again when
//! a volume is lost.

use std::collections::BTreeSet;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::damage;
use super::game_table::GAMES_A_VOLUME;
use super::projection::Projection;
use super::volumes::{Read, Volumes};
use crate::domain::game::Seq;
use crate::runtime::{METRICS, blocking, now};
use crate::store::repository::RepositoryError;
use crate::store::{Append, Changes, Cursor, Lock, Records, Store, StoreError, repository};

/// The least number of events between checkpoints.
const CHECKPOINT_EVENTS: u64 = 400_000;
/// A checkpoint begins with this, and one that does not is rebuilt. Change it with the layout of any
/// checkpoint or volume.
const LAYOUT: &[u8] = b"volumes, layout4";
/// How many lost volumes one read puts up with. After the first a follower takes up the store's
/// checkpoint, and after the second the log.
pub(super) const MOST_LOST_VOLUMES: usize = 3;

/// What follows `LAYOUT`. The projection's own bytes follow this.
#[derive(Serialize, Deserialize)]
struct CheckpointHead {
    place: u128,
    open: Vec<u64>,
    witness: u64,
    revised: Seq,
    volumes: imbl::OrdMap<u64, u64>,
}

#[derive(Clone)]
pub struct Follower<P> {
    projection: P,
    cursor: Cursor,
    /// How many revisions it has applied.
    revised: Seq,
    /// Where its last checkpoint was, and how many events it has folded since.
    saved_at: Cursor,
    unsaved: u64,
    /// How much the last try at a checkpoint left in memory.
    kept: usize,
    /// The projection was built around damage. Such a one is never checkpointed, so that a log that
    /// is mended shows whole again.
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
    fn at(cursor: Cursor, projection: P) -> Follower<P> {
        Follower {
            projection,
            saved_at: cursor.clone(),
            cursor,
            revised: 0,
            unsaved: 0,
            kept: 0,
            is_around_damage: false,
            stuck_at: None,
        }
    }

    pub fn of_nothing(store: &dyn Store) -> Follower<P> {
        Follower::at(Cursor::default(), P::new(Volumes::new(store.volume_files(), P::CHECKPOINT)))
    }

    /// Builds the projection from its checkpoint if there is one, and up to all that is durable
    /// now.
    pub async fn open(store: &dyn Store) -> Read<Follower<P>> {
        let mut follower = Follower::<P>::from_checkpoint(store).await;
        follower.catch_up(store).await?;
        Ok(follower)
    }

    pub async fn from_checkpoint(store: &dyn Store) -> Follower<P> {
        let saved = store.load_cache(P::CHECKPOINT).await;
        let nothing = Follower::<P>::of_nothing(store);
        let volumes = nothing.volumes().clone();
        let decode = move || {
            let (head, rest) =
                postcard::take_from_bytes(saved.as_ref()?.strip_prefix(LAYOUT)?).ok()?;
            let CheckpointHead { place, open, witness, revised, volumes: ids } = head;
            let projection = P::decode(volumes.with_saved(ids), rest)?;
            Some(Follower { revised, ..Follower::at(Cursor { place, open, witness }, projection) })
        };
        blocking(decode).await.ok().flatten().unwrap_or(nothing)
    }

    /// Folds all that is durable now. It writes no volumes, however far it has to go.
    pub async fn catch_up(&mut self, store: &dyn Store) -> Read<()> {
        self.follow(store, false).await
    }

    /// Like `catch_up`, with a checkpoint whenever much is in memory.
    pub async fn catch_up_saving(&mut self, store: &dyn Store) -> Read<()> {
        self.follow(store, true).await
    }

    async fn follow(&mut self, store: &dyn Store, saves: bool) -> Read<()> {
        let mut losses = 0;
        loop {
            let mut has_more = self.step(store).await;
            if saves && has_more.is_ok() && self.has_gained(2 * GAMES_A_VOLUME) {
                has_more = self.save(store).await.map(|()| true);
            }
            match has_more {
                Ok(true) => {}
                Err(RepositoryError::Volume(id)) if losses < MOST_LOST_VOLUMES => {
                    losses += 1;
                    self.do_without(store, id).await;
                }
                ended => return ended.map(drop),
            }
        }
    }

    /// Folds one stretch of the feed. True if there is more.
    async fn step(&mut self, store: &dyn Store) -> Read<bool> {
        // The checkpoint may be that of a process which knew of more.
        store.expect_revisions(self.revised).await?;
        let revisions = store.revisions();
        if revisions.seq() > self.revised {
            let (mut projection, applied, all) =
                (self.projection.clone(), self.revised, revisions.clone());
            self.projection =
                blocking(move || projection.revise(&all, applied).map(|()| projection)).await??;
            self.unsaved += revisions.seq() - applied;
            self.revised = revisions.seq();
        }
        let read = if P::NEEDS_MOVES { Store::changes } else { Store::notable_changes };
        let changes = match read(store, &self.cursor).await {
            Err(StoreError::Rewound) => {
                self.start_afresh(store).await;
                return Ok(true);
            }
            Err(error @ StoreError::Damaged { .. }) => {
                METRICS.log_damaged.set(1);
                let last_try = self.stuck_at.replace(self.cursor.clone());
                let salvage = store.salvage().filter(|_| last_try != self.stuck_at).ok_or(error)?;
                let nothing = Follower::of_nothing(store).projection;
                let (projection, cursor) =
                    blocking(move || damage::fold_around(nothing, salvage, &revisions)).await??;
                *self = Follower { is_around_damage: true, ..Follower::at(cursor, projection) };
                return Ok(true);
            }
            changes => changes?,
        };
        // The stretch may be revised further than the projection, which must catch up with that first.
        if store.revisions().seq() > self.revised {
            return Ok(true);
        }
        let Changes { appends, next, has_more } = changes;
        if !appends.is_empty() {
            let events: u64 = appends.iter().map(|append| append.records.count()).sum();
            let starts = self.forgotten_starts(store, &appends).await?;
            let mut folded = self.projection.clone();
            self.projection = blocking(move || {
                folded.fold(&starts)?;
                folded.fold(&appends)?;
                Read::Ok(folded)
            })
            .await??;
            self.unsaved += events;
        }
        self.cursor = next;
        if !has_more {
            self.projection.tidy(now());
        }
        Ok(has_more)
    }

    /// The earlier events of the games that the projection has forgotten, and that go on in `appends`.
    async fn forgotten_starts(&self, store: &dyn Store, appends: &[Append]) -> Read<Vec<Append>> {
        let mut starts = Vec::new();
        let mut found = BTreeSet::new();
        for &Append { stream, after, .. } in appends {
            let game = repository::game_of(stream);
            if game.is_some_and(|game| self.has_forgotten(game) && found.insert(game)) {
                let stored = match store.read(stream, 0).await {
                    // A game that cannot be loaded cannot be played either.
                    Err(StoreError::Damaged { .. }) => continue,
                    stored => stored?,
                };
                starts.push(Append::new(
                    stream,
                    0,
                    Records::from_iter(stored.iter().take(after as usize)),
                ));
            }
        }
        Ok(starts)
    }

    /// Goes back to a state that does not need that volume, and must then catch up. The checkpoint
    /// is tried first, since another process may only have replaced the volume.
    pub(super) async fn do_without(&mut self, store: &dyn Store, volume: u64) {
        let needs_it = |it: &Follower<P>| it.volumes().ids().any(|id| id == volume);
        if needs_it(self) {
            *self = Follower::from_checkpoint(store).await;
        }
        if needs_it(self) {
            tracing::warn!(
                "the index {} is rebuilt: {}",
                P::CHECKPOINT,
                RepositoryError::Volume(volume)
            );
            self.start_afresh(store).await;
        }
    }

    /// Starts from nothing. The checkpoint is dropped too, or it would be taken up again.
    async fn start_afresh(&mut self, store: &dyn Store) {
        store.save_cache(P::CHECKPOINT, Vec::new()).await;
        *self = Follower::of_nothing(store);
    }

    /// Runs a subcommand's query, again if a volume is lost. A server's readers go through the
    /// projector.
    pub async fn query<T: Send + 'static>(
        &mut self,
        store: &dyn Store,
        query: impl Fn(&P) -> Read<T> + Clone + Send + 'static,
    ) -> Read<T> {
        let mut losses = 0;
        loop {
            let (projection, query) = (self.projection.clone(), query.clone());
            match blocking(move || query(&projection)).await? {
                Err(RepositoryError::Volume(id)) if losses < MOST_LOST_VOLUMES => {
                    losses += 1;
                    self.do_without(store, id).await;
                    self.catch_up(store).await?;
                }
                answer => return answer,
            }
        }
    }

    /// Fails if damage has left something out. A subcommand ends with this, once it has shown what
    /// there is.
    pub fn check_whole(&self) -> Read<()> {
        if self.is_around_damage { Err(RepositoryError::Partial) } else { Ok(()) }
    }

    fn has_gained(&self, games: u64) -> bool {
        self.recent() > self.kept + games as usize
    }

    pub fn has_unsaved(&self) -> bool {
        self.unsaved > 0
    }

    /// The gap grows with the checkpoint, so that checkpoints never cost more than the log itself.
    pub fn is_checkpoint_due(&self) -> bool {
        self.unsaved >= CHECKPOINT_EVENTS.max(3 * self.size() as u64)
            || self.has_gained(GAMES_A_VOLUME)
    }

    /// Makes a checkpoint if that is due, and catches up with what has come meanwhile.
    pub async fn checkpoint(&mut self, store: &dyn Store, is_due: fn(&Self) -> bool) -> Read<()> {
        // The first try may only take up another server's, or find a volume lost.
        for _ in 0..2 {
            if is_due(self) {
                match self.save(store).await {
                    Err(RepositoryError::Volume(id)) => self.do_without(store, id).await,
                    saved => saved?,
                }
                self.catch_up_saving(store).await?;
            }
        }
        Ok(())
    }

    /// Servers on one store share one checkpoint and its volumes. So if another has made one since,
    /// this goes on from that instead.
    async fn save(&mut self, store: &dyn Store) -> Read<()> {
        let saved = match store.peers() {
            _ if self.is_around_damage => Ok(()),
            None => self.write(store).await,
            Some(peers) if !peers.try_lock(Lock::Checkpoint).await? => Ok(()),
            Some(peers) => {
                let shared = Follower::from_checkpoint(store).await;
                let saved =
                    if shared.saved_at == self.saved_at || shared.saved_at == Cursor::default() {
                        self.write(store).await
                    } else {
                        *self = shared;
                        Ok(())
                    };
                peers.unlock(Lock::Checkpoint).await;
                saved
            }
        };
        self.kept = self.recent();
        saved
    }

    async fn write(&mut self, store: &dyn Store) -> Read<()> {
        let (mut projection, cursor) = (self.projection.clone(), self.cursor.clone());
        let (earlier, revised) = (self.volumes().clone(), self.revised);
        let encode = move || {
            projection.write_volumes()?;
            let Cursor { place, open, witness } = cursor;
            let head = CheckpointHead {
                place,
                open,
                witness,
                revised,
                volumes: projection.volumes().saved(),
            };
            let (Ok(head), Ok(rest)) = (postcard::to_stdvec(&head), projection.encode()) else {
                return Err(StoreError::Failed("it cannot be encoded").into());
            };
            Ok((projection, [LAYOUT, &head, &rest].concat()))
        };
        match blocking(encode).await? {
            Ok((projection, bytes)) => {
                store.save_cache(P::CHECKPOINT, bytes).await;
                self.projection = projection;
                self.saved_at = self.cursor.clone();
            }
            Err(RepositoryError::Store(error)) => {
                tracing::warn!("a checkpoint was not saved, so the next start is slower: {error}");
            }
            Err(error) => return Err(error),
        }
        self.unsaved = 0;
        let volumes = self.volumes().clone();
        Ok(blocking(move || volumes.delete_older_than(&earlier)).await?)
    }
}
