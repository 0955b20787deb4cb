//! Makes servers on a shared store act as one: each follows what the others append, and learns who
//! is connected to them. With the file log, all of this does nothing.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

use super::floor::Post;
use super::{Hall, Hearers, House, Turn, now};
use crate::club;
use crate::game::{GameId, Millis, Name, Sides, View};
use crate::protocol::Word;
use crate::rules::Seat;
use crate::store::{Changes, Cursor, Lock, Peers, StoreError, StreamKind};

/// How long a lost hint can delay an event.
const POLL: Duration = Duration::from_millis(250);
/// Rolls are exchanged this often, and less as they grow.
const EXCHANGES: std::ops::Range<Duration> = Duration::from_millis(250)..Duration::from_secs(1);
/// How long a command waits for another server or for a roll, before it goes on without.
const COURTESY: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub(super) enum Whisper {
    ToPerson(Name, Word),
    AtGame(GameId, Hearers, Word),
    /// The seat with this index was taken at that time.
    Seated(GameId, usize, Millis),
}

#[derive(Default)]
pub(super) struct RollCall {
    is_wanted: Notify,
    /// How many exchanges have begun, and how many have ended.
    progress: watch::Sender<(u64, u64)>,
}

impl House {
    pub(super) fn peers(&self) -> Option<&dyn Peers> {
        self.clerk.store.peers()
    }

    pub(super) fn whisper(&self, whisper: impl FnOnce() -> Whisper) {
        if let Some((peers, text)) =
            self.peers().and_then(|it| Some((it, serde_json::to_string(&whisper()).ok()?)))
        {
            peers.whisper(text);
        }
    }

    /// Tells every connection that has this name.
    pub fn tell(&self, name: &Name, word: Word) {
        self.whisper(|| Whisper::ToPerson(name.clone(), word.clone()));
        self.lobby.tell(name, word);
    }

    /// Tells whoever a game is meant for. Where that is a seat of the game before, the floor must
    /// be given the post.
    pub(super) fn tell_challenged(&self, view: &View, word: Word) -> Option<Post> {
        let (conditions, host) = (view.conditions(), view.host()?);
        let rival = conditions.challenged()?;
        match conditions.rematch_of().filter(|_| !rival.is_account() && !self.lobby.is_here(rival))
        {
            Some(old) => {
                // The seats are swapped, so the rival has this one in the old game.
                let hearers = Hearers::Seat(host.index());
                self.whisper(|| Whisper::AtGame(old, hearers, word.clone()));
                return Some(Post::Word(old, hearers, Box::new(word)));
            }
            None => self.tell(rival, word),
        }
        None
    }

    /// Returns when this server's lobby has been shown to the others, and theirs seen.
    pub async fn call_roll(&self) {
        if self.peers().is_some() {
            let mut progress = self.roll_call.progress.subscribe();
            let (begun, _) = *progress.borrow();
            self.roll_call.is_wanted.notify_one();
            let _ = timeout(COURTESY, progress.wait_for(|&(_, ended)| ended > begun)).await;
        }
    }
}

/// It lets go only when the others can see the seat that was taken meanwhile.
struct SharedTurn(Arc<House>, Option<Turn>);

impl Drop for SharedTurn {
    fn drop(&mut self) {
        let (house, own) = (Arc::clone(&self.0), self.1.take());
        tokio::spawn(async move {
            house.call_roll().await;
            if let Some(peers) = house.peers() {
                peers.unlock(Lock::Matchmaking).await;
            }
            drop(own);
        });
    }
}

impl Hall {
    /// The sole right to look for an open game and then join or open one. Without it, two who look
    /// at once would each open their own.
    pub async fn matchmaking_turn(&self) -> Turn {
        let own = Box::new(Arc::clone(&self.house.matchmaking).lock_owned().await);
        let Some(peers) = self.house.peers() else { return own };
        let deadline = Instant::now() + COURTESY;
        while Instant::now() < deadline {
            match peers.try_lock(Lock::Matchmaking).await {
                Ok(true) => {
                    let turn = SharedTurn(Arc::clone(&self.house), Some(own));
                    self.house.call_roll().await;
                    return Box::new(turn);
                }
                Ok(false) => sleep(Duration::from_millis(3)).await,
                Err(_) => break,
            }
        }
        own
    }

    /// Takes the seat from whoever has it on another server.
    pub fn displace(&self, game: GameId, sides: Sides) {
        self.house.whisper(|| Whisper::Seated(game, sides.seat().map_or(0, Seat::index), now()));
    }

    /// It returns only if the store has lost what this server has seen, so that nothing in memory can
    /// be trusted. `cursor` is from before any game was loaded.
    pub async fn keep_company(self, cursor: Cursor) -> StoreError {
        let Some(peers) = self.house.peers() else { return std::future::pending().await };
        tokio::select! {
            error = self.follow(peers, cursor) => error,
            never = self.listen(peers) => never,
            never = self.exchange_rolls(peers) => never,
        }
    }

    async fn follow(&self, peers: &dyn Peers, mut cursor: Cursor) -> StoreError {
        loop {
            match self.house.clerk.store.changes(&cursor).await {
                Ok(Changes { mut appends, next, has_more }) => {
                    appends.retain(|append| append.stream.kind == StreamKind::GAME);
                    self.post(Post::Heard(appends));
                    cursor = next;
                    if has_more {
                        continue;
                    }
                }
                Err(StoreError::Rewound) => return StoreError::Rewound,
                Err(_) => {}
            }
            let _ = timeout(POLL, peers.hint()).await;
        }
    }

    async fn listen(&self, peers: &dyn Peers) -> StoreError {
        loop {
            // What cannot be read is from a newer release.
            match serde_json::from_str(&peers.next_whisper().await) {
                Ok(Whisper::ToPerson(name, word)) => self.house.lobby.tell(&name, word),
                Ok(Whisper::AtGame(game, hearers, word)) => {
                    self.post(Post::Word(game, hearers, Box::new(word)))
                }
                Ok(Whisper::Seated(game, seat, at)) => {
                    self.post(Post::Displaced(game, Seat::after(seat), at))
                }
                Err(_) => {}
            }
        }
    }

    async fn exchange_rolls(&self, peers: &dyn Peers) -> StoreError {
        let House { lobby, roll_call, .. } = &*self.house;
        loop {
            roll_call.progress.send_modify(|(begun, _)| *begun += 1);
            let mut roll = Vec::new();
            club::encode(&lobby.roll(), &mut roll);
            let mut bytes = roll.len();
            if let Ok(rolls) = peers.exchange(roll).await {
                bytes += rolls.iter().map(Vec::len).sum::<usize>();
                let rolls = rolls.iter().filter_map(|roll| club::decode(roll).ok()).collect();
                // The whisper that should have told of these was lost.
                for (game, seat, at) in lobby.adopt(rolls, now()) {
                    self.post(Post::Displaced(game, seat, at));
                }
            }
            roll_call.progress.send_modify(|(begun, ended)| *ended = *begun);
            // However often it is asked for, it may take only a small share of the time.
            let rest = Duration::from_nanos(200) * bytes as u32;
            sleep(rest.min(EXCHANGES.end)).await;
            let _ = timeout(
                (10 * rest).clamp(EXCHANGES.start, EXCHANGES.end),
                roll_call.is_wanted.notified(),
            )
            .await;
        }
    }
}
