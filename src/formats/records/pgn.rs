//! PGN: tags, then numbered moves.

use std::fmt::Write;

use super::export::{Sheet, escape, unescape};
use super::fen;
use super::movetext::{read_word, verdict};
use super::reader::LineReader;
use super::record::{Found, Record, known};
use crate::formats::Quoted;
use crate::game::{Date, Name, Start, Verdict};
use crate::rules::{Seat, othello};

#[derive(Default)]
pub(super) struct Pgn {
    record: Option<Record>,
    /// The tags of this game so far. One that comes twice begins the next game.
    tags: Vec<String>,
    date: [String; 2],
    round: Option<Name>,
    is_past_tags: bool,
    is_in_comment: bool,
    variations: usize,
}

const MOST_TAGS: usize = 64;

impl Pgn {
    fn tag(&mut self, line: &str, found: &mut Vec<Found>) {
        let inside = line.trim_start_matches('[').trim_start();
        let (name, rest) = inside.split_at(inside.find([' ', '\t', '"']).unwrap_or(inside.len()));
        let name: String = name.chars().take(20).flat_map(char::to_lowercase).collect();
        if self.is_past_tags || self.tags.contains(&name) {
            self.finish(found);
        }
        let record = self.record.get_or_insert_default();
        // Values may hold quotes that nobody escaped, so the outermost two count.
        let Some((value, _)) = rest.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'))
        else {
            return record.spoil(format_args!("the tag {} has no value in quotes", Quoted(line)));
        };
        let value = unescape(value, '"');
        match name.as_str() {
            "black" => record.names[0] = known(&value),
            "white" => record.names[1] = known(&value),
            "event" => record.provenance.event = known(&value).or(record.provenance.event.take()),
            "site" => record.provenance.event = record.provenance.event.take().or(known(&value)),
            "result" => record.provenance.result = verdict(&value),
            "round" => self.round = known(&value).filter(|round| round.as_str() != "-"),
            "date" => self.date[0] = value,
            "time" => self.date[1] = value,
            "fen" => match fen::from_fen(&value) {
                Some(position) => record.start = Start::Othello(position),
                None => {
                    record.spoil(format_args!("{} is no position on an 8x8 board", Quoted(&value)))
                }
            },
            _ => {}
        }
        if self.tags.len() < MOST_TAGS {
            self.tags.push(name);
        }
    }

    /// The line without its comments and variations.
    fn main_line(&mut self, line: &str) -> String {
        let mut kept = String::new();
        for mark in line.chars() {
            match mark {
                _ if self.is_in_comment => self.is_in_comment = mark != '}',
                ';' => break,
                '{' => self.is_in_comment = true,
                '(' => self.variations += 1,
                ')' if self.variations > 0 => self.variations -= 1,
                _ if self.variations == 0 => {
                    kept.push(mark);
                    continue;
                }
                _ => {}
            }
            kept.push(' ');
        }
        kept
    }
}

/// The first tag, which ends at a quote and a bracket, and the rest of the line.
fn split_tag(line: &str) -> (&str, &str) {
    let is_escaped =
        |at: usize| line[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    let opening = line.find('"');
    let end = line.match_indices("\"]").find(|&(at, _)| Some(at) != opening && !is_escaped(at));
    line.split_at(end.map_or(line.len(), |(at, _)| at + 2))
}

impl LineReader for Pgn {
    fn line(&mut self, mut line: &str, found: &mut Vec<Found>) {
        // A comment that is never closed must not swallow the games after it.
        while line.starts_with('[') && (!self.is_in_comment || line.ends_with("\"]")) {
            let (tag, rest) = split_tag(line);
            self.tag(tag, found);
            line = rest.trim_start();
        }
        for word in self.main_line(line).split_whitespace() {
            // Some writers give the result twice.
            if self.record.is_some() || (verdict(word).is_none() && word != "*") {
                self.is_past_tags = true;
                if read_word(word, self.record.get_or_insert_default()) {
                    self.finish(found);
                }
            }
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        let Pgn { record, date: [day, time], round, is_in_comment, variations, .. } =
            std::mem::take(self);
        if let Some(mut record) = record {
            if is_in_comment || variations > 0 {
                record.spoil_move("a comment or variation is never closed");
            }
            if let Some(round) = round {
                let event =
                    record.provenance.event.map(|event| format!("{event}, ")).unwrap_or_default();
                record.provenance.event = known(&format!("{event}round {round}"));
            }
            let is_whole_day = Date::parse(&day).is_some_and(|date| date.calendar().2.is_some());
            record.provenance.date =
                Date::parse(&if is_whole_day { format!("{day} {time}") } else { day });
            found.push(record.found());
        }
    }
}

pub(super) fn write(sheet: &Sheet, out: &mut String) -> std::fmt::Result {
    let part = |part: Option<u8>| part.map_or("??".to_owned(), |part| format!("{part:02}"));
    let date =
        sheet.date.map(Date::calendar).map_or("????.??.??".to_owned(), |(year, month, day)| {
            format!("{year:04}.{}.{}", part(month), part(day))
        });
    let result = match sheet.verdict {
        Some(Verdict { score: Some([black, white]), .. }) if black + white > 1 => {
            format!("{black}-{white}")
        }
        Some(Verdict { winner: Some(Seat::First), .. }) => "1-0".to_owned(),
        Some(Verdict { winner: Some(Seat::Second), .. }) => "0-1".to_owned(),
        Some(_) => "1/2-1/2".to_owned(),
        None => "*".to_owned(),
    };
    let [black, white] = sheet.names.clone();
    let event = sheet.event.clone().unwrap_or("?".to_owned());
    let tags = [
        ("Event", event),
        ("Date", date),
        ("Black", black),
        ("White", white),
        ("Result", result.clone()),
    ];
    let time = sheet.date.and_then(Date::clock).map(|time| ("Time", time));
    let set_up =
        (sheet.start != othello::Position::START).then(|| ("FEN", fen::to_fen(sheet.start)));
    for (name, value) in tags.into_iter().chain(time).chain(set_up) {
        writeln!(out, "[{name} \"{}\"]", escape(&value, '"'))?;
    }
    let mut number = 0;
    for (index, ply) in sheet.plies.iter().enumerate() {
        if ply.seat == Some(Seat::First) || index == 0 {
            let dots = if ply.seat == Some(Seat::First) { "." } else { "..." };
            write!(out, "{}{}{dots}", if number % 6 == 0 { '\n' } else { ' ' }, number + 1)?;
            number += 1;
        }
        write!(out, " {}", ply.played.map_or("--".to_owned(), |played| played.to_string()))?;
    }
    writeln!(out, "{}{result}\n", if number == 0 { '\n' } else { ' ' })
}
