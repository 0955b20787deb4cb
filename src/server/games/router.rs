//! The way to a game: its number says which shard owns it.

use std::sync::Arc;

use tokio::sync::{Notify, mpsc, oneshot};

use super::request::{Operation, Request};
use crate::domain::game::{Command, Game, GameId, Seq, View};
use crate::protocol::{ClubNotice, Failure, Unavailable};
use crate::rules::Seat;
use crate::runtime::now;
use crate::server::limits::payer;
use crate::server::presence::{
    Audience, Mail, Mailbox, PeerMessage, Presence, Response, SeatTakenAt,
};
use crate::store::{Append, Store, StreamKind};

/// Which of the games that are in memory.
#[derive(Clone)]
pub enum WhichGames {
    Among(Arc<[GameId]>),
    /// The next few of a round that covers them all.
    NextFew,
}

/// What a shard is sent.
pub enum ShardMessage {
    Requests(Vec<Request>),
    Notice(GameId, Audience, Box<ClubNotice>),
    /// These games have a clock running or the bot to move, so they must be in memory.
    Wake(Vec<GameId>),
    Lengths(WhichGames, oneshot::Sender<Vec<(GameId, Seq)>>),
    /// What has been appended to games, by any server.
    Appended(Vec<Append>),
    /// The seat was taken back on another server.
    SeatTaken(GameId, Seat, SeatTakenAt),
    Ping(oneshot::Sender<()>),
}

pub struct Router {
    /// Unbounded, because each connection bounds what it has in flight.
    shards: Vec<mpsc::UnboundedSender<ShardMessage>>,
    store: Arc<dyn Store>,
    presence: Arc<Presence>,
    /// Wakes its waiters when a shard has had something stored.
    pub appended: Notify,
}

impl Router {
    /// Gives the router, and the inbox of each shard.
    pub fn new(
        shards: usize,
        store: Arc<dyn Store>,
        presence: Arc<Presence>,
    ) -> (Arc<Router>, Vec<mpsc::UnboundedReceiver<ShardMessage>>) {
        let (shards, inboxes) = (0..shards.max(1)).map(|_| mpsc::unbounded_channel()).unzip();
        (Arc::new(Router { shards, store, presence, appended: Notify::new() }), inboxes)
    }

    fn owner(&self, game: GameId) -> usize {
        (game.0 % self.shards.len() as u64) as usize
    }

    fn send(&self, game: GameId, message: ShardMessage) {
        // A shard that has ended stops the server.
        let _ = self.shards[self.owner(game)].send(message);
    }

    /// Sends each shard its own items in one message, and in the order given.
    fn scatter<T>(
        &self,
        mut items: Vec<T>,
        game: fn(&T) -> GameId,
        message: fn(Vec<T>) -> ShardMessage,
    ) {
        while let Some(first) = items.first().map(game) {
            if self.shards.len() == 1 {
                return self.send(first, message(items));
            }
            let others =
                items.extract_if(.., |it| self.owner(game(it)) != self.owner(first)).collect();
            self.send(first, message(std::mem::replace(&mut items, others)));
        }
    }

    pub fn submit(&self, requests: Vec<Request>) {
        self.scatter(requests, |request| request.game, ShardMessage::Requests);
    }

    /// Takes a connection from these games, with no response.
    pub fn disconnect(&self, mailbox: &Mailbox, games: impl IntoIterator<Item = GameId>) {
        let arrived_at = now();
        let request = |game| Request {
            game,
            operation: Operation::Disconnect,
            from: Some(mailbox.clone()),
            ticket: 0,
            arrived_at,
        };
        self.submit(games.into_iter().map(request).collect());
    }

    pub fn wake(&self, games: Vec<GameId>) {
        self.scatter(games, |&game| game, ShardMessage::Wake);
    }

    /// How many events this server has of each of those games.
    pub async fn lengths(&self, wanted: WhichGames) -> Vec<(GameId, Seq)> {
        let mut lengths = Vec::new();
        for shard in &self.shards {
            let (answer, answered) = oneshot::channel();
            let _ = shard.send(ShardMessage::Lengths(wanted.clone(), answer));
            lengths.extend(answered.await.unwrap_or_default());
        }
        lengths
    }

    pub fn note_appended(&self, appends: Vec<Append>) {
        self.scatter(appends, |append| GameId(append.stream.id), ShardMessage::Appended);
    }

    pub fn note_seat_taken(&self, game: GameId, seat: Seat, taken_at: SeatTakenAt) {
        self.send(game, ShardMessage::SeatTaken(game, seat, taken_at));
    }

    /// One request from nobody who is at the game.
    pub async fn ask(&self, game: GameId, operation: Operation) -> Result<Response, Failure> {
        let mailbox = Mailbox::new(payer());
        let from = Some(mailbox.clone());
        self.submit(vec![Request { game, operation, from, ticket: 0, arrived_at: now() }]);
        mailbox.wait().await;
        let mut mail = Vec::new();
        mailbox.collect(&mut mail);
        match mail.pop() {
            Some(Mail::Response(_, response)) => response,
            _ => Err(Failure::in_doubt()),
        }
    }

    pub async fn apply(&self, game: GameId, command: Command) -> Result<Response, Failure> {
        self.ask(game, Operation::apply(command)).await
    }

    pub async fn view(&self, game: GameId) -> Result<View, Failure> {
        Ok(self.ask(game, Operation::LOOK).await?.update.view.clone())
    }

    pub async fn copy(&self, game: GameId) -> Result<Game, Failure> {
        Ok(*self.ask(game, Operation::Copy).await?.copy.ok_or(Unavailable::CannotRead)?)
    }

    /// A number for a new game.
    pub async fn allot(&self) -> Result<GameId, Unavailable> {
        self.store.allot(StreamKind::GAME).await.map(GameId).or(Err(Unavailable::CannotWrite))
    }

    /// A time that is later than any at which a seat was taken before.
    pub async fn seating_time(&self) -> Result<SeatTakenAt, Unavailable> {
        let Some(peers) = self.store.peers() else { return Ok(SeatTakenAt::default()) };
        peers.clock().await.map(SeatTakenAt).or(Err(Unavailable::CannotWrite))
    }

    /// Tells those at a game, on any server.
    pub fn tell(&self, game: GameId, audience: Audience, notice: ClubNotice) {
        self.presence.tell_peers(|| PeerMessage::AtGame(game, audience, notice.clone()));
        self.tell_here(game, audience, notice);
    }

    pub fn tell_here(&self, game: GameId, audience: Audience, notice: ClubNotice) {
        self.send(game, ShardMessage::Notice(game, audience, Box::new(notice)));
    }

    /// Tells whoever a game is meant for. A guest may be known only by a seat in the game before.
    pub fn tell_challenged(&self, view: &View, notice: ClubNotice) {
        let (Some(rival), Some(host)) = (view.conditions().challenged(), view.host()) else {
            return;
        };
        match view.conditions().rematch_of() {
            // The seats are swapped, so the rival has the host's in the old game.
            Some(old) if !rival.is_account() && !self.presence.is_here(rival) => {
                self.tell(old, Audience::Seat(host.index()), notice);
            }
            _ => self.presence.tell(rival, notice),
        }
    }

    /// Whether every shard answers.
    pub async fn is_alive(&self) -> bool {
        for shard in &self.shards {
            let (ping, pong) = oneshot::channel();
            if shard.send(ShardMessage::Ping(ping)).is_err() || pong.await.is_err() {
                return false;
            }
        }
        true
    }
}
