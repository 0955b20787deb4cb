//! The values that the fields of events hold, each checked as it is read.

use serde::Deserialize;

use crate::domain::game::{self, Date, Millis, TimeControl};
use crate::rules::{Kind, Move, NotAMove, Seat, spot};

#[derive(Deserialize)]
#[serde(try_from = "u64")]
pub struct Moment(pub Millis);

impl TryFrom<u64> for Moment {
    type Error = &'static str;

    fn try_from(at: u64) -> Result<Moment, Self::Error> {
        if at <= game::LATEST { Ok(Moment(at)) } else { Err("it is too far in the future") }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct NamedSeat(pub Seat);

impl TryFrom<String> for NamedSeat {
    type Error = &'static str;

    fn try_from(name: String) -> Result<NamedSeat, Self::Error> {
        let has_name =
            |seat: &Seat| Kind::ALL.iter().any(|&kind| seat.name(kind).eq_ignore_ascii_case(&name));
        let seat = Seat::BOTH.into_iter().find(has_name);
        seat.map(NamedSeat).ok_or("expected black, white, player1 or player2")
    }
}

impl From<NamedSeat> for Seat {
    fn from(NamedSeat(seat): NamedSeat) -> Seat {
        seat
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenMove(pub Move);

impl TryFrom<String> for WrittenMove {
    type Error = NotAMove;

    fn try_from(text: String) -> Result<WrittenMove, Self::Error> {
        text.parse().map(WrittenMove)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct ExactDate(pub Date);

impl TryFrom<String> for ExactDate {
    type Error = &'static str;

    fn try_from(text: String) -> Result<ExactDate, Self::Error> {
        Date::parse_exact(&text).map(ExactDate).ok_or("expected a date such as 1985 or 2024-03-05")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "u64")]
pub struct SpotSize(pub spot::Size);

impl TryFrom<u64> for SpotSize {
    type Error = &'static str;

    fn try_from(side: u64) -> Result<SpotSize, Self::Error> {
        spot::Size::new(side).map(SpotSize).ok_or("expected 2 to 50")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "u16")]
pub struct Degrees(pub spot::Rotation);

impl TryFrom<u16> for Degrees {
    type Error = &'static str;

    fn try_from(degrees: u16) -> Result<Degrees, Self::Error> {
        let rotation = spot::Rotation::ALL.into_iter().find(|turn| turn.degrees() == degrees);
        rotation.map(Degrees).ok_or("expected 0, 90, 180 or 270")
    }
}

/// A count of discs for each side.
#[derive(Clone, Copy, Deserialize)]
pub struct Discs {
    black: DiscCount,
    white: DiscCount,
}

impl Discs {
    pub fn by_seat(self) -> [u8; 2] {
        [self.black.0, self.white.0]
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u8")]
struct DiscCount(u8);

impl TryFrom<u8> for DiscCount {
    type Error = &'static str;

    fn try_from(count: u8) -> Result<DiscCount, Self::Error> {
        if count <= 64 { Ok(DiscCount(count)) } else { Err("a board has 64 squares") }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "ClockFields")]
pub struct Clock(pub TimeControl);

#[derive(Deserialize)]
struct ClockFields {
    initial_ms: u32,
    increment_ms: Option<u32>,
    #[serde(default)]
    per_move: bool,
}

impl TryFrom<ClockFields> for Clock {
    type Error = &'static str;

    fn try_from(fields: ClockFields) -> Result<Clock, Self::Error> {
        let control = if fields.per_move {
            TimeControl::slow(fields.initial_ms)
        } else {
            let increment_ms = fields.increment_ms.ok_or("missing field `increment_ms`")?;
            TimeControl::new(fields.initial_ms, increment_ms)
        };
        control.map(Clock).ok_or("its times are out of range")
    }
}
