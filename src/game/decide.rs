//! From a command to the events that it causes, or to a refusal.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{
    Action, Command, Event, Events, Fact, Game, Millis, Offer, Outcome, Player, Reason, Refusal,
    Seq, Setup, Sides, Status, Terms, retry, umpire,
};
use crate::rules::{Line, Move, Seat};

/// What a command that is not refused comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Log(Events),
    /// The command is a retry of the one that made this event.
    Duplicate(Seq),
}

/// A move with a lapsed offer and a pass or a result is the most that one command usually makes.
pub(super) type FactList = SmallVec<[Fact; 3]>;
pub(super) type Facts = Result<FactList, Refusal>;

/// The first events of a game. A fork begins with `moves`, which its parent has shown to be legal.
pub fn create(setup: Setup, moves: &[Move], now: Millis) -> Events {
    let (mut line, is_solo) = (setup.start.line(), setup.seat.is_none());
    let appointed = setup.seat.map(Seat::other).zip(setup.conditions.appointed());
    let mut facts: FactList = smallvec![Fact::Created(Arc::new(setup))];
    facts.extend(play_run(&mut line, moves).unwrap_or_default());
    facts.extend(result(&line).filter(|_| is_solo));
    facts.extend(appointed.into_iter().flat_map(|(seat, joiner)| start(&line, seat, joiner)));
    stamp(facts, now)
}

/// Each pass is logged with the move after it.
fn play_run(line: &mut Line, moves: &[Move]) -> Facts {
    let mut facts = FactList::new();
    for (index, &played) in moves.iter().enumerate() {
        facts.extend(line.must_pass().then(|| Fact::Passed { seat: line.turn() }));
        line.play(played).map_err(|why| Refusal::IllegalInRun(index, played, why))?;
        facts.push(Fact::Moved { seat: line.turn().other(), played, spent: None });
    }
    Ok(facts)
}

fn result(line: &Line) -> Option<Fact> {
    Outcome::of(line).map(Fact::Finished)
}

/// Decides a command. Once the log has `max_events`, only what brings the game nearer its end is
/// still allowed.
pub fn decide(
    game: &Game,
    command: &Command,
    now: Millis,
    max_events: Seq,
) -> Result<Decision, Refusal> {
    // The wall clock can step back, and a game's times must not.
    let now = now.max(game.last_at());
    let mut facts = match *command {
        Command::Tend { downtime } => umpire::tend(game, downtime, now),
        Command::TurnDown(ref by) => umpire::turn_down(game, by)?,
        Command::Say(..) if game.seq() >= max_events => return Err(Refusal::TooManyEvents),
        Command::Say(by, ref text) => {
            smallvec![Fact::Said { seat: by.seat().unwrap_or(game.turn()), text: text.clone() }]
        }
        Command::Claim { by, absence, seen } => {
            if let Some(seen) = seen
                && let Some(original) = retry::check_claim(game, by, seen)?
            {
                return Ok(Decision::Duplicate(original));
            }
            umpire::claim(game, by.seat().unwrap_or(game.mover()), absence, now)?
        }
        Command::Join(ref joiner) => join(game, joiner)?,
        Command::Expire if game.status() == Status::Waiting => stop(game, Reason::Expired, None),
        Command::Expire => return Err(Refusal::GameFull),
        Command::Rule(score) => umpire::rule(game, score)?,
        Command::Retract => {
            let provenance = game.setup.origin.provenance().ok_or(Refusal::NotImported)?;
            if game.is_retracted() {
                return Ok(Decision::Duplicate(game.seq()));
            }
            smallvec![Fact::Retracted { marks: Arc::new(provenance.marks.clone()) }]
        }
        Command::Close => {
            smallvec![Fact::Finished(game.closing_outcome().ok_or(Refusal::GameOver)?)]
        }
        Command::Run { .. } if !game.is_solo() => return Err(Refusal::SoloOnly),
        Command::Run { ref moves, seen } => {
            if let Some(seen) = seen
                && let Some(original) = retry::check_run(game, moves, seen)?
            {
                return Ok(Decision::Duplicate(original));
            } else if game.status() == Status::Finished {
                return Err(Refusal::GameOver);
            }
            let mut line = game.line.clone();
            play_run(&mut line, moves)?.into_iter().chain(result(&line)).collect()
        }
        Command::Act { by, action, seen } => {
            if let Some(seen) = seen
                && let Some(original) = retry::check(game, by, action, seen)?
            {
                return Ok(Decision::Duplicate(original));
            }
            let facts = act(game, by, action)?;
            let prolongs = matches!(action, Action::Undo { .. })
                || matches!(facts.first(), Some(Fact::Offered(_)));
            if prolongs && game.seq() >= max_events {
                return Err(Refusal::TooManyEvents);
            }
            facts
        }
    };
    if game.deadline().is_some() {
        charge(game, &mut facts, now)?;
    }
    Ok(Decision::Log(stamp(facts, now)))
}

/// The first of the moves took all the time.
fn charge(game: &Game, facts: &mut FactList, now: Millis) -> Result<(), Refusal> {
    let mut owed = game.clocks.as_ref().map_or(0, |clocks| clocks.spent(now));
    for fact in facts {
        if let Fact::Moved { spent, .. } = fact {
            game.deadline().filter(|&deadline| now < deadline).ok_or(Refusal::GameOver)?;
            *spent = Some(std::mem::take(&mut owed));
        }
    }
    Ok(())
}

fn stamp(facts: FactList, at: Millis) -> Events {
    let mut events = Events::with_capacity(facts.len());
    for fact in facts {
        events.push(Event { at, fact });
    }
    events
}

fn join(game: &Game, joiner: &Player) -> Facts {
    if game.status() == Status::Finished {
        return Err(Refusal::GameOver);
    }
    let seat = game.free_seat().ok_or(Refusal::GameFull)?;
    umpire::admit(game, &joiner.name)?;
    Ok(start(&game.line, seat, joiner.clone()))
}

fn start(line: &Line, seat: Seat, joiner: Player) -> FactList {
    let mut facts: FactList = smallvec![Fact::Started { seat, joiner: Arc::new(joiner) }];
    // A set-up position may be dead, or blocked, before anyone has moved.
    facts.extend(result(line));
    facts.extend(line.must_pass().then(|| Fact::Passed { seat: line.turn() }));
    facts
}

fn act(game: &Game, by: Sides, action: Action) -> Facts {
    let seat = by.seat().unwrap_or(game.turn());
    match (action, game.status()) {
        (Action::Undo { to }, _) if game.is_solo() => {
            Ok(smallvec![Fact::Undone { to: undo_target(game, by, to)? }])
        }
        (_, Status::Finished) => Err(Refusal::GameOver),
        (Action::Resign | Action::Cancel, Status::Waiting) => {
            Ok(stop(game, Reason::Cancelled, None))
        }
        (Action::Cancel, _) => Err(Refusal::Started),
        (_, Status::Waiting) => Err(Refusal::NotStarted),
        (Action::Move(_), _) if seat != game.turn() => Err(Refusal::NotYourTurn),
        (Action::Move(played), _) => play(game, played),
        (Action::Resign, _) => Ok(stop(game, Reason::Resigned, Some(seat.other()))),
        (Action::Draw, _) if game.is_solo() => Ok(stop(game, Reason::Agreed, None)),
        (Action::Draw, _) => offer(game, seat, Ok(Terms::Draw)),
        (Action::Undo { to }, _) => {
            offer(game, seat, undo_target(game, by, to).map(|to| Terms::Undo { to }))
        }
        (Action::Accept, _) => Ok(match terms_put_to(game, seat)? {
            Terms::Undo { to } => smallvec![Fact::Undone { to }],
            Terms::Draw => stop(game, Reason::Agreed, None),
        }),
        (Action::Decline, _) => {
            Ok(smallvec![Fact::Declined { seat, terms: terms_put_to(game, seat)? }])
        }
        (Action::Withdraw, _) => match game.offer.ok_or(Refusal::NoOffer)? {
            offer if offer.seat == seat => Ok(smallvec![Fact::Withdrawn { offer, lapsed: false }]),
            _ => Err(Refusal::OpponentsOffer),
        },
    }
}

fn play(game: &Game, played: Move) -> Facts {
    let preview = game.line.preview(played).map_err(|why| Refusal::Illegal(played, why))?;
    let seat = preview.mover;
    let mut facts = FactList::new();
    if let Some(offer) = game.offer.filter(|offer| offer.seat == seat) {
        facts.push(Fact::Withdrawn { offer, lapsed: true });
    }
    if seat != game.turn() {
        facts.push(Fact::Passed { seat: seat.other() });
    }
    facts.push(Fact::Moved { seat, played, spent: None });
    if let Some(ending) = preview.ending {
        facts.push(Fact::Finished(Outcome::by_rules(ending, seat)));
    } else if preview.blocked && !game.is_solo() {
        facts.push(Fact::Passed { seat: seat.other() });
    }
    Ok(facts)
}

pub(super) fn undo_target(game: &Game, by: Sides, asked: Option<u64>) -> Result<u8, Refusal> {
    let moves = game.line.moves().len();
    match asked {
        None => game.bare_undo_target(by).ok_or(Refusal::NothingToUndo),
        Some(to) if to > moves as u64 => Err(Refusal::MovesBeyondLine { moves }),
        Some(to) if to == moves as u64 && !game.was_stopped_early() => Err(Refusal::NothingToUndo),
        Some(to) => Ok(to as u8),
    }
}

fn offer(game: &Game, seat: Seat, terms: Result<Terms, Refusal>) -> Facts {
    match game.offer {
        Some(open) => Err(Refusal::OfferOpen(open)),
        None => Ok(smallvec![Fact::Offered(Offer { seat, terms: terms? })]),
    }
}

fn terms_put_to(game: &Game, seat: Seat) -> Result<Terms, Refusal> {
    match game.offer.ok_or(Refusal::NoOffer)? {
        offer if offer.seat == seat => Err(Refusal::OwnOffer),
        offer => Ok(offer.terms),
    }
}

pub(super) fn stop(game: &Game, reason: Reason, winner: Option<Seat>) -> FactList {
    smallvec![Fact::Finished(Outcome::early(&game.line, reason, winner))]
}
