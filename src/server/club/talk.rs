//! The lobby's chat, and what the watchers of a game say. Each room has a stream of its own.

use std::sync::Arc;

use super::writer::{ClubWriter, Subject};
use crate::domain::game::{Remark, Seq};
use crate::domain::moderation::Room;
use crate::protocol::{Code, Failure, Unavailable};
use crate::store::repository::{LOBBY_CHAT, club_append, from_json};
use crate::store::{Stream, StreamKind};

const LINES_SHOWN: Seq = 50;

pub struct Talk {
    pub writer: Arc<ClubWriter>,
    /// The most lines that the talk at one game may have.
    pub most_lines: Seq,
}

fn stream(room: Room) -> Stream {
    match room {
        Room::Lobby => LOBBY_CHAT,
        Room::Talk(game) | Room::Log(game) => Stream { kind: StreamKind::TALK, id: game.0 },
    }
}

impl Talk {
    /// Logs a line, and gives its number.
    pub async fn add(&self, room: Room, remark: &Remark) -> Result<Seq, Failure> {
        let Stream { kind, id } = stream(room);
        let added = self.writer.change(Subject::Talk(room), |club| match club.talk_length(room) {
            length if length >= self.most_lines && room != Room::Lobby => Err(Failure::new(
                Code::TooManyEvents,
                "The talk at this game is too long for more.",
            )),
            length => Ok((Some(club_append(kind, id, length, remark)), length + 1)),
        });
        added.await
    }

    /// A room's latest lines, each with its number and as it was said. The reader's view takes out
    /// those that are hidden.
    pub async fn latest(&self, room: Room) -> Result<Vec<(Seq, Remark)>, Unavailable> {
        let club = &self.writer.overview.latest().await?.club;
        let before = club.talk_length(room).saturating_sub(LINES_SHOWN);
        let records =
            self.writer.store.read(stream(room), before).await.or(Err(Unavailable::CannotRead))?;
        let read = |(line, bytes)| Ok((line, from_json(bytes).or(Err(Unavailable::CannotRead))?));
        (before + 1..).zip(records.iter()).map(read).collect()
    }
}
