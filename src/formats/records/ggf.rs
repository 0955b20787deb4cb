//! GGF, the format of the GGS server: `(;`, properties such as `PB[name]`, and `;)`.

use std::fmt::Write;

use super::Fault;
use super::escape::{escape, unescape};
use super::fault::Unreadable;
use super::fen;
use super::line_reader::LineReader;
use super::movetext::split_ply;
use super::record::{Found, GameRecord, Ply, known};
use super::results::{is_komi, margin_verdict, stated};
use super::sheet::Sheet;
use crate::domain::game::{Manner, Millis, Start, Verdict};
use crate::formats::Quoted;
use crate::rules::{self, Seat};

const MANNERS: [(&str, Manner); 3] =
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
        match (&mut self.record, &mut self.value, previous, mark) {
            (Some(record), Some(value), ..) if mark == ']' && previous != '\\' => {
                let (name, value) = (std::mem::take(&mut self.name), unescape(value, ']'));
                match name.as_str() {
                    "KM" => self.has_komi = Some(is_komi(value.trim())),
                    "TY" => self.has_komi = self.has_komi.or(Some(value.contains(['k', 'K']))),
                    _ => {}
                }
                property(&name, value.trim(), record);
                self.value = None;
            }
            (Some(record), Some(value), ..) if value.len() >= MOST_VALUE_BYTES => {
                record.refuse("a property is never closed");
                self.finish(found);
            }
            (_, Some(value), ..) => {
                value.push(mark);
                // An escaped backslash escapes nothing.
                self.previous = if previous == '\\' { ' ' } else { mark };
            }
            (_, None, '(', ';') => {
                self.finish(found);
                self.record = Some(GameRecord::default());
            }
            (Some(record), None, ';', ')') => {
                if self.has_komi == Some(true) {
                    record.keep_only_the_winner();
                }
                found.extend(self.record.take().map(GameRecord::found));
            }
            (None, None, ';', ')') => {
                found.push(Found(Err(Fault::new("the game's opening (; is missing"))))
            }
            (Some(_), None, _, '[') => self.value = Some(String::new()),
            (Some(_), None, ..) if mark.is_ascii_alphabetic() && self.name.len() < 8 => {
                self.name.push(mark.to_ascii_uppercase());
            }
            _ => {}
        }
    }
}

impl LineReader for Ggf {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        // A game that was cut off inside a property must not swallow the next.
        if line
            .trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == ' ')
            .starts_with("(;")
        {
            self.finish(found);
        }
        line.chars().chain([' ']).for_each(|mark| self.read(mark, found));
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
            record.refuse("it is a game of anti-Othello")
        }
        "PB" => record.names[0] = known(value),
        "PW" => record.names[1] = known(value),
        "PC" => record.provenance.event = known(value),
        "DT" => record.add_date(value),
        "RE" => record.add_result(value, verdict(value)),
        "BO" => match value.split_once(char::is_whitespace).unwrap_or((value, "")) {
            ("8", cells) => match fen::from_cells(cells) {
                Some(position) => record.start = Start::Othello(position),
                None => record.refuse("its board is not 64 of - * O and a side to move"),
            },
            (size, _) => match size.parse::<u8>() {
                Ok(size) => record.refuse(format_args!(
                    "its board is {size}x{size}, and only 8x8 is played here"
                )),
                Err(_) => record.refuse("its board has no size"),
            },
        },
        "B" | "W" => {
            let mut parts = value.split('/').map(str::trim);
            let square = parts.next().unwrap_or_default();
            let seat = Some(if name == "B" { Seat::First } else { Seat::Second });
            match split_ply(square) {
                Some((played, "")) => {
                    record.push(Ply { played, seat, think_time: parts.nth(1).map_or(0, millis) })
                }
                _ => record.refuse_square(square),
            }
        }
        _ => {}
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
            let manner = MANNERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(why));
            Ok(margin_verdict(margin).map(|it| Verdict { manner: manner.map(|it| it.1), ..it }))
        }
        _ => stated(text),
    }
}

pub(super) fn write(sheet: &Sheet, out: &mut String) -> std::fmt::Result {
    let tournament_score =
        |score| if sheet.is_played_out { rules::othello::score(score) } else { score };
    let result = sheet.verdict.map_or("?".to_owned(), |verdict| {
        let margin = match (verdict.score.map(tournament_score), verdict.winner) {
            (Some([black, white]), _) => i16::from(black) - i16::from(white),
            // An odd margin is no count of discs, so it is read back as a bare win.
            (None, winner) => winner.map_or(0, |seat| [1, -1][seat.index()]),
        };
        let letter = MANNERS.iter().find(|(_, manner)| verdict.manner == Some(*manner));
        format!(
            "{margin:+}.000{}",
            letter.map(|(letter, _)| format!(":{letter}")).unwrap_or_default()
        )
    });
    let date =
        sheet.date.map(|date| date.to_string() + if date.clock().is_some() { " GMT" } else { "" });
    let [black, white] = sheet.names.clone().map(Some);
    *out += "(;GM[Othello]";
    let (event, comment) = (sheet.event.clone(), sheet.ruling.clone());
    let properties = [("PC", event), ("DT", date), ("PB", black), ("PW", white), ("CO", comment)];
    for (name, value) in properties {
        value.map_or(Ok(()), |value| write!(out, "{name}[{}]", escape(&value, ']')))?;
    }
    let rows: Vec<String> = rules::Position::Othello(sheet.start).rows().collect();
    let board = rows.join(" ").replace('B', "*").replace('W', "O");
    write!(out, "RE[{result}]TY[8]BO[8 {board} {}]", ["*", "O"][sheet.start.turn().index()])?;
    for ply in &sheet.plies {
        let name = if ply.seat == Some(Seat::First) { "B" } else { "W" };
        write!(out, "{name}[{}", ply.played.map_or("PA".to_owned(), |played| played.to_string()))?;
        if ply.think_time > 0 {
            write!(out, "//{}.{:03}", ply.think_time / 1_000, ply.think_time % 1_000)?;
        }
        out.push(']');
    }
    writeln!(out, ";)")
}
