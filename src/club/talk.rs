//! What the watchers of a game say. It has a stream of its own, which the players do not get.

use std::sync::Arc;

use super::writer::{ClubWriter, Subject};
use crate::game::{GameId, Remark, Seq};
use crate::protocol::{Code, Failure, Unavailable};
use crate::repository::{club_append, from_json};
use crate::store::{Stream, StreamKind};

const LINES_SHOWN: Seq = 50;

pub struct Talk {
    pub writer: Arc<ClubWriter>,
    pub most_lines: Seq,
}

impl Talk {
    pub async fn add(&self, game: GameId, remark: &Remark) -> Result<(), Failure> {
        let added = self.writer.change(Subject::Talk(game), |club| match club.talk_length(game) {
            length if length >= self.most_lines => Err(Failure::new(
                Code::TooManyEvents,
                "The talk at this game is too long for more.",
            )),
            length => Ok((Some(club_append(StreamKind::TALK, game.0, length, remark)), ())),
        });
        added.await
    }

    pub async fn latest(&self, game: GameId) -> Result<Vec<Remark>, Unavailable> {
        let length = self.writer.overview.latest().await?.club.talk_length(game);
        let stream = Stream { kind: StreamKind::TALK, id: game.0 };
        let records = self.writer.store.read(stream, length.saturating_sub(LINES_SHOWN)).await;
        let remarks = records.ok().and_then(|it| it.iter().map(|it| from_json(it).ok()).collect());
        remarks.ok_or(Unavailable::CannotRead)
    }
}
