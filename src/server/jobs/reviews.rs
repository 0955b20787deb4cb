//! Gives reviews their threads, and keeps them with the store's caches so that each is made once.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::workers::Workers;
use crate::domain::game::Game;
use crate::engine::{self, Judgement, Progress, Review};
use crate::protocol::Unavailable;
use crate::rules::{Line, Move};
use crate::runtime::{KeyedLock, WorkerPool, blocking};
use crate::server::limits::Lane;
use crate::store::VolumeFiles;

const CACHE: &str = "review";
/// A line's hash chooses one of so many places, which bounds the room that reviews take.
const PLACES: u64 = 1 << 15;
/// Change it with the layout, or with how moves are judged.
const VERSION: &str = "review 1";
/// Each review in progress takes about 16 MB.
const MOST_AT_ONCE: usize = 8;
const MOST_BYTES: u32 = 4 << 10;

/// A judgement's `best`, `lead`, `loss` and `is_exact`.
type Saved = (String, i8, u8, bool);

pub struct Reviews {
    /// None where there is no store.
    files: Option<Arc<dyn VolumeFiles>>,
    workers: Workers,
    under_way: KeyedLock<[u8; 32]>,
}

/// Stops a review when nobody waits for it any more.
struct Waiting(Arc<Progress>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Games with the same start and moves share a review, so what is kept marks no move as given.
fn hash(line: &Line) -> [u8; 32] {
    let mut start = line.clone();
    start.keep_first(0);
    let rows = start.position().rows().collect::<String>();
    let moves = line.moves().iter().map(|(_, played)| played.to_string()).collect::<String>();
    Sha256::digest(format!("{VERSION} {} {rows} {moves}", start.turn().index())).into()
}

fn place(hash: &[u8; 32]) -> u64 {
    u64::from(u16::from_le_bytes([hash[0], hash[1]])) % PLACES
}

/// It fails for a review that is damaged, and for another line's.
fn checksum(hash: &[u8; 32], body: &[u8]) -> [u8; 32] {
    Sha256::digest([hash, body].concat()).into()
}

fn encode(hash: &[u8; 32], review: &Review) -> Vec<u8> {
    let saved =
        review.judgements.iter().map(|it| (it.best.to_string(), it.lead, it.loss, it.is_exact));
    let body = crate::store::repository::to_json(&saved.collect::<Vec<Saved>>());
    [&checksum(hash, &body)[..], &body].concat()
}

fn decode(hash: &[u8; 32], line: &Line, bytes: &[u8]) -> Option<Review> {
    let (_, body) =
        bytes.split_first_chunk().filter(|(sum, body)| **sum == checksum(hash, body))?;
    let saved: Vec<Saved> = crate::store::repository::from_json(body).ok()?;
    let judgement = |(&(seat, played), (best, lead, loss, is_exact)): (_, Saved)| {
        let best = best.parse::<Move>().ok()?;
        Some(Judgement { seat, played, best, lead, loss, is_exact, is_given: false })
    };
    let judgements = line.moves().iter().zip(saved).map(judgement).collect::<Option<_>>()?;
    Some(Review { kind: line.position().kind(), judgements })
}

impl Reviews {
    pub fn new(files: Option<Arc<dyn VolumeFiles>>) -> Reviews {
        let workers = Workers::new(Lane::Review, WorkerPool::side_by_side("reviews", MOST_AT_ONCE));
        Reviews { files, workers, under_way: KeyedLock::default() }
    }

    /// If it has been made.
    pub async fn kept(&self, game: &Game) -> Option<Arc<Review>> {
        let (files, hash) = (self.files.clone()?, hash(game.line()));
        let read = blocking(move || files.read(CACHE, &[(place(&hash), 0..MOST_BYTES)])).await;
        let review = decode(&hash, game.line(), read.ok()?.ok()?.first()?)?;
        Some(Arc::new(review.with_given(game.given_moves())))
    }

    /// Whoever asks for one that is under way waits for that.
    pub async fn make(
        &self,
        game: &Game,
        progress: Arc<Progress>,
    ) -> Result<Arc<Review>, Unavailable> {
        let (hash, _waiting) = (hash(game.line()), Waiting(Arc::clone(&progress)));
        let turn = self.under_way.lock(hash).await;
        if let Some(review) = self.kept(game).await {
            return Ok(review);
        }
        let (line, given, files) = (game.line().clone(), game.given_moves(), self.files.clone());
        let job = move |_| {
            let review = engine::review(&line, &progress)?;
            if let Some(Err(error)) =
                files.map(|it| it.write(CACHE, place(&hash), encode(&hash, &review)))
            {
                tracing::warn!("a review was not kept, so it will be made again: {error}");
            }
            drop(turn);
            Some(Arc::new(review.with_given(given)))
        };
        self.workers.run(job).await?.ok_or(Unavailable::JobFailed)
    }
}
