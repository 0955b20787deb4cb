//! Safe retries: what the log alone says of a command that ends in `@SEQ`.

use super::{Action, EventKind, Game, Offer, Outcome, Reason, Refusal, Seq, Sides, Terms};
use crate::rules::Seat;

/// Gives the event that the command has already made, or None if it should run as usual.
pub(super) fn check(
    game: &Game,
    by: Sides,
    action: &Action,
    seen: Seq,
) -> Result<Option<Seq>, Refusal> {
    if seen > game.seq() {
        return Err(Refusal::SeqBeyondLog);
    }
    let mut later = game.since(seen).iter().map(|event| &event.kind).zip(seen + 1..);
    if let Some((_, seq)) = later.clone().find(|&(kind, seq)| made(game, by, action, kind, seq)) {
        return Ok(Some(seq));
    }
    if later.any(|(kind, _)| outdates(kind, by, action)) { Err(Refusal::Stale) } else { Ok(None) }
}

/// Whether the event at `seq` is what `action` from these sides logged.
fn made(game: &Game, by: Sides, action: &Action, kind: &EventKind, seq: Seq) -> bool {
    let ending = if let &EventKind::Finished(outcome, _) = kind { Some(outcome) } else { None };
    let ended_as = |reason| ending.is_some_and(|outcome| outcome.reason == reason);
    let own_offer = match *kind {
        EventKind::Offered(Offer { seat, terms }) if by.include(seat) => Some(terms),
        _ => None,
    };
    match *action {
        Action::Move(asked) => {
            matches!(*kind, EventKind::Moved { seat, played, .. } if by.include(seat) && asked == played)
        }
        // The moves of a run were logged together, if at all.
        Action::Run(ref moves) => {
            let mut changes = game.since(seq - 1).iter().filter(|it| it.kind.changes_position());
            let is_next = |asked| {
                changes.next().is_some_and(
                    |it| matches!(&it.kind, EventKind::Moved { played, .. } if played == asked),
                )
            };
            game.is_solo() && kind.changes_position() && moves.iter().all(is_next)
        }
        Action::Undo { to: asked } => match (kind, own_offer, by) {
            (&EventKind::Undone { to }, _, Sides::Both) | (_, Some(Terms::Undo { to }), _) => {
                match asked {
                    Some(asked) => asked == u64::from(to),
                    None => game.bare_undos.binary_search(&seq).is_ok(),
                }
            }
            _ => false,
        },
        Action::Draw => {
            own_offer == Some(Terms::Draw) || (by == Sides::Both && ended_as(Reason::Agreed))
        }
        Action::Accept => {
            (matches!(kind, EventKind::Undone { .. }) || ended_as(Reason::Agreed))
                && accepter(game, seq).is_some_and(|seat| by.include(seat))
        }
        Action::Decline => matches!(*kind, EventKind::Declined { seat, .. } if by.include(seat)),
        Action::Withdraw => {
            matches!(*kind, EventKind::Withdrawn { offer, lapsed: false } if by.include(offer.seat))
        }
        Action::Resign => {
            let is_loser =
                |Outcome { winner, .. }| winner.is_some_and(|it: Seat| by.include(it.other()));
            ended_as(Reason::Cancelled)
                || (ended_as(Reason::Resigned) && ending.is_some_and(is_loser))
        }
        Action::Cancel => ended_as(Reason::Cancelled),
        Action::Claim => {
            let has_won = ending.is_some_and(|it| it.winner == by.seat());
            let has_cancelled = ended_as(Reason::Cancelled) && by.seat() != game.setup.seat;
            (ended_as(Reason::Abandoned) && has_won)
                || (has_cancelled && game.unproven_host().is_some())
        }
        Action::Readmit(_) | Action::Say(_) => false,
    }
}

/// The seat that the last offer before `seq` was put to.
fn accepter(game: &Game, seq: Seq) -> Option<Seat> {
    if game.is_solo() {
        return None;
    }
    let before = game.log.get(..seq as usize)?;
    before.iter().rev().find_map(|event| match event.kind {
        EventKind::Offered(offer) => Some(offer.seat.other()),
        _ => None,
    })
}

/// Whether the event changes what `action` would mean.
fn outdates(kind: &EventKind, by: Sides, action: &Action) -> bool {
    match action {
        Action::Move(_) | Action::Run(_) => kind.changes_position(),
        Action::Undo { .. } => match *kind {
            EventKind::Moved { seat, .. } => by.include(seat),
            _ => kind.changes_position(),
        },
        Action::Accept | Action::Decline | Action::Withdraw => {
            matches!(kind, EventKind::Offered(_))
        }
        Action::Draw
        | Action::Resign
        | Action::Cancel
        | Action::Claim
        | Action::Readmit(_)
        | Action::Say(_) => false,
    }
}
