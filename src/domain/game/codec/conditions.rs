//! A game's conditions as bytes.

use bytes::{Buf, BufMut};

use super::fields::{BadRecord, Read, array, name, optional, put_name, put_optional};
use crate::domain::game::{Conditions, GameId, KeyHash, Opponent, Series, TimeControl};
use crate::engine::Level;

const RATED: u8 = 1;
const OPENING: u8 = 2;
const SLOW: u8 = 4;
const PRIVATE_CHAT: u8 = 8;
const NAMESAKES: u8 = 16;

const NO_SERIES: u8 = 0;
/// A rematch whose record does not say whether the game before was private, so that its chat counts
/// as private.
const UNMARKED_REMATCH: u8 = 1;
const ROUND: u8 = 2;
const REMATCH: u8 = 3;

pub(super) fn put_conditions(out: &mut Vec<u8>, conditions: &Conditions) {
    match &conditions.opponent {
        Opponent::Anyone => out.put_u8(0),
        Opponent::Named(name) => {
            out.put_u8(1);
            put_name(out, name);
        }
        Opponent::Bot(level) => out.put_slice(&[2, level.get()]),
        Opponent::Invited(hash) => {
            out.put_u8(3);
            out.put_slice(&hash.0);
        }
    }
    put_optional(out, conditions.clock, |out, clock| {
        out.put_u32_le(clock.initial_ms);
        out.put_u32_le(clock.increment_ms);
    });
    let flags = [
        (RATED, conditions.is_rated),
        (OPENING, conditions.has_opening),
        (SLOW, conditions.is_slow()),
        (PRIVATE_CHAT, conditions.has_private_chat),
        (NAMESAKES, conditions.admits_namesakes),
    ];
    let mut bits = 0;
    for (bit, is_set) in flags {
        if is_set {
            bits |= bit;
        }
    }
    out.put_u8(bits);
    match conditions.series {
        None => out.put_u8(NO_SERIES),
        Some(Series::Rematch(game)) => {
            out.put_u8(REMATCH);
            out.put_u64_le(game.0);
        }
        Some(Series::Round { tournament, round }) => {
            out.put_slice(&[ROUND, round]);
            out.put_u64_le(tournament);
        }
    }
}

pub(super) fn conditions(input: &mut &[u8]) -> Read<Conditions> {
    let opponent = match input.try_get_u8()? {
        0 => Opponent::Anyone,
        1 => Opponent::Named(name(input)?),
        2 => Opponent::Bot(Level::new(input.try_get_u8()?.into()).ok_or(BadRecord::Newer)?),
        3 => Opponent::Invited(KeyHash(array(input)?)),
        _ => return Err(BadRecord::Newer),
    };
    let times = optional(input, |input| Ok((input.try_get_u32_le()?, input.try_get_u32_le()?)))?;
    let flags = input.try_get_u8()?;
    if flags > RATED | OPENING | SLOW | PRIVATE_CHAT | NAMESAKES {
        return Err(BadRecord::Newer);
    }
    let is_rated = flags & RATED != 0;
    let has_opening = flags & OPENING != 0;
    let clock = match times {
        None => None,
        Some((initial, _)) if flags & SLOW != 0 => {
            Some(TimeControl::slow(initial).ok_or(BadRecord::Newer)?)
        }
        Some((initial, increment)) => {
            Some(TimeControl::new(initial, increment).ok_or(BadRecord::Newer)?)
        }
    };
    let series_tag = input.try_get_u8()?;
    let series = match series_tag {
        NO_SERIES => None,
        REMATCH | UNMARKED_REMATCH => Some(Series::Rematch(GameId(input.try_get_u64_le()?))),
        ROUND => {
            Some(Series::Round { round: input.try_get_u8()?, tournament: input.try_get_u64_le()? })
        }
        _ => return Err(BadRecord::Newer),
    };
    let has_private_chat = flags & PRIVATE_CHAT != 0
        || matches!(opponent, Opponent::Invited(_))
        || series_tag == UNMARKED_REMATCH;
    let admits_namesakes = flags & NAMESAKES != 0;
    Ok(Conditions {
        opponent,
        clock,
        is_rated,
        has_opening,
        has_private_chat,
        admits_namesakes,
        series,
    })
}
