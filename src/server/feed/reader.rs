//! Reads the feed, a stretch at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::FeedCursor;
use super::stretch::{FeedEvent, Stretch};
use crate::domain::game::{Event, EventKind, GameId, Seq, codec};
use crate::domain::reader::{GameChat, has_words};
use crate::rules::{Kind, Move};
use crate::store::repository::{self, RepositoryError};
use crate::store::{Append, Changes, Cursor, Store, StoreError};

const EVENTS_A_STRETCH: usize = 1_000;
/// The most bytes of records in a stretch. Only chat makes a stretch reach it.
const BYTES_A_STRETCH: usize = 32 << 10;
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

/// What one read of the store gave, less what has been sent. It is decoded a stretch at a time.
#[derive(Default)]
struct Unsent {
    /// The appends to games. Those to other streams are left out.
    appends: VecDeque<Append>,
    /// How many events of the first have been sent.
    sent_of_first: u64,
    /// The size of the whole read.
    bytes: usize,
    next: Cursor,
    has_more: bool,
}

impl Unsent {
    /// Counts so many more events as sent. Gives false if there are not so many.
    fn skip(&mut self, events: u64) -> bool {
        self.sent_of_first += events;
        while let Some(first) =
            self.appends.pop_front_if(|first| first.records.count() <= self.sent_of_first)
        {
            self.sent_of_first -= first.records.count();
        }
        !self.appends.is_empty() || self.sent_of_first == 0
    }

    /// The events of the next stretch, each with its game and its number.
    fn decode_stretch(&self) -> Result<Vec<(GameId, Seq, Event)>, RepositoryError> {
        let mut events = Vec::new();
        let mut bytes = 0;
        let mut skipped = self.sent_of_first as usize;
        for append in &self.appends {
            let game = GameId(append.stream.id);
            for (record, seq) in append.records.iter().zip(append.after + 1..).skip(skipped) {
                if events.len() == EVENTS_A_STRETCH || bytes >= BYTES_A_STRETCH {
                    return Ok(events);
                }
                bytes += record.len();
                match codec::decode(record) {
                    Ok(event) => events.push((game, seq, event)),
                    Err(why) => return Err(RepositoryError::Record { game, seq, why }),
                }
            }
            skipped = 0;
        }
        Ok(events)
    }
}

pub struct Feed {
    store: Arc<dyn Store>,
    cursor: FeedCursor,
    unsent: Unsent,
    /// A seat is named by the kind of its game, which not every event shows.
    kinds: FxHashMap<GameId, Kind>,
    /// Who may read each game's chat. This is kept so that a game with much chat is read only once.
    chats: FxHashMap<GameId, GameChat>,
}

impl Feed {
    pub fn new(store: Arc<dyn Store>, after: Option<&str>) -> Result<Feed, FeedError> {
        let cursor = match after {
            Some(word) => FeedCursor::parse(word, store.id()).ok_or(FeedError::Cursor)?,
            None => FeedCursor::default(),
        };
        Ok(Feed {
            cursor,
            store,
            unsent: Unsent::default(),
            kinds: FxHashMap::default(),
            chats: FxHashMap::default(),
        })
    }

    pub fn bytes_read_ahead(&self) -> usize {
        self.unsent.bytes
    }

    /// The cursor is enough to read the same again.
    pub fn forget_read_ahead(&mut self) {
        self.unsent = Unsent::default();
        self.chats = FxHashMap::default();
    }

    /// The next stretch, which may have no events. After a failure it can be asked for again.
    pub async fn next(&mut self) -> Result<Stretch, FeedError> {
        if self.unsent.appends.is_empty() {
            self.unsent = self.read().await?;
        }
        let decoded = self.unsent.decode_stretch()?;
        let mut events = Vec::with_capacity(decoded.len());
        for (game, seq, event) in decoded {
            let kind = match kind_in(&event) {
                Some(kind) if seq == 1 => self.remember(game, kind),
                Some(kind) => kind,
                None => match events.last() {
                    Some(&FeedEvent { game: last, kind, .. }) if last == game => kind,
                    _ => self.kind_of(game).await?,
                },
            };
            events.push(FeedEvent { game, kind, seq, event });
        }
        let chats = self.chats_in(&events).await?;
        self.unsent.skip(events.len() as u64);
        let sent = self.cursor.within.take().map_or(0, |(sent, _)| sent) + events.len() as u64;
        let is_live = self.unsent.appends.is_empty() && !self.unsent.has_more;
        if self.unsent.appends.is_empty() {
            self.cursor.from = std::mem::take(&mut self.unsent).next;
        } else {
            self.cursor.within = Some((sent, self.unsent.next.clone()));
        }
        Ok(Stretch { events, chats, cursor: self.cursor.word(self.store.id()), is_live })
    }

    async fn read(&mut self) -> Result<Unsent, FeedError> {
        let (changes, sent) = match &self.cursor.within {
            Some((sent, to)) => (self.store.changes_again(&self.cursor.from, to).await?, *sent),
            None => (self.store.changes(&self.cursor.from).await?, 0),
        };
        let Changes { appends, next, has_more } = changes;
        let appends: VecDeque<Append> =
            appends.into_iter().filter(|it| repository::game_of(it.stream).is_some()).collect();
        let records = appends.iter().flat_map(|append| append.records.iter());
        let bytes = records.map(<[u8]>::len).sum::<usize>() + appends.len() * size_of::<Append>();
        let mut unsent = Unsent { appends, sent_of_first: 0, bytes, next, has_more };
        if unsent.skip(sent) { Ok(unsent) } else { Err(FeedError::Cursor) }
    }

    /// Who may read the chat of each game that has some among these events. Each game is read to
    /// its end, since a line may have been hidden much later.
    async fn chats_in(
        &mut self,
        events: &[FeedEvent],
    ) -> Result<FxHashMap<GameId, GameChat>, FeedError> {
        if self.chats.len() >= MOST_KNOWN_GAMES {
            self.chats.clear();
        }
        let mut found = FxHashMap::default();
        for &FeedEvent { game, ref event, .. } in events {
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
        EventKind::Finished(outcome, _) => {
            Some(if outcome.discs.is_some() { Kind::Othello } else { Kind::Spot })
        }
        _ => None,
    }
}
