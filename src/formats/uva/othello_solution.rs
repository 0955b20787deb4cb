//! Plays Othello as a solution with one slip would.

use super::case::{Case, Command};
use super::othello_misreadings::{Place, Slip};
use crate::rules::{Move, Seat};

const STEPS: [Place; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const EMPTY: char = '-';

fn other(side: char) -> char {
    if side == 'B' { 'W' } else { 'B' }
}

fn squares() -> impl Iterator<Item = Place> {
    (0..64).map(|index| (index / 8, index % 8))
}

fn index((row, column): Place) -> usize {
    (8 * row + column) as usize
}

/// A solution with one slip, in the middle of a game.
struct Solution {
    slip: Slip,
    board: Vec<char>,
    turn: char,
    has_listed_none: bool,
}

impl Slip {
    /// The lines that a solution with this slip prints for a game.
    pub fn answers(self, case: &Case) -> Vec<String> {
        let start = case.start.line();
        let is_black = start.turn() == Seat::First || self == Slip::BlackBegins;
        let mut solution = Solution {
            slip: self,
            board: start.position().rows().collect::<String>().chars().collect(),
            turn: if is_black { 'B' } else { 'W' },
            has_listed_none: false,
        };
        let mut lines = Vec::new();
        for command in &case.commands {
            match *command {
                Command::List => lines.push(solution.list()),
                Command::Play(Move::Othello(square)) => {
                    lines.push(solution.play((square.row() as i8 - 1, square.column() as i8 - 1)));
                }
                Command::Play(Move::Spot(_)) => {}
                Command::Quit => lines.extend(solution.board.chunks(8).map(String::from_iter)),
            }
        }
        lines
    }
}

impl Solution {
    fn list(&mut self) -> String {
        if self.slip == Slip::PassesAtOnce && self.is_blocked(self.turn) {
            self.turn = other(self.turn);
        }
        let text = |(row, column): Place| match self.slip {
            Slip::ListsColumnFirst => format!("({},{})", column + 1, row + 1),
            Slip::ListsFromZero => format!("({row},{column})"),
            _ => format!("({},{})", row + 1, column + 1),
        };
        let moves = Vec::from_iter(squares().filter(|&it| self.is_legal(it, self.turn)).map(text));
        if !moves.is_empty() {
            return moves.join(" ");
        }
        self.has_listed_none = true;
        if matches!(self.slip, Slip::PassesOnlyAtList | Slip::PassesAtListToo) {
            self.turn = other(self.turn);
        }
        "No legal move.".to_owned()
    }

    fn play(&mut self, (row, column): Place) -> String {
        let square =
            if self.slip == Slip::ReadsColumnFirst { (column, row) } else { (row, column) };
        let passes = match self.slip {
            Slip::NeverPasses | Slip::PassesOnlyAtList => false,
            Slip::PassesOnlyAfterList => self.has_listed_none,
            _ => self.is_blocked(self.turn),
        };
        let mover = if passes { other(self.turn) } else { self.turn };
        for place in self.flips(square, mover).into_iter().chain([square]) {
            self.board[index(place)] = mover;
        }
        self.turn =
            if passes && self.slip == Slip::KeepsTurnAfterPass { mover } else { other(mover) };
        self.has_listed_none = false;
        let sides = match self.slip {
            Slip::CountsMoverFirst => [mover, other(mover)],
            Slip::CountsWhiteFirst => ['W', 'B'],
            _ => ['B', 'W'],
        };
        let mut counts =
            sides.map(|side| self.board.iter().filter(|&&it| it == side).count() as u8);
        if self.slip == Slip::CountsEmptiesForWinner && self.is_blocked('B') && self.is_blocked('W')
        {
            counts = crate::rules::othello::score(counts);
        }
        format!("Black - {:2} White - {:2}", counts[0], counts[1])
    }

    fn is_blocked(&self, side: char) -> bool {
        !squares().any(|square| self.is_legal(square, side))
    }

    fn is_legal(&self, square: Place, side: char) -> bool {
        let is_move = |run: Vec<Place>| !run.is_empty() || self.slip == Slip::ListsEmptyRuns;
        (self.board[index(square)] == EMPTY || self.slip == Slip::ListsTakenSquares)
            && STEPS
                .into_iter()
                .any(|step| self.closed_run(square, step, side).is_some_and(is_move))
    }

    fn flips(&self, square: Place, side: char) -> Vec<Place> {
        let run = |step| {
            let discs = self.ray(square, step).take_while(|&it| self.board[index(it)] != EMPTY);
            let mut discs = Vec::from_iter(discs);
            let is_own = |place: &Place| self.board[index(*place)] == side;
            let length = match self.slip {
                Slip::FlipsOpenRuns => discs.iter().position(is_own).unwrap_or(discs.len()),
                Slip::FlipsToLastDisc if !discs.first().is_some_and(is_own) => {
                    discs.iter().rposition(is_own).unwrap_or(0)
                }
                _ => return self.closed_run(square, step, side).unwrap_or_default(),
            };
            discs.truncate(length);
            discs
        };
        let runs = STEPS.into_iter().map(run).filter(|run| !run.is_empty());
        runs.take(if self.slip == Slip::FlipsOneRun { 1 } else { 8 }).flatten().collect()
    }

    /// The other side's discs that lie before the first of `side`'s own. None if it comes to none.
    fn closed_run(&self, square: Place, step: Place, side: char) -> Option<Vec<Place>> {
        let mut run = Vec::new();
        for place in self.ray(square, step) {
            match self.board[index(place)] {
                EMPTY if self.slip == Slip::JumpsGaps && !run.is_empty() => {}
                EMPTY => return None,
                disc if disc == side => return Some(run),
                _ => run.push(place),
            }
        }
        None
    }

    /// The squares that it looks at in one direction.
    fn ray(&self, (row, column): Place, (down, right): Place) -> impl Iterator<Item = Place> {
        let slip = self.slip;
        let length = match slip {
            Slip::Omits(step) if step == (down, right) => 0,
            Slip::OmitsDiagonals if down != 0 && right != 0 => 0,
            Slip::MissesRunsOfSix => 6,
            Slip::Wraps => 63,
            _ => 7,
        };
        let is_inside = move |&(row, column): &Place| match slip {
            Slip::Wraps => (0..64).contains(&(8 * i16::from(row) + i16::from(column))),
            Slip::StopsBefore(edge) if row == edge || column == edge => false,
            _ => (0..8).contains(&row) && (0..8).contains(&column),
        };
        (1..=length).map(move |far| (row + far * down, column + far * right)).take_while(is_inside)
    }
}
