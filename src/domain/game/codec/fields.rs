//! The parts that events and summaries are made of, as bytes.

use bytes::{Buf, BufMut};

use crate::domain::game::key::KeyHash;
use crate::domain::game::person::Person;
use crate::domain::game::player::Identity;
use crate::domain::game::{Name, Player, Start, Terms};
use crate::rules::{Move, Seat, Square, othello, spot};

pub(super) const TIME_BYTES: usize = 6;
const DRAW: u8 = 0xff;
/// Set in the byte that says whose a name is, if a person's id follows the name.
const PERSON_BIT: u8 = 0x80;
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

pub(super) type Read<T> = Result<T, BadRecord>;

pub(super) fn array<const N: usize>(input: &mut &[u8]) -> Read<[u8; N]> {
    let mut bytes = [0; N];
    input.try_copy_to_slice(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn one_of<T: Copy, const N: usize>(input: &mut &[u8], values: [T; N]) -> Read<T> {
    values.get(usize::from(input.try_get_u8()?)).copied().ok_or(BadRecord::Newer)
}

pub(super) fn flag(input: &mut &[u8]) -> Read<bool> {
    one_of(input, [false, true])
}

pub(super) fn put_optional<T>(
    out: &mut Vec<u8>,
    value: Option<T>,
    put: impl FnOnce(&mut Vec<u8>, T),
) {
    out.put_u8(value.is_some().into());
    if let Some(value) = value {
        put(out, value);
    }
}

pub(super) fn optional<T>(
    input: &mut &[u8],
    read: impl FnOnce(&mut &[u8]) -> Read<T>,
) -> Read<Option<T>> {
    if flag(input)? { read(input).map(Some) } else { Ok(None) }
}

/// A last field that most records leave out.
pub(super) fn trailing<T>(
    input: &mut &[u8],
    read: impl FnOnce(&mut &[u8]) -> Read<T>,
) -> Read<Option<T>> {
    if input.is_empty() { Ok(None) } else { read(input).map(Some) }
}

pub(super) fn spent(input: &mut &[u8]) -> Read<Option<u32>> {
    trailing(input, |input| input.try_get_u32_le().or(Err(BadRecord::Newer)))
}

pub(super) fn text<'a>(input: &mut &'a [u8], length: usize) -> Read<&'a str> {
    input.split_off(..length).and_then(|text| str::from_utf8(text).ok()).ok_or(BadRecord::Malformed)
}

pub(super) fn put_start(out: &mut Vec<u8>, start: Start) {
    match start {
        Start::Othello(othello::Position::START) => out.put_u8(0),
        Start::Othello(position) => {
            out.put_slice(&[1, position.turn().index() as u8]);
            for bits in position.bits() {
                out.put_u64_le(bits);
            }
        }
        Start::Spot(size) => out.put_slice(&[2, size.get()]),
    }
}

pub(super) fn start(input: &mut &[u8]) -> Read<Start> {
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
    for &(_, played) in moves {
        put_move(out, played);
    }
}

pub(super) fn put_move(out: &mut Vec<u8>, played: Move) {
    match played {
        Move::Othello(square) => out.put_u8(square.index()),
        Move::Spot(spot::Move { cell, put }) => {
            out.put_slice(&[cell.row, cell.column | if put { PUT_BIT } else { 0 }]);
        }
    }
}

#[inline]
pub(super) fn othello_move(input: &mut &[u8]) -> Read<Move> {
    Square::from_index(input.try_get_u8()?).map(Move::Othello).ok_or(BadRecord::Malformed)
}

pub(super) fn spot_move(input: &mut &[u8]) -> Read<Move> {
    let [row, column] = array(input)?;
    let cell = spot::Cell { row, column: column & !PUT_BIT };
    Ok(Move::Spot(spot::Move { cell, put: column >= PUT_BIT }))
}

pub(super) fn put_name(out: &mut Vec<u8>, name: &Name) {
    let person_bit = if name.stored_person().is_some() { PERSON_BIT } else { 0 };
    out.put_slice(&[name.identity() as u8 | person_bit, name.as_str().len() as u8]);
    out.put_slice(name.as_str().as_bytes());
    if let Some(person) = name.stored_person() {
        out.put_slice(person.as_bytes());
    }
}

pub(super) fn name(input: &mut &[u8]) -> Read<Name> {
    let [whose, length] = array(input)?;
    let identity = Identity::ALL.get(usize::from(whose & !PERSON_BIT)).ok_or(BadRecord::Newer)?;
    let name = Name::of(*identity, text(input, length.into())?).or(Err(BadRecord::Malformed))?;
    if whose & PERSON_BIT == 0 {
        Ok(name)
    } else {
        Ok(name.with_person(Some(Person(array(input)?))))
    }
}

pub(super) fn put_winner(out: &mut Vec<u8>, winner: Option<Seat>) {
    out.put_u8(winner.map_or(0, |seat| seat.index() as u8 + 1));
}

pub(super) fn winner(input: &mut &[u8]) -> Read<Option<Seat>> {
    one_of(input, [None, Some(Seat::First), Some(Seat::Second)])
}

pub(super) fn put_player(out: &mut Vec<u8>, player: &Player) {
    put_name(out, &player.name);
    put_optional(out, player.key, |out, hash| out.put_slice(&hash.0));
}

pub(super) fn player(input: &mut &[u8]) -> Read<Player> {
    let name = name(input)?;
    let key = optional(input, array)?.map(KeyHash);
    Ok(Player { name, key })
}

pub(super) fn put_terms(out: &mut Vec<u8>, terms: Terms) {
    out.put_u8(match terms {
        Terms::Undo { to } => to,
        Terms::Draw => DRAW,
    });
}

pub(super) fn terms(input: &mut &[u8]) -> Read<Terms> {
    Ok(match input.try_get_u8()? {
        DRAW => Terms::Draw,
        to => Terms::Undo { to },
    })
}
