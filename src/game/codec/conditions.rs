//! A game's conditions as bytes.

use bytes::{Buf, BufMut};

use super::fields::{BadRecord, Read, flag, name, optional, put_name, put_optional};
use crate::bot::Level;
use crate::game::{Conditions, GameId, Opponent, Series, TimeControl};

pub(super) fn put_conditions(out: &mut Vec<u8>, conditions: &Conditions) {
    match &conditions.opponent {
        Opponent::Anyone => out.put_u8(0),
        Opponent::Named(name) => {
            out.put_u8(1);
            put_name(out, name);
        }
        Opponent::Bot(level) => out.put_slice(&[2, level.get()]),
    }
    put_optional(out, conditions.clock, |out, clock| {
        out.put_u32_le(clock.initial_ms);
        out.put_u32_le(clock.increment_ms);
    });
    out.put_u8(conditions.is_rated.into());
    match conditions.series {
        None => out.put_u8(0),
        Some(Series::Rematch(game)) => {
            out.put_u8(1);
            out.put_u64_le(game.0);
        }
        Some(Series::Round { tournament, round }) => {
            out.put_slice(&[2, round]);
            out.put_u64_le(tournament);
        }
    }
}

pub(super) fn conditions(input: &mut &[u8]) -> Read<Conditions> {
    let opponent = match input.try_get_u8()? {
        0 => Opponent::Anyone,
        1 => Opponent::Named(name(input)?),
        2 => Opponent::Bot(Level::new(input.try_get_u8()?.into()).ok_or(BadRecord::Newer)?),
        _ => return Err(BadRecord::Newer),
    };
    let clock = optional(input, |input| {
        TimeControl::new(input.try_get_u32_le()?, input.try_get_u32_le()?).ok_or(BadRecord::Newer)
    })?;
    let is_rated = flag(input)?;
    let series = match input.try_get_u8()? {
        0 => None,
        1 => Some(Series::Rematch(GameId(input.try_get_u64_le()?))),
        2 => {
            Some(Series::Round { round: input.try_get_u8()?, tournament: input.try_get_u64_le()? })
        }
        _ => return Err(BadRecord::Newer),
    };
    Ok(Conditions { opponent, clock, is_rated, series })
}
