//! Carries out one order on a game that is in memory. Nothing here is durable yet, or told.

use std::sync::Arc;

use super::attendance::Holders;
use super::{Answer, Denied, Op, Order, Served};
use crate::game::{
    self, Command, Decision, Events, Game, Millis, Player, Refusal, Seq, Setup, Sides,
};
use crate::protocol::{Denial, Unavailable, Update};
use crate::rules::Move;

/// What holds for all the orders of one round.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub now: Millis,
    pub max_events: Seq,
    /// Why nothing can be logged, if that is so.
    pub outage: Option<Unavailable>,
    /// The log may have more than the game shows, so no refusal of a change can be final.
    pub is_in_doubt: bool,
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
    circumstances: Circumstances,
) -> Answer {
    let effect = match (&mut *game, &order.op) {
        (None, Op::Create(setup, moves)) => create(game, order, setup, moves, circumstances),
        (None, _) => Err(Denial::UnknownGame),
        (Some(game), _) => apply(game, holders, order, circumstances),
    };
    let denied = |why| Denied { why, view: game.as_ref().map(|game| Box::new(game.view())) };
    let Effect { events, seated, original } = effect.map_err(denied)?;
    let view = match (game.as_ref(), &order.op) {
        (Some(game), Op::Look { moves: Some(moves) }) => {
            game.view_after(*moves).map_err(Denial::Refused).map_err(denied)?
        }
        (Some(game), _) => game.view(),
        (None, _) => return Err(denied(Denial::UnknownGame)),
    };
    if let Some(sides) = seated {
        holders.seat(&order.from, sides);
    }
    Ok(Served { update: Arc::new(Update { events, view }), seated, original })
}

fn create(
    game: &mut Option<Game>,
    order: &Order,
    setup: &Setup,
    moves: &[Move],
    circumstances: Circumstances,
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
    circumstances: Circumstances,
) -> Result<Effect, Denial> {
    let held = holders.sides_of(&order.from);
    let is_beyond = |seq: Option<Seq>| seq.is_some_and(|seq| seq > game.seq());
    let take = |sides| match held {
        Some(held) if held != sides => Err(Denial::AlreadySeated),
        _ => Ok(Effect { seated: Some(sides), ..Effect::default() }),
    };
    match order.op {
        Op::Create(..) => Err(Denial::Unavailable(Unavailable::CannotWrite)),
        Op::Join { seen: seq, .. } | Op::Resume { after: seq, .. } | Op::Watch { after: seq }
            if is_beyond(seq) =>
        {
            Err(Denial::Refused(Refusal::SeqBeyondLog))
        }
        Op::Join { ref name, ref key, .. } => match game.sides_of(key) {
            Some(sides) => take(sides),
            None => {
                let seated = game.free_seat().map(Sides::One);
                seated.map(take).transpose()?;
                let joiner = Player { name: name.clone(), key: Some(key.hash(game.id())) };
                Ok(Effect { seated, ..run(game, &Command::Join(joiner), circumstances)? })
            }
        },
        Op::Resume { ref key, .. } => take(game.sides_of(key).ok_or(Denial::BadKey)?),
        Op::Act { action, seen } => {
            let by = held.ok_or(Denial::NotSeated)?;
            run(game, &Command::Act { by, action, seen }, circumstances)
        }
        Op::Run { ref moves, seen } => {
            held.ok_or(Denial::NotSeated)?;
            run(game, &Command::Run { moves: moves.clone(), seen }, circumstances)
        }
        Op::Expire => run(game, &Command::Expire, circumstances),
        Op::Recall { after, last } => {
            let events = game.since(after).iter().take(last.saturating_sub(after) as usize);
            Ok(Effect { events: events.cloned().collect(), ..Effect::default() })
        }
        Op::Leave | Op::Vanish => {
            holders.unseat(&order.from);
            Ok(Effect::default())
        }
        Op::Watch { .. } | Op::Look { .. } => Ok(Effect::default()),
    }
}

fn run(game: &mut Game, command: &Command, circumstances: Circumstances) -> Result<Effect, Denial> {
    let Circumstances { now, max_events, outage, is_in_doubt } = circumstances;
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
