//! An open game's progress as bytes. It is stored only in checkpoints, so this layout is no promise.

use bytes::{Buf, BufMut};

use super::fields::{
    BadRecord, Read, flag, optional, othello_move, put_move, put_optional, put_terms, spot_move,
    terms,
};
use crate::domain::game::clock::Clocks;
use crate::domain::game::event::Offer;
use crate::domain::game::progress::Progress;
use crate::domain::game::summary::Summary;
use crate::rules::{Kind, Seat};

fn put_seat(out: &mut Vec<u8>, seat: Seat) {
    out.put_u8(seat.index() as u8);
}

fn seat(input: &mut &[u8]) -> Read<Seat> {
    Ok(Seat::BOTH[usize::from(flag(input)?)])
}

pub fn put_progress(out: &mut Vec<u8>, progress: &Progress) {
    out.put_u8(progress.moves.len() as u8);
    for &(seat, played) in &progress.moves {
        put_seat(out, seat);
        put_move(out, played);
    }
    put_seat(out, progress.mover);
    put_optional(out, progress.offer, |out, offer| {
        put_seat(out, offer.seat);
        put_terms(out, offer.terms);
    });
    out.put_u64_le(progress.last_at);
    out.put_u64_le(progress.ahead);
    if let Some(clocks) = &progress.clocks {
        out.put_u64_le(clocks.since);
        put_optional(out, clocks.awaited, put_seat);
        for &left in clocks.after_moves.as_flattened() {
            out.put_u32_le(left);
        }
    }
}

/// The progress of the game that `summary` describes.
pub fn progress(input: &mut &[u8], summary: &Summary) -> Result<Progress, BadRecord> {
    let played = if summary.kind == Kind::Othello { othello_move } else { spot_move };
    let mut moves = Vec::new();
    for _ in 0..input.try_get_u8()? {
        moves.push((seat(input)?, played(input)?));
    }
    let mut progress = Progress {
        moves,
        mover: seat(input)?,
        offer: optional(input, |input| Ok(Offer { seat: seat(input)?, terms: terms(input)? }))?,
        last_at: input.try_get_u64_le()?,
        ahead: input.try_get_u64_le()?,
        clocks: None,
    };
    if let Some(control) = summary.conditions().clock {
        let mut clocks = Clocks::new(control, input.try_get_u64_le()?);
        clocks.awaited = optional(input, seat)?;
        for _ in &progress.moves {
            clocks.after_moves.push([input.try_get_u32_le()?, input.try_get_u32_le()?]);
        }
        progress.clocks = Some(clocks);
    }
    Ok(progress)
}
