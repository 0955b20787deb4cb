//! What must happen neither early nor late: flags, the bot's moves, and expiry.

use std::ops::Range;

use super::history::{DORMANT_AFTER_MS, can_go_dormant};
use super::{History, require};
use crate::domain::game::{self, EventKind, Game, Millis, Reason, Status};
use crate::testing::simulation::Checked;
use crate::testing::simulation::life::{LIMITS, outlasts_run};
use crate::testing::simulation::tally::{Seen, Tally};
use crate::testing::simulation::timeline::{LONG_OUTAGE_MS, Moment, Timeline};

/// Far more than the fake disk takes for all the writes of one step.
pub const PROMPT_MS: Millis = 100;
/// A crash gives back the time since the last heartbeat, and housekeeping comes as often.
pub const TICK_MS: Millis = 1_000 + PROMPT_MS;

/// One side's time to move.
struct Turn {
    began: Moment,
    /// On the mover's clock as the turn began. None if no clock runs.
    left: Option<Millis>,
    is_bots: bool,
    is_slow: bool,
}

pub fn has_been_held(game: &Game) -> bool {
    game.log().iter().any(|event| matches!(event.kind, EventKind::Awaited { .. }))
}

/// Replays the game, and holds each turn against the times at which a server ran.
pub fn check_turns(
    whole: &Game,
    history: &History,
    timeline: &Timeline,
    tally: &mut Tally,
) -> Checked {
    let conditions = &whole.setup().conditions;
    if conditions.clock.is_none() && conditions.bot_level().is_none() {
        return Ok(());
    }
    let moments = &history.moments[&whole.id()];
    let mut game = game::begin(whole.id(), whole.log().first().cloned()).unwrap();
    let (mut turn, mut is_held): (Option<Turn>, bool) = (None, false);
    for (event, &moment) in whole.log().iter().zip(moments).skip(1) {
        game::evolve(&mut game, event.clone()).unwrap();
        is_held = check_hold(whole, &event.kind, is_held, tally)?;
        tally.note_if(matches!(event.kind, EventKind::Outage { .. }), Seen::Outage);
        tally.note_if(matches!(event.kind, EventKind::SetBack { .. }), Seen::SetBack);
        let is_of_hold =
            matches!(event.kind, EventKind::Awaited { .. } | EventKind::Arrived { .. });
        if !event.kind.sets_position() && !is_of_hold && game.status() == Status::Playing {
            continue;
        }
        if let Some(turn) = turn.take().filter(|_| !is_of_hold) {
            check_not_early(
                &turn,
                &turn.began.at_most_until(moment),
                &event.kind,
                timeline,
                tally,
            )?;
            let whole_span = moments[0].at_most_until(moment);
            if is_lateness_excused(whole, &whole_span, timeline) {
                tally.note_if(turn.left.is_some(), Seen::ClockAfterLongOutage);
            } else {
                check_not_late(&turn, &turn.began.at_least_until(moment), timeline)?;
            }
        }
        turn = (game.status() == Status::Playing).then(|| Turn {
            began: moment,
            left: game.deadline().map(|deadline| deadline - game.last_at()),
            is_bots: game.bot().is_some_and(|(seat, _)| seat == game.mover()),
            is_slow: conditions.is_slow(),
        });
    }
    if outlasts_run(conditions) || history.is_dormant(whole) {
        return Ok(());
    }
    require(game.awaited().is_none(), || "it waited for a player for ever".into())?;
    match turn {
        Some(Turn { is_bots: true, .. }) => Err("the bot never moved".into()),
        Some(Turn { left: Some(_), .. }) => Err("a flag was never called".into()),
        _ => Ok(()),
    }
}

/// While the clocks wait, no move is charged and no flag falls. Gives whether they wait after the event.
fn check_hold(game: &Game, event: &EventKind, is_held: bool, tally: &mut Tally) -> Checked<bool> {
    match *event {
        EventKind::Awaited { seat } => {
            let is_host = game.setup().seat == Some(seat);
            tally.note(if is_host { Seen::HoldForHost } else { Seen::HoldForJoiner });
            return Ok(true);
        }
        EventKind::Arrived { .. } => {
            tally.note(Seen::Arrival);
            return Ok(false);
        }
        EventKind::Moved { spent, .. } if is_held => {
            tally.note(Seen::MoveInHold);
            require(spent.is_none(), || "a move was charged while the clocks waited".into())?;
        }
        EventKind::Finished(outcome, _) if is_held => {
            tally.note_if(outcome.reason == Reason::Expired, Seen::HoldExpired);
            let is_for_absence = matches!(outcome.reason, Reason::Time | Reason::Abandoned);
            require(!is_for_absence, || "it was lost while the clocks waited".into())?;
        }
        _ => {}
    }
    Ok(is_held)
}

/// Nobody is charged for time in which no server ran, but for a short outage in a slow game.
fn check_not_early(
    turn: &Turn,
    span: &Range<Millis>,
    end: &EventKind,
    timeline: &Timeline,
    tally: &mut Tally,
) -> Checked {
    let has_crash = timeline.has_crash_in(span);
    let charged = match *end {
        EventKind::Moved { spent, .. } => {
            let seen = if has_crash { Seen::BotMoveAfterCrash } else { Seen::BotMove };
            tally.note_if(turn.is_bots, seen);
            spent.map(Millis::from)
        }
        EventKind::Finished(outcome, _) if outcome.reason == Reason::Time => {
            tally.note(if has_crash { Seen::FlagAfterCrash } else { Seen::Flag });
            tally.note_if(turn.is_slow, Seen::SlowFlag);
            tally.note_if(timeline.has_set_back_in(span), Seen::FlagAfterSetBack);
            turn.left
        }
        _ => None,
    };
    let chargeable = if turn.is_slow {
        let spared = timeline.long_downtime(span);
        tally.note_if(spared > 0 && charged.is_some(), Seen::SlowTurnOverLongOutage);
        span.end - span.start - spared
    } else {
        timeline.uptime(span)
    };
    require(charged <= Some(chargeable), || {
        format!("{charged:?} ms were charged in {span:?}, of which {chargeable} count")
    })
}

/// A clock is held after a long outage, and a set-back gives back the time since the last event.
/// The bot waits in a dormant game until somebody comes to it.
fn is_lateness_excused(game: &Game, span: &Range<Millis>, timeline: &Timeline) -> bool {
    let downtime = span.end - span.start - timeline.uptime(span);
    if can_go_dormant(game) {
        downtime >= DORMANT_AFTER_MS
    } else {
        downtime > LONG_OUTAGE_MS || timeline.has_set_back_in(span)
    }
}

fn check_not_late(turn: &Turn, span: &Range<Millis>, timeline: &Timeline) -> Checked {
    // It is housekeeping that calls a slow game's flag.
    let grace = if turn.is_slow || timeline.has_crash_in(span) { TICK_MS } else { PROMPT_MS };
    let waited = timeline.healthy_time(span, grace);
    require(!turn.is_bots || waited == 0, || format!("the bot did not move in {span:?}"))?;
    require(turn.left.is_none_or(|left| waited <= left), || {
        format!("no flag was called in {span:?}, with {:?} ms left", turn.left)
    })
}

/// A game waits only so long for a second player, or for one who is away.
pub fn check_expiry(
    game: &Game,
    history: &History,
    timeline: &Timeline,
    tally: &mut Tally,
) -> Checked {
    let conditions = &game.setup().conditions;
    require(game.status() != Status::Waiting || outlasts_run(conditions), || {
        "it never expired".into()
    })?;
    if game.outcome().is_none_or(|outcome| outcome.reason != Reason::Expired) {
        return Ok(());
    }
    tally.note(Seen::Expiry);
    let time_for_move = conditions.clock.filter(|it| it.per_move).map(|it| it.initial_ms.into());
    let (first, patience) = if has_been_held(game) {
        let turn = game.log().iter().rposition(|event| event.kind.sets_position());
        (turn.unwrap_or(0), time_for_move.unwrap_or(LIMITS.expire_after_ms))
    } else {
        (0, LIMITS.expire_after_ms.max(time_for_move.unwrap_or(0)))
    };
    let moments = &history.moments[&game.id()];
    let (began, ended) = (moments[first], moments[moments.len() - 1]);
    let overdue = began.latest + patience..ended.earliest;
    let may_be_closed_by_ban =
        !has_been_held(game) && history.was_ever_banned(&game.setup().creator.name);
    let is_early = ended.latest < began.earliest + patience && !may_be_closed_by_ban;
    let is_late = timeline.healthy_time(&overdue, TICK_MS) > 0
        && !timeline.has_set_back_in(&moments[0].at_most_until(ended));
    require(!is_early && !is_late, || {
        format!("it expired at {ended:?}, and was due {patience} ms after {began:?}")
    })
}
