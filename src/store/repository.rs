//! Games and the club as streams of the store: writing their events, and replaying them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::domain::account::AccountEvent;
use crate::domain::game::codec::{self, BadRecord};
use crate::domain::game::{
    self, BrokenHistory, Event, Game, GameId, Heartbeat, Remark, Seq, Summary,
};
use crate::domain::moderation::{ModerationEvent, Room};
use crate::domain::people::PeopleEvent;
use crate::domain::revision::RevisionEvent;
use crate::domain::tournament::TournamentEvent;
use crate::protocol::{Page, Unavailable};
use crate::runtime::blocking;
use crate::store::{Append, Records, Store, StoreError, Stream, StreamKind, WriteFailure};

/// A game with more events than this is replayed on another thread.
const MOST_REPLAYED_IN_PLACE: u64 = 500;

pub const LOBBY_CHAT: Stream = Stream { kind: StreamKind::LOBBY, id: 1 };
pub const MODERATION: Stream = Stream { kind: StreamKind::LOBBY, id: 2 };
pub const PEOPLE: Stream = Stream { kind: StreamKind::LOBBY, id: 3 };
pub const REVISIONS: Stream = Stream { kind: StreamKind::LOBBY, id: 4 };

/// An event of any stream but a game's, with the stream's number.
#[derive(Clone, Debug)]
pub enum ClubEvent {
    Account(u64, AccountEvent),
    Tournament(u64, TournamentEvent),
    Talk(Room),
    /// None for one that is lost.
    Moderation(Option<ModerationEvent>),
    /// None for one that is lost.
    People(Option<PeopleEvent>),
    Heartbeat(Heartbeat),
    /// No projection keeps it.
    HostKey,
    /// The store folds these itself.
    Revision,
}

/// The one event of the host key's stream.
#[derive(Serialize, Deserialize)]
pub struct HostKeyMade {
    pub ed25519_seed: [u8; 32],
}

/// Why a stored game cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum RepositoryError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("game {game}, event {seq}: {why}")]
    Record { game: GameId, seq: Seq, why: BadRecord },
    #[error(transparent)]
    History(#[from] BrokenHistory),
    #[error("{stream}, event {seq}: {why}")]
    ClubRecord { stream: Stream, seq: Seq, why: BadRecord },
    #[error("{0}, event {1}: it is missing")]
    Gap(Stream, Seq),
    #[error("{0} lacks its first event")]
    Headless(Stream),
    #[error("volume {0:016x} of an index is missing or damaged")]
    Volume(u64),
    #[error(transparent)]
    Job(#[from] Unavailable),
    #[error("the log is damaged, and what is named above was left out")]
    Partial,
}

/// The club's events are rare beside moves, so they are stored as JSON, which describes itself.
pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    // Our types have only string keys.
    serde_json::to_vec(value).unwrap_or_default()
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, BadRecord> {
    serde_json::from_slice(bytes)
        .map_err(|it| if it.is_data() { BadRecord::Newer } else { BadRecord::Malformed })
}

pub fn stream(game: GameId) -> Stream {
    Stream { kind: StreamKind::GAME, id: game.0 }
}

/// The game that a stream holds, unless it is of another kind.
pub fn game_of(stream: Stream) -> Option<GameId> {
    (stream.kind == StreamKind::GAME).then_some(GameId(stream.id))
}

pub fn game_append(game: GameId, after: Seq, events: &[Event]) -> Append {
    let mut records = Records::for_about(events.len());
    for event in events {
        records.push(|out| codec::encode(event, out));
    }
    Append::new(stream(game), after, records)
}

/// One event of the club.
pub fn club_append(kind: StreamKind, id: u64, after: Seq, event: &impl Serialize) -> Append {
    Append::new(Stream { kind, id }, after, Records::from_iter([&to_json(event)[..]]))
}

/// The room whose lines a stream holds, unless it is of another kind.
pub fn room_of(stream: Stream) -> Option<Room> {
    match stream.kind {
        StreamKind::TALK => Some(Room::Talk(GameId(stream.id))),
        _ => (stream == LOBBY_CHAT).then_some(Room::Lobby),
    }
}

/// The events in an append to any stream but a game's.
pub fn club_events(append: &Append) -> impl Iterator<Item = Result<ClubEvent, RepositoryError>> {
    let stream @ Stream { kind, id } = append.stream;
    append.records.iter().zip(append.after + 1..).map(move |(bytes, seq)| {
        let event = match kind {
            StreamKind::ACCOUNT => from_json(bytes).map(|it| ClubEvent::Account(id, it)),
            StreamKind::TOURNAMENT => from_json(bytes).map(|it| ClubEvent::Tournament(id, it)),
            _ if let Some(room) = room_of(stream) => {
                from_json(bytes).map(|_: Remark| ClubEvent::Talk(room))
            }
            _ if stream == MODERATION => from_json(bytes).map(|it| ClubEvent::Moderation(Some(it))),
            _ if stream == PEOPLE => from_json(bytes).map(|it| ClubEvent::People(Some(it))),
            _ if stream == REVISIONS => {
                from_json(bytes).map(|_: RevisionEvent| ClubEvent::Revision)
            }
            StreamKind::HEARTBEAT => from_json(bytes).map(ClubEvent::Heartbeat),
            StreamKind::HOST_KEY => from_json(bytes).map(|_: HostKeyMade| ClubEvent::HostKey),
            _ => Err(BadRecord::Newer),
        };
        event.map_err(|why| RepositoryError::ClubRecord { stream, seq, why })
    })
}

pub fn unavailable(failure: WriteFailure) -> Unavailable {
    if failure == WriteFailure::Full { Unavailable::DiskFull } else { Unavailable::CannotWrite }
}

/// The events in the records that follow event `after`.
pub fn decode(
    game: GameId,
    after: Seq,
    records: &Records,
) -> impl Iterator<Item = Result<Event, RepositoryError>> {
    records.iter().zip(after + 1..).map(move |(bytes, seq)| {
        codec::decode(bytes).map_err(|why| RepositoryError::Record { game, seq, why })
    })
}

/// The same for a whole append. It is quicker, as no large error is carried with each event.
pub fn decode_into(
    events: &mut Vec<Event>,
    game: GameId,
    append: &Append,
) -> Result<(), RepositoryError> {
    for (bytes, seq) in append.records.iter().zip(append.after + 1..) {
        match codec::decode(bytes) {
            Ok(event) => events.push(event),
            Err(why) => return Err(RepositoryError::Record { game, seq, why }),
        }
    }
    Ok(())
}

/// None if there is no such game.
pub async fn load(store: &dyn Store, game: GameId) -> Result<Option<Game>, RepositoryError> {
    let records = store.read(stream(game), 0).await?;
    match records.count() {
        0 => Ok(None),
        1..=MOST_REPLAYED_IN_PLACE => begin(game, &records).map(Some),
        _ => blocking(move || begin(game, &records)).await?.map(Some),
    }
}

/// The same for a server, which tells the operator the cause and the client only its kind.
pub async fn load_to_serve(store: &dyn Store, game: GameId) -> Result<Option<Game>, Unavailable> {
    load(store, game).await.map_err(|error| match error {
        // The store has reported these two, once.
        RepositoryError::Store(StoreError::Damaged { .. }) => Unavailable::Damaged,
        RepositoryError::Store(StoreError::Database { .. }) => Unavailable::CannotRead,
        error => {
            tracing::error!("game {game} cannot be served: {error}");
            if matches!(error, RepositoryError::History(_)) {
                Unavailable::CannotReplay
            } else {
                Unavailable::CannotRead
            }
        }
    })
}

/// The game that is the whole of `records`.
pub fn begin(id: GameId, records: &Records) -> Result<Game, RepositoryError> {
    let mut events = decode(id, 0, records);
    let mut game = game::begin(id, events.next().transpose()?)?;
    extend(&mut game, events).map(|()| game)
}

/// Adds the events of whole commands.
pub fn extend(
    game: &mut Game,
    events: impl Iterator<Item = Result<Event, RepositoryError>>,
) -> Result<(), RepositoryError> {
    for event in events {
        game::evolve(game, event?)?;
    }
    Ok(game.check_whole()?)
}

/// The summaries of the games that were found.
pub async fn describe(store: &dyn Store, games: &Page<GameId>) -> Result<Page, RepositoryError> {
    let mut entries = Vec::new();
    for &game in &games.entries {
        match load(store, game).await {
            // The projection may have been saved before the damage came.
            Err(RepositoryError::Store(StoreError::Damaged { .. })) => {}
            loaded => entries.extend(loaded?.as_ref().and_then(Summary::of)),
        }
    }
    Ok(Page { number: games.number, entries, has_more: games.has_more })
}
