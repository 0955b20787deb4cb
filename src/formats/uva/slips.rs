//! Guesses why a line of output is wrong.

use std::collections::BTreeSet;

use super::case::{Answer, Command, Problem};
use super::misreadings::{MISREADINGS, Misreading};
use super::output;
use crate::rules::{Line, Position, Seat, Square, othello};

type Cause = Option<&'static str>;

fn numbers(text: &str) -> Vec<u32> {
    text.split(|mark: char| !mark.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

/// The cause of the first wrong line, which has that index.
pub fn cause(problem: &Problem, found: &[String], index: usize) -> Cause {
    let (answer, line) = match (problem.answers.get(index), found.get(index)) {
        (None, _) if found[index..].iter().all(|line| line.trim().is_empty()) => {
            return Some("An empty line ends the output. Print none after the last game.");
        }
        (None, _) => return Some("The output goes on after the last game."),
        (_, None) => {
            return Some(
                "The output stops early, as after a crash or a line of input that was misread.",
            );
        }
        (Some(answer), Some(line)) => (answer, line.as_str()),
    };
    let case = &problem.cases[answer.case];
    let Some(command) = answer.command.filter(|_| !line.trim().is_empty()) else {
        return Some(match answer.command {
            None if line.trim().is_empty() => {
                "The line between two games has nothing in it, not even a blank."
            }
            None => "One empty line stands between two games.",
            Some(_) => {
                "An empty line stands only between two games of Othello. A line that ends in two CRs makes one too."
            }
        });
    };
    let before = case.line_before(command);
    layout(&answer.text, line).or_else(|| match (before.position(), case.commands[command]) {
        (Position::Spot(_), _) => spot(problem, found, index),
        (Position::Othello(position), Command::List) => list(&before, &position, line),
        (Position::Othello(position), Command::Play(_)) => counts(&before, &position, answer, line),
        (Position::Othello(_), Command::Quit) => board(&answer.text, line),
    })
}

const FLIPS: &str =
    "A move flips every run that it brackets, in all eight directions, and no other disc.";
const EXTRA_TEXT: &str = "Print the answers alone, with no prompt, heading or label.";
const AFTER_PASS: &str =
    "After a pass and the other side's move, the turn is again that of the side that passed.";

/// The line says the right thing in the wrong way.
fn layout(expected: &str, line: &str) -> Cause {
    let without =
        |text: &str, is_dropped: fn(char) -> bool| text.to_lowercase().replace(is_dropped, "");
    let are_alike = |is_dropped| without(expected, is_dropped) == without(line, is_dropped);
    let is_wording = expected.contains(char::is_lowercase) || expected.starts_with('(');
    Some(if line.trim_end() == expected {
        "The line has a blank at its end."
    } else if line.trim_end().ends_with(&format!(" {expected}")) && line.contains([':', '?', '>']) {
        EXTRA_TEXT
    } else if expected.starts_with("Black")
        && are_alike(|it| it == ' ' || it == '0')
        && numbers(expected) == numbers(line)
    {
        "Each count is padded with a blank to two columns, as by \"Black - %2d White - %2d\"."
    } else if line.eq_ignore_ascii_case(expected) {
        "The letter case differs."
    } else if are_alike(char::is_whitespace) {
        "The blanks differ. Moves have one between them, and none inside."
    } else if is_wording
        && numbers(expected) == numbers(line)
        && are_alike(|it| !it.is_alphanumeric())
    {
        "The punctuation differs."
    } else if is_wording
        && numbers(expected) == numbers(line)
        && line.contains(char::is_alphabetic)
        && !numbers(line).is_empty()
    {
        "The numbers are right, and the wording differs."
    } else if line.trim_end().ends_with([':', '?']) {
        EXTRA_TEXT
    } else {
        return None;
    })
}

fn follows_pass(line: &Line) -> bool {
    let mut earlier = line.clone();
    earlier.keep_first(line.moves().len().saturating_sub(1));
    !line.moves().is_empty() && earlier.must_pass()
}

fn list(before: &Line, position: &othello::Position, line: &str) -> Cause {
    let pairs = |text: &str| Vec::from_iter(numbers(text).chunks_exact(2).map(|it| (it[0], it[1])));
    let (right, listed) = (pairs(&output::legal_moves(position)), pairs(line));
    let set = |pairs: &[(u32, u32)]| BTreeSet::from_iter(pairs.iter().copied());
    let is_each = |change: fn((u32, u32)) -> (u32, u32)| {
        !right.is_empty() && set(&listed) == right.iter().copied().map(change).collect()
    };
    let is_taken = |&(row, column): &(u32, u32)| {
        Square::new(row as u8, column as u8).is_some_and(|square| position.disc(square).is_some())
    };
    Some(if right.is_empty() && listed.is_empty() {
        "With no move, the line is exactly \"No legal move.\""
    } else if is_each(|same| same) && listed.len() > right.len() {
        "A move is listed once, however many runs it flips."
    } else if is_each(|same| same) {
        "Moves are listed row by row, and within a row from the left."
    } else if listed == pairs(&output::legal_moves(&position.pass())) {
        match (follows_pass(before), right.is_empty()) {
            (true, false) => AFTER_PASS,
            (true, true) => {
                "These are the other side's moves. After a pass and one move the turn comes back, and L never passes."
            }
            (_, true) => {
                "These are the other side's moves. L never passes, however often it is asked."
            }
            _ => "These are the other side's moves, so the turn has gone wrong.",
        }
    } else if is_each(|(row, column)| (column, row)) {
        "The row comes first, and then the column."
    } else if is_each(|(row, column)| (row - 1, column - 1)) {
        "Rows and columns count from 1."
    } else if listed.iter().any(is_taken) {
        "A move must be on an empty square."
    } else if set(&listed).is_superset(&set(&right)) {
        "A move too many is listed. A run must end in a disc of the mover's, with no gap, and cannot go round the edge."
    } else if set(&listed).is_subset(&set(&right)) {
        "A move is missing. A run may lie in any of the eight directions, and reach the edge."
    } else {
        return None;
    })
}

fn counts(before: &Line, position: &othello::Position, answer: &Answer, line: &str) -> Cause {
    let (mut swapped, found) = (numbers(&answer.text), numbers(line));
    swapped.reverse();
    let mover = position.turn().index();
    let has_not_grown = found.get(mover).is_some_and(|&it| it <= position.discs()[mover].into());
    if before.must_pass() {
        Some(match position.turn() {
            Seat::First => {
                "A missed pass: Black has no move, so White makes this one, whether or not L was asked."
            }
            Seat::Second => {
                "A missed pass: White has no move, so Black makes this one, whether or not L was asked."
            }
        })
    } else if found == swapped {
        Some("Black's count comes first, whoever has moved.")
    } else if follows_pass(before) && has_not_grown {
        Some(AFTER_PASS)
    } else {
        (found.len() == 2 && found != numbers(&answer.text)).then_some(FLIPS)
    }
}

fn board(expected: &str, line: &str) -> Cause {
    let is_row = line.len() == expected.len() && line.chars().all(|mark| "-BW".contains(mark));
    Some(if is_row {
        FLIPS
    } else {
        "Q prints the eight rows, each as 8 of -BW, and nothing else."
    })
}

/// Of the misreadings that give this line, the one that gives most of the lines around it.
fn spot(problem: &Problem, found: &[String], index: usize) -> Cause {
    let (expected, line) = (numbers(&problem.answers[index].text), numbers(&found[index]));
    let gives = |rules: &Misreading, index: usize| {
        let case = problem.cases.get(index);
        case.zip(found.get(index)).is_some_and(|(case, line)| rules.answer(case) == *line)
    };
    let fits = |rules: &&Misreading| {
        (index.saturating_sub(50)..index + 50).filter(|&it| gives(rules, it)).count()
    };
    let likeliest = MISREADINGS.iter().rev().filter(|rules| gives(rules, index)).max_by_key(fits);
    let left_moves_unread = index.checked_sub(1).is_some_and(|last| {
        problem.answers[last].command.is_some_and(|it| it + 1 < problem.cases[last].commands.len())
    });
    match (&expected[..], &line[..]) {
        _ if let Some(rules) = likeliest => Some(rules.cause),
        ([winner, right], [named, given]) if right == given && winner != named => {
            Some("Whoever makes the repeat loses, so the other player wins.")
        }
        ([_, right], [_, given]) if right - 1 == *given => Some("Moves count from 1."),
        _ if problem.cases[problem.answers[index].case].start.size() > 20 => {
            Some("This board is large. They go up to 50 by 50, with 100 moves.")
        }
        _ if left_moves_unread => Some(
            "The last game may have been left behind: read all its 2N moves, even after the deciding one, and then forget its patterns.",
        ),
        _ => (index > 0).then_some("The patterns of the last game may not have been forgotten."),
    }
}
