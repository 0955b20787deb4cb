//! The grammar of both kinds of file, one line at a time. It knows nothing of legal moves.

use crate::domain::game::Start;
use crate::formats::Quoted;
use crate::formats::lines::{BadLine, TextLine, content};
use crate::rules::{IllegalMove, Move, NotAMove, Seat, othello, spot};

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct FileError {
    pub line: u64,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    BadLine(#[from] BadLine),
    #[error(
        "the line has zero bytes, as in a binary file, UTF-32, or UTF-16 with no byte order mark; \
         save it as UTF-8 text"
    )]
    Binary,
    #[error("expected {expected}, but found {}", Quoted(.found))]
    Unexpected { expected: String, found: String },
    #[error(
        "expected a row of 8 of -BW (UVa 220) or a move such as \"1 2 +\" (UVa 141), but found {}",
        Quoted(.0)
    )]
    NeitherFormat(String),
    #[error("expected {0}, but the file ends")]
    EndsEarly(String),
    #[error("a Spot board's size is from 2 to 50, not {0}")]
    BadSize(u64),
    #[error("{} is an illegal move: {why}", Quoted(.text))]
    Illegal { text: String, why: IllegalMove },
}

/// What a line asks for.
pub enum Request {
    Begin(Start),
    List,
    /// The error is a move that is off every board.
    Play(Result<Move, IllegalMove>),
    Quit,
}

#[derive(Default)]
enum Expect {
    #[default]
    Number,
    /// The line after the first number tells the formats apart.
    Either {
        number: u64,
        line: u64,
    },
    Row,
    Side,
    Command,
    SpotMove {
        number: usize,
        of: usize,
    },
    SpotSize,
    Nothing(&'static str),
}

#[derive(Default)]
pub struct Reader {
    line: u64,
    expect: Expect,
    othello_games_left: u64,
    cells: String,
}

/// Whether this is how a UVa file begins.
pub fn is_bare_number(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str) -> Option<u64> {
    is_bare_number(text).then(|| text.parse().unwrap_or(u64::MAX))
}

fn row(text: &str) -> Option<String> {
    let row: String = text.split_whitespace().collect();
    (row.len() == 8 && row.chars().all(|cell| "-BWbw".contains(cell))).then_some(row)
}

fn any_move(text: &str) -> Option<Request> {
    match text.parse() {
        Ok(played) => Some(Request::Play(Ok(played))),
        Err(NotAMove::OffBoard) => Some(Request::Play(Err(IllegalMove::OffBoard))),
        Err(NotAMove::Malformed) => None,
    }
}

fn spot_move(text: &str) -> Option<Request> {
    if text.ends_with(['+', '-']) { any_move(text) } else { None }
}

impl Reader {
    pub fn after_blank_lines(line: u64) -> Reader {
        Reader { line, ..Reader::default() }
    }

    pub fn lines_read(&self) -> u64 {
        self.line
    }

    pub fn error(&self, cause: Cause) -> FileError {
        FileError { line: self.line, cause }
    }

    /// Whether the file has said that it is over.
    pub fn is_complete(&self) -> bool {
        matches!(self.expect, Expect::Nothing(_))
    }

    pub fn is_between_games(&self) -> bool {
        matches!(self.expect, Expect::Row | Expect::Side | Expect::SpotSize | Expect::Nothing(_))
    }

    /// Adds to `requests` what the next line asks for.
    pub fn read(&mut self, line: &TextLine, requests: &mut Vec<Request>) -> Result<(), FileError> {
        self.line += 1;
        let text = content(line.as_ref().map_err(|&bad| self.error(bad.into()))?);
        if text.is_empty() {
            return Ok(());
        } else if text.contains('\0') {
            return Err(self.error(Cause::Binary));
        }
        if let Expect::Either { number, line } = self.expect {
            if row(text).is_some() {
                self.othello_games_left = number;
                self.expect = Expect::Row;
            } else if spot_move(text).is_some() {
                self.begin_spot(number, requests).map_err(|cause| FileError { line, cause })?;
            } else {
                return Err(self.error(Cause::NeitherFormat(text.to_owned())));
            }
        }
        if let (Expect::SpotSize, Some(side @ 1..)) = (&self.expect, number(text)) {
            return self.begin_spot(side, requests).map_err(|cause| self.error(cause));
        }
        self.expect = self.advance(text, requests).ok_or_else(|| {
            self.error(Cause::Unexpected { expected: self.expected(), found: text.to_owned() })
        })?;
        Ok(())
    }

    /// Checks that the file may end here. The closing 0 of a Spot file may be left out.
    pub fn finish(&self) -> Result<(), FileError> {
        match self.expect {
            Expect::Nothing(_) | Expect::SpotSize => Ok(()),
            _ => Err(FileError { line: self.line + 1, cause: Cause::EndsEarly(self.expected()) }),
        }
    }

    fn begin_spot(&mut self, side: u64, requests: &mut Vec<Request>) -> Result<(), Cause> {
        let size = spot::Size::new(side).ok_or(Cause::BadSize(side))?;
        requests.push(Request::Begin(Start::Spot(size)));
        self.expect = Expect::SpotMove { number: 1, of: size.move_limit() };
        Ok(())
    }

    /// What is expected after `text`. None if `text` was not expected.
    fn advance(&mut self, text: &str, requests: &mut Vec<Request>) -> Option<Expect> {
        Some(match self.expect {
            Expect::Number | Expect::SpotSize => match number(text)? {
                0 => Expect::Nothing("the closing 0"),
                number => Expect::Either { number, line: self.line },
            },
            Expect::Row => {
                self.cells += &row(text)?;
                if self.cells.len() < 64 { Expect::Row } else { Expect::Side }
            }
            Expect::Side => {
                let side = ["B", "W"].iter().position(|side| side.eq_ignore_ascii_case(text))?;
                let cells = std::mem::take(&mut self.cells);
                let start = othello::Position::from_cells(&cells, Seat::BOTH[side])?;
                requests.push(Request::Begin(Start::Othello(start)));
                Expect::Command
            }
            Expect::Command if text.eq_ignore_ascii_case("Q") => {
                requests.push(Request::Quit);
                self.othello_games_left -= 1;
                match self.othello_games_left {
                    0 => Expect::Nothing("as many games as its first line counts"),
                    _ => Expect::Row,
                }
            }
            Expect::Command if text.eq_ignore_ascii_case("L") => {
                requests.push(Request::List);
                Expect::Command
            }
            Expect::Command => {
                requests.push(any_move(text)?);
                Expect::Command
            }
            Expect::SpotMove { number, of } => {
                requests.push(spot_move(text)?);
                if number < of {
                    Expect::SpotMove { number: number + 1, of }
                } else {
                    Expect::SpotSize
                }
            }
            Expect::Either { .. } | Expect::Nothing(_) => return None,
        })
    }

    fn expected(&self) -> String {
        match self.expect {
            Expect::Number => "a count of games (UVa 220) or a board's size (UVa 141)".to_owned(),
            Expect::Either { .. } => "a board (UVa 220) or a move (UVa 141)".to_owned(),
            Expect::Row => format!("row {} of a board, as 8 of -BW", self.cells.len() / 8 + 1),
            Expect::Side => "B or W, the side to move".to_owned(),
            Expect::Command => "L, Q or a move such as M35".to_owned(),
            Expect::SpotMove { number, of } => format!("move {number} of {of}, such as \"1 2 +\""),
            Expect::SpotSize => "the next board's size, or 0".to_owned(),
            Expect::Nothing(after) => format!("the file to end after {after}"),
        }
    }
}
