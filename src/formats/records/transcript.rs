//! Transcripts: one game a line, as squares run together, perhaps with a label or a position.
//! Mail and web pages wrap long lines, so the rules tell whether a line goes on from the one before.

use super::Fault;
use super::fen;
use super::line_reader::LineReader;
use super::movetext::{is_movetext, read_words, split_ply};
use super::record::{Found, GameRecord, Trial, known};
use super::results::stated;
use super::sensei::{Field, Fields};
use crate::domain::game::{self, GameId, Start};
use crate::formats::Quoted;
use crate::rules::{Line, othello};

/// Nothing wraps a run of squares that is shorter.
const NARROWEST_MARGIN: usize = 40;
/// Far more than a game's moves take. It bounds how much is read again for each further line.
const MOST_GAME_BYTES: usize = 4_096;
const MOST_HELD_LINES: usize = 1_000;
/// What may stand between the moves and a name after them.
const NAME_MARKS: [char; 6] = [' ', '\t', '-', ':', '=', '#'];

#[derive(Default)]
pub(super) struct Transcripts {
    /// Held back, since it may go on in a later line.
    last: Option<Draft>,
    /// The refused lines since then, such as a blog's remarks between the moves.
    refused: Vec<Found>,
    /// One of them that names a square. The game cannot go on past it, for it may be a part.
    remark: Option<String>,
    /// Those of the game that is held, or of the next.
    fields: Fields,
    /// Whether fields stand above their game. The file's first field shows it.
    are_fields_above: Option<bool>,
    /// A line of moves in a game's notes, which is the next game if fields follow it.
    moves_in_notes: Option<String>,
}

/// The lines so far that are read as one game.
#[derive(Clone)]
struct Draft {
    /// What stands before the moves.
    head: GameRecord,
    moves: String,
    record: GameRecord,
    trial: Trial,
    has_result: bool,
    /// A name follows its moves, so it is whole.
    is_named: bool,
    lines: usize,
    is_numbered: bool,
    /// One of its lines has blanks between the moves or is long, so that it could have been wrapped.
    is_wrappable: bool,
    /// Each line as a game of its own, if there are several and each is one.
    apart: Vec<GameRecord>,
}

/// Whether the word begins with a square, perhaps after a move's number.
fn has_square(word: &str) -> bool {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    split_ply(rest).is_some_and(|(played, _)| played.is_some())
}

/// The label is all before a colon, or else before the first square and its number.
fn split_label(line: &str) -> (&str, &str) {
    if let Some((label, moves)) = line.rsplit_once([':', '=']) {
        return (label, moves);
    }
    let mut rest = line;
    while let Some(word) = rest.split_whitespace().next().filter(|word| !has_square(word)) {
        rest = rest.trim_start().strip_prefix(word).unwrap_or_default();
    }
    let label = line[..line.len() - rest.len()].trim_end();
    (
        label.strip_suffix("1.").filter(|it| it.is_empty() || it.ends_with(' ')).unwrap_or(label),
        rest,
    )
}

/// The moves that a line begins with, and the name after them, as lists of openings have it. A
/// misspelt square or a sentence about a move is no name.
fn split_name(line: &str) -> Option<(&str, &str)> {
    let mut rest = line;
    while let Some(word) = rest.split_whitespace().next().filter(|word| is_movetext(word)) {
        rest = rest.trim_start().strip_prefix(word)?;
    }
    let (moves, name) = (&line[..line.len() - rest.len()], rest.trim_start_matches(NAME_MARKS));
    let first = name.split_whitespace().next()?;
    let is_word = !first.contains(|mark: char| mark.is_ascii_digit())
        && (first.chars().filter(|mark| mark.is_alphabetic()).count() > 2 || !first.is_ascii());
    let is_set_off = rest.len() - name.len() > 1 || rest.starts_with('\t');
    let is_name = is_word
        && (is_set_off || !name.starts_with(char::is_lowercase))
        && !name.split([' ', '\t', ':', '=']).any(is_like_square)
        && moves.split_whitespace().any(has_square);
    (is_name || (moves.split_whitespace().any(has_square) && is_worded_result(name)))
        .then_some((moves, name))
}

fn is_worded_result(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && matches!(stated(text), Ok(Some(_)))
}

/// A position and the moves from it, as Edax saves a set-up game. OBF looks the same, but has
/// nothing after the position, or entries that end in `;`.
pub(super) fn split_set_up(line: &str) -> Option<(othello::Position, Option<&str>)> {
    let (position, rest) = fen::split_cells(line)?;
    let rest = rest.trim_start_matches([' ', '\t', ';']);
    let is_moves = !rest.contains([':', ';']) && rest.split_whitespace().any(has_square);
    Some((position, is_moves.then_some(rest)))
}

pub(super) fn has_moves(line: &str) -> bool {
    has_labelled_moves(line) || split_name(line).is_some()
}

/// Whether it is moves, a tab and a name. As a table with no header, it would lose the name.
pub(super) fn has_name_after_tab(line: &str) -> bool {
    split_name(line).is_some_and(|(moves, name)| !moves.contains('\t') && !name.contains('\t'))
        && line.contains('\t')
}

fn has_labelled_moves(line: &str) -> bool {
    split_label(line).1.split_whitespace().any(has_square)
}

/// Whether it has moves, and nothing after them that is not one.
pub(super) fn is_readable(line: &str) -> bool {
    has_labelled_moves(line) && split_label(line).1.split_whitespace().all(is_movetext)
}

/// Whether the word begins with a letter and a digit, as a square with a slip in it does.
fn is_like_square(word: &str) -> bool {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    matches!(rest.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..])
}

/// Whether nothing but numbers stands before the first move, pass or result.
fn is_unlabelled(line: &str) -> bool {
    let mut words = line.split_whitespace().take_while(|word| !is_like_square(word));
    !line.contains([':', '=']) && words.all(is_movetext)
}

fn first_number(line: &str) -> Option<u8> {
    line.split_whitespace().find_map(|word| word.split_once('.')?.0.parse().ok())
}

/// Whether the first number is that of a later move, and the moves come one by one. A numbered list
/// of whole games has them run together.
fn has_later_number(line: &str) -> bool {
    let is_run = |word: &str| split_ply(word).is_some_and(|(_, rest)| split_ply(rest).is_some());
    first_number(line).is_some_and(|number| number > 1) && !line.split([' ', '\t', '.']).any(is_run)
}

impl Draft {
    fn of_line(line: &str) -> Draft {
        let (mut head, named) = (GameRecord::default(), split_name(line));
        let moves = match split_set_up(line) {
            Some((position, moves)) => {
                head.start = Start::Othello(position);
                moves.unwrap_or_else(|| {
                    head.refuse("it is a position (OBF), not a game");
                    ""
                })
            }
            None if let Some((moves, name)) = named => {
                if is_worded_result(name) {
                    head.add_result(name, stated(name));
                } else {
                    head.provenance.event = known(name);
                }
                moves
            }
            None => {
                let (label, moves) = split_label(line);
                head.provenance.event = known(label);
                moves.trim()
            }
        };
        let mut draft = Draft::read(head, moves.to_owned());
        draft.is_named = named.is_some();
        let has_blanks = moves.contains(char::is_whitespace);
        draft.is_numbered = has_blanks && first_number(line).is_some();
        draft.is_wrappable = has_blanks || line.len() >= NARROWEST_MARGIN;
        draft
    }

    fn read(head: GameRecord, moves: String) -> Draft {
        let mut record = head.clone();
        let has_result = read_words(&moves, &mut record);
        Draft {
            head,
            moves,
            trial: record.trial(),
            record,
            has_result,
            is_named: false,
            lines: 1,
            is_numbered: false,
            is_wrappable: false,
            apart: Vec::new(),
        }
    }

    /// A line can be broken at a blank, or inside a square.
    fn followed_by(&self, more: &str) -> Draft {
        let [spaced, unspaced] = [" ", ""]
            .map(|gap| Draft::read(self.head.clone(), format!("{}{gap}{more}", self.moves)));
        let rank = |draft: &Draft| (draft.trial.legal, draft.trial.is_sound);
        if rank(&unspaced) > rank(&spaced) { unspaced } else { spaced }
    }

    /// This game with `line` added, unless that is something of its own. `own` is the line alone.
    fn continued(&self, line: &str, own: &Draft) -> Option<Draft> {
        let is_bare = is_unlabelled(line);
        let is_later = is_bare && has_later_number(line);
        let is_closed =
            self.has_result || self.is_named || (self.trial.is_over && own.record.has_moves());
        let is_beginning = (own.trial.is_sound && (own.is_named || line.starts_with("1.")))
            || split_set_up(line).is_some();
        let is_too_long = self.moves.len() + line.len() > MOST_GAME_BYTES;
        if is_beginning || is_too_long || (is_closed && !is_later) {
            return None;
        }
        let mut joined = self.followed_by(if is_bare { line } else { &own.moves });
        let belongs = match joined.trial.is_sound {
            // A numbered pair is never three moves.
            false if is_later => !own.trial.is_sound || own.trial.legal < 3,
            false => self.may_go_on_badly(line, own, &joined),
            true if !is_bare => !own.trial.is_sound && joined.trial.legal > self.trial.legal,
            true => is_later || joined.has_result || joined.record.plies() > self.record.plies(),
        };
        if !belongs {
            return None;
        } else if !is_bare {
            joined = joined.doubted(line);
        }
        joined.lines = self.lines + 1;
        joined.is_numbered = self.is_numbered || is_later;
        joined.is_wrappable = self.is_wrappable || own.is_wrappable;
        if self.is_list() && own.is_game() && joined.trial.is_sound && !joined.is_numbered {
            let so_far =
                if self.lines == 1 { vec![self.record.clone()] } else { self.apart.clone() };
            joined.apart = [so_far, vec![own.record.clone()]].concat();
        }
        Some(joined)
    }

    /// Whether a line that is no legal continuation may be one all the same, with a slip somewhere.
    fn may_go_on_badly(&self, line: &str, own: &Draft, joined: &Draft) -> bool {
        // No square is played twice.
        let fits = self.trial.squares & own.trial.squares == 0;
        let is_wrapped = self.lines > 1 && self.apart.is_empty();
        let gain = joined.trial.legal.saturating_sub(self.trial.legal);
        let is_bare = is_unlabelled(line);
        if !line.split_whitespace().any(is_like_square) {
            false
        } else if !is_bare && self.trial.is_sound {
            // What passes for its label may be a misspelt square.
            let is_moves = is_readable(line) && !line.contains(':');
            self.is_wrappable && fits && own.trial.legal == 0 && is_moves
        } else if own.trial.is_sound {
            let is_broken = !self.trial.is_sound && self.is_wrappable;
            fits && own.trial.legal < 3 && (is_wrapped || is_broken)
        } else if is_wrapped || self.is_wrappable {
            fits || gain >= own.trial.legal
        } else {
            gain > 0 && gain >= own.trial.legal
        }
    }

    /// Refused, because a line has both words and squares.
    fn doubted(mut self, line: &str) -> Draft {
        self.head.refuse(format_args!(
            "{} may be its next moves or a remark. Remove the words, or the line",
            Quoted(line)
        ));
        let Draft { record, trial, .. } = Draft::read(self.head.clone(), self.moves.clone());
        Draft { record, trial, apart: Vec::new(), ..self }
    }

    fn is_game(&self) -> bool {
        self.trial.is_sound && self.record.has_moves()
    }

    /// Whether each of its lines is a game too.
    fn is_list(&self) -> bool {
        if self.lines == 1 { self.is_game() } else { !self.apart.is_empty() }
    }

    fn finish(mut self, fields: &Fields, found: &mut Vec<Found>) {
        if !fields.is_empty() {
            // The fields are those of one game, so its lines are not several.
            fields.describe(&mut self.record);
            self.apart.clear();
        }
        if !self.apart.is_empty() && !self.is_wrappable {
            return found.extend(self.apart.into_iter().map(GameRecord::found));
        } else if !self.apart.is_empty() {
            self.record.refuse(format_args!(
                "its {} lines may be one game or several. Join them, or end each game with \" *\"",
                self.lines
            ));
        }
        let game = self.record.found();
        found.push(match self.lines {
            lines @ 2.. if self.apart.is_empty() && !self.trial.is_sound => {
                game.with_remark(format_args!("{lines} lines are read as this game"))
            }
            _ => game,
        });
    }
}

impl LineReader for Transcripts {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        // `Black: f5` is a move, and `Round: f5d6` a game with a label.
        let field = Field::of_line(line).filter(|&(field, value)| {
            field == Field::Notes || !(is_unlabelled(value) && is_readable(value))
        });
        let has_fields_below = self.are_fields_above == Some(false) && !self.fields.is_empty();
        if let Some((field, value)) = field {
            self.field(field, value, found);
        } else if has_fields_below && self.fields.has(Field::Notes) {
            if is_unlabelled(line) && is_readable(line) {
                self.refuse_moves_in_notes();
                self.moves_in_notes = Some(line.to_owned());
            }
        } else {
            if has_fields_below {
                self.end_game(found);
            }
            self.moves(line, found);
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        self.refuse_moves_in_notes();
        self.end_game(found);
        if !self.fields.is_empty() {
            found.push(Found(Err(Fault::new("it has players or other details, but no moves"))));
        }
    }
}

impl Transcripts {
    fn field(&mut self, field: Field, value: &str, found: &mut Vec<Found>) {
        if let Some(moves) = self.moves_in_notes.take() {
            self.end_game(found);
            self.moves(&moves, found);
        }
        if *self.are_fields_above.get_or_insert(self.last.is_none()) {
            self.end_game(found);
        } else if let (Field::Player(_), Some(last)) = (field, &mut self.last)
            && self.fields.has(field)
        {
            last.record.refuse("its players are named twice");
        }
        self.fields.add(field, value);
    }

    fn refuse_moves_in_notes(&mut self) {
        if let Some(moves) = self.moves_in_notes.take()
            && self.refused.len() < MOST_HELD_LINES
        {
            let cause = "may be a game or a part of the notes. Put a game in a file of its own";
            self.refused.push(Found(Err(Fault::new(format_args!("{} {cause}", Quoted(&moves))))));
        }
    }

    fn moves(&mut self, line: &str, found: &mut Vec<Found>) {
        // Mail in quoted-printable marks its breaks so.
        let line = line.strip_suffix('=').unwrap_or(line);
        if line == "1." {
            return self.end_game(found);
        }
        let mut own = Draft::of_line(line);
        if let Some(joined) = self.last.as_ref().and_then(|last| last.continued(line, &own)) {
            self.last = Some(match self.remark.take() {
                Some(remark) if joined.apart.is_empty() => joined.doubted(&remark),
                _ => joined,
            });
            return;
        }
        if !own.record.has_moves() {
            own.record.refuse(format_args!("{} has no moves", Quoted(line)));
        }
        let is_remark = !own.record.has_moves()
            || (!own.trial.is_sound && own.trial.legal < 2 && !is_unlabelled(line));
        if is_remark && self.last.is_some() && self.refused.len() < MOST_HELD_LINES {
            if line.split_whitespace().any(is_like_square) {
                self.remark.get_or_insert_with(|| line.to_owned());
            }
            return self.refused.push(own.record.found());
        }
        self.end_game(found);
        match own.record.has_moves() {
            true => self.last = Some(own),
            false => found.push(own.record.found()),
        }
    }

    fn end_game(&mut self, found: &mut Vec<Found>) {
        if let Some(last) = self.last.take() {
            last.finish(&std::mem::take(&mut self.fields), found);
        }
        found.append(&mut self.refused);
        self.remark = None;
    }
}

/// The game that some squares give from the standard start.
pub fn transcript(squares: &str) -> Found {
    let mut record = GameRecord::default();
    read_words(squares, &mut record);
    record.found()
}

/// The same, as a line of play.
pub fn line_of(squares: &str) -> Result<Line, Fault> {
    let game =
        game::replay(GameId(0), transcript(squares).replay(0)?.events).map_err(Fault::new)?;
    Ok(game.line().clone())
}
