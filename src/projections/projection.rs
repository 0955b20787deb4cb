//! What every projection can do.

use bytes::Bytes;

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
    fn decode(bytes: Bytes) -> Option<Self>;

    /// Nothing is folded until all is decoded, so that a retry folds nothing twice.
    fn fold(&mut self, appends: &[Append]) -> Result<(), RepositoryError> {
        let count: u64 = appends.iter().map(|append| append.records.count()).sum();
        let (mut events, mut games) =
            (Vec::with_capacity(count as usize), Vec::with_capacity(appends.len()));
        let mut club = Vec::new();
        for append in appends {
            let Some(game) = repository::game_of(append.stream) else {
                club.extend(repository::club_events(append).collect::<Result<Vec<_>, _>>()?);
                continue;
            };
            let first = events.len();
            repository::decode_into(&mut events, game, append)?;
            games.push((game, first..events.len()));
        }
        games.into_iter().for_each(|(game, range)| self.evolve_game(game, &events[range]));
        club.iter().for_each(|event| self.evolve_club(event));
        Ok(())
    }
}
