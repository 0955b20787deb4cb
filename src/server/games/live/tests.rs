//! The state machine alone: given some input, these effects.

use super::*;
use crate::domain::game::{
    self, Action, Conditions, Event, EventKind, GameId, Heartbeat, Key, Millis, Name, Opponent,
    Origin, Outages, Player, Reason, Setup, TimeControl, Variant,
};
use crate::protocol::{Code, Notice, Unavailable};
use crate::rules::Seat;
use crate::server::games::request::{Joining, Opening, Operation, Proof, Request};
use crate::server::presence::{Mail, Mailbox, Push, SeatTakenAt};
use crate::store::{Commit, WriteFailure, repository};

const GAME: GameId = GameId(1);
const START: Millis = 1_000_000;
const BLACK: usize = 0;
const WHITE: usize = 1;

/// A game, its two players' mailboxes, and a store that answers when it is told to.
struct Bench {
    game: LiveGame,
    now: Millis,
    is_shared: bool,
    outages: Outages,
    players: [Mailbox; 2],
    effects: Vec<(GameId, Effect)>,
    stored: Vec<Event>,
}

fn key(player: usize) -> Key {
    Key::from_random([player as u8; 10])
}

fn opening(conditions: Conditions, moves: &[&str]) -> Operation {
    let creator = Player { name: Name::guest(), key: Some(key(BLACK).hash(GAME)) };
    let origin = if moves.is_empty() {
        Origin::Played
    } else {
        Origin::Forked { parent: GameId(9), moves: moves.len() as u8 }
    };
    let setup = Setup {
        start: Variant::Othello.start(),
        creator,
        seat: Some(Seat::First),
        origin,
        conditions,
    };
    Operation::Create(Box::new(Opening {
        setup,
        moves: moves.iter().map(|it| it.parse().unwrap()).collect(),
        guard: None,
    }))
}

fn play(square: &str) -> Operation {
    Operation::act(Action::Move(square.parse().unwrap()), None)
}

fn resume(player: usize, taken_at: u64) -> Operation {
    Operation::Resume {
        proof: Box::new(Proof { name: Name::guest(), key: Some(key(player)) }),
        taken_at: SeatTakenAt(taken_at),
        after: None,
    }
}

fn one_second_each() -> Conditions {
    Conditions { clock: TimeControl::new(1_000, 0), ..Conditions::default() }
}

impl Bench {
    fn empty() -> Bench {
        Bench {
            game: LiveGame::new(GAME),
            now: START,
            is_shared: false,
            outages: Outages::default(),
            players: [Mailbox::new(None), Mailbox::new(None)],
            effects: Vec::new(),
            stored: Vec::new(),
        }
    }

    fn started(conditions: Conditions) -> Bench {
        let mut bench = Bench::empty();
        let has_bot = conditions.bot_level().is_some();
        bench.ask(BLACK, opening(conditions, &[]));
        bench.commit(Commit::Durable);
        if !has_bot {
            bench.ask(WHITE, Operation::Join(Box::new(Joining::new(Name::guest(), key(WHITE)))));
            bench.commit(Commit::Durable);
        }
        bench.effects.clear();
        bench
    }

    fn step(&mut self, input: Option<GameInput>) {
        let mut context = LiveContext {
            now: self.now,
            limits: GameLimits {
                max_events: 100,
                expire_after_ms: 60_000,
                abandon_after_ms: 60_000,
            },
            is_shared: self.is_shared,
            outages: Some(&self.outages),
            is_banned: &|_| false,
            is_seated_elsewhere: &|_, _| false,
            effects: &mut self.effects,
        };
        if let Some(input) = input {
            self.game.accept(input, &mut context);
        }
        self.game.advance(&mut context);
    }

    fn ask(&mut self, player: usize, operation: Operation) {
        let from = Some(self.players[player].clone());
        self.game.enqueue(Request { game: GAME, operation, from, ticket: 0, arrived_at: self.now });
        self.step(None);
    }

    fn take<T>(&mut self, pick: impl Fn(&Effect) -> Option<T>) -> Vec<T> {
        let picked = self.effects.iter().filter_map(|(_, effect)| pick(effect)).collect();
        self.effects.retain(|(_, effect)| pick(effect).is_none());
        picked
    }

    /// Answers the one append that must be in flight.
    #[track_caller]
    fn commit(&mut self, commit: Commit) {
        let appends = self.take(|effect| match effect {
            Effect::Append(append) | Effect::AppendRated(append, _) => Some(append.clone()),
            _ => None,
        });
        assert_eq!(appends.len(), 1);
        if commit == Commit::Durable {
            assert_eq!(appends[0].after, self.stored.len() as u64);
            self.stored
                .extend(repository::decode(GAME, 0, &appends[0].records).map(Result::unwrap));
        }
        self.step(Some(GameInput::Committed(commit)));
    }

    #[track_caller]
    fn load(&mut self) {
        assert_eq!(self.take(|effect| matches!(effect, Effect::Load).then_some(())).len(), 1);
        let game = game::replay(GAME, self.stored.clone()).unwrap();
        self.step(Some(GameInput::Loaded(Box::new(Ok(Some(game))))));
    }

    /// What a player has been sent since the last call, in a word each.
    fn mail(&mut self, player: usize) -> Vec<String> {
        let id = self.players[player].id();
        self.take(|effect| match effect {
            Effect::Mail(to, mail) if to.id() == id => Some(match mail {
                Mail::Response(_, Ok(_)) => "ok".to_owned(),
                Mail::Response(_, Err(failure)) => {
                    format!("{:?}", failure.cause.ok_or(failure.code))
                }
                Mail::Push(Push::Events(_)) => "events".to_owned(),
                Mail::Push(Push::Notice(notice)) if matches!(**notice, Notice::Replaced(..)) => {
                    "replaced".to_owned()
                }
                Mail::Push(_) => "notice".to_owned(),
                Mail::Alarm => "alarm".to_owned(),
                Mail::HangUp(_) => "hang-up".to_owned(),
            }),
            _ => None,
        })
    }

    fn ending(&self) -> Option<Reason> {
        game::replay(GAME, self.stored.clone()).unwrap().outcome().map(|outcome| outcome.reason)
    }
}

fn refused(code: Code) -> String {
    format!("Err({code:?})")
}

fn unavailable(why: Unavailable) -> String {
    format!("Ok({why:?})")
}

#[test]
fn nobody_hears_of_a_move_before_it_is_durable_and_one_append_is_in_flight() {
    let mut bench = Bench::started(Conditions::default());
    bench.ask(BLACK, play("f5"));
    bench.ask(WHITE, Operation::LOOK);
    bench.ask(WHITE, play("d6"));
    assert!(bench.mail(BLACK).is_empty() && bench.mail(WHITE).is_empty());
    bench.commit(Commit::Durable);
    assert_eq!([bench.mail(BLACK), bench.mail(WHITE)], [vec!["ok"], vec!["events", "ok"]]);
    bench.commit(Commit::Durable);
    assert_eq!([bench.mail(BLACK), bench.mail(WHITE)], [["events"], ["ok"]]);
}

#[test]
fn a_write_that_is_refused_leaves_the_game_as_it_was() {
    let mut bench = Bench::started(Conditions::default());
    bench.ask(BLACK, play("f5"));
    bench.commit(Commit::Refused(WriteFailure::Full));
    assert_eq!(bench.mail(BLACK), [unavailable(Unavailable::DiskFull)]);
    bench.ask(BLACK, play("d3"));
    bench.commit(Commit::Durable);
    assert_eq!([bench.mail(BLACK), bench.mail(WHITE)], [["ok"], ["events"]]);
}

#[test]
fn an_unknown_outcome_gets_no_reply_and_no_later_refusal_is_final() {
    let mut bench = Bench::started(Conditions::default());
    bench.ask(BLACK, play("f5"));
    bench.commit(Commit::Unknown);
    assert_eq!(bench.mail(BLACK), ["hang-up"]);
    bench.load();
    bench.ask(WHITE, play("d6"));
    assert_eq!(bench.mail(WHITE), [unavailable(Unavailable::CannotWrite)]);
}

#[test]
fn a_move_made_in_time_stands_however_long_a_conflict_delays_it() {
    let mut bench = Bench::started(one_second_each());
    bench.now += 900;
    bench.ask(BLACK, play("f5"));
    bench.now += 600;
    bench.commit(Commit::Conflict);
    bench.load();
    bench.commit(Commit::Durable);
    assert_eq!(bench.mail(BLACK), ["ok"]);
    assert!(matches!(bench.stored[2].kind, EventKind::Moved { spent: Some(900), .. }));
    assert_eq!(bench.ending(), None);
}

#[test]
fn the_flag_is_called_before_a_late_move_and_with_no_move_at_all() {
    for has_moved in [true, false] {
        let mut bench = Bench::started(one_second_each());
        bench.now += 1_000;
        if has_moved {
            bench.ask(BLACK, play("f5"));
        } else {
            bench.step(Some(GameInput::Timer));
        }
        bench.commit(Commit::Durable);
        assert_eq!(bench.ending(), Some(Reason::Time));
        assert_eq!(bench.mail(BLACK).contains(&refused(Code::GameOver)), has_moved);
    }
}

#[test]
fn after_a_long_outage_the_clock_waits_for_its_player_and_readers_log_nothing() {
    let mut bench = Bench::started(one_second_each());
    bench.game = LiveGame::new(GAME);
    bench.now = START + 100_000;
    bench.outages.evolve(Heartbeat {
        at: bench.now,
        down_since: Some(START),
        ..Heartbeat::default()
    });
    bench.step(Some(GameInput::Timer));
    bench.load();
    bench.commit(Commit::Durable);
    bench.now += 50_000;
    bench.step(Some(GameInput::Timer));
    bench.ask(WHITE, Operation::LOOK);
    assert_eq!((bench.mail(WHITE), bench.stored.len()), (vec!["ok".to_owned()], 3));

    bench.ask(BLACK, resume(BLACK, 0));
    bench.commit(Commit::Durable);
    bench.now += 999;
    bench.step(Some(GameInput::Timer));
    assert_eq!(bench.ending(), None);
    bench.now += 1;
    bench.step(Some(GameInput::Timer));
    bench.commit(Commit::Durable);
    assert_eq!(bench.ending(), Some(Reason::Time));
}

#[test]
fn the_later_taker_of_a_seat_wins_whatever_the_clocks_of_the_servers_say() {
    for own_clock in [START, START + 3_600_000] {
        let mut bench = Bench::started(Conditions::default());
        bench.is_shared = true;
        bench.now = own_clock;
        bench.ask(BLACK, resume(BLACK, 50));
        bench.commit(Commit::Durable);
        bench.step(Some(GameInput::SeatTaken(Seat::First, SeatTakenAt(49))));
        assert_eq!(bench.mail(BLACK), ["ok"]);
        bench.step(Some(GameInput::SeatTaken(Seat::First, SeatTakenAt(51))));
        assert_eq!(bench.mail(BLACK), ["replaced"]);
    }
}

#[test]
fn the_bot_searches_once_and_a_move_for_an_old_position_is_dropped() {
    let opponent = Opponent::Bot(crate::engine::Level::USUAL);
    let mut bench = Bench::started(Conditions { opponent, ..Conditions::default() });
    let searches = |bench: &mut Bench| {
        bench.take(|it| if let Effect::Search(seen, _) = it { Some(*seen) } else { None })
    };
    bench.ask(BLACK, play("f5"));
    bench.commit(Commit::Durable);
    bench.ask(BLACK, Operation::LOOK);
    assert_eq!(searches(&mut bench), [3]);
    for operation in [Operation::act(Action::Undo { to: None }, None), play("d3")] {
        bench.ask(BLACK, operation);
        bench.commit(Commit::Durable);
    }
    bench.step(Some(GameInput::BotMove { seen: 3, played: "c3".parse().ok() }));
    assert_eq!((searches(&mut bench), bench.stored.len()), (vec![6], 6));
}

#[test]
fn a_game_that_does_not_replay_is_named_and_not_stored() {
    let mut bench = Bench::empty();
    bench.ask(BLACK, opening(Conditions::default(), &["a1"]));
    assert_eq!(bench.mail(BLACK), [unavailable(Unavailable::CannotReplay)]);
    assert!(matches!(bench.effects[..], [(_, Effect::Fault(_))]));
}
