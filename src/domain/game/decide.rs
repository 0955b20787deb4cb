//! From a command to the events that it causes, or to a refusal.

use std::sync::Arc;

use smallvec::smallvec;

use super::adjudication::{Decided, EventKinds, stop};
use super::{
    Action, Command, Context, Event, EventKind, Events, Game, Millis, Offer, Outcome, Player,
    Reason, Refusal, Seq, Setup, Sides, Status, Terms, adjudication, retry,
};
use crate::rules::{Line, Move, Seat};

/// How many offers each player may make in one position. `evolve` allows any number, since logs
/// that were written without this limit must still replay.
pub const MOST_OFFERS: usize = 3;

/// What a command that is not refused comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Log(Events),
    /// The command is a retry of the one that made this event.
    Duplicate(Seq),
}

/// The first events of a game. A fork or an opening begins with `moves`, which are known to be legal.
pub fn create(setup: Setup, moves: &[Move], now: Millis) -> Events {
    let mut line = setup.start.line();
    let setup = Arc::new(setup);
    let mut kinds: EventKinds = smallvec![EventKind::Created(Arc::clone(&setup))];
    kinds.extend(play_run(&mut line, moves).unwrap_or_default());
    match setup.seat {
        None => {
            if let Some(finished) = result(&line) {
                kinds.push(finished);
            }
        }
        Some(host) => {
            if let Some(joiner) = setup.conditions.appointed() {
                kinds.extend(start(&line, host.other(), joiner));
            }
        }
    }
    stamp(kinds, now)
}

/// Plays several moves in a row. Each pass is logged with the move after it.
fn play_run(line: &mut Line, moves: &[Move]) -> Decided {
    let mut kinds = EventKinds::new();
    for (index, &played) in moves.iter().enumerate() {
        if line.must_pass() {
            kinds.push(EventKind::Passed { seat: line.turn() });
        }
        line.play(played).map_err(|why| Refusal::IllegalInRun(index, played, why))?;
        kinds.push(EventKind::Moved { seat: line.turn().other(), played, spent: None });
    }
    Ok(kinds)
}

fn result(line: &Line) -> Option<EventKind> {
    Outcome::of(line).map(EventKind::finished)
}

pub fn decide(game: &Game, command: &Command, context: &Context) -> Result<Decision, Refusal> {
    // A request may have arrived before the last event was made, and a game's times never go back.
    let now = context.now.max(game.last_at());
    let mut kinds = match *command {
        Command::CheckClock { downtime } => {
            adjudication::check_clock(game, downtime, context.lag, now)
        }
        Command::SetBack { downtime } => {
            let kinds = adjudication::set_back(game, downtime, context.now);
            return Ok(Decision::Log(stamp(kinds, game.last_at() + downtime + game.ahead)));
        }
        Command::TurnDown(ref by) => adjudication::turn_down(game, by)?,
        Command::Join(ref joiner) => join(game, joiner, context)?,
        Command::Reclaim(seat) if game.has_further_key(seat) => {
            smallvec![EventKind::Reclaimed { seat }]
        }
        Command::Reclaim(_) => EventKinds::new(),
        Command::Greet => match game.awaited() {
            Some(seat) => smallvec![EventKind::Arrived { seat }],
            None => EventKinds::new(),
        },
        Command::AwaitJoiner => match game.awaited() {
            Some(host) if game.setup.seat == Some(host) => {
                smallvec![EventKind::Awaited { seat: host.other() }]
            }
            _ => EventKinds::new(),
        },
        Command::StopWaiting if game.awaited().is_some() => stop(game, Reason::Expired, None),
        Command::StopWaiting => EventKinds::new(),
        Command::Expire if game.status() == Status::Waiting => stop(game, Reason::Expired, None),
        Command::Expire => return Err(Refusal::GameFull),
        Command::Rule { score, ref organiser } => adjudication::rule(game, score, organiser)?,
        Command::Correct(score) => adjudication::correct(game, score)?,
        Command::Abort { ref organiser } => adjudication::abort(game, organiser)?,
        Command::Hide(said) => adjudication::hide(game, said)?,
        Command::Retract => {
            let provenance = game.setup.origin.provenance().ok_or(Refusal::NotImported)?;
            if game.is_retracted() {
                return Ok(Decision::Duplicate(game.seq()));
            }
            smallvec![EventKind::Retracted { marks: Arc::new(provenance.marks.clone()) }]
        }
        Command::Close => {
            smallvec![EventKind::finished(game.closing_outcome().ok_or(Refusal::GameOver)?)]
        }
        Command::Act { by, ref action, seen } => {
            if let Some(seen) = seen
                && let Some(original) = retry::check(game, by, action, seen)?
            {
                return Ok(Decision::Duplicate(original));
            }
            let kinds = act(game, by, action, &Context { now, ..*context })?;
            let prolongs = matches!(action, Action::Undo { .. } | Action::Readmit(_))
                || matches!(kinds.first(), Some(EventKind::Offered(_) | EventKind::Said { .. }));
            if prolongs && game.seq() >= context.max_events {
                return Err(Refusal::TooManyEvents);
            }
            kinds
        }
    };
    if game.deadline().is_some() {
        charge(game, &mut kinds, context.lag, now)?;
    }
    Ok(Decision::Log(stamp(kinds, now + game.ahead)))
}

/// Writes the time spent into the moves. The first of them is charged all of it.
fn charge(game: &Game, kinds: &mut EventKinds, lag: u32, now: Millis) -> Result<(), Refusal> {
    let mut owed = game.clocks.as_ref().map_or(0, |clocks| clocks.spent(now)).saturating_sub(lag);
    for kind in kinds {
        if let EventKind::Moved { spent, .. } = kind {
            let is_in_time =
                game.deadline().is_some_and(|deadline| now < deadline + Millis::from(lag));
            if !is_in_time {
                return Err(Refusal::GameOver);
            }
            *spent = Some(std::mem::take(&mut owed));
        }
    }
    Ok(())
}

#[inline]
fn stamp(kinds: EventKinds, at: Millis) -> Events {
    match &kinds[..] {
        [only] => Events::from_buf([Event { at, kind: only.clone() }]),
        all => all.iter().map(|kind| Event { at, kind: kind.clone() }).collect(),
    }
}

fn join(game: &Game, joiner: &Player, context: &Context) -> Decided {
    if game.status() == Status::Finished {
        return Err(Refusal::GameOver);
    }
    let seat = game.free_seat().ok_or(Refusal::GameFull)?;
    adjudication::admit(game, &joiner.name)?;
    let mut kinds = start(&game.line, seat, joiner.clone());
    let host = seat.other();
    let has_clock_to_run = game.clocks.is_some() && game.line.ending().is_none();
    if has_clock_to_run && context.absences[host.index()].is_some() {
        kinds.push(EventKind::Awaited { seat: host });
    }
    Ok(kinds)
}

fn start(line: &Line, seat: Seat, joiner: Player) -> EventKinds {
    let mut kinds: EventKinds = smallvec![EventKind::Started { seat, joiner: Arc::new(joiner) }];
    // A set-up position may be dead, or blocked, before anyone has moved.
    if let Some(finished) = result(line) {
        kinds.push(finished);
    }
    if line.must_pass() {
        kinds.push(EventKind::Passed { seat: line.turn() });
    }
    kinds
}

fn act(game: &Game, by: Sides, action: &Action, context: &Context) -> Decided {
    let seat = by.seat().unwrap_or(game.turn());
    match (action, game.status()) {
        (Action::Say(text), _) => Ok(smallvec![EventKind::Said { seat, text: text.clone() }]),
        (Action::Run(_), _) if !game.is_solo() => Err(Refusal::SoloOnly),
        (&Action::Undo { to }, _) if game.is_solo() => {
            Ok(smallvec![EventKind::Undone { to: undo_target(game, by, to)? }])
        }
        (_, Status::Finished) => Err(Refusal::GameOver),
        (Action::Resign | Action::Cancel, Status::Waiting) => {
            Ok(stop(game, Reason::Cancelled, None))
        }
        (Action::Claim, _) if game.setup.conditions.is_slow() => Err(Refusal::ClaimInSlowGame),
        (Action::Cancel | Action::Claim, Status::Playing)
            if adjudication::is_host_missing(game, &context.absences) =>
        {
            Ok(stop(game, Reason::Cancelled, None))
        }
        (Action::Cancel, _) => Err(Refusal::Started),
        (_, Status::Waiting) => Err(Refusal::NotStarted),
        (Action::Move(_), _) if seat != game.turn() => Err(Refusal::NotYourTurn),
        (Action::Move(_), _) if game.awaited().is_some() && game.has_moved(seat) => {
            Err(Refusal::ClocksWait)
        }
        (&Action::Move(played), _) => play(game, played),
        (Action::Run(moves), _) => {
            let mut line = game.line.clone();
            let mut kinds = play_run(&mut line, moves)?;
            if let Some(finished) = result(&line) {
                kinds.push(finished);
            }
            Ok(kinds)
        }
        (Action::Claim, _) => {
            let seat = by.seat().unwrap_or(game.mover());
            adjudication::claim(game, seat, context.absences[seat.other().index()], context.now)
        }
        (Action::Readmit(key), _) => {
            adjudication::readmit(game, seat, &context.absences, **key, context.now)
        }
        (Action::Resign, _) => Ok(stop(game, Reason::Resigned, Some(seat.other()))),
        (Action::Draw, _) if game.is_solo() => Ok(stop(game, Reason::Agreed, None)),
        (Action::Draw, _) => offer(game, seat, Ok(Terms::Draw)),
        (&Action::Undo { to }, _) => offer(game, seat, undo_terms(game, by, to)),
        (Action::Accept, _) => Ok(match terms_put_to(game, seat)? {
            Terms::Undo { to } => smallvec![EventKind::Undone { to }],
            Terms::Draw => stop(game, Reason::Agreed, None),
        }),
        (Action::Decline, _) => {
            Ok(smallvec![EventKind::Declined { seat, terms: terms_put_to(game, seat)? }])
        }
        (Action::Withdraw, _) => match game.offer.ok_or(Refusal::NoOffer)? {
            offer if offer.seat == seat => {
                Ok(smallvec![EventKind::Withdrawn { offer, lapsed: false }])
            }
            _ => Err(Refusal::OpponentsOffer),
        },
    }
}

fn play(game: &Game, played: Move) -> Decided {
    let preview = game.line.preview(played).map_err(|why| Refusal::Illegal(played, why))?;
    let seat = preview.mover;
    let mut kinds = EventKinds::new();
    if let Some(offer) = game.offer.filter(|offer| offer.seat == seat) {
        kinds.push(EventKind::Withdrawn { offer, lapsed: true });
    }
    if seat != game.turn() {
        kinds.push(EventKind::Passed { seat: seat.other() });
    }
    kinds.push(EventKind::Moved { seat, played, spent: None });
    if let Some(ending) = preview.ending {
        kinds.push(EventKind::finished(Outcome::by_rules(ending, seat)));
    } else if preview.blocked && !game.is_solo() {
        kinds.push(EventKind::Passed { seat: seat.other() });
    }
    Ok(kinds)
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

fn undo_terms(game: &Game, by: Sides, asked: Option<u64>) -> Result<Terms, Refusal> {
    let to = undo_target(game, by, asked)?;
    // Where the game counts, its opening is not the players' to choose.
    let conditions = &game.setup.conditions;
    let counts = conditions.is_rated || conditions.tournament().is_some();
    if counts && to < game.setup.copied_moves() {
        return Err(Refusal::NothingToUndo);
    }
    Ok(Terms::Undo { to })
}

fn offer(game: &Game, seat: Seat, terms: Result<Terms, Refusal>) -> Decided {
    if let Some(open) = game.offer {
        return Err(Refusal::OfferOpen(open));
    }
    let terms = terms?;
    let here = game.log.iter().rev().take_while(|event| !event.kind.changes_position());
    let own = here.filter(|event| matches!(event.kind, EventKind::Offered(it) if it.seat == seat));
    if own.count() >= MOST_OFFERS {
        return Err(Refusal::TooManyOffers);
    }
    Ok(smallvec![EventKind::Offered(Offer { seat, terms })])
}

fn terms_put_to(game: &Game, seat: Seat) -> Result<Terms, Refusal> {
    match game.offer.ok_or(Refusal::NoOffer)? {
        offer if offer.seat == seat => Err(Refusal::OwnOffer),
        offer => Ok(offer.terms),
    }
}
