//! Why a line of output is wrong. A cause is either plain from that line, or is a wrong solution that
//! prints what the output has.

use std::collections::BTreeSet;

use super::case::{Command, Problem};
use super::{othello_misreadings, spot_misreadings};
use crate::rules::Kind;

fn numbers(text: &str) -> Vec<u32> {
    text.split(|mark: char| !mark.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

/// All causes that give the first wrong line, which has that index. The likeliest is first.
pub fn causes(problem: &Problem, found: &[String], index: usize) -> Vec<&'static str> {
    if let Some(cause) = plain_cause(problem, found, index) {
        return vec![cause];
    }
    if problem.cases.first().is_some_and(|case| case.start.kind() == Kind::Spot) {
        let fitting = spot_misreadings::MISREADINGS.iter().filter(|it| {
            it.slip.answers(&problem.cases).zip(found).all(|(line, found)| line == *found)
        });
        fitting.map(|it| it.cause).collect()
    } else {
        let all = othello_misreadings::MISREADINGS.iter();
        let fitting = all.filter(|it| goes_wrong_alike(it.slip, problem, found));
        // On a symmetrical board, other slips look like the wrong order too.
        fitting.map(|it| it.cause).chain(listing(problem, &found[index], index)).collect()
    }
}

/// Whether the slip prints each game as the output does, up to its first wrong line. After that the
/// moves may be illegal, and each solution deals with those in its own way.
fn goes_wrong_alike(slip: othello_misreadings::Slip, problem: &Problem, found: &[String]) -> bool {
    for (index, case) in problem.cases.iter().enumerate() {
        // The answers are in the order of their games.
        let first = problem.answers.partition_point(|answer| answer.case < index);
        let lines = problem.answers.iter().zip(found).skip(first);
        let lines = lines
            .take_while(|(answer, _)| answer.case == index)
            .filter(|(answer, _)| answer.command.is_some());
        for ((answer, found), printed) in lines.zip(slip.answers(case)) {
            if *found != printed {
                return false;
            }
            if *found != answer.text {
                break;
            }
        }
    }
    true
}

fn plain_cause(problem: &Problem, found: &[String], index: usize) -> Option<&'static str> {
    let (answer, line) = match (problem.answers.get(index), found.get(index)) {
        (None, _) if found[index..].iter().all(|line| line.trim().is_empty()) => {
            return Some("An empty line ends the output. Print none after the last game.");
        }
        (None, _) => return Some("The output goes on after the last game."),
        (_, None) => {
            return Some("The output stops before the last answer.");
        }
        (Some(answer), Some(line)) => (answer, line.as_str()),
    };
    let case = &problem.cases[answer.case];
    let is_blank = line.trim().is_empty();
    let Some(command) = answer.command else {
        return Some(if is_blank {
            "The line between two games has nothing in it, not even a blank."
        } else {
            "One empty line stands between two games."
        });
    };
    if is_blank {
        return Some(
            "An empty line stands only between two games of Othello. A line that ends in two CRs makes one too.",
        );
    }
    if let Some(cause) = layout(&answer.text, line) {
        return Some(cause);
    }
    let is_row = line.len() == 8 && line.chars().all(|mark| "-BW".contains(mark));
    if case.commands[command] == Command::Quit && !is_row {
        return Some("Q prints the eight rows, each as 8 of -BW, and nothing else.");
    }
    None
}

const EXTRA_TEXT: &str = "Print the answers alone, with no prompt, heading or label.";

/// The line says the right thing in the wrong way.
fn layout(expected: &str, line: &str) -> Option<&'static str> {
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

/// The right moves, listed in the wrong way.
fn listing(problem: &Problem, line: &str, index: usize) -> Option<&'static str> {
    let answer = &problem.answers[index];
    if problem.cases[answer.case].commands[answer.command?] != Command::List {
        return None;
    }
    let pairs = |text: &str| Vec::from_iter(numbers(text).chunks_exact(2).map(|it| (it[0], it[1])));
    let right = pairs(&answer.text);
    let listed = pairs(line);
    if BTreeSet::from_iter(&right) != BTreeSet::from_iter(&listed) {
        None
    } else if right.is_empty() {
        Some("With no move, the line is exactly \"No legal move.\"")
    } else if listed.len() > right.len() {
        Some("A move is listed once, however many runs it flips.")
    } else if listed != right {
        Some("Moves are listed row by row, and within a row from the left.")
    } else {
        None
    }
}
