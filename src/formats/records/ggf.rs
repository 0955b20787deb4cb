//! Reads GGF, the format of the GGS server: `(;`, properties such as `PB[name]`, and `;)`.

use super::escape::unescape;
use super::fault::Unreadable;
use super::fen;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::split_ply;
use super::record::{GameRecord, Ply, known};
use super::results::{is_komi, margin_verdict, stated};
use crate::domain::game::{Manner, Millis, Start, Verdict};
use crate::formats::Quoted;
use crate::rules::Seat;

/// The letters that follow a margin where a game stopped early.
pub(super) const MANNERS: [(&str, Manner); 3] =
    [("r", Manner::Resigned), ("t", Manner::Time), ("s", Manner::Agreed)];
const MOST_VALUE_BYTES: usize = 4_096;

#[derive(Default)]
pub(super) struct Ggf {
    /// None between games.
    record: Option<GameRecord>,
    name: String,
    /// None between properties.
    value: Option<String>,
    previous: char,
    /// What `KM` says of a komi, or else `TY`.
    has_komi: Option<bool>,
}

impl Ggf {
    fn read(&mut self, mark: char, found: &mut Vec<Found>) {
        let previous = std::mem::replace(&mut self.previous, mark);
        if self.value.is_some() {
            self.read_in_value(previous, mark, found);
            return;
        }
        match (previous, mark) {
            ('(', ';') => {
                self.finish(found);
                self.record = Some(GameRecord::default());
            }
            (';', ')') => found.push(self.close_game()),
            _ if self.record.is_none() => {}
            (_, '[') => self.value = Some(String::new()),
            _ if mark.is_ascii_alphabetic() && self.name.len() < 8 => {
                self.name.push(mark.to_ascii_uppercase());
            }
            _ => {}
        }
    }

    fn read_in_value(&mut self, previous: char, mark: char, found: &mut Vec<Found>) {
        let (Some(record), Some(value)) = (&mut self.record, &mut self.value) else { return };
        if mark == ']' && previous != '\\' {
            let name = std::mem::take(&mut self.name);
            let value = unescape(value, ']');
            match name.as_str() {
                "KM" => self.has_komi = Some(is_komi(value.trim())),
                "TY" => self.has_komi = self.has_komi.or(Some(value.contains(['k', 'K']))),
                _ => {}
            }
            property(&name, value.trim(), record);
            self.value = None;
        } else if value.len() >= MOST_VALUE_BYTES {
            record.refuse("a property is never closed");
            self.finish(found);
        } else {
            value.push(mark);
            if previous == '\\' {
                // An escaped backslash escapes nothing.
                self.previous = ' ';
            }
        }
    }

    fn close_game(&mut self) -> Found {
        let Some(mut record) = self.record.take() else {
            return Found::refused("the game's opening (; is missing");
        };
        if self.has_komi == Some(true) {
            record.keep_only_the_winner();
        }
        record.found()
    }
}

impl LineReader for Ggf {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        // A game that was cut off inside a property must not swallow the next.
        let unnumbered = line.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == ' ');
        if unnumbered.starts_with("(;") {
            self.finish(found);
        }
        for mark in line.chars().chain([' ']) {
            self.read(mark, found);
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        if let Some(mut record) = std::mem::take(self).record {
            record.refuse_move("the game is cut off before its closing ;)");
            found.push(record.found());
        }
    }
}

fn property(name: &str, value: &str, record: &mut GameRecord) {
    match name {
        "GM" if !["othello", "reversi"].contains(&value.to_lowercase().as_str()) => {
            record.refuse(format_args!("it is a game of {}", Quoted(value)));
        }
        "TY" if value.split_once('8').is_some_and(|(_, flags)| flags.contains(['a', 'A'])) => {
            record.refuse("it is a game of anti-Othello");
        }
        "PB" => record.names[0] = known(value),
        "PW" => record.names[1] = known(value),
        "PC" => record.provenance.event = known(value),
        "DT" => record.add_date(value),
        "RE" => record.add_result(value, verdict(value)),
        "BO" => board(value, record),
        "B" | "W" => {
            let mut parts = value.split('/').map(str::trim);
            let square = parts.next().unwrap_or_default();
            let seat = Some(if name == "B" { Seat::First } else { Seat::Second });
            match split_ply(square) {
                Some((played, "")) => {
                    // An evaluation stands between the square and the time.
                    let think_time = parts.nth(1).map_or(0, millis);
                    record.push(Ply { played, seat, think_time });
                }
                _ => record.refuse_square(square),
            }
        }
        _ => {}
    }
}

/// `value` is the size, the cells and the side to move.
fn board(value: &str, record: &mut GameRecord) {
    let (size, cells) = value.split_once(char::is_whitespace).unwrap_or((value, ""));
    if size == "8" {
        match fen::from_cells(cells) {
            Some(position) => record.start = Start::Othello(position),
            None => record.refuse("its board is not 64 of - * O and a side to move"),
        }
    } else if let Ok(size) = size.parse::<u8>() {
        record.refuse(format_args!("its board is {size}x{size}, and only 8x8 is played here"));
    } else {
        record.refuse("its board has no size");
    }
}

/// From seconds, `minutes:seconds` or `hours:minutes:seconds`.
fn millis(time: &str) -> Millis {
    let seconds = time.split(':').fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0));
    (seconds * 1_000.0_f64).round() as Millis
}

/// Edax's margin for a game that has no score, which no komi comes near.
const NO_SCORE: f64 = 127.0;

/// Black's margin, and perhaps why the game stopped.
fn verdict(text: &str) -> Result<Option<Verdict>, Unreadable> {
    let (margin, why) = text.split_once(':').unwrap_or((text, ""));
    match margin.trim().replace(',', ".").parse::<f64>() {
        Ok(margin) if margin.abs() == NO_SCORE => Ok(None),
        // In `33:31` the first number is no margin.
        Ok(margin) if margin.abs() < NO_SCORE && why.parse::<u8>().is_err() => {
            let named = MANNERS.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(why));
            let manner = named.map(|&(_, manner)| manner);
            Ok(margin_verdict(margin).map(|verdict| Verdict { manner, ..verdict }))
        }
        _ => stated(text),
    }
}
