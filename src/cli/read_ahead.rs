//! Reads and replays a record file on other threads, while an import stores the games before.

use tokio::task::{JoinHandle, spawn_blocking};

use super::record_file::RecordFile;
use crate::domain::game::Millis;
use crate::formats::records::{Fault, Found, Likeness, Note};
use crate::server::games::import::Candidate;

/// A game for the store, and what there is to note about it.
pub struct Replayed {
    pub game: Candidate,
    pub likeness: Likeness,
    pub notes: Vec<Note>,
}

pub type Piece = Vec<Result<Replayed, Fault>>;

/// Reads and replays the file's next games, while those before them are stored.
pub fn read_ahead(
    mut file: RecordFile,
    now: Millis,
) -> JoinHandle<(RecordFile, anyhow::Result<Piece>)> {
    spawn_blocking(move || {
        let piece = file.next_games().map(|found| replay_all(found, now));
        (file, piece)
    })
}

/// Replaying is most of an import's work, so a second thread does half of it.
fn replay_all(mut found: Vec<Found>, now: Millis) -> Piece {
    let prepare = |game: Found| {
        let game = game.replay(now)?;
        Ok(Replayed { game: Candidate::new(&game), likeness: game.likeness, notes: game.notes })
    };
    let replay = |games: Vec<Found>| games.into_iter().map(prepare).collect::<Vec<_>>();
    let later = found.split_off(found.len() / 2);
    std::thread::scope(|scope| {
        let second = scope.spawn(|| replay(later));
        let mut replayed = replay(found);
        replayed.extend(second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        replayed
    })
}
