//! Summaries as bytes. They are stored only in checkpoints, so this layout is no promise.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use bytes::{Buf, BufMut};

use super::conditions::{conditions, put_conditions};
use super::fields::{
    BadRecord, Read, TIME_BYTES, flag, name, one_of, optional, put_name, put_optional,
};
use super::outcome::{outcome, put_outcome};
use crate::game::{GameId, Name, Source, Summary};
use crate::rules::Kind;

pub fn put_summary(out: &mut Vec<u8>, summary: &Summary) {
    out.put_uint_le(summary.game.0, TIME_BYTES);
    out.put_uint_le(summary.created_at, TIME_BYTES);
    out.put_slice(&[(summary.kind == Kind::Spot).into(), summary.size, summary.is_solo.into()]);
    out.put_slice(&[summary.source as u8, summary.is_standard.into()]);
    put_optional(out, summary.conditions.as_deref(), put_conditions);
    for name in &summary.names {
        put_optional(out, name.as_ref(), put_name);
    }
    put_optional(out, summary.outcome, put_outcome);
}

/// The names that have been read so far, by their bytes. Most come many times.
type Names<'a> = HashMap<&'a [u8], Name>;

fn optional_name<'a>(input: &mut &'a [u8], known: &mut Names<'a>) -> Read<Option<Name>> {
    if !flag(input)? {
        return Ok(None);
    }
    let length = input.get(1).map(|&length| 2 + usize::from(length));
    let bytes = length.and_then(|length| input.split_off(..length)).ok_or(BadRecord::Malformed)?;
    Ok(Some(match known.entry(bytes) {
        Entry::Occupied(place) => place.get().clone(),
        Entry::Vacant(place) => place.insert(name(&mut &*bytes)?).clone(),
    }))
}

pub fn summary<'a>(input: &mut &'a [u8], names: &mut Names<'a>) -> Read<Summary> {
    Ok(Summary {
        game: GameId(input.try_get_uint_le(TIME_BYTES)?),
        created_at: input.try_get_uint_le(TIME_BYTES)?,
        kind: if flag(input)? { Kind::Spot } else { Kind::Othello },
        size: input.try_get_u8()?,
        is_solo: flag(input)?,
        source: one_of(input, Source::ALL)?,
        is_standard: flag(input)?,
        conditions: optional(input, conditions)?.map(Arc::new),
        names: [optional_name(input, names)?, optional_name(input, names)?],
        outcome: optional(input, outcome)?,
    })
}
