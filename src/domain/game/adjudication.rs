//! Decisions that are no player's turn: who may join, flags, outages, rulings, claims and lost keys.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::player::Identity;
use super::{
    Absence, EventKind, Game, KeyHash, Millis, Name, Opponent, Outcome, Reason, Refusal, Seq,
    Status,
};
use crate::rules::{Seat, othello};

/// A move with a lapsed offer and a pass or a result is the most that one command usually makes.
pub(super) type EventKinds = SmallVec<[EventKind; 3]>;
pub(super) type Decided = Result<EventKinds, Refusal>;

pub(super) fn stop(game: &Game, reason: Reason, winner: Option<Seat>) -> EventKinds {
    smallvec![EventKind::finished(Outcome::early(&game.line, reason, winner))]
}

pub(super) fn admit(game: &Game, joiner: &Name) -> Result<(), Refusal> {
    let conditions = &game.setup.conditions;
    let is_namesake =
        |rival: &Name| conditions.admits_namesakes && rival.folded() == joiner.folded();
    // Whoever has the seat of the game before may answer a guest's rematch, which the server checks.
    let is_for_another = conditions.rematch_by_seat().is_none()
        && conditions
            .challenged()
            .is_some_and(|rival| !joiner.answers_to(rival) && !is_namesake(rival));
    if joiner.is_account() && joiner.is_same(&game.setup.creator.name) {
        Err(Refusal::OwnGame)
    } else if is_for_another {
        Err(Refusal::Reserved)
    } else if conditions.is_rated && !joiner.is_account() {
        Err(Refusal::AccountsOnly)
    } else {
        Ok(())
    }
}

pub(super) fn turn_down(game: &Game, by: &Name) -> Decided {
    let is_challenged = game.setup.conditions.challenged().is_some_and(|name| by.answers_to(name));
    match game.status() {
        Status::Waiting if is_challenged => Ok(stop(game, Reason::Declined, None)),
        Status::Finished => Err(Refusal::GameOver),
        _ => Err(Refusal::NotChallenged),
    }
}

/// A ruling or a cancellation leaves a game unrated, so a player who had that power need never lose.
fn check_impartial(game: &Game, organiser: &Name) -> Result<(), Refusal> {
    let counts = game.setup.conditions.is_rated && Seat::BOTH.iter().all(|&it| game.has_moved(it));
    if counts && game.sides_of_person(organiser).is_some() {
        Err(Refusal::OrganisersRatedGame)
    } else {
        Ok(())
    }
}

pub(super) fn abort(game: &Game, organiser: &Name) -> Decided {
    if game.status() == Status::Finished {
        return Err(Refusal::GameOver);
    }
    check_impartial(game, organiser)?;
    Ok(stop(game, Reason::Cancelled, None))
}

/// Replaces a game's result. Logs nothing if it has that correction already.
pub(super) fn correct(game: &Game, score: [u8; 2]) -> Decided {
    match game.outcome {
        None => end_by_ruling(game, score),
        Some(outcome) if outcome.reason == (Reason::Corrected { score }) => Ok(EventKinds::new()),
        Some(_) => Ok(smallvec![EventKind::Corrected { score }]),
    }
}

pub(super) fn rule(game: &Game, score: [u8; 2], organiser: &Name) -> Decided {
    check_impartial(game, organiser)?;
    end_by_ruling(game, score)
}

fn end_by_ruling(game: &Game, score: [u8; 2]) -> Decided {
    match game.status() {
        Status::Playing => Ok(stop(game, Reason::Ruled { score }, othello::leader(score))),
        Status::Waiting => Err(Refusal::NotStarted),
        Status::Finished => Err(Refusal::GameOver),
    }
}

/// Calls the flag if it has fallen. The outage comes first, so that no flag falls for it.
pub(super) fn check_clock(game: &Game, downtime: Millis, lag: u32, now: Millis) -> EventKinds {
    let Some(deadline) = game.deadline() else { return EventKinds::new() };
    let millis = downtime.min(now - game.last_at());
    let mut kinds = EventKinds::new();
    if millis > 0 {
        kinds.push(EventKind::Outage { millis });
    }
    if now >= deadline + millis + Millis::from(lag) {
        kinds.extend(stop(game, Reason::Time, Some(game.mover().other())));
    }
    kinds
}

/// Records that the server's time was set back. The events are stamped `downtime` after the last
/// one, and make that moment `now`.
pub(super) fn set_back(game: &Game, downtime: Millis, now: Millis) -> EventKinds {
    let mut kinds = EventKinds::new();
    if game.deadline().is_some() {
        kinds.push(EventKind::Outage { millis: downtime });
    }
    kinds.push(EventKind::SetBack { millis: (game.last_at() + downtime).saturating_sub(now) });
    kinds
}

/// Whether the host has been away ever since the game started. Such a host cannot lose it.
pub(super) fn is_host_missing(game: &Game, absences: &[Option<Absence>; 2]) -> bool {
    if game.clocks.is_some() {
        return game.awaited().is_some();
    }
    game.unproven_host().and_then(|host| absences[host.index()]).is_some_and(|it| !it.was_here)
}

pub(super) fn claim(game: &Game, seat: Seat, absence: Option<Absence>, now: Millis) -> Decided {
    if game.setup.conditions.is_slow() {
        return Err(Refusal::ClaimInSlowGame);
    } else if game.mover() == seat {
        return Err(Refusal::ClaimOnOwnTurn);
    }
    let Absence { since, patience, .. } = absence.ok_or(Refusal::OpponentIsHere)?;
    let turn_began = game.log.iter().rev().find(|event| event.kind.sets_position());
    let waiting_since = since.max(turn_began.map_or(0, |event| game.time_of(event)));
    let wait = (waiting_since + patience).saturating_sub(now);
    if wait > 0 {
        return Err(Refusal::ClaimTooSoon { wait });
    }
    Ok(stop(game, Reason::Abandoned, Some(seat)))
}

pub(super) fn readmit(
    game: &Game,
    seat: Seat,
    absences: &[Option<Absence>; 2],
    key: KeyHash,
    now: Millis,
) -> Decided {
    let absence = absences[seat.other().index()];
    let is_guest =
        game.player(seat.other()).is_some_and(|other| other.name.identity() == Identity::Guest);
    if game.is_solo() || !is_guest {
        return Err(Refusal::NoGuestToReadmit);
    }
    if absence.is_none() {
        return Err(Refusal::OpponentIsHere);
    }
    // With the key, a stranger could resign for the guest. So that must win no more than a claim.
    let could_win = !is_host_missing(game, absences) && claim(game, seat, absence, now).is_ok();
    if game.setup.conditions.opponent == Opponent::Anyone && !could_win {
        return Err(Refusal::ReadmitsStranger);
    }
    Ok(smallvec![EventKind::Readmitted { seat, key: Some(Arc::new(key)) }])
}

/// Hides the chat of event `said`. Logs nothing if it is hidden already.
pub(super) fn hide(game: &Game, said: Seq) -> Decided {
    let hidden = EventKind::Hidden { said };
    match game.since(said.wrapping_sub(1)) {
        later if later.iter().any(|event| event.kind == hidden) => Ok(EventKinds::new()),
        _ if game.is_retracted() => Err(Refusal::GameOver),
        [first, ..] if matches!(first.kind, EventKind::Said { .. }) => Ok(smallvec![hidden]),
        _ => Err(Refusal::NotChat),
    }
}
