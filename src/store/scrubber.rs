//! Takes hidden and erased words out of a copy. This is how they leave the disk.

use rustc_hash::FxHashMap;

use super::repository::{MODERATION, from_json, game_of, room_of};
use super::revised::{edit_event, edit_json};
use super::{Append, Store, StoreError};
use crate::domain::game::{GameId, Seq, codec};
use crate::domain::reader::{GameChat, Reader};

/// It must be shown the appends of a `RevisedStore`, in order and from the beginning.
pub struct Scrubber {
    /// It may read all that anybody may.
    reader: Reader,
    /// Who sits where, in the games of those whose words are hidden or erased.
    chats: FxHashMap<GameId, GameChat>,
}

impl Scrubber {
    pub async fn new(source: &dyn Store) -> Result<Scrubber, StoreError> {
        let revisions = source.revisions();
        let mut reader = Reader { reads_all_private_chat: true, revisions, ..Reader::default() };
        for record in source.read(MODERATION, 0).await?.iter() {
            reader.moderation.evolve(from_json(record).ok().as_ref());
        }
        Ok(Scrubber { reader, chats: FxHashMap::default() })
    }

    pub fn scrub(&mut self, append: &mut Append) {
        let first = append.after + 1;
        if let Some(room) = room_of(append.stream) {
            append.records.rewrite(|place, record| {
                edit_json(record, |remark| self.reader.filter_remark(room, first + place, remark))
            });
        } else if let Some(game) = game_of(append.stream) {
            self.note_players(game, append);
            if append.records.iter().any(codec::has_words) {
                append.records.rewrite(|place, record| self.scrubbed(game, first + place, record));
            }
        }
    }

    fn note_players(&mut self, game: GameId, append: &Append) {
        let revisions = &self.reader.revisions;
        let named = append.records.iter().filter(|it| !revisions.is_empty() && codec::has_name(it));
        for event in named.filter_map(|record| codec::decode(record).ok()) {
            let mut chat = self.chats.remove(&game).unwrap_or_else(|| GameChat::unread(game));
            chat.evolve(&event);
            if chat.is_revised(revisions) {
                self.chats.insert(game, chat);
            }
        }
    }

    fn scrubbed(&self, game: GameId, seq: Seq, record: &[u8]) -> Option<Vec<u8>> {
        let unread = GameChat::unread(game);
        let chat = self.chats.get(&game).unwrap_or(&unread);
        edit_event(record, |event| self.reader.filter_event(chat, seq, event))
    }
}
