//! Our own JSON lines: each game's whole history, as on the wire.

use std::sync::Arc;

use serde_json::Value;

use super::Fault;
use super::line_reader::LineReader;
use super::movetext;
use super::record::{Content, Found, known};
use crate::domain::game::{
    self, Conditions, Date, Event, EventKind, Manner, Name, Offer, Origin, Outcome, Player,
    Provenance, Reason, Setup, Start, Terms, TimeControl, Verdict,
};
use crate::domain::tournament::Score;
use crate::formats::Quoted;
use crate::rules::{Kind, Seat, othello, spot};

/// A game's history is held whole while it is read.
const MOST_EVENTS: usize = 200_000;

#[derive(Default)]
pub(super) struct JsonLines {
    /// The game's number in the file, and its events so far.
    game: Option<(Value, Result<Vec<Event>, Fault>)>,
}

impl LineReader for JsonLines {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        let value = serde_json::from_str::<Value>(line);
        if let Ok(value) = &value {
            let is_next_game = self.game.as_ref().is_some_and(|(game, _)| *game != value["game"]);
            // A capture of the wire has replies and notices between the events.
            if value.get("ok").or(value.get("notice")).is_some() {
                return;
            } else if value["event"] == "retracted" {
                // That was said of one import, and this is another.
                return;
            } else if is_next_game || value["seq"] == 1 {
                self.finish(found);
            }
        }
        let number = value.as_ref().map_or(Value::Null, |value| value["game"].clone());
        let (_, so_far) = self.game.get_or_insert((number, Ok(Vec::new())));
        let Ok(events) = so_far else { return };
        let seq = events.len() + 1;
        let event = match value {
            _ if seq > MOST_EVENTS => Err(format!("a game may have {MOST_EVENTS} events at most")),
            Ok(value) if value["seq"] != seq => Err("it is missing".to_owned()),
            Ok(value) => event(Fields(&value)),
            Err(error) => Err(format!("it is not JSON ({error})")),
        };
        match event {
            Ok(event) => events.push(event),
            Err(cause) => *so_far = Err(Fault::new(format_args!("event {seq}: {cause}"))),
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        found.extend(self.game.take().map(|(_, events)| Found(events.map(Content::Events))));
    }
}

#[derive(Clone, Copy)]
struct Fields<'a>(&'a Value);

type Read<T> = Result<T, String>;

impl<'a> Fields<'a> {
    fn get<T>(self, name: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Read<T> {
        read(&self.0[name]).ok_or_else(|| format!("its \"{name}\" is missing or wrong"))
    }

    fn text<T>(self, name: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Read<T> {
        self.get(name, |value| read(value.as_str()?))
    }

    fn whole<T: TryFrom<u64>>(self, name: &str) -> Read<T> {
        self.get(name, |value| value.as_u64()?.try_into().ok())
    }

    fn seat(self, name: &str) -> Read<Seat> {
        let is_called = |seat: Seat, text: &str| {
            Kind::ALL.iter().any(|&it| seat.name(it).eq_ignore_ascii_case(text))
        };
        self.text(name, |text| Seat::BOTH.into_iter().find(|&seat| is_called(seat, text)))
    }

    fn optional<T>(self, name: &str, read: impl FnOnce(Self, &str) -> Read<T>) -> Read<Option<T>> {
        (!self.0[name].is_null()).then(|| read(self, name)).transpose()
    }

    fn by_seat(self, name: &str) -> Read<[u8; 2]> {
        let count =
            |value: &Value| value.as_u64().filter(|&count| count <= 64).map(|count| count as u8);
        self.get(name, |value| Some([count(&value["black"])?, count(&value["white"])?]))
    }

    fn player(self) -> Read<Player> {
        Ok(Player {
            name: self.text("name", |name| known(name).or(Some(Name::imported("?"))))?,
            key: None,
        })
    }

    fn offer(self) -> Read<Offer> {
        let terms = if self.0["offer"] == "draw" {
            Terms::Draw
        } else {
            Terms::Undo { to: self.whole("to")? }
        };
        Ok(Offer { seat: self.seat("seat")?, terms })
    }
}

fn event(fields: Fields<'_>) -> Read<Event> {
    let at = fields.get("at", |at| at.as_u64().filter(|&at| at <= game::LATEST))?;
    let kind = match fields.text("event", Some)? {
        "created" => EventKind::Created(Arc::new(setup(fields, at)?)),
        "started" => {
            EventKind::Started { seat: fields.seat("seat")?, joiner: Arc::new(fields.player()?) }
        }
        "moved" => EventKind::Moved {
            seat: fields.seat("seat")?,
            played: fields.text("move", |it| it.parse().ok())?,
            spent: fields.optional("spent_ms", Fields::whole)?,
        },
        "said" => EventKind::Said {
            seat: fields.seat("seat")?,
            text: fields.text("text", |text| text.to_owned().try_into().ok())?,
        },
        "hidden" => EventKind::Hidden { said: fields.whole("line")? },
        "readmitted" => EventKind::Readmitted { seat: fields.seat("seat")?, key: None },
        "outage" => EventKind::Outage { millis: fields.whole("ms")? },
        "set-back" => EventKind::SetBack { millis: fields.whole("ms")? },
        "passed" => EventKind::Passed { seat: fields.seat("seat")? },
        "awaited" => EventKind::Awaited { seat: fields.seat("seat")? },
        "arrived" => EventKind::Arrived { seat: fields.seat("seat")? },
        "offered" => EventKind::Offered(fields.offer()?),
        "declined" => {
            fields.offer().map(|Offer { seat, terms }| EventKind::Declined { seat, terms })?
        }
        "withdrawn" => {
            EventKind::Withdrawn { offer: fields.offer()?, lapsed: fields.0["lapsed"] == true }
        }
        "undone" => EventKind::Undone { to: fields.whole("to")? },
        "finished" => EventKind::Finished(outcome(fields)?),
        "corrected" => EventKind::Corrected { score: awarded_score(fields)? },
        other => return Err(format!("{} is an event of a newer release", Quoted(other))),
    };
    Ok(Event { at, kind })
}

fn setup(fields: Fields<'_>, at: u64) -> Read<Setup> {
    let start = if fields.0["kind"] == "spot" {
        Start::Spot(fields.get("size", |size| spot::Size::new(size.as_u64()?))?)
    } else {
        let turn = fields.seat("turn")?;
        Start::Othello(fields.get("board", |rows| {
            let cells: String =
                rows.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
            othello::Position::from_cells(&cells, turn)
        })?)
    };
    let record = &fields.0["record"];
    let provenance = Provenance {
        event: record["event"].as_str().and_then(known),
        date: if record.is_null() {
            Date::of(at)
        } else {
            Fields(record).optional("date", |it, name| it.text(name, Date::parse_exact))?
        },
        result: Fields(record)
            .optional("result", |record, name| verdict(Fields(&record.0[name])))?,
        marks: Vec::new(),
    };
    if start.kind() == Kind::Spot && provenance.result.is_some_and(|result| result.score.is_some())
    {
        return Err("a Spot game has no score".to_owned());
    }
    let (creator, seat) = (fields.player()?, fields.optional("seat", Fields::seat)?);
    // Its moves were charged by the clock, and its chat stays private. Its other conditions belong
    // to the server that it left.
    let clock = fields.optional("clock", |fields, name| {
        let clock = Fields(&fields.0[name]);
        let control = match clock.0["per_move"] == true {
            true => TimeControl::slow(clock.whole("initial_ms")?),
            false => TimeControl::new(clock.whole("initial_ms")?, clock.whole("increment_ms")?),
        };
        fields.get(name, |_| control)
    })?;
    let has_private_chat = fields.0["private_chat"] == true || fields.0["private"] == true;
    let conditions = Conditions { clock, has_private_chat, ..Conditions::default() };
    let origin = Origin::Imported(Box::new(provenance));
    Ok(Setup { start, creator, seat, origin, conditions })
}

fn verdict(fields: Fields<'_>) -> Read<Verdict> {
    let manner = Manner::ALL.into_iter().find(|manner| fields.0["by"] == manner.name());
    let score = fields.optional("score", Fields::by_seat)?;
    let is_possible =
        |&[black, white]: &[u8; 2]| movetext::verdict(&format!("{black}-{white}")).is_some();
    if score.is_some_and(|score| !is_possible(&score)) {
        return Err("its result's \"score\" is no count of discs on one board".to_owned());
    }
    Ok(Verdict { winner: fields.optional("winner", Fields::seat)?, score, manner })
}

/// Of a ruling or a correction. A Spot game gives only the winner.
fn awarded_score(fields: Fields<'_>) -> Read<[u8; 2]> {
    if fields.0["double_forfeit"] == true {
        return Ok(Score::DOUBLE_FORFEIT.discs);
    }
    let awarded = Score::awarded(fields.optional("winner", Fields::seat)?).discs;
    Ok(fields.optional("score", Fields::by_seat)?.unwrap_or(awarded))
}

fn outcome(fields: Fields<'_>) -> Read<Outcome> {
    let reason = match fields.text("reason", Some)? {
        "no-moves" => Reason::NoMoves,
        "repeat" => {
            let is_called = |rotation: &spot::Rotation| fields.0["rotation"] == rotation.degrees();
            let rotation =
                fields.get("rotation", |_| spot::Rotation::ALL.into_iter().find(is_called))?;
            Reason::Repeat(spot::Repeat { earlier: fields.whole("repeats")?, rotation })
        }
        "move-limit" => Reason::MoveLimit,
        "resigned" => Reason::Resigned,
        "agreed" => Reason::Agreed,
        "aborted" if fields.0["expired"] == true => Reason::Expired,
        "aborted" if fields.0["declined"] == true => Reason::Declined,
        "aborted" => Reason::Cancelled,
        "time" => Reason::Time,
        "abandoned" => Reason::Abandoned,
        "recorded" => Reason::Recorded { score: fields.optional("score", Fields::by_seat)? },
        "unfinished" => Reason::Unfinished,
        "ruled" => Reason::Ruled { score: awarded_score(fields)? },
        other => return Err(format!("{} is a reason of a newer release", Quoted(other))),
    };
    let (winner, discs) =
        (fields.optional("winner", Fields::seat)?, fields.optional("discs", Fields::by_seat)?);
    Ok(Outcome { winner, reason, discs })
}
