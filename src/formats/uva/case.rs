//! A whole input file as its games, each with the lines that it must print.

use std::fmt::Write;

use fastrand::Rng;

use super::judge::Judge;
use super::reader::{FileError, Reader, Request};
use crate::domain::game::Start;
use crate::formats::lines::TextLine;
use crate::rules::{Kind, Line, Move, Position, spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    List,
    Play(Move),
    Quit,
}

/// One game of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub start: Start,
    pub commands: Vec<Command>,
}

/// One line of the right output.
pub struct Answer {
    pub text: String,
    /// An index into the cases.
    pub case: usize,
    /// An index into its commands. None for the empty line in front of a game.
    pub command: Option<usize>,
    /// The line of the input that calls for it.
    pub line: u64,
}

pub struct Problem {
    pub cases: Vec<Case>,
    pub answers: Vec<Answer>,
}

impl Case {
    /// The Spot game that changes these cells in turn.
    pub fn spot(size: spot::Size, cells: impl IntoIterator<Item = spot::Cell>) -> Case {
        let mut case = Case { start: Start::Spot(size), commands: Vec::new() };
        for cell in cells.into_iter().take(size.move_limit()) {
            let put = case.cells().filter(|&it| it == cell).count() % 2 == 0;
            case.commands.push(Command::Play(Move::Spot(spot::Move { cell, put })));
        }
        case
    }

    pub fn cells(&self) -> impl Iterator<Item = spot::Cell> {
        self.commands.iter().filter_map(|command| match command {
            Command::Play(Move::Spot(played)) => Some(played.cell),
            _ => None,
        })
    }

    /// The game just before that command.
    pub fn line_before(&self, command: usize) -> Line {
        let mut line = self.start.line();
        for command in self.commands.iter().take(command) {
            if let Command::Play(played) = *command {
                // Moves after the deciding one are refused, and change nothing.
                let _ = line.play(played);
            }
        }
        line
    }

    /// A Spot game that is short is filled up, with new spots as far as there is room.
    fn write(&self, out: &mut String) -> std::fmt::Result {
        let commands = match self.start {
            Start::Othello(position) => {
                *out += &super::output::rows(&Position::Othello(position));
                writeln!(out, "{}", ['B', 'W'][position.turn().index()])?;
                self.commands.clone()
            }
            Start::Spot(size) => {
                writeln!(out, "{}", size.get())?;
                let empty = spot::Pattern::empty(size);
                let unused = empty
                    .legal()
                    .map(|it| it.cell)
                    .filter(|&it| self.cells().all(|used| used != it));
                let any = std::iter::repeat(spot::Cell { row: 1, column: 1 });
                Case::spot(size, self.cells().chain(unused).chain(any)).commands
            }
        };
        for command in commands {
            writeln!(out, "{command}")?;
        }
        Ok(())
    }
}

impl std::fmt::Display for Command {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Command::List => out.write_str("L"),
            Command::Play(Move::Othello(square)) => {
                write!(out, "M{}{}", square.row(), square.column())
            }
            Command::Play(Move::Spot(played)) => played.fmt(out),
            Command::Quit => out.write_str("Q"),
        }
    }
}

/// Each trap is found in far fewer.
const MOST_TRIES: usize = 2_000;

/// The first random game that is wanted, or else any.
pub fn search(
    random: &mut Rng,
    make: impl Fn(&mut Rng) -> Case,
    is_wanted: impl Fn(&Case) -> bool,
) -> Case {
    (0..MOST_TRIES).map(|_| make(random)).find(is_wanted).unwrap_or_else(|| make(random))
}

/// The file of these games, which are all of one kind, exactly as the problem's statement has it.
pub fn write(cases: &[Case]) -> String {
    let is_spot = cases.first().is_none_or(|case| case.start.kind() == Kind::Spot);
    let mut file = if is_spot { String::new() } else { format!("{}\n", cases.len()) };
    for case in cases {
        // Writing to a string cannot fail.
        let _ = case.write(&mut file);
    }
    if is_spot {
        file += "0\n";
    }
    file
}

impl Problem {
    pub fn read(lines: &[TextLine]) -> Result<Problem, FileError> {
        let mut judge = Judge::default();
        let mut reader = Reader::default();
        let mut cases: Vec<Case> = Vec::new();
        let mut answers = Vec::new();
        for (text, line) in lines.iter().zip(1..) {
            let mut output = String::new();
            let mut requests = Vec::new();
            let mut command = None;
            judge.feed(text, &mut output, drop)?;
            reader.read(text, &mut requests)?;
            for request in requests {
                let next = match request {
                    Request::Begin(start) => {
                        cases.push(Case { start, commands: Vec::new() });
                        continue;
                    }
                    Request::List => Command::List,
                    Request::Play(Ok(played)) => Command::Play(played),
                    Request::Play(Err(_)) => continue,
                    Request::Quit => Command::Quit,
                };
                if let Some(case) = cases.last_mut() {
                    command = Some(case.commands.len());
                    case.commands.push(next);
                }
            }
            let case = cases.len().saturating_sub(1);
            answers.extend(output.lines().map(|text| Answer {
                text: text.to_owned(),
                case,
                command,
                line,
            }));
        }
        judge.finish()?;
        Ok(Problem { cases, answers })
    }

    /// None if a move in them is illegal.
    pub fn of(cases: &[Case]) -> Option<Problem> {
        let lines: Vec<TextLine> = write(cases).lines().map(|line| Ok(line.to_owned())).collect();
        Problem::read(&lines).ok()
    }
}
