//! One event as one record.

use std::sync::Arc;

use bytes::{Buf, BufMut};

use super::conditions::{conditions, put_conditions};
use super::fields::{
    BadRecord, Read, TIME_BYTES, array, flag, optional, othello_move, player, put_move,
    put_optional, put_player, put_start, put_terms, spent, spot_move, start, terms, text, trailing,
};
use super::origin::{marks, origin, put_marks, put_origin};
use super::outcome::{outcome, put_outcome};
use crate::domain::game::event::MissedBy;
use crate::domain::game::{Conditions, Event, EventKind, KeyHash, Offer, Setup};
use crate::rules::{Move, Seat};

const CREATED: u8 = 1;
const STARTED: u8 = 2;
const MOVED_DISC: u8 = 3;
const MOVED_SPOT: u8 = 4;
const PASSED: u8 = 5;
const OFFERED: u8 = 6;
const DECLINED: u8 = 7;
const WITHDRAWN: u8 = 8;
const LAPSED: u8 = 9;
const UNDONE: u8 = 10;
const FINISHED: u8 = 11;
const SAID: u8 = 12;
const OUTAGE: u8 = 13;
const RETRACTED: u8 = 14;
const HIDDEN: u8 = 15;
const READMITTED: u8 = 16;
const SET_BACK: u8 = 17;
const AWAITED: u8 = 18;
const ARRIVED: u8 = 19;
const CORRECTED: u8 = 20;
const RECLAIMED: u8 = 21;

/// Whether the record is of a kind that holds a name. Nothing is decoded.
pub fn has_name(record: &[u8]) -> bool {
    record.first().is_some_and(|head| matches!(head >> 1, CREATED | STARTED))
}

/// Whether the record is a line of chat. Nothing is decoded.
pub fn has_words(record: &[u8]) -> bool {
    record.first().is_some_and(|head| head >> 1 == SAID)
}

/// Appends an event's bytes to `out`.
pub fn encode(event: &Event, out: &mut Vec<u8>) {
    let mut head = |tag: u8, seat: Seat| {
        out.put_u8(tag << 1 | seat.index() as u8);
        out.put_uint_le(event.at, TIME_BYTES);
    };
    match event.kind {
        EventKind::Created(ref setup) => {
            head(CREATED, setup.seat.unwrap_or(Seat::First));
            out.put_u8(setup.seat.is_none().into());
            put_origin(out, &setup.origin);
            put_start(out, setup.start);
            put_player(out, &setup.creator);
            if setup.conditions != *Conditions::PLAIN {
                put_conditions(out, &setup.conditions);
            }
        }
        EventKind::Started { seat, ref joiner } => {
            head(STARTED, seat);
            put_player(out, joiner);
        }
        EventKind::Moved { seat, played, spent } => {
            head(if matches!(played, Move::Othello(_)) { MOVED_DISC } else { MOVED_SPOT }, seat);
            put_move(out, played);
            if let Some(spent) = spent {
                out.put_u32_le(spent);
            }
        }
        EventKind::Said { seat, ref text } => {
            head(SAID, seat);
            out.put_u16_le(text.as_str().len() as u16);
            out.put_slice(text.as_str().as_bytes());
        }
        EventKind::Hidden { said } => {
            head(HIDDEN, Seat::First);
            out.put_u64_le(said);
        }
        EventKind::Readmitted { seat, ref key } => {
            head(READMITTED, seat);
            put_optional(out, key.as_deref(), |out, hash| out.put_slice(&hash.0));
        }
        EventKind::Outage { millis } => {
            head(OUTAGE, Seat::First);
            out.put_uint_le(millis, TIME_BYTES);
        }
        EventKind::SetBack { millis } => {
            head(SET_BACK, Seat::First);
            out.put_uint_le(millis, TIME_BYTES);
        }
        EventKind::Retracted { ref marks } => {
            head(RETRACTED, Seat::First);
            put_marks(out, marks);
        }
        EventKind::Awaited { seat } => head(AWAITED, seat),
        EventKind::Arrived { seat } => head(ARRIVED, seat),
        EventKind::Reclaimed { seat } => head(RECLAIMED, seat),
        EventKind::Passed { seat } => head(PASSED, seat),
        EventKind::Offered(Offer { seat, terms }) => {
            head(OFFERED, seat);
            put_terms(out, terms);
        }
        EventKind::Declined { seat, terms } => {
            head(DECLINED, seat);
            put_terms(out, terms);
        }
        EventKind::Withdrawn { offer, lapsed } => {
            head(if lapsed { LAPSED } else { WITHDRAWN }, offer.seat);
            put_terms(out, offer.terms);
        }
        EventKind::Undone { to } => {
            head(UNDONE, Seat::First);
            out.put_u8(to);
        }
        EventKind::Corrected { score } => {
            head(CORRECTED, Seat::First);
            out.put_slice(&score);
        }
        EventKind::Finished(outcome, missed_by) => {
            head(FINISHED, Seat::First);
            put_outcome(out, outcome);
            if missed_by != MissedBy::default() {
                out.put_slice(&missed_by.0.map(u8::from));
            }
        }
    }
}

/// Reads the event that is the whole of `bytes`.
pub fn decode(mut bytes: &[u8]) -> Read<Event> {
    let input = &mut bytes;
    let head = input.try_get_u8()?;
    let seat = Seat::BOTH[usize::from(head & 1)];
    let at = input.try_get_uint_le(TIME_BYTES)?;
    let kind = match head >> 1 {
        CREATED => {
            let is_solo = flag(input)?;
            let seat = if is_solo { None } else { Some(seat) };
            let origin = origin(input)?;
            let start = start(input)?;
            let creator = player(input)?;
            let conditions = trailing(input, conditions)?.unwrap_or_default();
            EventKind::Created(Arc::new(Setup { start, creator, seat, origin, conditions }))
        }
        STARTED => EventKind::Started { seat, joiner: Arc::new(player(input)?) },
        MOVED_DISC => EventKind::Moved { seat, played: othello_move(input)?, spent: spent(input)? },
        MOVED_SPOT => EventKind::Moved { seat, played: spot_move(input)?, spent: spent(input)? },
        AWAITED => EventKind::Awaited { seat },
        ARRIVED => EventKind::Arrived { seat },
        RECLAIMED => EventKind::Reclaimed { seat },
        PASSED => EventKind::Passed { seat },
        OFFERED => EventKind::Offered(Offer { seat, terms: terms(input)? }),
        DECLINED => EventKind::Declined { seat, terms: terms(input)? },
        tag @ (WITHDRAWN | LAPSED) => EventKind::Withdrawn {
            offer: Offer { seat, terms: terms(input)? },
            lapsed: tag == LAPSED,
        },
        UNDONE => EventKind::Undone { to: input.try_get_u8()? },
        FINISHED => {
            let outcome = outcome(input)?;
            let missed_by = trailing(input, |input| Ok(MissedBy([flag(input)?, flag(input)?])))?;
            EventKind::Finished(outcome, missed_by.unwrap_or_default())
        }
        CORRECTED => EventKind::Corrected { score: array(input)? },
        SAID => {
            let length = input.try_get_u16_le()?;
            let text = text(input, length.into())?.to_owned().try_into();
            EventKind::Said { seat, text: text.or(Err(BadRecord::Malformed))? }
        }
        HIDDEN => EventKind::Hidden { said: input.try_get_u64_le()? },
        READMITTED => {
            EventKind::Readmitted { seat, key: optional(input, array)?.map(KeyHash).map(Arc::new) }
        }
        OUTAGE => EventKind::Outage { millis: input.try_get_uint_le(TIME_BYTES)? },
        SET_BACK => EventKind::SetBack { millis: input.try_get_uint_le(TIME_BYTES)? },
        RETRACTED => EventKind::Retracted { marks: Arc::new(marks(input)?) },
        _ => return Err(BadRecord::Newer),
    };
    if input.is_empty() { Ok(Event { at, kind }) } else { Err(BadRecord::Newer) }
}
