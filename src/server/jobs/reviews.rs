//! Gives reviews their threads, and keeps them with the store's caches so that each is made once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::stop::StopOnDrop;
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
const VERSION: &str = "review 3";
/// Each review in progress takes about 2 MB.
const MOST_AT_ONCE: usize = 8;
const MOST_BYTES: u32 = 4 << 10;

/// What is kept of a judgement. The rest follows from the line.
#[derive(Serialize, Deserialize)]
struct SavedJudgement {
    best: String,
    lead: i8,
    loss: u8,
    is_exact: bool,
}

pub struct Reviews {
    /// None where there is no store.
    files: Option<Arc<dyn VolumeFiles>>,
    workers: Workers,
    under_way: KeyedLock<[u8; 32]>,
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

/// A sum that differs for a review that is damaged, and for another line's.
fn checksum(hash: &[u8; 32], body: &[u8]) -> [u8; 32] {
    Sha256::digest([hash, body].concat()).into()
}

fn encode(hash: &[u8; 32], review: &Review) -> Vec<u8> {
    let saved = review.judgements.iter().map(|judgement| SavedJudgement {
        best: judgement.best.to_string(),
        lead: judgement.lead,
        loss: judgement.loss,
        is_exact: judgement.is_exact,
    });
    let body = postcard::to_stdvec(&saved.collect::<Vec<_>>()).unwrap_or_default();
    [&checksum(hash, &body)[..], &body].concat()
}

fn decode(hash: &[u8; 32], line: &Line, bytes: &[u8]) -> Option<Review> {
    let (sum, body) = bytes.split_first_chunk()?;
    if *sum != checksum(hash, body) {
        return None;
    }
    let saved: Vec<SavedJudgement> = postcard::from_bytes(body).ok()?;
    let mut judgements = Vec::new();
    for (&(seat, played), SavedJudgement { best, lead, loss, is_exact }) in
        line.moves().iter().zip(saved)
    {
        let best = best.parse::<Move>().ok()?;
        judgements.push(Judgement {
            seat,
            played,
            best,
            lead,
            loss,
            is_exact,
            is_given: false,
            flaw: None,
        });
    }
    Some(Review::new(line, judgements))
}

impl Reviews {
    pub fn new(files: Option<Arc<dyn VolumeFiles>>) -> Reviews {
        let workers = Workers::new(Lane::Review, WorkerPool::side_by_side("reviews", MOST_AT_ONCE));
        Reviews { files, workers, under_way: KeyedLock::default() }
    }

    /// The game's review, if it has been made.
    pub async fn kept(&self, game: &Game) -> Option<Arc<Review>> {
        let files = self.files.clone()?;
        let hash = hash(game.line());
        let read = blocking(move || files.read(CACHE, &[(place(&hash), 0..MOST_BYTES)])).await;
        let review = decode(&hash, game.line(), read.ok()?.ok()?.first()?)?;
        Some(Arc::new(review.with_given(game.given_moves())))
    }

    /// Makes the review, or waits for the same one that is under way.
    pub async fn make(
        &self,
        game: &Game,
        progress: Arc<Progress>,
    ) -> Result<Arc<Review>, Unavailable> {
        let hash = hash(game.line());
        let _stop = StopOnDrop(Arc::clone(&progress));
        let turn = self.under_way.lock(hash).await;
        if let Some(review) = self.kept(game).await {
            return Ok(review);
        }
        let line = game.line().clone();
        let given = game.given_moves();
        let files = self.files.clone();
        let job = move |_| {
            let review = engine::review(&line, &progress)?;
            if let Some(files) = files
                && let Err(error) = files.write(CACHE, place(&hash), encode(&hash, &review))
            {
                tracing::warn!("a review was not kept, so it will be made again: {error}");
            }
            drop(turn);
            Some(Arc::new(review.with_given(given)))
        };
        self.workers.run(job).await?.ok_or(Unavailable::JobFailed)
    }
}
