//! Summaries as bytes. They are stored only in checkpoints, so this layout is no promise.

use std::sync::Arc;

use bytes::{Buf, BufMut};

use super::conditions::{conditions, put_conditions};
use super::fields::{Read, TIME_BYTES, flag, name, one_of, optional, put_name, put_optional};
use super::outcome::{outcome, put_outcome};
use crate::domain::game::{GameId, Source, Summary};
use crate::rules::Kind;

pub fn put_summary(out: &mut Vec<u8>, summary: &Summary) {
    out.put_uint_le(summary.game.0, TIME_BYTES);
    out.put_uint_le(summary.created_at, TIME_BYTES);
    out.put_slice(&[(summary.kind == Kind::Spot).into(), summary.size, summary.is_solo.into()]);
    out.put_slice(&[summary.source as u8, summary.is_standard.into()]);
    put_optional(out, summary.conditions.as_deref(), put_conditions);
    for name in summary.names.iter().chain([&summary.event]) {
        put_optional(out, name.as_ref(), put_name);
    }
    put_optional(out, summary.outcome, put_outcome);
}

pub fn summary(input: &mut &[u8]) -> Read<Summary> {
    Ok(Summary {
        game: GameId(input.try_get_uint_le(TIME_BYTES)?),
        created_at: input.try_get_uint_le(TIME_BYTES)?,
        kind: if flag(input)? { Kind::Spot } else { Kind::Othello },
        size: input.try_get_u8()?,
        is_solo: flag(input)?,
        source: one_of(input, Source::ALL)?,
        is_standard: flag(input)?,
        conditions: optional(input, conditions)?.map(Arc::new),
        names: [optional(input, name)?, optional(input, name)?],
        event: optional(input, name)?,
        outcome: optional(input, outcome)?,
    })
}
