//! Writes JSON objects field by field, straight into a buffer. Every move makes two, and serde's
//! maps would spend most of their time escaping names that need none.

use serde::Serialize;

use crate::domain::game::{Chat, GameId, Name, TimeControl};
use crate::rules::{Move, Position, Square};

/// No field's name may be longer.
const LONGEST_NAME: usize = 28;

/// A value that can be written as JSON.
pub trait Json {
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
    pub fn with(self, name: &'static str, value: impl Json) -> Object<'a> {
        let (mut key, end) = ([b'"'; LONGEST_NAME + 4], name.len() + 2);
        key[2..end].copy_from_slice(name.as_bytes());
        (key[0], key[end + 1]) = (self.separator, b':');
        self.out.extend_from_slice(&key[..end + 2]);
        value.put(self.out);
        Object { out: self.out, separator: b',' }
    }

    /// Leaves the field out for None, where `with` writes null.
    pub fn with_some(self, name: &'static str, value: Option<impl Json>) -> Object<'a> {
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

    /// For a last field that the caller writes in parts.
    pub fn leave_open(self) {}
}

/// Words of our own need no escaping. Any other text is a `Serialized`.
impl Json for &'static str {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        out.push(b'"');
        out.extend_from_slice(self.as_bytes());
        out.push(b'"');
    }
}

/// Any value, as serde writes it.
#[derive(Clone, Copy)]
pub struct Serialized<T>(pub T);

impl<T: Serialize> Json for Serialized<T> {
    fn put(&self, out: &mut Vec<u8>) {
        // Our types have only string keys, and a Vec takes every write.
        let _ = serde_json::to_writer(out, &self.0);
    }
}

/// An object whose fields a function adds.
pub struct Fields<F>(F);

impl<F: Fn(Object<'_>) -> Object<'_>> Fields<F> {
    pub fn new(add: F) -> Fields<F> {
        Fields(add)
    }
}

impl<F: Fn(Object<'_>) -> Object<'_>> Json for Fields<F> {
    fn put(&self, out: &mut Vec<u8>) {
        self.0(Object::new(out)).end();
    }
}

/// An array.
pub struct List<I>(pub I);

impl<I: Iterator<Item: Json> + Clone> Json for List<I> {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(b'[');
        for (index, item) in self.0.clone().enumerate() {
            out.extend((index > 0).then_some(b','));
            item.put(out);
        }
        out.push(b']');
    }
}

/// These go through serde, which for an integer is one inlined call of `itoa`.
macro_rules! serialized {
    ($($type:ty),*) => {$(
        impl Json for $type {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                Serialized(self).put(out);
            }
        }
    )*};
}

serialized!(bool, i8, i32, u8, u16, u32, u64, usize, f64, GameId, TimeControl, &Chat, &String);

impl<T: Json> Json for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.put(out),
            None => out.extend_from_slice(b"null"),
        }
    }
}

impl Json for &Name {
    fn put(&self, out: &mut Vec<u8>) {
        Serialized(self.as_str()).put(out);
    }
}

impl Json for Square {
    fn put(&self, out: &mut Vec<u8>) {
        let [column, row] = self.name();
        out.extend_from_slice(&[b'"', column, row, b'"']);
    }
}

impl Json for Move {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Move::Othello(square) => square.put(out),
            Move::Spot(played) => Serialized(format_args!("{played}")).put(out),
        }
    }
}

/// A board is a list of rows.
impl Json for &Position {
    fn put(&self, out: &mut Vec<u8>) {
        for row in 1..=self.size() {
            out.extend_from_slice(if row == 1 { b"[\"" } else { b"\",\"" });
            out.extend((1..=self.size()).map(|column| self.mark(row, column) as u8));
        }
        out.extend_from_slice(b"\"]");
    }
}
