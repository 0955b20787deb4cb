//! Reads the feed, a stretch at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::FeedCursor;
use super::stretch::{FeedEvent, Stretch};
use crate::domain::game::{Event, EventKind, GameId};
use crate::domain::reader::{GameChat, has_words};
use crate::rules::{Kind, Move};
use crate::store::repository::{self, RepositoryError};
use crate::store::{Cursor, Store, StoreError};

const EVENTS_A_STRETCH: usize = 1_000;
const MOST_KNOWN_GAMES: usize = 4_096;

#[derive(Debug, thiserror::Error)]
pub enum FeedError {
    #[error("that is no cursor of this log. After a restore or a copy, follow from the start")]
    Cursor,
    #[error(transparent)]
    Read(#[from] RepositoryError),
}

impl From<StoreError> for FeedError {
    fn from(error: StoreError) -> FeedError {
        match error {
            StoreError::Rewound => FeedError::Cursor,
            error => FeedError::Read(error.into()),
        }
    }
}

/// What one read of the store gave, less what has been sent.
#[derive(Default)]
struct Unsent {
    events: VecDeque<FeedEvent>,
    next: Cursor,
    has_more: bool,
}

pub struct Feed {
    store: Arc<dyn Store>,
    cursor: FeedCursor,
    unsent: Unsent,
    /// A seat is named by the kind of its game, which not every event shows.
    kinds: FxHashMap<GameId, Kind>,
    /// They are kept so that a game with much chat is read only once.
    chats: FxHashMap<GameId, GameChat>,
}

impl Feed {
    pub fn new(store: Arc<dyn Store>, after: Option<&str>) -> Result<Feed, FeedError> {
        let cursor =
            after.map_or(Some(FeedCursor::default()), |it| FeedCursor::parse(it, store.id()));
        Ok(Feed {
            cursor: cursor.ok_or(FeedError::Cursor)?,
            store,
            unsent: Unsent::default(),
            kinds: FxHashMap::default(),
            chats: FxHashMap::default(),
        })
    }

    /// It may have no events. After a failure it can be asked again.
    pub async fn next(&mut self) -> Result<Stretch, FeedError> {
        if self.unsent.events.is_empty() {
            self.unsent = self.read().await?;
        }
        let count = self.unsent.events.len().min(EVENTS_A_STRETCH);
        let chats = self.chats_in(count).await?;
        let Unsent { events: unsent, next, has_more } = &mut self.unsent;
        let events = unsent.drain(..count).collect();
        let sent = self.cursor.within.take().map_or(0, |(sent, _)| sent) + count as u64;
        let is_live = unsent.is_empty() && !*has_more;
        if unsent.is_empty() {
            self.cursor.from = std::mem::take(&mut self.unsent).next;
        } else {
            self.cursor.within = Some((sent, next.clone()));
        }
        Ok(Stretch { events, chats, cursor: self.cursor.word(self.store.id()), is_live })
    }

    async fn read(&mut self) -> Result<Unsent, FeedError> {
        let (changes, sent) = match &self.cursor.within {
            Some((sent, to)) => (self.store.changes_again(&self.cursor.from, to).await?, *sent),
            None => (self.store.changes(&self.cursor.from).await?, 0),
        };
        let (mut events, mut decoded) = (VecDeque::new(), Vec::new());
        for append in &changes.appends {
            let Some(game) = repository::game_of(append.stream) else { continue };
            repository::decode_into(&mut decoded, game, append)?;
            let kind = match decoded.iter().find_map(kind_in) {
                Some(kind) if append.after == 0 => self.remember(game, kind),
                Some(kind) => kind,
                None => self.kind_of(game).await?,
            };
            for (seq, event) in (append.after + 1..).zip(decoded.drain(..)) {
                events.push_back(FeedEvent { game, kind, seq, event });
            }
        }
        if sent > events.len() as u64 {
            return Err(FeedError::Cursor);
        }
        events.drain(..sent as usize);
        Ok(Unsent { events, next: changes.next, has_more: changes.has_more })
    }

    /// Of the games that have chat among the first `count` unsent events. Each is read to its end,
    /// since a line may have been hidden much later.
    async fn chats_in(&mut self, count: usize) -> Result<FxHashMap<GameId, GameChat>, FeedError> {
        if self.chats.len() >= MOST_KNOWN_GAMES {
            self.chats.clear();
        }
        let mut found = FxHashMap::default();
        for &FeedEvent { game, ref event, .. } in self.unsent.events.iter().take(count) {
            if !has_words(event) || found.contains_key(&game) {
                continue;
            }
            let chat = self.chats.entry(game).or_insert_with(|| GameChat::unread(game));
            let records = self.store.read(repository::stream(game), chat.seq()).await?;
            for event in repository::decode(game, chat.seq(), &records) {
                chat.evolve(&event?);
            }
            found.insert(game, chat.clone());
        }
        Ok(found)
    }

    fn remember(&mut self, game: GameId, kind: Kind) -> Kind {
        if self.kinds.len() == MOST_KNOWN_GAMES {
            self.kinds.clear();
        }
        self.kinds.insert(game, kind);
        kind
    }

    async fn kind_of(&mut self, game: GameId) -> Result<Kind, FeedError> {
        if let Some(&kind) = self.kinds.get(&game) {
            return Ok(kind);
        }
        let records = self.store.read(repository::stream(game), 0).await?;
        let first = repository::decode(game, 0, &records).next().transpose()?;
        let kind = first.as_ref().and_then(kind_in);
        Ok(self.remember(game, kind.ok_or(RepositoryError::Headless(repository::stream(game)))?))
    }
}

fn kind_in(event: &Event) -> Option<Kind> {
    match &event.kind {
        EventKind::Created(setup) => Some(setup.start.kind()),
        EventKind::Moved { played: Move::Othello(_), .. } => Some(Kind::Othello),
        EventKind::Moved { played: Move::Spot(_), .. } => Some(Kind::Spot),
        EventKind::Finished(outcome) => Some(outcome.discs.map_or(Kind::Spot, |_| Kind::Othello)),
        _ => None,
    }
}
