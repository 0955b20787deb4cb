//! Reads PGN: tags, then numbered moves.

use super::escape::unescape;
use super::fen;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::{read_word, verdict};
use super::record::{GameRecord, known};
use super::results::stated;
use crate::domain::game::{Date, Name, Start};
use crate::formats::Quoted;

#[derive(Default)]
pub(super) struct Pgn {
    game: PgnGame,
    /// The start of a tag whose line was wrapped.
    open_tag: String,
    /// The last game ended with its result, so the writer of this file gives one.
    expects_result: bool,
}

/// The game that is being read.
#[derive(Default)]
struct PgnGame {
    record: Option<GameRecord>,
    tags: Vec<String>,
    time: String,
    round: Option<Name>,
    is_past_tags: bool,
    has_ending: bool,
    is_in_comment: bool,
    variations: usize,
}

const MOST_TAGS: usize = 64;
const MOST_TAG_BYTES: usize = 1_024;

/// Keeps a tag's value. False if the tag came before with another.
fn set<T: PartialEq>(place: &mut Option<T>, value: Option<T>) -> bool {
    let agrees = place.is_none() || value.is_none() || *place == value;
    *place = place.take().or(value);
    agrees
}

impl PgnGame {
    /// Writers repeat tags, as Edax does the date. So in a game with no moves, only its first tag
    /// coming again after its players begins another.
    fn is_ended_by(&self, name: &str) -> bool {
        let has = |name: &str| self.tags.iter().any(|tag| tag == name);
        if self.is_past_tags {
            let has_moves = self.record.as_ref().is_some_and(|it| it.trial().squares != 0);
            has_moves || self.tags.is_empty() || has(name)
        } else {
            has("black") && has("white") && self.tags.first().is_some_and(|first| first == name)
        }
    }

    fn tag(&mut self, name: String, line: &str) {
        let record = self.record.get_or_insert_default();
        // Values may hold quotes that nobody escaped, so the outermost two count.
        let Some((value, _)) = line.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'))
        else {
            record.refuse(format_args!("the tag {} has no value in quotes", Quoted(line)));
            return;
        };
        let value = unescape(value, '"');
        let mut agrees = true;
        match name.as_str() {
            "black" => agrees = set(&mut record.names[0], known(&value)),
            "white" => agrees = set(&mut record.names[1], known(&value)),
            "event" => record.provenance.event = known(&value).or(record.provenance.event.take()),
            "site" => record.provenance.event = record.provenance.event.take().or(known(&value)),
            "result" => {
                let read = stated(&value);
                if let (Some(old), Ok(Some(new))) = (record.provenance.result, &read) {
                    agrees = old.winner == new.winner;
                }
                record.add_result(&value, read);
            }
            "round" => self.round = self.round.take().or(known(&value)),
            "date" => record.add_date(&value),
            "time" => self.time = value,
            "fen" => match fen::from_fen(&value).map(Start::Othello) {
                Some(start) => {
                    agrees = !self.tags.contains(&name) || record.start == start;
                    record.start = start;
                }
                None => {
                    record
                        .refuse(format_args!("{} is no position on an 8x8 board", Quoted(&value)));
                }
            },
            _ => {}
        }
        if !agrees {
            record.refuse(format_args!("the tag {} is at odds with an earlier one", Quoted(line)));
        }
        if self.tags.len() < MOST_TAGS {
            self.tags.push(name);
        }
    }

    fn found(self) -> Option<Found> {
        let mut record = self.record?;
        if self.is_in_comment || self.variations > 0 {
            record.refuse_move("a comment or variation is never closed");
        } else if !record.has_moves() && !self.has_ending && record.provenance.result.is_none() {
            record.refuse("it has tags, but no moves and no result");
        }
        record.add_round(self.round);
        if let Some(day) = record.provenance.date.filter(|date| date.calendar().2.is_some()) {
            record.provenance.date = Date::parse(&format!("{day} {}", self.time));
        }
        Some(record.found())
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

impl Pgn {
    fn read(&mut self, mut line: &str, found: &mut Vec<Found>) {
        while self.is_tag(line) {
            let (tag, rest) = split_tag(line);
            let name = tag.trim_start_matches('[').trim_start().split([' ', '\t', '"']).next();
            let name = name.unwrap_or_default().chars().take(20).flat_map(char::to_lowercase);
            let name: String = name.collect();
            if self.game.is_ended_by(&name) {
                self.end_game(found);
            }
            self.game.tag(name, tag);
            line = rest.trim_start();
        }
        for word in self.game.main_line(line).split_whitespace() {
            // Some writers give the result twice.
            if self.game.record.is_some() || (verdict(word).is_none() && word != "*") {
                self.game.is_past_tags = true;
                if read_word(word, self.game.record.get_or_insert_default()) {
                    self.game.has_ending = true;
                    self.end_game(found);
                }
            }
        }
    }

    fn is_tag(&self, line: &str) -> bool {
        let is_in_play = |record: &GameRecord| record.has_moves() && !record.trial().is_over;
        if !line.starts_with('[') {
            false
        } else if self.game.is_in_comment {
            // A comment that is never closed must not swallow the games after it.
            line.ends_with("\"]")
        } else {
            // Something like "[diagram]" among the moves must not cut the game in two.
            line.contains('"') || !self.game.record.as_ref().is_some_and(is_in_play)
        }
    }

    fn end_game(&mut self, found: &mut Vec<Found>) {
        self.expects_result = self.game.has_ending;
        if let Some(game) = std::mem::take(&mut self.game).found() {
            found.push(game);
        }
    }
}

impl LineReader for Pgn {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        let mut text = std::mem::take(&mut self.open_tag);
        if line.starts_with('[') {
            self.read(&std::mem::take(&mut text), found);
        }
        if !text.is_empty() {
            text.push(' ');
        }
        text += line;
        let last_tag = text.rsplit_once("\"]").map_or(text.as_str(), |(_, rest)| rest.trim_start());
        let is_open = last_tag.starts_with('[')
            && !last_tag.contains(']')
            && last_tag.matches('"').count() < 2;
        if is_open && !self.game.is_in_comment && text.len() < MOST_TAG_BYTES {
            self.open_tag = text;
        } else {
            self.read(&text, found);
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        let open_tag = std::mem::take(&mut self.open_tag);
        self.read(&open_tag, found);
        if self.expects_result
            && let Some(record) = &mut self.game.record
            && !record.trial().is_over
        {
            record.refuse_move("the file is cut off: this game has no result after its moves");
        }
        self.end_game(found);
    }
}
