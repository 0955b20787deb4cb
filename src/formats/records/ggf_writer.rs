//! Writes a game as GGF.

use std::fmt::{self, Write};

use super::escape::escape;
use super::ggf::MANNERS;
use super::record::Ply;
use super::sheet::Sheet;
use crate::rules::{Position, Seat, othello};

pub(super) fn write(sheet: &Sheet, out: &mut String) -> fmt::Result {
    out.push_str("(;GM[Othello]");
    let mut property = |name: &str, value: &str| write!(out, "{name}[{}]", escape(value, ']'));
    if let Some(event) = &sheet.event {
        property("PC", event)?;
    }
    if let Some(date) = sheet.date {
        let zone = if date.time.is_some() { " GMT" } else { "" };
        property("DT", &format!("{date}{zone}"))?;
    }
    let [black, white] = &sheet.names;
    property("PB", black)?;
    property("PW", white)?;
    if let Some(ruling) = &sheet.ruling {
        property("CO", ruling)?;
    }
    property("RE", &result(sheet))?;
    property("TY", "8")?;
    property("BO", &board(sheet.start))?;
    for ply in &sheet.plies {
        write_ply(ply, out)?;
    }
    writeln!(out, ";)")
}

/// Black's margin, and perhaps why the game stopped.
fn result(sheet: &Sheet) -> String {
    let Some(verdict) = sheet.verdict else { return "?".to_owned() };
    let margin = match (verdict.score, verdict.winner) {
        (Some(score), _) => {
            let [black, white] = if sheet.is_played_out { othello::score(score) } else { score };
            i16::from(black) - i16::from(white)
        }
        // An odd margin is no count of discs, so it is read back as a bare win.
        (None, Some(Seat::First)) => 1,
        (None, Some(Seat::Second)) => -1,
        (None, None) => 0,
    };
    match MANNERS.iter().find(|(_, manner)| verdict.manner == Some(*manner)) {
        Some((letter, _)) => format!("{margin:+}.000:{letter}"),
        None => format!("{margin:+}.000"),
    }
}

fn board(start: othello::Position) -> String {
    let rows: Vec<String> = Position::Othello(start).rows().collect();
    let cells = rows.join(" ").replace('B', "*").replace('W', "O");
    let turn = if start.turn() == Seat::First { '*' } else { 'O' };
    format!("8 {cells} {turn}")
}

fn write_ply(ply: &Ply, out: &mut String) -> fmt::Result {
    let name = if ply.seat == Some(Seat::First) { "B" } else { "W" };
    match ply.played {
        Some(played) => write!(out, "{name}[{played}")?,
        None => write!(out, "{name}[PA")?,
    }
    if ply.think_time > 0 {
        write!(out, "//{}.{:03}", ply.think_time / 1_000, ply.think_time % 1_000)?;
    }
    out.write_char(']')
}
