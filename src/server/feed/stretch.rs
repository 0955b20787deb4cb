//! Some of the feed. It becomes lines only as it is sent, for whoever is reading then.

use rustc_hash::FxHashMap;

use crate::domain::game::{Event, GameId, Seq};
use crate::domain::reader::{GameChat, Reader};
use crate::formats::json;
use crate::protocol::cursor_notice;
use crate::rules::Kind;

const USUAL_LINE_BYTES: usize = 100;

pub(super) struct FeedEvent {
    pub game: GameId,
    pub kind: Kind,
    pub seq: Seq,
    pub event: Event,
}

pub struct Stretch {
    pub(super) events: Vec<FeedEvent>,
    /// Who may read the chat of each game that has some among the events.
    pub(super) chats: FxHashMap<GameId, GameChat>,
    /// The cursor that follows the events.
    pub(super) cursor: String,
    /// The log had no more.
    pub is_live: bool,
}

impl Stretch {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// A line of JSON for each event.
    pub fn lines(self, reader: &Reader) -> Vec<u8> {
        let mut lines = Vec::with_capacity(USUAL_LINE_BYTES * (self.events.len() + 1));
        for FeedEvent { game, kind, seq, mut event } in self.events {
            if let Some(chat) = self.chats.get(&game) {
                reader.filter_event(chat, seq, &mut event);
            }
            json::put_events(&mut lines, game, kind, seq - 1, &[event]);
        }
        lines
    }

    pub fn lines_and_cursor(self, reader: &Reader) -> Vec<u8> {
        let (cursor, is_live) = (self.cursor.clone(), self.is_live);
        let mut lines = self.lines(reader);
        cursor_notice(&mut lines, &cursor, is_live);
        lines
    }
}
