//! From a line to a request.

mod club;
mod new;
mod shorthand;
mod study;
mod words;

use super::help::{self, Guess, Topic, Verb};
use super::{Addressed, Code, Errand, Failure, Request, Style};
use crate::formats::Quoted;
use crate::game::{Action, GameId, Seq};
use crate::rules::{Move, NotAMove};
use club::{errand, with_text};
use new::{new_game, play};
use study::study;
use words::{Words, number};

/// Parses a line that is not blank.
pub fn parse(line: &str) -> Result<Addressed, Failure> {
    let (game, line) = split_prefix(line.trim());
    // Chat and passwords may hold anything, such as an @, so they are told apart first.
    let (word, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    if word.len() > 2
        && let Some(topic @ &Topic { verb: Verb::Club(verb), .. }) = help::find(word)
        && let Some(errand) = with_text(topic, verb, arguments)?
    {
        return Ok(Addressed { game, request: Request::Errand(Box::new(errand)) });
    }
    let (command, seen) = split_seen(line)?;
    plain(game, command, seen).or_else(|failure| {
        let meant = shorthand::expand(command).ok_or(failure)?;
        let meant = shorthand::expand(meant.trim()).unwrap_or(meant);
        plain(game, meant.trim(), seen)
    })
}

fn plain(mut game: Option<GameId>, command: &str, seen: Option<Seq>) -> Result<Addressed, Failure> {
    match command.parse().map(Action::Move) {
        Ok(action) => return Ok(Addressed { game, request: Request::Act { action, seen } }),
        Err(NotAMove::OffBoard) => return Ok(Addressed { game, request: Request::OffBoard }),
        Err(NotAMove::Malformed) => {}
    }
    if let Some(moves) = run_of_moves(command) {
        return Ok(Addressed { game, request: Request::Run { moves, seen } });
    }
    // A retry must mean the same on a later board, so it needs its sign.
    if let (Some((row, column)), None) = (shorthand::place(command), seen) {
        return Ok(Addressed {
            game,
            request: Request::Errand(Box::new(Errand::MoveAt(row, column))),
        });
    } else if command.eq_ignore_ascii_case("n") && seen.is_none() {
        return Ok(Addressed { game, request: Request::NextOrNo });
    }
    let (word, arguments) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let topic = help::find(word).filter(|topic| topic.verb != Verb::None);
    let topic = topic.ok_or_else(|| not_understood(command, word))?;
    let mut words = Words::new(topic, arguments);
    let request = request(topic, &mut words, &mut game, seen)?;
    words.end()?;
    if seen.is_some()
        && !matches!(request, Request::Act { .. } | Request::Join { .. } | Request::Claim { .. })
    {
        return Err(words.wrong("@SEQ goes only with a command that changes a game."));
    }
    Ok(Addressed { game, request })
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

/// As in `f5d6c3`, or `1 1 + 2 2 +`.
fn run_of_moves(command: &str) -> Option<Vec<Move>> {
    let moves = match command.ends_with(['+', '-']) {
        true => command.split_inclusive(['+', '-']).map(|played| played.parse().ok()).collect(),
        false => {
            let marks: Vec<char> = command.chars().filter(|mark| !mark.is_whitespace()).collect();
            marks.chunks(2).map(|square| String::from_iter(square).parse().ok()).collect()
        }
    };
    Option::<Vec<Move>>::filter(moves, |moves| moves.len() > 1)
}

fn split_prefix(line: &str) -> (Option<GameId>, &str) {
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
    let (topic, glued) = match help::guess(word) {
        Guess::Advice(sentence) => return sentence.to_owned(),
        Guess::Line(line) => return format!("Did you mean \"{line}\"?"),
        Guess::Command(topic, glued) => (topic, glued),
    };
    let words = [topic.name(), glued].into_iter().chain(command.split_whitespace().skip(1));
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let is_plain = line.len() <= 40
        && !line.to_ascii_lowercase().contains("key")
        && line.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    match is_plain && !topic.takes_secret() && parse(&line).is_ok() {
        true => format!("Did you mean \"{line}\"?"),
        false => format!("Did you mean \"{}\"? Type: {}", topic.name(), topic.usage),
    }
}

/// Sets `game` where the command names one.
fn request(
    topic: &'static Topic,
    words: &mut Words<'_>,
    game: &mut Option<GameId>,
    seen: Option<Seq>,
) -> Result<Request, Failure> {
    let act = |action| Request::Act { action, seen };
    match topic.verb {
        Verb::Join if let Some(name) = words.maybe_name() => {
            return Ok(Request::Errand(Box::new(Errand::JoinPlayer(name))));
        }
        Verb::Watch if let Some(name) = words.maybe_name() => {
            return Ok(Request::Errand(Box::new(Errand::WatchPlayer(name))));
        }
        Verb::Act(Action::Accept) if !words.is_empty() => {
            *game = Some(words.game()?);
            return Ok(Request::Errand(Box::new(Errand::Answer(true))));
        }
        Verb::Act(Action::Cancel) if !words.is_empty() => *game = Some(words.game()?),
        Verb::Join | Verb::Resume | Verb::Watch | Verb::Game => *game = Some(words.game()?),
        Verb::Board | Verb::Log if !words.is_empty() => *game = Some(words.game()?),
        _ => {}
    }
    Ok(match topic.verb {
        Verb::New => new_game(words)?,
        Verb::Join => {
            Request::Join { key: words.has("key").then(|| words.key()).transpose()?, seen }
        }
        Verb::Resume => {
            let has_key = !words.is_empty() && !words.is_next("after");
            let key = has_key.then(|| words.key()).transpose()?;
            Request::Resume { key, after: words.number_after("after")? }
        }
        Verb::Play => play(words)?,
        Verb::Claim => Request::Claim { seen },
        Verb::Act(Action::Decline) if !words.is_empty() => {
            *game = Some(words.game()?);
            Request::Errand(Box::new(Errand::TurnDown))
        }
        Verb::Watch => Request::Watch { after: words.number_after("after")? },
        Verb::Game => Request::Choose,
        Verb::Legal => Request::Legal,
        Verb::Leave => Request::Leave,
        Verb::Board => Request::Board { moves: words.last_number("a number of moves")? },
        Verb::Log => Request::Log,
        Verb::Undo => act(Action::Undo { to: words.number_after("to")? }),
        Verb::Act(action) => act(action),
        Verb::Games
        | Verb::Replay
        | Verb::Next
        | Verb::Back
        | Verb::Goto
        | Verb::Auto
        | Verb::Pause
        | Verb::Fork
        | Verb::Export
        | Verb::Hint
        | Verb::Explore => Request::Study(Box::new(study(topic.verb, words, game)?)),
        Verb::Club(verb) => Request::Errand(Box::new(errand(verb, words, game)?)),
        Verb::Style => {
            Request::Style(words.one_of(&[("text", Style::Text), ("json", Style::Json)])?)
        }
        Verb::Colour => {
            Request::Colour(words.is_empty() || words.one_of(&[("on", true), ("off", false)])?)
        }
        Verb::Ping => Request::Ping,
        Verb::Help | Verb::None if words.is_empty() => Request::Help(None),
        Verb::Help | Verb::None => Request::Help(Some(words.take("a command's name", help::find)?)),
        Verb::Quit => Request::Quit,
    })
}
