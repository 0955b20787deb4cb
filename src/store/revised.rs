//! A store as every reader sees it: each name in a record is the one that its person has now, and an
//! erased account has no secrets. What is stored stays as it was written.

use std::sync::Arc;

use arc_swap::ArcSwap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::Salvage;
use super::repository::{MODERATION, PEOPLE, REVISIONS, from_json, room_of, to_json};
use super::{
    Changes, Commit, Cursor, Peers, Records, Store, StoreError, Stream, StreamKind, Transaction,
    VolumeFiles,
};
use crate::domain::account::AccountEvent;
use crate::domain::game::{Event, Remark, Seq, codec};
use crate::domain::moderation::ModerationEvent;
use crate::domain::people::PeopleEvent;
use crate::domain::revision::{Revision, RevisionEvent, Revisions};
use crate::domain::tournament::TournamentEvent;

/// None for a record that cannot be read, which its reader will report.
pub(super) fn edit_json<T: Serialize + DeserializeOwned>(
    record: &[u8],
    edit: impl FnOnce(&mut T),
) -> Option<Vec<u8>> {
    let mut event = from_json(record).ok()?;
    edit(&mut event);
    Some(to_json(&event))
}

pub(super) fn edit_event(record: &[u8], edit: impl FnOnce(&mut Event)) -> Option<Vec<u8>> {
    let mut event = codec::decode(record).ok()?;
    edit(&mut event);
    let mut edited = Vec::new();
    codec::encode(&event, &mut edited);
    Some(edited)
}

fn revised(stream: Stream, record: &[u8], revisions: &Revisions) -> Option<Vec<u8>> {
    match stream.kind {
        StreamKind::GAME if codec::has_name(record) => {
            edit_event(record, |event| event.rename(&|name, at| revisions.name(name, at)))
        }
        StreamKind::ACCOUNT => {
            edit_json(record, |event: &mut AccountEvent| event.revise(stream.id, revisions))
        }
        StreamKind::TOURNAMENT => {
            edit_json(record, |event: &mut TournamentEvent| event.revise(stream.id, revisions))
        }
        _ if room_of(stream).is_some() => {
            edit_json(record, |it: &mut Remark| revisions.revise(&mut it.name, it.at))
        }
        _ if stream == MODERATION => {
            edit_json(record, |event: &mut ModerationEvent| event.revise(revisions))
        }
        _ if stream == PEOPLE => {
            edit_json(record, |event: &mut PeopleEvent| event.revise(revisions))
        }
        _ if stream == REVISIONS => edit_json(record, |event: &mut RevisionEvent| {
            if let Revision::Renamed { to, .. } = &mut event.revision {
                revisions.revise(to, event.at);
            }
        }),
        _ => None,
    }
}

/// Makes a stream's records what they read as now.
pub fn revise(stream: Stream, records: &mut Records, revisions: &Revisions) {
    if revisions.is_empty() {
        return;
    }
    let has_only_moves = stream.kind == StreamKind::GAME && !records.iter().any(codec::has_name);
    if !has_only_moves {
        records.rewrite(|_, record| revised(stream, record, revisions));
    }
}

pub struct RevisedStore {
    stored: Arc<dyn Store>,
    /// Another process's revisions are found when `changes` comes to them.
    revisions: ArcSwap<Revisions>,
}

impl RevisedStore {
    /// It fails if the revisions cannot be read, since what was erased would then be shown again.
    pub async fn over(stored: Arc<dyn Store>) -> Result<Arc<dyn Store>, StoreError> {
        let store = RevisedStore { stored, revisions: ArcSwap::default() };
        store.read_revisions().await?;
        Ok(Arc::new(store))
    }

    async fn read_revisions(&self) -> Result<(), StoreError> {
        let mut revisions = Revisions::clone(&self.revisions.load());
        for record in self.stored.read(REVISIONS, revisions.seq()).await?.iter() {
            let unreadable = StoreError::Failed("a revision needs a newer release of fliplog");
            revisions.evolve(from_json(record).or(Err(unreadable))?);
        }
        let read = Arc::new(revisions);
        // Another task may have read further meanwhile.
        self.revisions
            .rcu(|known| Arc::clone(if known.seq() < read.seq() { &read } else { known }));
        Ok(())
    }

    async fn revise_changes(&self, mut changes: Changes) -> Result<Changes, StoreError> {
        let last = changes.appends.iter().rfind(|append| append.stream == REVISIONS);
        self.expect_revisions(last.map_or(0, |append| append.last_seq())).await?;
        let revisions = self.revisions.load();
        for append in &mut changes.appends {
            revise(append.stream, &mut append.records, &revisions);
        }
        Ok(changes)
    }
}

#[async_trait::async_trait]
impl Store for RevisedStore {
    async fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError> {
        let mut records = self.stored.read(stream, after).await?;
        revise(stream, &mut records, &self.revisions.load());
        Ok(records)
    }

    async fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        self.revise_changes(self.stored.changes(cursor).await?).await
    }

    async fn notable_changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        self.revise_changes(self.stored.notable_changes(cursor).await?).await
    }

    async fn changes_again(&self, from: &Cursor, to: &Cursor) -> Result<Changes, StoreError> {
        self.revise_changes(self.stored.changes_again(from, to).await?).await
    }

    fn revisions(&self) -> Revisions {
        Revisions::clone(&self.revisions.load())
    }

    async fn expect_revisions(&self, at_least: Seq) -> Result<(), StoreError> {
        if self.revisions.load().seq() < at_least { self.read_revisions().await } else { Ok(()) }
    }

    async fn allot(&self, kind: StreamKind) -> Result<u64, StoreError> {
        self.stored.allot(kind).await
    }

    async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        self.stored.append(transactions).await
    }

    fn id(&self) -> u64 {
        self.stored.id()
    }

    fn refresh(&self) -> Result<(), StoreError> {
        self.stored.refresh()
    }

    fn salvage(&self) -> Option<Salvage> {
        self.stored.salvage()
    }

    async fn load_cache(&self, name: &'static str) -> Option<Vec<u8>> {
        self.stored.load_cache(name).await
    }

    async fn save_cache(&self, name: &'static str, bytes: Vec<u8>) {
        self.stored.save_cache(name, bytes).await;
    }

    fn volume_files(&self) -> Arc<dyn VolumeFiles> {
        self.stored.volume_files()
    }

    async fn can_write(&self) -> bool {
        self.stored.can_write().await
    }

    fn peers(&self) -> Option<&dyn Peers> {
        self.stored.peers()
    }

    async fn writer_ended(&self) {
        self.stored.writer_ended().await;
    }

    async fn close(&self) -> Result<(), StoreError> {
        self.stored.close().await
    }
}
