//! The games in memory, who is at them, and the club around them. Clients send orders here, and
//! get mail back.

pub mod archive;
mod attendance;
mod cluster;
mod crier;
mod floor;
mod housekeeping;
pub mod import;
pub mod index;
mod lobby;
mod mailbox;
pub mod office;
mod order;
pub mod retract;
mod serve;
mod table;
mod thinker;
mod vigil;
mod workshop;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::sync::{Mutex, mpsc};

use crate::game::{Game, GameId, Millis, Openings, Seq, View};
use crate::protocol::{Denial, Exploration, Unavailable, Word};
use crate::rules::{Seat, othello};
use crate::store::{Store, StreamKind};
pub use attendance::Hearers;
use cluster::{RollCall, Whisper};
use crier::Crier;
use floor::{Floor, Post};
use index::{Directory, Kept};
use lobby::Lobby;
pub use mailbox::{Client, Mail, Tidings};
use office::clerk::Clerk;
use office::heart::Heart;
use office::passwords::Passwords;
pub use order::{Answer, Denied, Joining, Op, Opening, Order, Proof, Served, Turn};
pub use thinker::Problem;
use thinker::Thinker;

/// The limits that concern games rather than connections.
#[derive(Clone, Copy, Debug)]
pub struct HouseRules {
    pub max_events: Seq,
    /// How long a game waits for its second player.
    pub expire_after: Duration,
    /// How long a player who is to move may be gone before the game can be claimed.
    pub abandon_after: Duration,
}

/// What the floor and every connection share.
pub struct House {
    pub rules: HouseRules,
    pub clerk: Clerk,
    pub lobby: Lobby,
    pub passwords: Passwords,
    pub thinker: Thinker,
    openings: Kept<Openings>,
    heart: Heart,
    crier: Crier,
    matchmaking: Arc<Mutex<()>>,
    roll_call: RollCall,
}

/// The way into the hall.
#[derive(Clone)]
pub struct Hall {
    /// Unbounded, because each connection bounds what it has in flight.
    floor: mpsc::UnboundedSender<Post>,
    pub house: Arc<House>,
}

impl Hall {
    /// Gives the hall and the work that serves it, which ends when every handle is dropped.
    pub fn open(store: Arc<dyn Store>, rules: HouseRules) -> (Hall, impl Future<Output = ()>) {
        let (posts, inbox) = mpsc::unbounded_channel();
        let (crier, crying) = Crier::new();
        let house = Arc::new(House {
            rules,
            openings: Kept::new(Arc::clone(&store)),
            clerk: Clerk::new(store),
            lobby: Lobby::default(),
            passwords: Passwords::new(),
            thinker: Thinker::new(),
            heart: Heart::new(),
            crier,
            matchmaking: Arc::default(),
            roll_call: RollCall::default(),
        });
        let floor = Floor::new(Arc::clone(&house));
        let work = async {
            tokio::spawn(crying);
            floor.run(inbox).await;
        };
        (Hall { floor: posts, house }, work)
    }

    fn post(&self, post: Post) {
        // The floor outlives every handle.
        let _ = self.floor.send(post);
    }

    /// Each game takes its orders in the order given.
    pub fn submit(&self, orders: Vec<Order>) {
        self.post(Post::Orders(orders));
    }

    /// One order from nobody in particular.
    pub async fn ask(&self, game: GameId, op: Op) -> Answer {
        let from = Client::new();
        self.submit(vec![Order { game, op, from: from.clone(), ticket: 0, at: now() }]);
        let mut mail = Vec::new();
        while mail.is_empty() {
            from.wait().await;
            from.collect(&mut mail);
        }
        match mail.pop() {
            Some(Mail::Answer { answer, .. }) => answer,
            _ => Err(Denied { why: Denial::Unavailable(Unavailable::CannotWrite), view: None }),
        }
    }

    pub fn tell_at(&self, game: GameId, hearers: Hearers, word: Word) {
        self.house.whisper(|| Whisper::AtGame(game, hearers, word.clone()));
        self.post(Post::Word(game, hearers, Box::new(word)));
    }

    pub fn tell_challenged(&self, view: &View, word: Word) {
        self.house.tell_challenged(view, word).into_iter().for_each(|post| self.post(post));
    }

    /// Brings the bans up to date if an account has a seat at the game, since a key takes that seat
    /// with no login.
    pub async fn refresh_bans(&self, game: GameId) -> Result<(), Unavailable> {
        let Ok(served) = self.ask(game, Op::Look { moves: None }).await else { return Ok(()) };
        let names = Seat::BOTH.map(|seat| served.update.view.name(seat));
        if names.iter().flatten().any(|name| name.is_account()) {
            let house = Arc::clone(&self.house);
            self.consult(move |directory| house.lobby.enforce(&directory.club)).await?;
        }
        Ok(())
    }

    pub async fn allot(&self) -> Result<GameId, Unavailable> {
        let allotted = self.house.clerk.store.allot(StreamKind::GAME).await;
        allotted.map(GameId).or(Err(Unavailable::CannotWrite))
    }

    /// Puts a question to the directory, as of everything that is durable now.
    pub async fn consult<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Directory) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        self.house.clerk.directory.consult(question).await
    }

    /// A copy of a game as it stands.
    pub async fn game(&self, game: GameId) -> Result<Game, Denied> {
        let unreadable = Denied { why: Denial::Unavailable(Unavailable::CannotRead), view: None };
        self.ask(game, Op::Copy).await?.copy.map(|copy| *copy).ok_or(unreadable)
    }

    pub async fn explore(
        &self,
        position: othello::Position,
        page: u64,
    ) -> Result<Exploration, Unavailable> {
        let House { openings, clerk, .. } = &*self.house;
        let findings = openings.consult(move |openings| openings.explore(position)).await?;
        archive::describe(&*clerk.store, findings, page).await.or(Err(Unavailable::CannotRead))
    }

    /// After an import, so that the first search and the next start are quick.
    pub async fn checkpoint_indexes(&self) {
        tokio::join!(self.house.clerk.directory.checkpoint(), self.house.openings.checkpoint());
    }
}

pub fn now() -> Millis {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as Millis)
}
