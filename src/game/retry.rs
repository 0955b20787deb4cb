//! Safe retries: what the log alone says of a command that ends in `@SEQ`.

use super::{Action, Event, Fact, Game, Outcome, Reason, Refusal, Seq, Sides, Terms};
use crate::rules::{Move, Seat};

/// Gives the event that the command has already made, or None if it should run as usual.
pub(super) fn check(
    game: &Game,
    by: Sides,
    action: Action,
    seen: Seq,
) -> Result<Option<Seq>, Refusal> {
    if seen > game.seq() {
        return Err(Refusal::SeqBeyondLog);
    }
    let mut later = game.since(seen).iter().map(|event| &event.fact);
    let mut numbered = later.clone().zip(seen + 1..);
    if let Some((_, seq)) = numbered.find(|&(fact, seq)| made(game, by, action, fact, seq)) {
        return Ok(Some(seq));
    }
    if later.any(|fact| outdates(fact, by, action)) { Err(Refusal::Stale) } else { Ok(None) }
}

/// The same for several moves on one line, which were logged together if at all.
pub(super) fn check_run(game: &Game, moves: &[Move], seen: Seq) -> Result<Option<Seq>, Refusal> {
    if seen > game.seq() {
        return Err(Refusal::SeqBeyondLog);
    }
    let later = game.since(seen).iter().zip(seen + 1..);
    let changes: Vec<_> = later.filter(|(event, _)| event.fact.changes_position()).collect();
    let is_run = |run: &&[(&Event, Seq)]| {
        run.iter().zip(moves).all(|((event, _), asked)| matches!(event.fact, Fact::Moved { played, .. } if played == *asked))
    };
    match changes.windows(moves.len().max(1)).find(is_run) {
        Some(run) => Ok(Some(run[0].1)),
        None if changes.is_empty() => Ok(None),
        None => Err(Refusal::Stale),
    }
}

/// The same for a claim.
pub(super) fn check_claim(game: &Game, by: Sides, seen: Seq) -> Result<Option<Seq>, Refusal> {
    if seen > game.seq() {
        return Err(Refusal::SeqBeyondLog);
    }
    let is_claim = |fact: &Fact| matches!(fact, Fact::Finished(it) if it.reason == Reason::Abandoned && it.winner == by.seat());
    let mut later = game.since(seen).iter().zip(seen + 1..);
    Ok(later.find(|(event, _)| is_claim(&event.fact)).map(|(_, seq)| seq))
}

/// Whether `fact`, at `seq`, is what `action` from these sides logged.
fn made(game: &Game, by: Sides, action: Action, fact: &Fact, seq: Seq) -> bool {
    let is_same_undo = |asked: Option<u64>, logged: u8| match asked {
        Some(asked) => asked == u64::from(logged),
        None => game.bare_undos.binary_search(&seq).is_ok(),
    };
    match (action, fact) {
        (Action::Move(asked), &Fact::Moved { seat, played, .. }) => {
            by.include(seat) && asked == played
        }
        (Action::Undo { to: asked }, &Fact::Undone { to }) => {
            by == Sides::Both && is_same_undo(asked, to)
        }
        (_, &Fact::Offered(offer)) if by.include(offer.seat) => match (action, offer.terms) {
            (Action::Undo { to: asked }, Terms::Undo { to }) => is_same_undo(asked, to),
            (Action::Draw, Terms::Draw) => true,
            _ => false,
        },
        (Action::Decline, &Fact::Declined { seat, .. }) => by.include(seat),
        (Action::Withdraw, &Fact::Withdrawn { offer, lapsed }) => by.include(offer.seat) && !lapsed,
        (Action::Draw, Fact::Finished(Outcome { reason: Reason::Agreed, .. })) => by == Sides::Both,
        (
            Action::Accept,
            Fact::Undone { .. } | Fact::Finished(Outcome { reason: Reason::Agreed, .. }),
        ) => accepter(game, seq).is_some_and(|seat| by.include(seat)),
        (Action::Resign, &Fact::Finished(outcome)) => match (outcome.reason, outcome.winner) {
            (Reason::Resigned, Some(winner)) => by.include(winner.other()),
            (reason, _) => reason == Reason::Cancelled,
        },
        (Action::Cancel, Fact::Finished(outcome)) => outcome.reason == Reason::Cancelled,
        _ => false,
    }
}

/// The seat that the last offer before `seq` was put to.
fn accepter(game: &Game, seq: Seq) -> Option<Seat> {
    let before = game.log.get(..seq as usize).filter(|_| !game.is_solo())?;
    before.iter().rev().find_map(|event| match event.fact {
        Fact::Offered(offer) => Some(offer.seat.other()),
        _ => None,
    })
}

/// Whether `fact` changes what `action` would mean.
fn outdates(fact: &Fact, by: Sides, action: Action) -> bool {
    match (action, fact) {
        (Action::Move(_), _) => fact.changes_position(),
        (Action::Undo { .. }, Fact::Undone { .. }) => true,
        (Action::Undo { .. }, &Fact::Moved { seat, .. }) => by.include(seat),
        (Action::Accept | Action::Decline | Action::Withdraw, Fact::Offered(_)) => true,
        _ => false,
    }
}
