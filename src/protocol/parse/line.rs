//! Takes a line apart, and says what is wrong with one that is no command.

use super::guess::{Guess, guess};
use super::shorthand;
use super::table::{self, Topic};
use super::words::{Words, number, run_of_moves, split_word};
use crate::domain::game::{Action, GameId, Seq};
use crate::formats::Quoted;
use crate::protocol::{Addressed, Code, Command, Failure};
use crate::rules::{Move, NotAMove, Square};

/// Parses a line that is not blank.
pub fn parse(line: &str) -> Result<Addressed, Failure> {
    // Most lines are just a square.
    if let Some(square) = Square::named(line) {
        let command = Command::Act { action: Action::Move(Move::Othello(square)), seen: None };
        return Ok(Addressed { game: None, command });
    }
    let (game, line) = split_prefix(line.trim());
    let (word, arguments) = split_word(line);
    // No move is this long, so moves are spared the search.
    if word.len() > 2
        && let Some(topic) = table::find(word).filter(|topic| topic.ends_in_text)
    {
        return with_arguments(topic, word, Words::new(topic.usage, arguments, game, None));
    }
    let (line, seen) = split_seen(line)?;
    plain(game, line, seen).or_else(|failure| {
        let meant = shorthand::expand(line).ok_or(failure)?;
        let meant = shorthand::expand(meant.trim()).unwrap_or(meant);
        plain(game, meant.trim(), seen)
    })
}

fn plain(game: Option<GameId>, line: &str, seen: Option<Seq>) -> Result<Addressed, Failure> {
    let command = match line.parse() {
        Ok(played) => Command::Act { action: Action::Move(played), seen },
        Err(NotAMove::OffBoard) => Command::OffBoard,
        _ if let Some(moves) = run_of_moves(line) => {
            Command::Act { action: Action::Run(moves), seen }
        }
        // A retry must mean the same on a later board, so it needs its sign.
        _ if seen.is_none()
            && let Some((row, column)) = shorthand::place(line) =>
        {
            Command::MoveAt(row, column)
        }
        _ if line.eq_ignore_ascii_case("n") && seen.is_none() => Command::NextOrNo,
        _ => {
            let (word, arguments) = split_word(line);
            let topic = table::find(word).ok_or_else(|| not_understood(line, word))?;
            return with_arguments(topic, line, Words::new(topic.usage, arguments, game, seen));
        }
    };
    Ok(Addressed { game, command })
}

fn with_arguments(topic: &Topic, line: &str, mut words: Words<'_>) -> Result<Addressed, Failure> {
    let Some(parser) = topic.parser else {
        return Err(not_understood(line, split_word(line).0));
    };
    let command = parser(&mut words)?;
    words.end()?;
    Ok(Addressed { game: words.game, command })
}

/// Whether the line belongs to an HTTP request. A browser names the host before it sends a body,
/// even where its first line was too long to be read.
pub fn is_http(line: &str) -> bool {
    let is_host = line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("host:"));
    let is_request = |(start, version): (&str, &str)| {
        let mut words = start.split(' ');
        let is_method =
            words.next().is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_uppercase()));
        is_method && words.count() == 1 && version.starts_with("HTTP/")
    };
    is_host
        || line.rsplit_once(' ').filter(|(_, last)| last.starts_with('H')).is_some_and(is_request)
}

pub(super) fn split_prefix(line: &str) -> (Option<GameId>, &str) {
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    match (number(digits), rest.trim_start().strip_prefix(':')) {
        (Some(game), Some(command)) => (Some(GameId(game)), command.trim_start()),
        _ => (None, line),
    }
}

fn split_seen(line: &str) -> Result<(&str, Option<Seq>), Failure> {
    let Some((command, seq)) = line.rsplit_once('@') else { return Ok((line, None)) };
    match number(seq.trim()) {
        Some(seq) => Ok((command.trim_end(), Some(seq))),
        None => {
            Err(Failure::new(Code::BadArgument, "After @ comes an event's number, as in f5 @12."))
        }
    }
}

fn not_understood(command: &str, word: &str) -> Failure {
    let is_number = |text: &str| number(text).is_some();
    let quoted = Quoted(command);
    let is_uva_move = command
        .strip_prefix(['m', 'M'])
        .is_some_and(|rest| rest.chars().all(|mark| mark.is_ascii_digit() || mark.is_whitespace()));
    if is_uva_move {
        Failure::new(Code::BadArgument, "After M come a row and a column, as in M56. Or type f5.")
    } else if is_number(command) {
        Failure::bare_number(command)
    } else if is_number(word) {
        let hint = "A Spot move is a row, a column and + or -, as in 2 3 +. An Othello move is a square, as in f5.";
        Failure::new(Code::UnknownCommand, format!("{quoted} is not a move. {hint}"))
    } else {
        Failure::new(
            Code::UnknownCommand,
            format!("{} is not a command. {}", Quoted(word), suggestion(command, word)),
        )
    }
}

/// A guess is offered as it can be typed, or else with what it lacks.
fn suggestion(command: &str, word: &str) -> String {
    let (topic, glued) = match guess(word) {
        Guess::Advice(sentence) => return sentence.to_owned(),
        Guess::Line(line) => return format!("Did you mean \"{line}\"?"),
        Guess::Command(topic, glued) => (topic, glued),
    };
    let name = topic.names.first().copied().unwrap_or_default();
    // No reply may repeat a key or a password.
    let is_secret = ["[KEY]", "PASSWORD", "TOKEN", "NEW"].iter().any(|it| topic.usage.contains(it));
    let words = [name, glued].into_iter().chain(command.split_whitespace().skip(1));
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let is_plain = line.len() <= 40
        && !line.to_ascii_lowercase().contains("key")
        && line.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    if is_plain && !is_secret && parse(&line).is_ok() {
        format!("Did you mean \"{line}\"?")
    } else {
        format!("Did you mean \"{}\"? Type: {}", name, topic.usage)
    }
}
