//! Decisions that are no player's turn: who may join, flags, outages, rulings and claims.

use smallvec::smallvec;

use super::decide::{FactList, Facts, stop};
use super::{Fact, Game, Millis, Name, Reason, Refusal, Status};
use crate::rules::{Seat, othello};

/// How long a player has had no connection to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absence {
    pub since: Millis,
    /// How long the opponent must wait before the game can be claimed.
    pub patience: Millis,
}

pub(super) fn admit(game: &Game, joiner: &Name) -> Result<(), Refusal> {
    let conditions = &game.setup.conditions;
    if joiner.is_account() && joiner.is_same(&game.setup.creator.name) {
        Err(Refusal::OwnGame)
    } else if conditions.challenged().is_some_and(|challenged| !joiner.answers_to(challenged)) {
        Err(Refusal::Reserved)
    } else if conditions.is_rated && !joiner.is_account() {
        Err(Refusal::AccountsOnly)
    } else {
        Ok(())
    }
}

pub(super) fn turn_down(game: &Game, by: &Name) -> Facts {
    let is_challenged = game.setup.conditions.challenged().is_some_and(|name| by.answers_to(name));
    match game.status() {
        Status::Waiting if is_challenged => Ok(stop(game, Reason::Declined, None)),
        Status::Finished => Err(Refusal::GameOver),
        _ => Err(Refusal::NotChallenged),
    }
}

pub(super) fn rule(game: &Game, score: [u8; 2]) -> Facts {
    match game.status() {
        Status::Playing => Ok(stop(game, Reason::Ruled { score }, othello::leader(score))),
        Status::Waiting => Err(Refusal::NotStarted),
        Status::Finished => Err(Refusal::GameOver),
    }
}

/// The outage comes first, so that no flag falls for it.
pub(super) fn tend(game: &Game, downtime: Millis, now: Millis) -> FactList {
    let Some(deadline) = game.deadline() else { return FactList::new() };
    let millis = downtime.min(now - game.last_at());
    let mut facts = if millis > 0 { smallvec![Fact::Outage { millis }] } else { FactList::new() };
    if now >= deadline + millis {
        facts.extend(stop(game, Reason::Time, Some(game.mover().other())));
    }
    facts
}

pub(super) fn claim(game: &Game, seat: Seat, absence: Option<Absence>, now: Millis) -> Facts {
    match game.status() {
        Status::Waiting => return Err(Refusal::NotStarted),
        Status::Finished => return Err(Refusal::GameOver),
        Status::Playing if game.mover() == seat => return Err(Refusal::ClaimOnOwnTurn),
        Status::Playing => {}
    }
    let Absence { since, patience } = absence.ok_or(Refusal::OpponentIsHere)?;
    let turn_began = game.log.iter().rev().find(|event| event.fact.sets_position());
    match (since.max(turn_began.map_or(0, |event| event.at)) + patience).saturating_sub(now) {
        0 => Ok(stop(game, Reason::Abandoned, Some(seat))),
        wait => Err(Refusal::ClaimTooSoon { wait }),
    }
}
