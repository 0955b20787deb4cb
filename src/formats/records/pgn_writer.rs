//! Writes a game as PGN.

use std::fmt::{self, Write};

use super::escape::escape;
use super::fen;
use super::record::Ply;
use super::sheet::Sheet;
use crate::domain::game::{Date, Verdict};
use crate::rules::{Seat, othello};

const NUMBERS_A_LINE: usize = 6;

pub(super) fn write(sheet: &Sheet, out: &mut String) -> fmt::Result {
    let result = result(sheet.verdict);
    write_tags(sheet, &result, out)?;
    write_moves(&sheet.plies, out)?;
    match &sheet.ruling {
        Some(ruling) => writeln!(out, "\n{{{ruling}}}\n{result}\n"),
        None if sheet.plies.is_empty() => writeln!(out, "\n{result}\n"),
        None => writeln!(out, " {result}\n"),
    }
}

fn write_tags(sheet: &Sheet, result: &str, out: &mut String) -> fmt::Result {
    let mut tag = |name: &str, value: &str| writeln!(out, "[{name} \"{}\"]", escape(value, '"'));
    let event = sheet.event.as_deref().unwrap_or("?");
    let (event, round) = split_round(event).unwrap_or((event, &sheet.round));
    let [black, white] = &sheet.names;
    tag("Event", event)?;
    // No place is logged, and a record's own stands in its event.
    tag("Site", "?")?;
    tag("Date", &day(sheet.date))?;
    tag("Round", round)?;
    tag("Black", black)?;
    tag("White", white)?;
    tag("Result", result)?;
    if let Some(time) = sheet.date.and_then(Date::clock) {
        tag("Time", &time)?;
    }
    if sheet.ruling.is_some() {
        tag("Termination", "adjudication")?;
    }
    if sheet.start != othello::Position::START {
        tag("SetUp", "1")?;
        tag("FEN", &fen::to_fen(sheet.start))?;
    }
    Ok(())
}

fn write_moves(plies: &[Ply], out: &mut String) -> fmt::Result {
    let mut number = 0;
    for ply in plies {
        let is_black = ply.seat == Some(Seat::First);
        if is_black || number == 0 {
            let gap = if number % NUMBERS_A_LINE == 0 { '\n' } else { ' ' };
            let dots = if is_black { "." } else { "..." };
            number += 1;
            write!(out, "{gap}{number}{dots}")?;
        }
        match ply.played {
            Some(played) => write!(out, " {played}")?,
            None => out.push_str(" --"),
        }
    }
    Ok(())
}

/// Undoes `GameRecord::add_round`.
fn split_round(event: &str) -> Option<(&str, &str)> {
    let split =
        event.rsplit_once(", round ").or_else(|| Some(("?", event.strip_prefix("round ")?)));
    split.filter(|(_, round)| round.starts_with(|mark: char| mark.is_ascii_digit()))
}

fn day(date: Option<Date>) -> String {
    let Some(date) = date else { return "????.??.??".to_owned() };
    let part = |part: Option<u8>| part.map_or("??".to_owned(), |part| format!("{part:02}"));
    let (year, month, day) = date.calendar();
    format!("{year:04}.{}.{}", part(month), part(day))
}

fn result(verdict: Option<Verdict>) -> String {
    match verdict {
        Some(Verdict { score: Some([black, white]), .. }) if black + white > 1 => {
            format!("{black}-{white}")
        }
        Some(Verdict { winner: Some(Seat::First), .. }) => "1-0".to_owned(),
        Some(Verdict { winner: Some(Seat::Second), .. }) => "0-1".to_owned(),
        Some(_) => "1/2-1/2".to_owned(),
        None => "*".to_owned(),
    }
}
