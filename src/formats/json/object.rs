//! Writes the lines of a move field by field, straight into a buffer. serde would spend most of its
//! time escaping names that need none. Every other line is derived.

use super::{BySeat, put};
use crate::domain::game::GameId;
use crate::rules::{Move, Position, Seat, Square, Squares};

/// No field's name may be longer.
const LONGEST_NAME: usize = 28;

/// A value in a line of a move.
pub trait Field {
    fn put(&self, out: &mut Vec<u8>);
}

/// An object that has been begun. It must be ended.
#[must_use]
pub struct Object<'a> {
    out: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> Object<'a> {
    /// It must be given at least one field.
    pub fn new(out: &'a mut Vec<u8>) -> Object<'a> {
        Object { out, separator: b'{' }
    }

    /// Inlined, the name and its punctuation are one constant, which takes no call to copy.
    #[inline(always)]
    pub fn with(self, name: &'static str, value: impl Field) -> Object<'a> {
        let mut key = [b'"'; LONGEST_NAME + 4];
        let end = name.len() + 2;
        key[0] = self.separator;
        key[2..end].copy_from_slice(name.as_bytes());
        key[end + 1] = b':';
        self.out.extend_from_slice(&key[..end + 2]);
        value.put(self.out);
        Object { out: self.out, separator: b',' }
    }

    /// Leaves the field out for None.
    pub fn with_some(self, name: &'static str, value: Option<impl Field>) -> Object<'a> {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    pub fn end(self) {
        self.out.push(b'}');
    }

    pub fn end_line(self) {
        self.out.extend_from_slice(b"}\n");
    }
}

/// Words of our own need no escaping.
impl Field for &'static str {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        out.push(b'"');
        out.extend_from_slice(self.as_bytes());
        out.push(b'"');
    }
}

/// These go through serde, which for an integer is one inlined call of `itoa`.
macro_rules! serialized {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                put(out, self);
            }
        }
    )*};
}

serialized!(bool, u32, u64, GameId);

impl Field for BySeat<u32> {
    fn put(&self, out: &mut Vec<u8>) {
        let [first, second] = self.values;
        Object::new(out)
            .with(Seat::First.name(self.kind), first)
            .with(Seat::Second.name(self.kind), second)
            .end();
    }
}

impl Field for Square {
    fn put(&self, out: &mut Vec<u8>) {
        let [column, row] = self.name();
        out.extend_from_slice(&[b'"', column, row, b'"']);
    }
}

impl Field for Squares {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(b'[');
        for (index, square) in self.clone().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            square.put(out);
        }
        out.push(b']');
    }
}

impl Field for Move {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Move::Othello(square) => square.put(out),
            Move::Spot(played) => put(out, &format_args!("{played}")),
        }
    }
}

/// A board is a list of rows.
impl Field for &Position {
    fn put(&self, out: &mut Vec<u8>) {
        for row in 1..=self.size() {
            out.extend_from_slice(if row == 1 { b"[\"" } else { b"\",\"" });
            out.extend((1..=self.size()).map(|column| self.mark(row, column) as u8));
        }
        out.extend_from_slice(b"\"]");
    }
}
