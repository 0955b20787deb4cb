//! Events as stored bytes. `docs/storage.md` has the layout, which every later release must read.

mod conditions;
mod origin;
mod outcome;
mod summary;

use std::sync::Arc;

use bytes::{Buf, BufMut};

use super::key::KeyHash;
use super::player::Identity;
use super::{Conditions, Event, Fact, Name, Offer, Player, Setup, Start, Terms};
use crate::rules::{Move, Seat, Square, othello, spot};
use conditions::{conditions, put_conditions};
use origin::{marks, origin, put_marks, put_origin};
use outcome::{outcome, put_outcome};
pub use summary::{put_summary, summary};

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

const TIME_BYTES: usize = 6;
const DRAW: u8 = 0xff;
const PUT_BIT: u8 = 0x80;

/// Why bytes that passed their checksum are still no event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRecord {
    #[error("it was made by a newer release of fliplog")]
    Newer,
    #[error("its record is malformed")]
    Malformed,
}

impl From<bytes::TryGetError> for BadRecord {
    fn from(_: bytes::TryGetError) -> BadRecord {
        BadRecord::Malformed
    }
}

type Read<T> = Result<T, BadRecord>;

/// Appends an event's bytes to `out`.
pub fn encode(event: &Event, out: &mut Vec<u8>) {
    let mut head = |tag: u8, seat: Seat| {
        out.put_u8(tag << 1 | seat.index() as u8);
        out.put_uint_le(event.at, TIME_BYTES);
    };
    match event.fact {
        Fact::Created(ref setup) => {
            head(CREATED, setup.seat.unwrap_or(Seat::First));
            out.put_u8(setup.seat.is_none().into());
            put_origin(out, &setup.origin);
            put_start(out, setup.start);
            put_player(out, &setup.creator);
            if setup.conditions != *Conditions::PLAIN {
                put_conditions(out, &setup.conditions);
            }
        }
        Fact::Started { seat, ref joiner } => {
            head(STARTED, seat);
            put_player(out, joiner);
        }
        Fact::Moved { seat, played, spent } => {
            head(if matches!(played, Move::Othello(_)) { MOVED_DISC } else { MOVED_SPOT }, seat);
            put_move(out, played);
            spent.into_iter().for_each(|spent| out.put_u32_le(spent));
        }
        Fact::Said { seat, ref text } => {
            head(SAID, seat);
            out.put_u16_le(text.as_str().len() as u16);
            out.put_slice(text.as_str().as_bytes());
        }
        Fact::Outage { millis } => {
            head(OUTAGE, Seat::First);
            out.put_uint_le(millis, TIME_BYTES);
        }
        Fact::Retracted { ref marks } => {
            head(RETRACTED, Seat::First);
            put_marks(out, marks);
        }
        Fact::Passed { seat } => head(PASSED, seat),
        Fact::Offered(Offer { seat, terms }) => {
            head(OFFERED, seat);
            put_terms(out, terms);
        }
        Fact::Declined { seat, terms } => {
            head(DECLINED, seat);
            put_terms(out, terms);
        }
        Fact::Withdrawn { offer, lapsed } => {
            head(if lapsed { LAPSED } else { WITHDRAWN }, offer.seat);
            put_terms(out, offer.terms);
        }
        Fact::Undone { to } => {
            head(UNDONE, Seat::First);
            out.put_u8(to);
        }
        Fact::Finished(outcome) => {
            head(FINISHED, Seat::First);
            put_outcome(out, outcome);
        }
    }
}

/// Reads the event that is the whole of `bytes`.
pub fn decode(mut bytes: &[u8]) -> Read<Event> {
    let input = &mut bytes;
    let head = input.try_get_u8()?;
    let seat = Seat::BOTH[usize::from(head & 1)];
    let at = input.try_get_uint_le(TIME_BYTES)?;
    let fact = match head >> 1 {
        CREATED => {
            let seat = (!flag(input)?).then_some(seat);
            let (origin, start, creator) = (origin(input)?, start(input)?, player(input)?);
            let conditions = trailing(input, conditions)?.unwrap_or_default();
            Fact::Created(Arc::new(Setup { start, creator, seat, origin, conditions }))
        }
        STARTED => Fact::Started { seat, joiner: Arc::new(player(input)?) },
        MOVED_DISC => {
            let square = Square::from_index(input.try_get_u8()?).ok_or(BadRecord::Malformed)?;
            Fact::Moved { seat, played: Move::Othello(square), spent: spent(input)? }
        }
        MOVED_SPOT => {
            let [row, column] = array(input)?;
            let cell = spot::Cell { row, column: column & !PUT_BIT };
            let played = Move::Spot(spot::Move { cell, put: column >= PUT_BIT });
            Fact::Moved { seat, played, spent: spent(input)? }
        }
        PASSED => Fact::Passed { seat },
        OFFERED => Fact::Offered(Offer { seat, terms: terms(input)? }),
        DECLINED => Fact::Declined { seat, terms: terms(input)? },
        tag @ (WITHDRAWN | LAPSED) => {
            Fact::Withdrawn { offer: Offer { seat, terms: terms(input)? }, lapsed: tag == LAPSED }
        }
        UNDONE => Fact::Undone { to: input.try_get_u8()? },
        FINISHED => Fact::Finished(outcome(input)?),
        SAID => {
            let length = input.try_get_u16_le()?;
            let text = text(input, length.into())?.to_owned().try_into();
            Fact::Said { seat, text: text.or(Err(BadRecord::Malformed))? }
        }
        OUTAGE => Fact::Outage { millis: input.try_get_uint_le(TIME_BYTES)? },
        RETRACTED => Fact::Retracted { marks: Arc::new(marks(input)?) },
        _ => return Err(BadRecord::Newer),
    };
    if input.is_empty() { Ok(Event { at, fact }) } else { Err(BadRecord::Newer) }
}

fn array<const N: usize>(input: &mut &[u8]) -> Read<[u8; N]> {
    let mut bytes = [0; N];
    input.try_copy_to_slice(&mut bytes)?;
    Ok(bytes)
}

fn one_of<T: Copy, const N: usize>(input: &mut &[u8], values: [T; N]) -> Read<T> {
    values.get(usize::from(input.try_get_u8()?)).copied().ok_or(BadRecord::Newer)
}

fn flag(input: &mut &[u8]) -> Read<bool> {
    one_of(input, [false, true])
}

fn put_optional<T>(out: &mut Vec<u8>, value: Option<T>, put: impl FnOnce(&mut Vec<u8>, T)) {
    out.put_u8(value.is_some().into());
    if let Some(value) = value {
        put(out, value);
    }
}

fn optional<T>(input: &mut &[u8], read: impl FnOnce(&mut &[u8]) -> Read<T>) -> Read<Option<T>> {
    flag(input)?.then(|| read(input)).transpose()
}

/// A last field that most records leave out.
fn trailing<T>(input: &mut &[u8], read: impl FnOnce(&mut &[u8]) -> Read<T>) -> Read<Option<T>> {
    (!input.is_empty()).then(|| read(input)).transpose()
}

fn spent(input: &mut &[u8]) -> Read<Option<u32>> {
    trailing(input, |input| input.try_get_u32_le().or(Err(BadRecord::Newer)))
}

fn text<'a>(input: &mut &'a [u8], length: usize) -> Read<&'a str> {
    input.split_off(..length).and_then(|text| str::from_utf8(text).ok()).ok_or(BadRecord::Malformed)
}

fn put_start(out: &mut Vec<u8>, start: Start) {
    match start {
        Start::Othello(othello::Position::START) => out.put_u8(0),
        Start::Othello(position) => {
            out.put_slice(&[1, position.turn().index() as u8]);
            position.bits().into_iter().for_each(|bits| out.put_u64_le(bits));
        }
        Start::Spot(size) => out.put_slice(&[2, size.get()]),
    }
}

fn start(input: &mut &[u8]) -> Read<Start> {
    let start = match input.try_get_u8()? {
        0 => Some(Start::Othello(othello::Position::START)),
        1 => {
            let turn = Seat::BOTH[usize::from(flag(input)?)];
            let discs = [input.try_get_u64_le()?, input.try_get_u64_le()?];
            othello::Position::from_bits(discs, turn).map(Start::Othello)
        }
        2 => spot::Size::new(input.try_get_u8()?.into()).map(Start::Spot),
        _ => return Err(BadRecord::Newer),
    };
    start.ok_or(BadRecord::Malformed)
}

/// The start and the moves, whoever made them and when.
pub fn put_play(out: &mut Vec<u8>, start: Start, moves: &[(Seat, Move)]) {
    put_start(out, start);
    out.put_u8(moves.len() as u8);
    moves.iter().for_each(|&(_, played)| put_move(out, played));
}

fn put_move(out: &mut Vec<u8>, played: Move) {
    match played {
        Move::Othello(square) => out.put_u8(square.index()),
        Move::Spot(spot::Move { cell, put }) => {
            out.put_slice(&[cell.row, cell.column | if put { PUT_BIT } else { 0 }])
        }
    }
}

fn put_name(out: &mut Vec<u8>, name: &Name) {
    out.put_slice(&[name.identity() as u8, name.as_str().len() as u8]);
    out.put_slice(name.as_str().as_bytes());
}

fn name(input: &mut &[u8]) -> Read<Name> {
    let (identity, length) = (one_of(input, Identity::ALL)?, input.try_get_u8()?);
    Name::of(identity, text(input, length.into())?).or(Err(BadRecord::Malformed))
}

fn put_winner(out: &mut Vec<u8>, winner: Option<Seat>) {
    out.put_u8(winner.map_or(0, |seat| seat.index() as u8 + 1));
}

fn winner(input: &mut &[u8]) -> Read<Option<Seat>> {
    one_of(input, [None, Some(Seat::First), Some(Seat::Second)])
}

fn put_player(out: &mut Vec<u8>, player: &Player) {
    put_name(out, &player.name);
    put_optional(out, player.key, |out, hash| out.put_slice(&hash.0));
}

fn player(input: &mut &[u8]) -> Read<Player> {
    let name = name(input)?;
    let key = optional(input, array)?.map(KeyHash);
    Ok(Player { name, key })
}

fn put_terms(out: &mut Vec<u8>, terms: Terms) {
    out.put_u8(match terms {
        Terms::Undo { to } => to,
        Terms::Draw => DRAW,
    });
}

fn terms(input: &mut &[u8]) -> Read<Terms> {
    Ok(match input.try_get_u8()? {
        DRAW => Terms::Draw,
        to => Terms::Undo { to },
    })
}
