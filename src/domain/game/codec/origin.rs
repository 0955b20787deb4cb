//! A game's origin as bytes.

use bytes::{Buf, BufMut};

use super::fields::{
    BadRecord, Read, array, name, one_of, optional, put_name, put_optional, put_winner, winner,
};
use crate::domain::game::{Date, GameId, Manner, Origin, Provenance, Verdict};

pub(super) fn put_origin(out: &mut Vec<u8>, origin: &Origin) {
    match origin {
        Origin::Played => out.put_u8(0),
        Origin::Piped => out.put_u8(1),
        Origin::Forked { parent, moves } => {
            out.put_slice(&[2, *moves]);
            out.put_u64_le(parent.0);
        }
        Origin::Imported(provenance) => {
            out.put_u8(3);
            put_optional(out, provenance.event.as_ref(), put_name);
            put_optional(out, provenance.date, put_date);
            put_optional(out, provenance.result, put_verdict);
            put_marks(out, &provenance.marks);
        }
    }
}

pub(super) fn origin(input: &mut &[u8]) -> Read<Origin> {
    Ok(match input.try_get_u8()? {
        0 => Origin::Played,
        1 => Origin::Piped,
        2 => Origin::Forked { moves: input.try_get_u8()?, parent: GameId(input.try_get_u64_le()?) },
        3 => Origin::Imported(Box::new(Provenance {
            event: optional(input, name)?,
            date: optional(input, date)?,
            result: optional(input, verdict)?,
            marks: marks(input)?,
        })),
        _ => return Err(BadRecord::Newer),
    })
}

pub(super) fn put_marks(out: &mut Vec<u8>, marks: &[u64]) {
    out.put_u8(marks.len() as u8);
    for &mark in marks {
        out.put_u64_le(mark);
    }
}

pub(super) fn marks(input: &mut &[u8]) -> Read<Vec<u64>> {
    (0..input.try_get_u8()?).map(|_| Ok(input.try_get_u64_le()?)).collect()
}

fn put_date(out: &mut Vec<u8>, date: Date) {
    out.put_u16_le(date.year);
    out.put_slice(&[date.month, date.day]);
    put_optional(out, date.time, |out, time| out.put_slice(&time));
}

fn date(input: &mut &[u8]) -> Read<Date> {
    let year = input.try_get_u16_le()?;
    let [month, day] = array(input)?;
    Ok(Date { year, month, day, time: optional(input, array)? })
}

fn put_verdict(out: &mut Vec<u8>, verdict: Verdict) {
    put_winner(out, verdict.winner);
    put_optional(out, verdict.score, |out, score| out.put_slice(&score));
    put_optional(out, verdict.manner, |out, manner| out.put_u8(manner as u8));
}

fn verdict(input: &mut &[u8]) -> Read<Verdict> {
    Ok(Verdict {
        winner: winner(input)?,
        score: optional(input, array)?,
        manner: optional(input, |input| one_of(input, Manner::ALL))?,
    })
}
