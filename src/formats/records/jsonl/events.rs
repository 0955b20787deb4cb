//! The fields of each event on the wire, and the stored event that they stand for.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::values::{Clock, Degrees, Discs, ExactDate, Moment, NamedSeat, SpotSize, WrittenMove};
use crate::domain::game::{
    Chat, Conditions, Date, Event, EventKind, Manner, Millis, Name, Offer, Origin, Outcome, Player,
    Provenance, Reason, Seq, Setup, Start, Terms, Verdict,
};
use crate::domain::tournament::Score;
use crate::formats::Quoted;
use crate::formats::records::movetext;
use crate::formats::records::record::known;
use crate::rules::{Kind, Seat, othello, spot};

/// Serde's messages may quote a value of any length.
const MOST_CAUSE_CHARACTERS: usize = 100;

/// Reads some of a line's fields. The error names the field at fault, and is safe to print.
fn fields<T: DeserializeOwned>(line: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(line).map_err(|error| {
        let printable = |mark: char| if mark.is_ascii_graphic() { mark } else { ' ' };
        let cause = error.inner().to_string();
        let cause: String = cause.chars().take(MOST_CAUSE_CHARACTERS).map(printable).collect();
        if error.path().iter().next().is_none() {
            cause
        } else {
            format!("its \"{}\" is wrong: {cause}", error.path())
        }
    })
}

#[derive(Deserialize)]
struct Heading {
    event: String,
    at: Moment,
}

#[derive(Deserialize)]
struct Seated {
    seat: NamedSeat,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Moved {
    #[serde(rename = "move")]
    played: WrittenMove,
    spent_ms: Option<u32>,
}

#[derive(Deserialize)]
struct Said {
    text: Chat,
}

#[derive(Deserialize)]
struct Hidden {
    line: Seq,
}

#[derive(Deserialize)]
struct Interval {
    ms: Millis,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum OfferKind {
    Draw,
    Undo,
}

#[derive(Deserialize)]
struct Offered {
    offer: OfferKind,
}

#[derive(Deserialize)]
struct Undo {
    to: u8,
}

#[derive(Deserialize)]
struct Withdrawn {
    #[serde(default)]
    lapsed: bool,
}

pub fn read(line: &Value) -> Result<Event, String> {
    let Heading { event, at: Moment(at) } = fields(line)?;
    let kind = match event.as_str() {
        "created" => EventKind::Created(Arc::new(setup(line, at)?)),
        "started" => EventKind::Started { seat: seat(line)?, joiner: Arc::new(player(line)?) },
        "moved" => {
            let Moved { played: WrittenMove(played), spent_ms } = fields(line)?;
            EventKind::Moved { seat: seat(line)?, played, spent: spent_ms }
        }
        "said" => EventKind::Said { seat: seat(line)?, text: fields::<Said>(line)?.text },
        "hidden" => EventKind::Hidden { said: fields::<Hidden>(line)?.line },
        "readmitted" => EventKind::Readmitted { seat: seat(line)?, key: None },
        "outage" => EventKind::Outage { millis: fields::<Interval>(line)?.ms },
        "set-back" => EventKind::SetBack { millis: fields::<Interval>(line)?.ms },
        "passed" => EventKind::Passed { seat: seat(line)? },
        "awaited" => EventKind::Awaited { seat: seat(line)? },
        "reclaimed" => EventKind::Reclaimed { seat: seat(line)? },
        "arrived" => EventKind::Arrived { seat: seat(line)? },
        "offered" => EventKind::Offered(offer(line)?),
        "declined" => {
            let Offer { seat, terms } = offer(line)?;
            EventKind::Declined { seat, terms }
        }
        "withdrawn" => {
            EventKind::Withdrawn { offer: offer(line)?, lapsed: fields::<Withdrawn>(line)?.lapsed }
        }
        "undone" => EventKind::Undone { to: fields::<Undo>(line)?.to },
        "finished" => EventKind::finished(outcome(line)?),
        "corrected" => EventKind::Corrected { score: fields::<Award>(line)?.score() },
        other => return Err(format!("{} is an event of a newer release", Quoted(other))),
    };
    Ok(Event { at, kind })
}

fn seat(line: &Value) -> Result<Seat, String> {
    Ok(fields::<Seated>(line)?.seat.into())
}

fn player(line: &Value) -> Result<Player, String> {
    let Named { name } = fields(line)?;
    Ok(Player { name: known(&name).unwrap_or_else(|| Name::imported("?")), key: None })
}

fn offer(line: &Value) -> Result<Offer, String> {
    let terms = match fields::<Offered>(line)?.offer {
        OfferKind::Draw => Terms::Draw,
        OfferKind::Undo => Terms::Undo { to: fields::<Undo>(line)?.to },
    };
    Ok(Offer { seat: seat(line)?, terms })
}

#[derive(Deserialize)]
struct Created {
    kind: Option<String>,
    seat: Option<NamedSeat>,
    record: Option<Record>,
    clock: Option<Clock>,
    #[serde(default)]
    private: bool,
    #[serde(default)]
    private_chat: bool,
}

#[derive(Deserialize)]
struct SpotStart {
    size: SpotSize,
}

#[derive(Deserialize)]
struct OthelloStart {
    board: Vec<String>,
    turn: NamedSeat,
}

/// What an imported game's record said of it.
#[derive(Deserialize)]
struct Record {
    event: Option<String>,
    date: Option<ExactDate>,
    result: Option<RecordedResult>,
}

#[derive(Deserialize)]
struct RecordedResult {
    winner: Option<NamedSeat>,
    score: Option<Discs>,
    by: Option<String>,
}

fn setup(line: &Value, at: Millis) -> Result<Setup, String> {
    let created: Created = fields(line)?;
    let start = if created.kind.as_deref() == Some("spot") {
        let SpotStart { size: SpotSize(size) } = fields(line)?;
        Start::Spot(size)
    } else {
        let OthelloStart { board, turn } = fields(line)?;
        let position = othello::Position::from_cells(&board.concat(), turn.into());
        Start::Othello(position.ok_or("its \"board\" is wrong: expected 8 rows of 8 of -BW")?)
    };
    let provenance = match created.record {
        Some(record) => record.provenance()?,
        None => Provenance { date: Date::of(at), ..Provenance::default() },
    };
    if start.kind() == Kind::Spot && provenance.result.is_some_and(|result| result.score.is_some())
    {
        return Err("a Spot game has no score".to_owned());
    }
    // The game's moves were charged by its clock, and its chat stays private. Its other conditions
    // belong to the server that it left.
    let conditions = Conditions {
        clock: created.clock.map(|Clock(control)| control),
        has_private_chat: created.private_chat || created.private,
        ..Conditions::default()
    };
    Ok(Setup {
        start,
        creator: player(line)?,
        seat: created.seat.map(Seat::from),
        origin: Origin::Imported(Box::new(provenance)),
        conditions,
    })
}

impl Record {
    fn provenance(self) -> Result<Provenance, String> {
        Ok(Provenance {
            event: self.event.as_deref().and_then(known),
            date: self.date.map(|ExactDate(date)| date),
            result: self.result.map(RecordedResult::verdict).transpose()?,
            marks: Vec::new(),
        })
    }
}

impl RecordedResult {
    fn verdict(self) -> Result<Verdict, String> {
        let score = self.score.map(Discs::by_seat);
        if score.is_some_and(|score| !movetext::is_possible_score(score)) {
            return Err("its result's \"score\" is no count of discs on one board".to_owned());
        }
        let manner =
            Manner::ALL.into_iter().find(|manner| self.by.as_deref() == Some(manner.name()));
        Ok(Verdict { winner: self.winner.map(Seat::from), score, manner })
    }
}

#[derive(Deserialize)]
struct Finished {
    reason: String,
    winner: Option<NamedSeat>,
    discs: Option<Discs>,
    score: Option<Discs>,
    #[serde(default)]
    expired: bool,
    #[serde(default)]
    declined: bool,
}

#[derive(Deserialize)]
struct Repeated {
    repeats: u8,
    rotation: Degrees,
}

/// The result of a ruling or a correction. A Spot game gives only the winner.
#[derive(Deserialize)]
struct Award {
    winner: Option<NamedSeat>,
    score: Option<Discs>,
    #[serde(default)]
    double_forfeit: bool,
}

impl Award {
    fn score(self) -> [u8; 2] {
        if self.double_forfeit {
            return Score::DOUBLE_FORFEIT.discs;
        }
        match self.score {
            Some(score) => score.by_seat(),
            None => Score::awarded(self.winner.map(Seat::from)).discs,
        }
    }
}

fn outcome(line: &Value) -> Result<Outcome, String> {
    let finished: Finished = fields(line)?;
    let reason = match finished.reason.as_str() {
        "no-moves" => Reason::NoMoves,
        "repeat" => {
            let Repeated { repeats, rotation: Degrees(rotation) } = fields(line)?;
            Reason::Repeat(spot::Repeat { earlier: repeats, rotation })
        }
        "move-limit" => Reason::MoveLimit,
        "resigned" => Reason::Resigned,
        "agreed" => Reason::Agreed,
        "aborted" if finished.expired => Reason::Expired,
        "aborted" if finished.declined => Reason::Declined,
        "aborted" => Reason::Cancelled,
        "time" => Reason::Time,
        "abandoned" => Reason::Abandoned,
        "recorded" => Reason::Recorded { score: finished.score.map(Discs::by_seat) },
        "unfinished" => Reason::Unfinished,
        "ruled" => Reason::Ruled { score: fields::<Award>(line)?.score() },
        other => return Err(format!("{} is a reason of a newer release", Quoted(other))),
    };
    Ok(Outcome {
        winner: finished.winner.map(Seat::from),
        reason,
        discs: finished.discs.map(Discs::by_seat),
    })
}
