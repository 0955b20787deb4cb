//! Lines such as `Black: Ann`, which Othello Sensei saves under a transcript, and people write
//! above one.

use super::record::{GameRecord, known};
use super::results::{of_discs, stated};
use crate::rules::Seat;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Player(Seat),
    Discs(Seat),
    Event,
    Round,
    Date,
    Result,
    Notes,
}

impl Field {
    /// The field that a line gives, and its value.
    pub fn of_line(line: &str) -> Option<(Field, &str)> {
        let (name, value) = line.split_once(':')?;
        let field = match name.trim().to_lowercase().as_str() {
            "black" => Field::Player(Seat::First),
            "white" => Field::Player(Seat::Second),
            "black disks" | "black discs" => Field::Discs(Seat::First),
            "white disks" | "white discs" => Field::Discs(Seat::Second),
            "tournament" | "event" => Field::Event,
            "round" => Field::Round,
            "year" | "date" => Field::Date,
            "result" => Field::Result,
            "notes" => Field::Notes,
            _ => return None,
        };
        Some((field, value.trim()))
    }
}

/// The fields of one game.
#[derive(Default)]
pub(super) struct Fields(Vec<(Field, String)>);

impl Fields {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, field: Field) -> bool {
        self.get(field).is_some()
    }

    /// Of a field that comes twice, as `Year` and `Date` do, the longer value is kept.
    pub fn add(&mut self, field: Field, value: &str) {
        if self.get(field).is_none_or(|kept| kept.len() < value.len()) {
            self.0.retain(|(other, _)| *other != field);
            self.0.push((field, value.to_owned()));
        }
    }

    fn get(&self, field: Field) -> Option<&str> {
        self.0.iter().find(|(other, _)| *other == field).map(|(_, value)| value.as_str())
    }

    pub fn describe(&self, record: &mut GameRecord) {
        let get = |field| self.get(field).filter(|value| !value.is_empty());
        record.names = Seat::BOTH.map(|seat| get(Field::Player(seat)).and_then(known));
        if let Some(event) = get(Field::Event).and_then(known) {
            record.provenance.event = Some(event);
        }
        record.add_round(get(Field::Round).and_then(known));
        if let Some(date) = get(Field::Date) {
            record.add_date(date);
        }
        if let Some(result) = get(Field::Result) {
            record.add_result(result, stated(result));
        }
        let discs = Seat::BOTH.map(|seat| get(Field::Discs(seat)));
        if discs != [None, None] {
            let text = discs.map(Option::unwrap_or_default).join("-");
            record.add_result(&text, of_discs(discs).map(Some));
        }
    }
}
