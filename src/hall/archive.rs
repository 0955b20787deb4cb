//! Games and the club as streams of the store: writing their events, and replaying them.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::club::{self, BrokenEntry, Register};
use crate::game::record::{self, BadRecord};
use crate::game::{self, BrokenHistory, Event, Findings, Game, GameId, Seq, Summary};
use crate::protocol::{Exploration, Page, Unavailable};
use crate::store::{
    Append, Changes, Cursor, Outage, Records, Store, StoreError, Stream, StreamKind,
};

/// Why a stored game cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("game {game}, event {seq}: {why}")]
    Record { game: GameId, seq: Seq, why: BadRecord },
    #[error(transparent)]
    History(#[from] BrokenHistory),
    #[error("{stream}, event {seq}: {why}")]
    Entry { stream: Stream, seq: Seq, why: BadRecord },
    #[error("{0}, event {1}: it is missing")]
    Gap(Stream, Seq),
    #[error(transparent)]
    Club(#[from] BrokenEntry),
    #[error("the log is damaged, and what is named above was left out")]
    Partial,
}

impl From<&ArchiveError> for Unavailable {
    fn from(error: &ArchiveError) -> Unavailable {
        match error {
            ArchiveError::Store(StoreError::Damaged { .. }) => Unavailable::Damaged,
            _ => Unavailable::CannotRead,
        }
    }
}

fn stream(game: GameId) -> Stream {
    Stream { kind: StreamKind::GAME, id: game.0 }
}

/// The game that a stream holds, unless it is of another kind.
pub fn game_of(stream: Stream) -> Option<GameId> {
    (stream.kind == StreamKind::GAME).then_some(GameId(stream.id))
}

pub fn append(game: GameId, after: Seq, events: &[Event]) -> Append {
    let mut records = Records::for_about(events.len());
    events.iter().for_each(|event| records.push(|out| record::encode(event, out)));
    Append { stream: stream(game), after, records }
}

/// One event of the club.
pub fn entry(kind: StreamKind, id: u64, after: Seq, event: &impl serde::Serialize) -> Append {
    let mut records = Records::default();
    records.push(|out| club::encode(event, out));
    Append { stream: Stream { kind, id }, after, records }
}

/// The events in an append to any stream but a game's.
pub fn entries(append: &Append) -> impl Iterator<Item = Result<club::Entry, ArchiveError>> {
    let stream @ Stream { kind, id } = append.stream;
    append.records.iter().zip(append.after + 1..).map(move |(bytes, seq)| {
        let entry = match kind {
            StreamKind::ACCOUNT => club::decode(bytes).map(|it| club::Entry::Account(id, it)),
            StreamKind::TOURNAMENT => club::decode(bytes).map(|it| club::Entry::Tournament(id, it)),
            StreamKind::TALK => {
                club::decode(bytes).map(|_: club::Remark| club::Entry::Talk(GameId(id)))
            }
            StreamKind::PULSE => club::decode(bytes).map(club::Entry::Beat),
            _ => Err(BadRecord::Newer),
        };
        entry.map_err(|why| ArchiveError::Entry { stream, seq, why })
    })
}

pub fn unavailable(outage: Outage) -> Unavailable {
    if outage == Outage::Full { Unavailable::DiskFull } else { Unavailable::CannotWrite }
}

/// The events in the records that follow event `after`.
pub fn decode(
    game: GameId,
    after: Seq,
    records: &Records,
) -> impl Iterator<Item = Result<Event, ArchiveError>> {
    records.iter().zip(after + 1..).map(move |(bytes, seq)| {
        record::decode(bytes).map_err(|why| ArchiveError::Record { game, seq, why })
    })
}

/// None if there is no such game.
pub async fn load(store: &dyn Store, game: GameId) -> Result<Option<Game>, ArchiveError> {
    let records = store.read(stream(game), 0).await?;
    (records.count() > 0).then(|| begin(game, &records)).transpose()
}

/// The game that is the whole of `records`.
pub fn begin(id: GameId, records: &Records) -> Result<Game, ArchiveError> {
    let mut events = decode(id, 0, records);
    let mut game = game::begin(id, events.next().transpose()?)?;
    extend(&mut game, events).map(|()| game)
}

/// Adds the events of whole commands.
fn extend(
    game: &mut Game,
    events: impl Iterator<Item = Result<Event, ArchiveError>>,
) -> Result<(), ArchiveError> {
    for event in events {
        game::evolve(game, event?)?;
    }
    Ok(game.check_whole()?)
}

/// Adds the summaries of one page of the games that were found.
pub async fn describe(
    store: &dyn Store,
    findings: Findings,
    number: u64,
) -> Result<Exploration, ArchiveError> {
    let Page { entries: listed, has_more, .. } = Page::cut(findings.games.iter().copied(), number);
    let mut entries = Vec::new();
    for game in listed {
        match load(store, game).await {
            // The index may have been saved before the damage came.
            Err(ArchiveError::Store(StoreError::Damaged { .. })) => {}
            loaded => entries.extend(loaded?.as_ref().and_then(Summary::of)),
        }
    }
    Ok(Exploration { findings, page: Page { number, entries, has_more } })
}

/// How much `replay_all` has replayed.
#[derive(Debug, Default)]
pub struct Totals {
    pub games: u64,
    pub events: u64,
}

fn check_follows(append: &Append, length: Seq) -> Result<(), ArchiveError> {
    if append.after == length { Ok(()) } else { Err(ArchiveError::Gap(append.stream, length + 1)) }
}

/// Abandoned games never finish, so this bounds how many are followed at once.
const MOST_FOLLOWED: usize = 50_000;

/// Replays every game and the club, in one pass over the log.
pub async fn replay_all(store: &dyn Store) -> Result<Totals, ArchiveError> {
    let mut totals = Totals::default();
    let mut followed: FxHashMap<GameId, Box<Game>> = FxHashMap::default();
    let (mut replayed_whole, mut lengths) = (FxHashSet::default(), FxHashMap::default());
    let (mut cursor, mut register) = (Cursor::default(), Register::default());
    loop {
        let Changes { appends, next, has_more } = store.changes(&cursor).await?;
        for append in appends {
            let Some(id) = game_of(append.stream) else {
                check_follows(
                    &append,
                    lengths.insert(append.stream, append.last_seq()).unwrap_or(0),
                )?;
                for entry in entries(&append) {
                    register.evolve(&entry?)?;
                }
                continue;
            };
            totals.games += u64::from(append.after == 0);
            totals.events += append.records.count();
            let game = match followed.entry(id) {
                Entry::Vacant(place) if append.after == 0 => {
                    place.insert(Box::new(begin(id, &append.records)?))
                }
                Entry::Occupied(place) => {
                    let game = place.into_mut();
                    check_follows(&append, game.seq())?;
                    extend(game, decode(id, append.after, &append.records))?;
                    game
                }
                Entry::Vacant(_) => {
                    // It was let go, and has grown after all.
                    if replayed_whole.insert(id) {
                        load(store, id).await?;
                    }
                    continue;
                }
            };
            if game.status() == game::Status::Finished {
                followed.remove(&id);
            }
        }
        if !has_more {
            return Ok(totals);
        } else if followed.len() > MOST_FOLLOWED {
            followed.clear();
        }
        cursor = next;
    }
}
