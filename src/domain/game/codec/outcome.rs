//! A result as bytes.

use bytes::{Buf, BufMut};

use super::fields::{BadRecord, Read, array, optional, put_optional, put_winner, winner};
use crate::domain::game::{Outcome, Reason};
use crate::rules::spot;

pub(super) fn put_outcome(out: &mut Vec<u8>, outcome: Outcome) {
    put_winner(out, outcome.winner);
    match outcome.reason {
        Reason::NoMoves => out.put_u8(0),
        Reason::Repeat(repeat) => out.put_slice(&[1, repeat.earlier, repeat.rotation.quarters()]),
        Reason::MoveLimit => out.put_u8(2),
        Reason::Resigned => out.put_u8(3),
        Reason::Agreed => out.put_u8(4),
        Reason::Cancelled => out.put_u8(5),
        Reason::Expired => out.put_u8(6),
        Reason::Recorded { score } => {
            out.put_u8(7);
            put_optional(out, score, |out, score| out.put_slice(&score));
        }
        Reason::Unfinished => out.put_u8(8),
        Reason::Time => out.put_u8(9),
        Reason::Abandoned => out.put_u8(10),
        Reason::Declined => out.put_u8(11),
        Reason::Ruled { score: [first, second] } => out.put_slice(&[12, first, second]),
        Reason::Corrected { score: [first, second] } => out.put_slice(&[13, first, second]),
    }
    put_optional(out, outcome.discs, |out, discs| out.put_slice(&discs));
}

pub(super) fn outcome(input: &mut &[u8]) -> Read<Outcome> {
    let winner = winner(input)?;
    let reason = match input.try_get_u8()? {
        0 => Reason::NoMoves,
        1 => {
            let [earlier, quarters] = array(input)?;
            let rotation = spot::Rotation::ALL.get(usize::from(quarters));
            Reason::Repeat(spot::Repeat {
                earlier,
                rotation: *rotation.ok_or(BadRecord::Malformed)?,
            })
        }
        2 => Reason::MoveLimit,
        3 => Reason::Resigned,
        4 => Reason::Agreed,
        5 => Reason::Cancelled,
        6 => Reason::Expired,
        7 => Reason::Recorded { score: optional(input, array)? },
        8 => Reason::Unfinished,
        9 => Reason::Time,
        10 => Reason::Abandoned,
        11 => Reason::Declined,
        12 => Reason::Ruled { score: array(input)? },
        13 => Reason::Corrected { score: array(input)? },
        _ => return Err(BadRecord::Newer),
    };
    let discs = optional(input, array)?;
    Ok(Outcome { winner, reason, discs })
}
