//! The small values that events and replies share.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::domain::game::Name;
use crate::rules::{Kind, Seat};

/// Appends the value's JSON.
pub fn put(out: &mut Vec<u8>, value: &impl Serialize) {
    // Our types have only string keys, and a Vec takes every write.
    let _ = serde_json::to_writer(out, value);
}

/// For a flag that is left out unless it is set. Such a field also needs `serde(default)`, which
/// makes it optional in the page's types.
pub fn is_false(flag: &bool) -> bool {
    !flag
}

/// An object with the seats' names as its keys.
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Record<string, T>", bound = "T: ts_rs::TS"))]
pub struct BySeat<T> {
    pub(super) kind: Kind,
    pub(super) values: [T; 2],
}

impl<T> BySeat<T> {
    pub fn new(kind: Kind, values: [T; 2]) -> BySeat<T> {
        BySeat { kind, values }
    }
}

impl<T: Serialize> Serialize for BySeat<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(2))?;
        for seat in Seat::BOTH {
            object.serialize_entry(seat.name(self.kind), &self.values[seat.index()])?;
        }
        object.end()
    }
}

/// A name, and whether it is a guest's, an account's, a bot's or an imported one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NameJson<'a> {
    name: &'a str,
    identity: &'static str,
}

impl<'a> NameJson<'a> {
    pub fn new(name: &'a Name) -> Self {
        NameJson { name: name.as_str(), identity: name.identity().name() }
    }
}
