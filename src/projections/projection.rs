//! What every projection can do.

use crate::game::{Event, GameId};
use crate::repository::{self, ClubEvent, RepositoryError};
use crate::store::{Append, Stream};

/// A server's readers get clones, so a clone should share most of its memory.
pub trait Projection: Clone + Default + Send + Sync + 'static {
    /// A change to the checkpoint's layout takes a new name, and the projection is then rebuilt.
    const CHECKPOINT: &'static str;

    fn evolve_game(&mut self, game: GameId, events: &[Event]);
    fn evolve_club(&mut self, _: &ClubEvent) {}
    /// It is shown none of this stream, which is damaged. These come in order.
    fn leave_out(&mut self, _: Stream) {}
    /// About how many games it holds.
    fn size(&self) -> usize;
    fn encode(&self, out: &mut Vec<u8>);
    fn decode(bytes: &[u8]) -> Option<Self>;

    /// Nothing is folded until all is decoded, so that a retry folds nothing twice.
    fn fold(&mut self, appends: &[Append]) -> Result<(), RepositoryError> {
        let (mut events, mut games, mut club) = (Vec::new(), Vec::new(), Vec::new());
        for append in appends {
            let Some(game) = repository::game_of(append.stream) else {
                club.extend(repository::club_events(append).collect::<Result<Vec<_>, _>>()?);
                continue;
            };
            let first = events.len();
            for event in repository::decode(game, append.after, &append.records) {
                events.push(event?);
            }
            games.push((game, first..events.len()));
        }
        games.into_iter().for_each(|(game, range)| self.evolve_game(game, &events[range]));
        club.iter().for_each(|event| self.evolve_club(event));
        Ok(())
    }
}
