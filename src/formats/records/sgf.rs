//! SGF: a tree of nodes with properties such as `B[f5]`. Only the main line is read.

use super::escape::unescape;
use super::fault::Unreadable;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::split_ply;
use super::record::{GameRecord, Ply, known};
use super::results::{is_komi, margin_verdict, stated};
use crate::domain::game::{Name, Start, Verdict};
use crate::formats::Quoted;
use crate::rules::{Move, Seat, Square, othello};

/// Only comments are longer, and the rest of one is dropped.
const MOST_VALUE_BYTES: usize = 4_096;

/// Whether the line is SGF and not GGF, which begins the same way. None if it could be either.
pub(super) fn is_sgf(line: &str) -> Option<bool> {
    let line = line.to_ascii_uppercase();
    let is_numbered = |at: usize| line[at + 3..].starts_with(|mark: char| mark.is_ascii_digit());
    let game = line.find("GM[").map(|at| (at, is_numbered(at)));
    let signs = [
        ("FF[", true),
        ("SZ[", true),
        ("];B[", true),
        ("];W[", true),
        ("BO[", false),
        ("]W[", false),
        (";)", false),
    ];
    let signs = signs.into_iter().filter_map(|(sign, is_sgf)| Some((line.find(sign)?, is_sgf)));
    signs.chain(game).min().map(|(_, is_sgf)| is_sgf)
}

#[derive(Default)]
pub(super) struct Sgf {
    /// None between games.
    game: Option<Tree>,
    /// The last mark that was no blank.
    previous: char,
}

#[derive(Default)]
struct Tree {
    record: GameRecord,
    /// How many variations are open.
    depth: usize,
    /// The main line ends where the first variation does.
    is_past_main_line: bool,
    name: String,
    /// None between values.
    value: Option<String>,
    is_escaped: bool,
    /// Black's discs and White's, if any are set up.
    discs: Option<[u64; 2]>,
    turn: Option<Seat>,
    is_othello: bool,
    has_komi: bool,
    round: Option<Name>,
}

impl Sgf {
    fn read(&mut self, mark: char, found: &mut Vec<Found>) {
        let previous = self.previous;
        if !mark.is_whitespace() {
            self.previous = mark;
        }
        let Some(tree) = &mut self.game else {
            if previous == '(' && mark == ';' {
                self.game = Some(Tree::default());
            }
            return;
        };
        match (&mut tree.value, mark) {
            (Some(value), ']') if !tree.is_escaped => {
                let value = unescape(value, ']');
                tree.value = None;
                if !tree.is_past_main_line {
                    tree.property(value.trim());
                }
            }
            (Some(value), _) => {
                tree.is_escaped = mark == '\\' && !tree.is_escaped;
                if value.len() < MOST_VALUE_BYTES {
                    value.push(mark);
                }
            }
            (None, '[') => tree.value = Some(String::new()),
            (None, '(') => tree.depth += 1,
            (None, ')') if tree.depth == 0 => {
                found.push(std::mem::take(tree).found());
                self.game = None;
            }
            (None, ')') => {
                tree.depth -= 1;
                tree.is_past_main_line = true;
            }
            (None, _) if mark.is_ascii_alphabetic() => {
                // A property may have several values, so its name lasts until the next one's.
                if !previous.is_ascii_alphabetic() {
                    tree.name.clear();
                }
                if tree.name.len() < 8 {
                    tree.name.push(mark.to_ascii_uppercase());
                }
            }
            _ => {}
        }
    }
}

impl LineReader for Sgf {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        // A game that was cut off must not swallow the next. No variation begins so.
        let start = line.get(..5).unwrap_or_default();
        if ["(;FF[", "(;GM["].iter().any(|root| root.eq_ignore_ascii_case(start)) {
            self.finish(found);
        }
        for mark in line.chars().chain([' ']) {
            self.read(mark, found);
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        if let Some(mut tree) = self.game.take() {
            tree.record.refuse_move("the game is cut off before its closing )");
            found.push(tree.found());
        }
    }
}

impl Tree {
    fn property(&mut self, value: &str) {
        let record = &mut self.record;
        match self.name.as_str() {
            "GM" if value == "2" => self.is_othello = true,
            "GM" => record.refuse(format_args!(
                "it is SGF of game {}, and Othello is game \"2\"",
                Quoted(value)
            )),
            "SZ" if !["8", "8:8"].contains(&value) => record.refuse(format_args!(
                "it is SGF with a board of size {}, and only 8x8 is played here",
                Quoted(value)
            )),
            "PB" => record.names[0] = known(value),
            "PW" => record.names[1] = known(value),
            "EV" => record.provenance.event = known(value).or(record.provenance.event.take()),
            "PC" => record.provenance.event = record.provenance.event.take().or(known(value)),
            "RO" => self.round = known(value),
            "DT" => record.add_date(first_day(value)),
            "KM" => self.has_komi = is_komi(value),
            "RE" => record.add_result(value, verdict(value)),
            "PL" if !record.has_moves() => self.turn = seat(value),
            "AB" | "AW" | "AE" if record.has_moves() => {
                record.refuse_move("discs are set up in the middle of the game");
            }
            "AB" | "AW" | "AE" => match squares(value) {
                Some(squares) => {
                    let mut discs = self.discs.unwrap_or_default().map(|discs| discs & !squares);
                    if let Some(owner) = seat(&self.name[1..]) {
                        discs[owner.index()] |= squares;
                    }
                    self.discs = Some(discs);
                }
                None => record.refuse(format_args!("{} is not a square", Quoted(value))),
            },
            "B" | "W" => {
                let seat = seat(&self.name);
                let is_pass = matches!(split_ply(value), Some((None, "")))
                    || ["", "tt"].contains(&value.to_ascii_lowercase().as_str());
                self.turn = self.turn.or(seat);
                match square(value).map(Move::Othello) {
                    None if !is_pass => record.refuse_square(value),
                    played => record.push(Ply { seat, ..Ply::of(played) }),
                }
            }
            _ => {}
        }
    }

    fn found(self) -> Found {
        let Tree { mut record, discs, turn, round, is_othello, has_komi, .. } = self;
        if has_komi {
            record.keep_only_the_winner();
        }
        if !is_othello && !record.has_moves() {
            record.refuse("it is SGF with no moves, and no GM[2] to say that it is Othello");
        }
        if let Some(discs) = discs
            && let Some(start) = othello::Position::from_bits(discs, turn.unwrap_or(Seat::First))
        {
            record.start = Start::Othello(start);
        }
        record.add_round(round);
        record.found()
    }
}

fn seat(letter: &str) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|seat| letter.eq_ignore_ascii_case(["B", "W"][seat.index()]))
}

/// As `f5`, or as `fe`, which is how Go's points are written.
fn square(text: &str) -> Option<Square> {
    let [column, row] = <[u8; 2]>::try_from(text.to_ascii_lowercase().as_bytes()).ok()?;
    if !column.is_ascii_alphabetic() {
        return None;
    }
    let number = |mark: u8| mark.wrapping_sub(if mark.is_ascii_digit() { b'0' } else { b'a' - 1 });
    Square::new(number(row), number(column))
}

/// One square, or the rectangle between two corners.
fn squares(text: &str) -> Option<u64> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let first = square(first)?;
    let last = square(last)?;
    let row = |row| (first.column()..=last.column()).filter_map(move |it| Square::new(row, it));
    Some((first.row()..=last.row()).flat_map(row).map(Square::bit).sum())
}

/// A game of several days lists them all, but `March 5, 2024` is one.
fn first_day(text: &str) -> &str {
    let first = text.split(',').next().unwrap_or_default();
    if first.contains(char::is_alphabetic) { text } else { first }
}

fn verdict(text: &str) -> Result<Option<Verdict>, Unreadable> {
    if text == "0" || text.eq_ignore_ascii_case("draw") {
        return Ok(margin_verdict(0.0));
    }
    stated(text)
}
