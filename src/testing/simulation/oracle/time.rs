//! What must happen neither early nor late: flags, the bot's moves, and expiry.

use std::ops::Range;

use super::require;
use crate::domain::game::{self, EventKind, Game, Millis, Reason, Status};
use crate::testing::simulation::Checked;
use crate::testing::simulation::life::LIMITS;
use crate::testing::simulation::tally::{Seen, Tally};
use crate::testing::simulation::timeline::Timeline;

/// Far more than the fake disk takes for all the writes of one step.
pub const PROMPT_MS: Millis = 100;
/// A crash gives back the time since the last heartbeat, and housekeeping comes as often.
pub const TICK_MS: Millis = 1_000 + PROMPT_MS;

/// One side's time to move.
struct Turn {
    began: Millis,
    /// On the mover's clock as it began.
    left: Option<Millis>,
    is_bots: bool,
}

/// Replays the game, and holds each turn against the times at which a server ran.
pub fn check_turns(whole: &Game, timeline: &Timeline, tally: &mut Tally) -> Checked {
    let conditions = &whole.setup().conditions;
    if conditions.clock.is_none() && conditions.bot_level().is_none() {
        return Ok(());
    }
    let mut game = game::begin(whole.id(), whole.log().first().cloned()).unwrap();
    let mut turn: Option<Turn> = None;
    for event in &whole.log()[1..] {
        game::evolve(&mut game, event.clone()).unwrap();
        tally.note_if(matches!(event.kind, EventKind::Outage { .. }), Seen::Outage);
        let starts_clocks = matches!(event.kind, EventKind::Arrived { .. });
        if matches!(event.kind, EventKind::Awaited { .. }) {
            turn = None;
        }
        if !event.kind.sets_position() && !starts_clocks && game.status() == Status::Playing {
            continue;
        }
        if let Some(turn) = turn.take() {
            let span = turn.began..event.at;
            check_not_early(&turn, &span, &event.kind, timeline, tally)?;
            let may_be_held = timeline.has_long_outage_in(&(whole.log()[0].at..event.at));
            check_not_late(&turn, &span, may_be_held, timeline, tally)?;
        }
        turn = (game.status() == Status::Playing).then(|| Turn {
            began: event.at,
            left: game.deadline().map(|deadline| deadline - event.at),
            is_bots: game.bot().is_some_and(|(seat, _)| seat == game.mover()),
        });
    }
    require(game.awaited().is_none(), || "it waited for its host for ever".into())?;
    match turn {
        Some(Turn { is_bots: true, .. }) => Err("the bot never moved".into()),
        Some(Turn { left: Some(_), .. }) => Err("a flag was never called".into()),
        _ => Ok(()),
    }
}

/// Nobody is charged for time in which no server ran.
fn check_not_early(
    turn: &Turn,
    span: &Range<Millis>,
    end: &EventKind,
    timeline: &Timeline,
    tally: &mut Tally,
) -> Checked {
    let (uptime, has_crash) = (timeline.uptime(span), timeline.has_crash_in(span));
    let charged = match *end {
        EventKind::Moved { spent, .. } => {
            tally.note_if(
                turn.is_bots,
                if has_crash { Seen::BotMoveAfterCrash } else { Seen::BotMove },
            );
            spent.map(Millis::from)
        }
        EventKind::Finished(outcome, _) if outcome.reason == Reason::Time => {
            tally.note(if has_crash { Seen::FlagAfterCrash } else { Seen::Flag });
            turn.left
        }
        _ => None,
    };
    require(charged <= Some(uptime), || {
        format!("{charged:?} ms were charged in {span:?}, and a server ran for {uptime}")
    })
}

fn check_not_late(
    turn: &Turn,
    span: &Range<Millis>,
    may_be_held: bool,
    timeline: &Timeline,
    tally: &mut Tally,
) -> Checked {
    let grace = if timeline.has_crash_in(span) { TICK_MS } else { PROMPT_MS };
    let waited = timeline.healthy_time(span, grace);
    require(!turn.is_bots || waited == 0, || format!("the bot did not move in {span:?}"))?;
    let is_overdue = turn.left.is_some_and(|left| waited > left);
    tally.note_if(may_be_held && turn.left.is_some(), Seen::ClockAfterLongOutage);
    require(!is_overdue || may_be_held, || {
        format!("no flag was called in {span:?}, with {:?} ms left", turn.left)
    })
}

pub fn check_expiry(game: &Game, timeline: &Timeline, tally: &mut Tally) -> Checked {
    require(game.status() != Status::Waiting, || "it never expired".into())?;
    if game.outcome().is_none_or(|outcome| outcome.reason != Reason::Expired) {
        return Ok(());
    }
    tally.note(Seen::Expiry);
    // It waited for a second player, or else for its host.
    let has_started = game.log().iter().any(|it| matches!(it.kind, EventKind::Awaited { .. }));
    let turn = game.log().iter().rfind(|it| has_started && it.kind.sets_position());
    let (due, at) = (turn.unwrap_or(&game.log()[0]).at + LIMITS.expire_after_ms, game.last_at());
    require(at >= due && timeline.healthy_time(&(due..at), TICK_MS) == 0, || {
        format!("it expired at {at}, and was due at {due}")
    })
}
