//! One task that owns some of the games. It gives each its input, and carries out its effects.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, MissedTickBehavior};

use super::bot_runner::BotRunner;
use super::cache::Cache;
use super::fan_out::FanOut;
use super::heartbeat::Heartbeater;
use super::live::{Effect, GameInput, GameLimits, LiveContext, Search};
use super::ratings;
use super::request::Operation;
use super::router::{Router, ShardMessage, WhichGames};
use super::timers::Timers;
use crate::domain::game::{GameId, Name, Seq};
use crate::engine::Level;
use crate::protocol::ClubNotice;
use crate::runtime::{METRICS, Supervisor, now};
use crate::server::jobs::{EngineUse, rated_game_in_the_way};
use crate::server::limits::charged_to;
use crate::server::presence::{Mailbox, PeerMessage, Presence};
use crate::server::projections::{Overview, Projector};
use crate::store::{Commit, Store, repository};

/// Games that nobody has asked for are loaded only while fewer than this are.
const MOST_LOADS_FOR_WAKING: usize = 16;
/// A load that takes longer has waited for a store that is slow or away, which is nobody's fault.
const MOST_CHARGED_FOR_A_LOAD: Duration = Duration::from_millis(10);

/// What the shards share.
pub struct ShardParts {
    pub limits: GameLimits,
    pub store: Arc<dyn Store>,
    pub overview: Arc<Projector<Overview>>,
    pub presence: Arc<Presence>,
    pub heartbeat: Arc<Heartbeater>,
    pub bot: Arc<BotRunner>,
    pub router: Arc<Router>,
}

/// I/O that has ended.
enum Done {
    One(GameId, Box<GameInput>),
    Appended(Vec<GameId>, Vec<Commit>),
    Rated(GameId, Commit, Vec<(Name, ClubNotice)>),
}

pub struct Shard {
    parts: Arc<ShardParts>,
    games: Cache,
    /// What has come for games since the last pass.
    inputs: Vec<(GameId, GameInput)>,
    /// The games that may be able to advance.
    stirred: Vec<GameId>,
    effects: Vec<(GameId, Effect)>,
    in_flight: FuturesUnordered<BoxFuture<'static, Done>>,
    timers: Timers,
    fan_out: FanOut,
    to_wake: VecDeque<GameId>,
    loads: usize,
}

impl Shard {
    /// Starts a shard for each inbox.
    pub fn start_all(
        parts: ShardParts,
        inboxes: Vec<UnboundedReceiver<ShardMessage>>,
        supervisor: &mut Supervisor,
    ) {
        let parts = Arc::new(parts);
        let count = inboxes.len();
        for inbox in inboxes {
            let shard = Shard {
                parts: Arc::clone(&parts),
                games: Cache::new(count),
                inputs: Vec::new(),
                stirred: Vec::new(),
                effects: Vec::new(),
                in_flight: FuturesUnordered::new(),
                timers: Timers::default(),
                fan_out: FanOut::start(supervisor),
                to_wake: VecDeque::new(),
                loads: 0,
            };
            supervisor.spawn("games", shard.run(inbox));
        }
    }

    async fn run(mut self, mut inbox: UnboundedReceiver<ShardMessage>) {
        let mut sweeps = tokio::time::interval(Duration::from_secs(1));
        sweeps.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let mut is_sweep_due = false;
            let mut rated = Vec::new();
            tokio::select! {
                biased;
                Some(done) = self.in_flight.next() => rated = self.finish(done),
                _ = sweeps.tick() => is_sweep_due = true,
                Some(game) = self.timers.next() => self.inputs.push((game, GameInput::Timer)),
                Some(message) = inbox.recv() => self.receive(message),
            }
            // All that has arrived by now shares one append.
            for _ in 0..inbox.len() {
                if let Ok(message) = inbox.try_recv() {
                    self.receive(message);
                }
            }
            let room = MOST_LOADS_FOR_WAKING.saturating_sub(self.loads);
            for game in self.to_wake.drain(..room.min(self.to_wake.len())) {
                self.inputs.push((game, GameInput::Timer));
            }
            self.serve_inputs(is_sweep_due);
            self.carry_out_effects();
            for (name, notice) in rated {
                self.parts.presence.tell(&name, notice);
            }
            if self.loads == 0 && !self.to_wake.is_empty() {
                // Those were in memory already, so no load will bring the next batch.
                self.in_flight
                    .push(std::future::ready(Done::Appended(Vec::new(), Vec::new())).boxed());
            }
        }
    }

    fn receive(&mut self, message: ShardMessage) {
        match message {
            ShardMessage::Requests(requests) => {
                for request in requests {
                    let is_leaving =
                        matches!(request.operation, Operation::Leave | Operation::Disconnect);
                    let game = request.game;
                    let cached = self.games.touch(game, is_leaving);
                    cached.payer = request.from.as_ref().and_then(Mailbox::payer).cloned();
                    if cached.game.enqueue(request) {
                        self.stirred.push(game);
                    }
                }
            }
            ShardMessage::Wake(games) => self.to_wake.extend(games),
            ShardMessage::Lengths(wanted, answer) => {
                let games = match wanted {
                    WhichGames::Among(games) => games,
                    WhichGames::NextFew => self.games.next_few().collect(),
                };
                let length = |&game| Some((game, self.games.get(game)?.durable()));
                let _ = answer.send(games.iter().filter_map(length).collect());
            }
            ShardMessage::Appended(appends) => {
                for append in appends {
                    let game = GameId(append.stream.id);
                    if self.games.get(game).is_some_and(|game| game.lacks(&append)) {
                        self.inputs.push((game, GameInput::Appended(append)));
                    }
                }
            }
            ShardMessage::SeatTaken(game, seat, taken_at) => {
                if self.games.get(game).is_some() {
                    self.parts.presence.seats.lock().expect_elsewhere(game, seat, now());
                    self.inputs.push((game, GameInput::SeatTaken(seat, taken_at)));
                }
            }
            ShardMessage::Notice(game, audience, notice) => {
                if self.games.get(game).is_some() {
                    self.inputs.push((game, GameInput::Notice(audience, notice)));
                }
            }
            ShardMessage::Ping(pong) => _ = pong.send(()),
        }
    }

    /// Gives the notices of changed ratings, which must follow their game's last events.
    fn finish(&mut self, done: Done) -> Vec<(Name, ClubNotice)> {
        if !matches!(done, Done::One(..)) {
            self.parts.router.appended.notify_waiters();
        }
        match done {
            Done::One(game, input) => self.inputs.push((game, *input)),
            Done::Appended(games, commits) => self
                .inputs
                .extend(games.into_iter().zip(commits.into_iter().map(GameInput::Committed))),
            Done::Rated(game, commit, news) => {
                self.inputs.push((game, GameInput::Committed(commit)));
                return news;
            }
        }
        Vec::new()
    }

    /// Runs the state machines. Nothing here waits.
    fn serve_inputs(&mut self, is_sweep_due: bool) {
        let parts = &*self.parts;
        let now = now();
        let overview = parts.overview.published();
        let checked = parts.heartbeat.checked(now);
        let mut context = LiveContext {
            effects: &mut self.effects,
            now,
            limits: parts.limits,
            is_shared: parts.store.peers().is_some(),
            outages: checked.as_ref().map(|checked| &checked.outages),
            is_banned: &|name| overview.as_ref().is_some_and(|it| it.club.is_banned(name)),
            is_seated_elsewhere: &|game, seat| {
                parts.presence.seats.lock().is_taken_elsewhere(game, seat)
            },
        };
        for (game, input) in self.inputs.drain(..) {
            let is_load = matches!(input, GameInput::Loaded(_));
            if matches!(input, GameInput::Committed(Commit::Conflict)) {
                METRICS.conflicts.inc();
            }
            self.games.entry(game).game.accept(input, &mut context);
            self.stirred.push(game);
            if is_load {
                self.loads -= 1;
                self.games.note_loaded(game);
            }
        }
        let revisions = overview.as_ref().map(|it| &it.club.revisions).filter(|it| !it.is_empty());
        for game in self.stirred.drain(..) {
            self.games.work_on(game, |game| {
                if let Some(revisions) = revisions {
                    game.rename(&|name, at| revisions.name(name, at));
                }
                game.advance(&mut context);
            });
        }
        if is_sweep_due {
            self.games.sweep(|game| game.track_disconnects(&mut context));
        }
    }

    fn carry_out_effects(&mut self) {
        let mut games = Vec::new();
        let mut transactions = Vec::new();
        let mut guards = Vec::new();
        let mut effects = std::mem::take(&mut self.effects);
        for (game, effect) in effects.drain(..) {
            let parts = &self.parts;
            match effect {
                Effect::Mail(mailbox, mail) => mailbox.post(mail),
                Effect::FanOut { watchers, but, push } => {
                    for watcher in watchers.values().filter(|watcher| Some(watcher.id()) != but) {
                        self.fan_out.post(watcher, &push);
                    }
                }
                Effect::Append(append) => {
                    games.push(game);
                    transactions.push([append].into());
                }
                Effect::AppendRated(append, result) => self.start(move |parts| async move {
                    let (commit, news) =
                        ratings::commit(append, *result, &parts.overview, &*parts.store).await;
                    Done::Rated(game, commit, news)
                }),
                Effect::Load => self.start_load(game),
                Effect::Beat => self.start(move |parts| async move {
                    parts.heartbeat.set_clocks_running(true);
                    let is_stored = parts.heartbeat.beat().await.is_some();
                    Done::One(game, Box::new(GameInput::Beat { is_stored }))
                }),
                Effect::Search(seen, search) => self.start_search(game, seen, search),
                Effect::SetTimer { due, is_clock } => {
                    self.timers.set(game, due);
                    if is_clock {
                        parts.heartbeat.set_clocks_running(true);
                    }
                }
                Effect::ListSeat(seat, holder) => {
                    parts.presence.seats.lock().set(game, seat, holder);
                }
                Effect::ShowSeats => parts.presence.is_exchange_wanted.notify_one(),
                Effect::SeatTaken(seat, taken_at) => {
                    parts.presence.tell_peers(|| PeerMessage::Seated(game, seat.index(), taken_at));
                }
                Effect::Unlock(guard) => guards.push(guard),
                Effect::ChallengeEnded(view) => {
                    if let Some(from) = view.host().and_then(|seat| view.name(seat)).cloned() {
                        let notice = ClubNotice::ChallengeEnded { game, from };
                        parts.router.tell_challenged(&view, notice);
                    }
                }
                Effect::Count { moves, is_new } => {
                    METRICS.moves.inc_by(moves);
                    METRICS.games_created.inc_by(is_new.into());
                }
                Effect::Fault(broken) => {
                    tracing::error!("a game in memory does not replay: {broken}");
                }
            }
        }
        self.effects = effects;
        if !games.is_empty() {
            self.start(|parts| async move {
                Done::Appended(games, parts.store.append(transactions).await)
            });
        }
        // Only now is every seat listed.
        drop(guards);
    }

    fn start_load(&mut self, game: GameId) {
        self.loads += 1;
        let payer = self.games.payer(game);
        self.start(move |parts| async move {
            let began = Instant::now();
            let loaded = repository::load_to_serve(&*parts.store, game).await;
            if let Some(payer) = payer {
                payer.charge_processor(began.elapsed().min(MOST_CHARGED_FOR_A_LOAD));
            }
            Done::One(game, Box::new(GameInput::Loaded(Box::new(loaded))))
        });
    }

    fn start_search(&self, game: GameId, seen: Seq, search: Box<Search>) {
        let payer = self.games.payer(game);
        self.start(move |parts| async move {
            let search = unless_rated_game(*search, &parts.overview).await;
            let advice = charged_to(payer, parts.bot.run(search)).await;
            let played = advice.ok().flatten().map(|it| it.played);
            Done::One(game, Box::new(GameInput::BotMove { seen, played }))
        });
    }

    fn start<F: Future<Output = Done> + Send + 'static>(
        &self,
        io: impl FnOnce(Arc<ShardParts>) -> F,
    ) {
        self.in_flight.push(io(Arc::clone(&self.parts)).boxed());
    }
}

/// The bot's best move could be copied into a rated game, so against its players it plays its weakest.
async fn unless_rated_game(mut search: Search, overview: &Projector<Overview>) -> Search {
    let Some(opponent) = &search.opponent else { return search };
    let has_registered = |overview: &Overview| {
        opponent.person().is_some_and(|it| overview.club.account_of(it).is_some())
    };
    if (opponent.is_account() || overview.published().is_some_and(|it| has_registered(&it)))
        && let Ok(overview) = overview.latest().await
        && rated_game_in_the_way(&overview, opponent, &[], EngineUse::NextMove(&search.line))
            .is_some()
    {
        search.level = Level::new(1).unwrap_or(search.level);
    }
    search
}
