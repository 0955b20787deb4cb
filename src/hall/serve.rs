//! Carries out one order on a game that is in memory. Nothing here is durable yet, or told.

use std::collections::HashSet;
use std::sync::Arc;

use super::attendance::Holders;
use super::{Answer, Denied, Joining, Op, Opening, Order, Proof, Served};
use crate::game::{
    self, Absence, Command, Decision, Events, Game, Millis, Player, Refusal, Seq, Sides,
};
use crate::protocol::{Denial, FormerNames, Unavailable, Update};
use crate::rules::Seat;

/// What an order is decided in.
pub struct Circumstances<'a> {
    /// When the order arrived.
    pub now: Millis,
    pub max_events: Seq,
    /// Why nothing can be logged, if that is so.
    pub outage: Option<Unavailable>,
    /// The log may have more than the game shows, so no refusal of a change can be final.
    pub is_in_doubt: bool,
    /// By seat.
    pub absences: [Option<Absence>; 2],
    /// The names of banned accounts, in lower case.
    pub barred: &'a HashSet<String>,
}

/// What an order comes to, apart from the game's view.
#[derive(Default)]
struct Effect {
    events: Events,
    seated: Option<Sides>,
    original: Option<Seq>,
}

/// Adds the order's events to `game`, which is None if the store has no such game.
pub fn serve(
    game: &mut Option<Game>,
    holders: &mut Holders,
    order: &Order,
    circumstances: &Circumstances<'_>,
) -> Answer {
    let effect = match (&mut *game, &order.op) {
        (None, Op::Create(opening)) => create(game, order, opening, circumstances),
        (None, _) => Err(Denial::UnknownGame),
        (Some(game), _) => apply(game, holders, order, circumstances),
    };
    let denied = |why| Denied { why, view: game.as_ref().map(|game| Box::new(game.view())) };
    let Effect { events, seated, original } = effect.map_err(denied)?;
    let view = match (game.as_ref(), &order.op) {
        (Some(game), Op::Look { moves: Some(moves) }) => {
            game.view_after(*moves).map_err(Denial::Refused).map_err(denied)?
        }
        (Some(game), _) => game.view_at(circumstances.now),
        (None, _) => return Err(denied(Denial::UnknownGame)),
    };
    if let Some(sides) = seated {
        holders.seat(&order.from, sides);
    }
    let copy = game.as_ref().filter(|_| matches!(order.op, Op::Copy)).cloned().map(Box::new);
    let former_names = match &order.op {
        Op::Say(_, names) => names.clone(),
        _ => FormerNames::default(),
    };
    Ok(Served { update: Arc::new(Update { events, view, former_names }), seated, original, copy })
}

fn create(
    game: &mut Option<Game>,
    order: &Order,
    Opening { setup, moves, .. }: &Opening,
    circumstances: &Circumstances<'_>,
) -> Result<Effect, Denial> {
    circumstances.outage.map_or(Ok(()), |why| Err(Denial::Unavailable(why)))?;
    let events = game::create(setup.clone(), moves, circumstances.now);
    *game = game::replay(order.game, events.iter().cloned()).ok();
    Ok(Effect { events, seated: Some(setup.seat.map_or(Sides::Both, Sides::One)), original: None })
}

fn apply(
    game: &mut Game,
    holders: &mut Holders,
    order: &Order,
    circumstances: &Circumstances<'_>,
) -> Result<Effect, Denial> {
    let held = holders.sides_of(&order.from);
    let is_beyond = |seq: Option<Seq>| seq.is_some_and(|seq| seq > game.seq());
    let unless_barred = |sides: Sides| {
        let holder = game.player(sides.seat().unwrap_or(Seat::First)).map(|player| &player.name);
        let holder = holder.filter(|name| !circumstances.barred.is_empty() && name.is_account());
        let is_barred = holder.is_some_and(|name| circumstances.barred.contains(&name.folded()));
        if is_barred { Err(Denial::Banned) } else { Ok(sides) }
    };
    let by = held.ok_or(Denial::NotSeated).and_then(unless_barred);
    let take = |sides| match held {
        Some(held) if held != sides => Err(Denial::AlreadySeated),
        _ => Ok(Effect { seated: Some(unless_barred(sides)?), ..Effect::default() }),
    };
    match order.op {
        Op::Create(..) => Err(Denial::Unavailable(Unavailable::CannotWrite)),
        Op::Resume { after, .. } | Op::Watch { after } if is_beyond(after) => {
            Err(Denial::Refused(Refusal::SeqBeyondLog))
        }
        Op::Join(ref joining) if is_beyond(joining.seen) => {
            Err(Denial::Refused(Refusal::SeqBeyondLog))
        }
        Op::Join(ref joining) => match game.sides_of(&joining.key) {
            Some(sides) => take(sides),
            None => {
                let seated = game.free_seat().map(Sides::One);
                seated.map(take).transpose()?;
                Ok(Effect { seated, ..join(game, joining, circumstances)? })
            }
        },
        Op::Resume { proof: Proof::Key(ref key), .. } => {
            take(game.sides_of(key).ok_or(Denial::BadKey)?)
        }
        Op::Resume { proof: Proof::Account(ref name), .. } => {
            take(game.sides_of_account(name).ok_or(Denial::NotSeated)?)
        }
        Op::Act { action, seen } => {
            run(game, &Command::Act { by: by?, action, seen }, circumstances)
        }
        Op::Run { ref moves, seen } => {
            by.and_then(|_| run(game, &Command::Run { moves: moves.clone(), seen }, circumstances))
        }
        Op::Say(ref text, _) => run(game, &Command::Say(by?, text.clone()), circumstances),
        Op::Claim { seen } => {
            let absence = by?.seat().and_then(|seat| circumstances.absences[seat.other().index()]);
            run(game, &Command::Claim { by: by?, absence, seen }, circumstances)
        }
        Op::Bot { action, seen } => {
            let by = Sides::One(game.bot().ok_or(Denial::NotSeated)?.0);
            run(game, &Command::Act { by, action, seen: Some(seen) }, circumstances)
        }
        Op::TurnDown(ref name) => run(game, &Command::TurnDown(name.clone()), circumstances),
        Op::Tend { downtime } => run(game, &Command::Tend { downtime }, circumstances),
        Op::Expire => run(game, &Command::Expire, circumstances),
        Op::Rule(score) => run(game, &Command::Rule(score), circumstances),
        Op::Retract => run(game, &Command::Retract, circumstances),
        Op::Recall { after, last } => {
            let events = game.since(after).iter().take(last.saturating_sub(after) as usize);
            Ok(Effect { events: events.cloned().collect(), ..Effect::default() })
        }
        Op::Leave | Op::Vanish => {
            holders.unseat(&order.from);
            Ok(Effect::default())
        }
        Op::Watch { .. } | Op::Look { .. } | Op::Copy => Ok(Effect::default()),
    }
}

fn join(
    game: &mut Game,
    joining: &Joining,
    circumstances: &Circumstances<'_>,
) -> Result<Effect, Denial> {
    // Every guest with no name has the same one, which does not show who played the game before.
    let is_for_rival = game.setup().conditions.rematch_of().is_some() && game.free_seat().is_some();
    if is_for_rival && !joining.is_rematch && joining.name.is_anonymous() {
        return Err(Denial::Refused(Refusal::Reserved));
    }
    let joiner = Player { name: joining.name.clone(), key: Some(joining.key.hash(game.id())) };
    run(game, &Command::Join(joiner), circumstances)
}

fn run(
    game: &mut Game,
    command: &Command,
    circumstances: &Circumstances<'_>,
) -> Result<Effect, Denial> {
    let Circumstances { now, max_events, outage, is_in_doubt, .. } = *circumstances;
    let deny = |refusal| match is_in_doubt {
        true => Denial::Unavailable(Unavailable::CannotWrite),
        false => Denial::Refused(refusal),
    };
    match (game::decide(game, command, now, max_events).map_err(deny)?, outage) {
        (Decision::Duplicate(seq), _) => Ok(Effect { original: Some(seq), ..Effect::default() }),
        (Decision::Log(_), Some(why)) => Err(Denial::Unavailable(why)),
        (Decision::Log(events), None) => {
            let before = game.seq();
            if let Err(broken) = events.iter().try_for_each(|it| game::evolve(game, it.clone())) {
                // Logging it would leave a game that never loads again.
                tracing::error!("a decision was dropped, because it does not replay: {broken}");
                game.rewind(before);
                return Err(Denial::Unavailable(Unavailable::CannotWrite));
            }
            Ok(Effect { events, ..Effect::default() })
        }
    }
}
