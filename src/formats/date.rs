//! Dates as records give them: a year at least, and perhaps a month, a day and a time.

use std::fmt;

use jiff::civil;
use jiff::tz::Offset;

use crate::domain::game::{Date, Millis};

impl Date {
    /// Keeps as many of year, month, day, hour, minute and second as make sense.
    pub fn from_parts(parts: &[u16]) -> Option<Date> {
        let part = |index: usize| parts.get(index).and_then(|&part| i8::try_from(part).ok());
        let year = *parts.first().filter(|year| (1_000..=9_998).contains(*year))?;
        let month = part(1).filter(|month| (1..=12).contains(month));
        let day = month
            .zip(part(2))
            .and_then(|(month, day)| civil::Date::new(year as i16, month, day).ok());
        let time = day.and(part(3).zip(part(4))).and_then(|(hour, minute)| {
            civil::Time::new(hour, minute, part(5).unwrap_or(0), 0).ok()
        });
        Some(Date {
            year,
            month: month.unwrap_or(0) as u8,
            day: day.map_or(0, |day| day.day() as u8),
            time: time
                .map(|time| [time.hour(), time.minute(), time.second()].map(|part| part as u8)),
        })
    }

    pub fn of(at: Millis) -> Option<Date> {
        let time =
            Offset::UTC.to_datetime(jiff::Timestamp::from_millisecond(at.try_into().ok()?).ok()?);
        let [month, day, hour, minute, second] =
            [time.month(), time.day(), time.hour(), time.minute(), time.second()]
                .map(|it| it as u16);
        Date::from_parts(&[time.year() as u16, month, day, hour, minute, second])
    }

    /// The year, and the month and day if they are known.
    pub fn calendar(self) -> (u16, Option<u8>, Option<u8>) {
        (self.year, (self.month > 0).then_some(self.month), (self.day > 0).then_some(self.day))
    }

    /// As `13:05:00`, if it is known.
    pub fn clock(self) -> Option<String> {
        self.time.map(|[hour, minute, second]| format!("{hour:02}:{minute:02}:{second:02}"))
    }

    /// The first moment that it covers. Dates before 1970 give 0.
    pub fn start(self) -> Millis {
        self.moment(self.month.max(1), self.day.max(1), self.time.unwrap_or([0; 3]))
    }

    /// The last moment that it covers.
    pub fn end(self) -> Millis {
        let month = if self.month > 0 { self.month } else { 12 };
        let days =
            civil::Date::new(self.year as i16, month as i8, 1).map_or(28, |it| it.days_in_month());
        let day = if self.day > 0 { self.day } else { days as u8 };
        self.moment(month, day, self.time.unwrap_or([23, 59, 59])) + 999
    }

    fn moment(self, month: u8, day: u8, time: [u8; 3]) -> Millis {
        let [hour, minute, second] = time.map(|part| part as i8);
        let time =
            civil::DateTime::new(self.year as i16, month as i8, day as i8, hour, minute, second, 0);
        let moment = time.and_then(|time| Offset::UTC.to_timestamp(time));
        moment.map_or(0, |moment| moment.as_millisecond().max(0) as Millis)
    }
}

impl fmt::Display for Date {
    /// `1977`, `1977-10`, `1977-10-29` or `1977-10-29 13:05:00`.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:04}", self.year)?;
        for part in [self.month, self.day] {
            if part > 0 {
                write!(out, "-{part:02}")?;
            }
        }
        if let Some(clock) = self.clock() {
            write!(out, " {clock}")?;
        }
        Ok(())
    }
}
