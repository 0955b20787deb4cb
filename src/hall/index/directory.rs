//! The one index that a server keeps current: every game's summary, and all of the club.

use bytes::{Buf, BufMut};

use super::Fold;
use super::catalog::Catalog;
use crate::club::{self, Entry, Register, Score};
use crate::game::{Event, Fact, GameId, Series};
use crate::store::{Stream, StreamKind};

#[derive(Default)]
pub struct Directory {
    pub catalog: Catalog,
    pub club: Register,
}

impl Fold for Directory {
    const CACHE: &'static str = "directory-2";

    fn evolve(&mut self, game: GameId, event: &Event) {
        self.catalog.evolve(game, event);
        if let Fact::Finished(outcome) = &event.fact
            && let Some(summary) = self.catalog.get(game)
            && let Some(Series::Round { .. }) = summary.conditions().series
        {
            self.club.results.insert(game, (Score::of(outcome), event.at));
        }
    }

    fn evolve_club(&mut self, entry: &Entry) {
        if let Err(broken) = self.club.evolve(entry) {
            tracing::error!("{broken}, and is left out");
        }
    }

    fn leave_out(&mut self, Stream { kind, id }: Stream) {
        match kind {
            StreamKind::ACCOUNT => self.club.last_damaged_account = id,
            StreamKind::TOURNAMENT => self.club.last_damaged_tournament = id,
            _ => {}
        }
    }

    fn size(&self) -> usize {
        self.catalog.len() + 10 * self.club.accounts.len()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let mut club = Vec::new();
        club::encode(&self.club, &mut club);
        out.put_u64_le(club.len() as u64);
        out.put_slice(&club);
        self.catalog.encode(out);
    }

    fn decode(mut bytes: &[u8]) -> Option<Directory> {
        let length = usize::try_from(bytes.try_get_u64_le().ok()?).ok()?;
        let club = club::decode(bytes.split_off(..length)?).ok()?;
        Some(Directory { catalog: Catalog::decode(bytes)?, club })
    }
}
