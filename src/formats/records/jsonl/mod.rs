//! Our own JSON lines: each game's whole history, as on the wire.

mod events;
mod values;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::Fault;
use super::found::{Content, Found};
use super::line_reader::LineReader;
use crate::domain::game::Event;

/// A game's history is held whole while it is read.
const MOST_EVENTS: usize = 200_000;

#[derive(Default)]
pub(super) struct JsonLines {
    game: Option<History>,
}

/// The game that is being read.
struct History {
    /// The game's number in the file.
    number: Value,
    /// The events so far, or the first fault among them.
    events: Result<Vec<Event>, Fault>,
}

/// The fields that say where a line belongs. They may hold anything, so that a bad line is still
/// blamed on the right game.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    game: Value,
    seq: Value,
    event: Value,
    ok: Option<IgnoredAny>,
    notice: Option<IgnoredAny>,
}

impl Envelope {
    /// A capture of the wire has replies and notices between the events. A retraction withdrew an
    /// earlier import, and does not hold for this one.
    fn is_skipped(&self) -> bool {
        self.ok.is_some() || self.notice.is_some() || self.event == "retracted"
    }
}

impl History {
    /// `read` is given the number that the next event must have.
    fn add(&mut self, read: impl FnOnce(usize) -> Result<Event, String>) {
        let Ok(events) = &mut self.events else { return };
        let seq = events.len() + 1;
        let event = if seq > MOST_EVENTS {
            Err(format!("a game may have {MOST_EVENTS} events at most"))
        } else {
            read(seq)
        };
        match event {
            Ok(event) => events.push(event),
            Err(cause) => self.events = Err(Fault::new(format_args!("event {seq}: {cause}"))),
        }
    }
}

impl JsonLines {
    /// The game that is being read, or else a new one with that number.
    fn history(&mut self, number: Value) -> &mut History {
        self.game.get_or_insert(History { number, events: Ok(Vec::new()) })
    }
}

impl LineReader for JsonLines {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        let object: Value = match serde_json::from_str(line) {
            Ok(object) => object,
            Err(error) => {
                self.history(Value::Null).add(|_| Err(format!("it is not JSON ({error})")));
                return;
            }
        };
        let envelope = Envelope::deserialize(&object).unwrap_or_default();
        if envelope.is_skipped() {
            return;
        }
        let is_next_game = self.game.as_ref().is_some_and(|game| game.number != envelope.game);
        if is_next_game || envelope.seq == 1 {
            self.finish(found);
        }
        self.history(envelope.game).add(|seq| {
            if !envelope.seq.is_u64() {
                Err("its \"seq\" is not a whole number, such as 1".to_owned())
            } else if envelope.seq == seq {
                events::read(&object)
            } else {
                Err("it is missing".to_owned())
            }
        });
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        if let Some(game) = self.game.take() {
            found.push(Found(game.events.map(Content::Events)));
        }
    }
}
