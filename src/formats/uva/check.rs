//! Compares a solution's output with the right one, and explains the first difference.

use super::case::{Answer, Problem};
use super::slips;
use crate::formats::lines::TextLine;
use crate::rules::{Ending, Position, Seat};

/// No right line is longer.
const MOST_SHOWN: usize = 250;
const LARGEST_WHOLE_BOARD: u8 = 12;

pub struct Mistake {
    /// The index of the first wrong line, from 0.
    index: usize,
    found: Option<String>,
    /// Every cause that gives this output, from the likeliest.
    causes: Vec<&'static str>,
}

/// None if the output is right.
pub fn check(problem: &Problem, output: &[TextLine]) -> Option<Mistake> {
    let text = |line: &TextLine| line.clone().unwrap_or_else(|bad| format!("({bad})"));
    let found: Vec<String> = output.iter().map(text).collect();
    let differs =
        |&index: &usize| problem.answers.get(index).map(|it| &it.text) != found.get(index);
    let index = (0..found.len().max(problem.answers.len())).find(differs)?;
    Some(Mistake {
        index,
        found: found.get(index).cloned(),
        causes: slips::causes(problem, &found, index),
    })
}

fn shown(line: Option<&String>) -> String {
    match line {
        None => "the end of the output".to_owned(),
        Some(line) if line.is_empty() => "an empty line".to_owned(),
        Some(line) => format!("{:?}", String::from_iter(line.chars().take(MOST_SHOWN))),
    }
}

fn diagram(position: &Position) -> String {
    let columns: String =
        (1..=position.size()).map(|column| char::from(b'0' + column % 10)).collect();
    let is_large = position.size() > LARGEST_WHOLE_BOARD;
    let rows = position.rows().zip(1..).filter(|(row, _)| !is_large || row.contains('*'));
    let rows = rows.map(|(row, number)| format!("  {number:2} {row}\n"));
    let note = if is_large { "     (Empty rows are left out.)\n" } else { "" };
    format!("     {columns}\n{}{note}", rows.collect::<String>())
}

impl Mistake {
    /// The index of the case that it is in.
    pub fn case(&self, problem: &Problem) -> usize {
        problem.answers.get(self.index).or(problem.answers.last()).map_or(0, |answer| answer.case)
    }

    /// Whether it has the cause of `first`, if that has one.
    pub fn is_like(&self, first: &Mistake) -> bool {
        first.causes.first().is_none_or(|cause| self.causes.contains(cause))
    }

    /// Many causes fit a small input. Those that a larger one has ruled out are dropped.
    pub fn keep_causes_of(&mut self, larger: &Mistake) {
        self.causes = larger.causes.iter().copied().filter(|it| self.causes.contains(it)).collect();
    }

    pub fn is_lack_of_all_output(&self) -> bool {
        self.index == 0 && self.found.is_none()
    }

    /// It begins `line N: `.
    pub fn explain(&self, problem: &Problem) -> String {
        let answer = problem.answers.get(self.index);
        let place = match answer {
            None => "after the last game".to_owned(),
            Some(Answer { case, command: None, .. }) => format!("before game {}", case + 1),
            Some(&Answer { case, command: Some(command), line, .. }) => {
                let command = problem.cases[case].commands[command];
                format!(
                    "game {}, the answer to \"{command}\" on line {line} of the input",
                    case + 1
                )
            }
        };
        let expected = shown(answer.map(|it| &it.text));
        let found = shown(self.found.as_ref());
        let mut report = format!(
            "line {}: {place}\n  expected {expected}\n  found    {found}\n",
            self.index + 1
        );
        if let Some(&Answer { case, command: Some(command), .. }) = answer {
            report += &self.boards(problem, case, command);
        }
        if let Some(cause) = self.causes.first() {
            report += &format!("Likely cause: {cause}\n");
        }
        report
    }

    fn boards(&self, problem: &Problem, case: usize, command: usize) -> String {
        let case = &problem.cases[case];
        let before = case.line_before(command);
        let after = case.line_before(command + 1);
        if let position @ Position::Othello(_) = before.position() {
            let side = if before.turn() == Seat::First { "Black" } else { "White" };
            let blocked = if before.must_pass() { ", but has no move" } else { "" };
            return format!(
                "The board there, where {side} has the turn{blocked}:\n{}",
                diagram(&position)
            );
        }
        let board = |moves: usize| {
            format!(
                "The board after move {moves}:\n{}",
                diagram(&case.line_before(moves).position())
            )
        };
        let claimed = self.found.as_ref().and_then(|line| line.rsplit(' ').next()?.parse().ok());
        match (claimed.filter(|&it: &usize| (1..=command).contains(&it)), after.ending()) {
            (Some(claimed), _) => {
                board(claimed) + "No earlier move made this pattern, or a turn of it.\n"
            }
            (None, Some(Ending::Repeat(repeat))) => {
                let earlier = usize::from(repeat.earlier);
                let degrees = repeat.rotation.degrees();
                format!(
                    "{}{}It is the same pattern, turned by {degrees} degrees clockwise.\n",
                    board(earlier),
                    board(command + 1)
                )
            }
            (None, _) => board(command + 1),
        }
    }
}
