//! What every projection can do.

use super::volumes::{Read, Volumes};
use crate::domain::game::{Event, GameId, Millis, Seq};
use crate::domain::revision::Revisions;
use crate::store::repository::{self, ClubEvent};
use crate::store::{Append, Stream};

/// A fold of the whole log. A server's readers get clones, so a clone should share most of its
/// memory. Whatever gives a `Read` may wait for the disk or the database.
pub trait Projection: Clone + Send + Sync + 'static {
    /// The name of its checkpoint and its volumes.
    const CHECKPOINT: &'static str;
    /// Whether it has to be shown the moves of solo games.
    const NEEDS_MOVES: bool = false;

    fn new(volumes: Volumes) -> Self;
    fn evolve_game(&mut self, game: GameId, events: &[Event]) -> Read<()>;
    /// Whether it must be shown that game from the start again, before any further event of it.
    fn has_forgotten(&self, _: GameId) -> bool {
        false
    }

    /// Forgets what has grown old. It is called when all that is stored has been folded.
    fn tidy(&mut self, _now: Millis) {}

    fn evolve_club(&mut self, _: &ClubEvent) {}
    /// Changes what it has folded as the revisions after number `applied` say. The events that it is
    /// shown from then on are revised already.
    fn revise(&mut self, _: &Revisions, _applied: Seq) -> Read<()> {
        Ok(())
    }
    /// Notes that a damaged stream will not be shown. Such streams come in order.
    fn leave_out(&mut self, _: Stream) {}

    fn volumes(&self) -> &Volumes;
    /// How much it holds that belongs in volumes, as that many games.
    fn recent(&self) -> usize {
        0
    }
    /// Moves most of what is `recent` into volumes.
    fn write_volumes(&mut self) -> Read<()> {
        Ok(())
    }

    /// How much it holds that never goes into volumes, as that many games.
    fn size(&self) -> usize {
        0
    }
    /// All that is not in volumes.
    fn encode(&self) -> postcard::Result<Vec<u8>>;
    fn decode(volumes: Volumes, input: &[u8]) -> Option<Self>;

    /// Folds these appends. After a failure the projection is of no further use.
    fn fold(&mut self, appends: &[Append]) -> Read<()> {
        let mut events = Vec::new();
        for append in appends {
            match repository::game_of(append.stream) {
                Some(game) => {
                    events.clear();
                    repository::decode_into(&mut events, game, append)?;
                    self.evolve_game(game, &events)?;
                }
                None => {
                    for event in repository::club_events(append) {
                        self.evolve_club(&event?);
                    }
                }
            }
        }
        Ok(())
    }
}
