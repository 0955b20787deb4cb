//! What one line of a transcript looks like: where its label, moves and name are.

use crate::formats::records::fen;
use crate::formats::records::movetext::{is_movetext, split_ply};
use crate::formats::records::results::stated;
use crate::rules::othello;

/// What may stand between the moves and a name after them.
const NAME_MARKS: [char; 6] = [' ', '\t', '-', ':', '=', '#'];

/// Whether the word begins with a square, perhaps after a move's number.
fn has_square(word: &str) -> bool {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    split_ply(rest).is_some_and(|(played, _)| played.is_some())
}

/// The label is all before a colon, or else before the first square and its number.
pub fn split_label(line: &str) -> (&str, &str) {
    if let Some((label, moves)) = line.rsplit_once([':', '=']) {
        return (label, moves);
    }
    let mut rest = line;
    while let Some(word) = rest.split_whitespace().next().filter(|word| !has_square(word)) {
        rest = rest.trim_start().strip_prefix(word).unwrap_or_default();
    }
    let label = line[..line.len() - rest.len()].trim_end();
    let unnumbered = label.strip_suffix("1.").filter(|it| it.is_empty() || it.ends_with(' '));
    (unnumbered.unwrap_or(label), rest)
}

/// The moves that a line begins with, and the name after them, as lists of openings have it. A
/// misspelt square or a sentence about a move is no name.
pub fn split_name(line: &str) -> Option<(&str, &str)> {
    let mut rest = line;
    while let Some(word) = rest.split_whitespace().next().filter(|word| is_movetext(word)) {
        rest = rest.trim_start().strip_prefix(word)?;
    }
    let moves = &line[..line.len() - rest.len()];
    if !moves.split_whitespace().any(has_square) {
        return None;
    }
    let name = rest.trim_start_matches(NAME_MARKS);
    let first = name.split_whitespace().next()?;
    let is_word = !first.contains(|mark: char| mark.is_ascii_digit())
        && (first.chars().filter(|mark| mark.is_alphabetic()).count() > 2 || !first.is_ascii());
    let is_set_off = rest.len() - name.len() > 1 || rest.starts_with('\t');
    let is_name = is_word
        && (is_set_off || !name.starts_with(char::is_lowercase))
        && !name.split([' ', '\t', ':', '=']).any(is_like_square);
    if is_name || is_worded_result(name) { Some((moves, name)) } else { None }
}

pub fn is_worded_result(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && matches!(stated(text), Ok(Some(_)))
}

/// A position and the moves from it, as Edax saves a set-up game. OBF looks the same, but has
/// nothing after the position, or entries that end in `;`.
pub fn split_set_up(line: &str) -> Option<(othello::Position, Option<&str>)> {
    let (position, rest) = fen::split_cells(line)?;
    let rest = rest.trim_start_matches([' ', '\t', ';']);
    let is_moves = !rest.contains([':', ';']) && rest.split_whitespace().any(has_square);
    Some((position, is_moves.then_some(rest)))
}

pub fn has_moves(line: &str) -> bool {
    has_labelled_moves(line) || split_name(line).is_some()
}

/// Whether it is moves, a tab and a name. As a table with no header, it would lose the name.
pub fn has_name_after_tab(line: &str) -> bool {
    split_name(line).is_some_and(|(moves, name)| !moves.contains('\t') && !name.contains('\t'))
        && line.contains('\t')
}

fn has_labelled_moves(line: &str) -> bool {
    split_label(line).1.split_whitespace().any(has_square)
}

/// Whether it has moves, and nothing after them that is not one.
pub fn is_readable(line: &str) -> bool {
    has_labelled_moves(line) && split_label(line).1.split_whitespace().all(is_movetext)
}

/// Whether the word begins with a letter and a digit, as a square with a slip in it does.
pub fn is_like_square(word: &str) -> bool {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    matches!(rest.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..])
}

/// Whether nothing but numbers stands before the first move, pass or result.
pub fn is_unlabelled(line: &str) -> bool {
    let mut words = line.split_whitespace().take_while(|word| !is_like_square(word));
    !line.contains([':', '=']) && words.all(is_movetext)
}

pub fn first_number(line: &str) -> Option<u8> {
    line.split_whitespace().find_map(|word| word.split_once('.')?.0.parse().ok())
}

/// Whether the first number is that of a later move, and the moves come one by one. A numbered list
/// of whole games has them run together.
pub fn has_later_number(line: &str) -> bool {
    let is_run = |word: &str| split_ply(word).is_some_and(|(_, rest)| split_ply(rest).is_some());
    first_number(line).is_some_and(|number| number > 1) && !line.split([' ', '\t', '.']).any(is_run)
}
