//! Othello as solutions get it wrong. The right answer comes from the judge, never from here.

use super::case::{Case, Command};
use crate::rules::{Move, Seat};

/// A wrong solution.
pub struct Misreading {
    pub cause: &'static str,
    pub slip: Slip,
}

/// A row and a column from 0, or a step between two squares.
type Place = (i8, i8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    NeverPasses,
    /// It passes at `M`, but only if an `L` has just found no move.
    PassesOnlyAfterList,
    /// It passes at `L`, and never at `M`.
    PassesOnlyAtList,
    PassesAtListToo,
    /// It passes as soon as a side is blocked, before any command.
    PassesAtOnce,
    KeepsTurnAfterPass,
    BlackBegins,
    Wraps,
    FlipsOneRun,
    FlipsOpenRuns,
    FlipsToLastDisc,
    Omits(Place),
    OmitsDiagonals,
    /// It takes the row and the column with this index for the outside.
    StopsBefore(i8),
    MissesRunsOfSix,
    JumpsGaps,
    ListsTakenSquares,
    ListsEmptyRuns,
    ListsColumnFirst,
    ListsFromZero,
    ReadsColumnFirst,
    CountsMoverFirst,
    CountsWhiteFirst,
    CountsEmptiesForWinner,
}

const fn wrong(slip: Slip, cause: &'static str) -> Misreading {
    Misreading { cause, slip }
}

const MISSED_PASS: &str = "A missed pass: if the side to move has no move, the other side makes this one, whether or not L was asked.";
const LIST_PASSES: &str =
    "L never passes, however often it is asked. The pass is made at the next M.";
const FLIPS: &str =
    "A move flips every run that it brackets, in all eight directions, and no other disc.";
const DIRECTIONS: &str = "A direction is missing. A run may lie in any of the eight.";
const EDGE: &str = "The disc that closes a run may stand on the edge.";

/// Where several give the same output, the first is named.
pub const MISREADINGS: [Misreading; 32] = [
    wrong(Slip::NeverPasses, MISSED_PASS),
    wrong(Slip::PassesOnlyAfterList, MISSED_PASS),
    wrong(Slip::PassesAtListToo, LIST_PASSES),
    wrong(Slip::PassesOnlyAtList, LIST_PASSES),
    wrong(
        Slip::PassesAtOnce,
        "A side with no move keeps the turn until the next M, so L says \"No legal move.\"",
    ),
    wrong(
        Slip::KeepsTurnAfterPass,
        "After a pass and the other side's move, the turn is again that of the side that passed.",
    ),
    wrong(Slip::BlackBegins, "The line after the board says who moves first."),
    wrong(Slip::Wraps, "A run cannot go round the edge of the board."),
    wrong(Slip::FlipsOneRun, FLIPS),
    wrong(Slip::FlipsOpenRuns, "A run is flipped only if a disc of the mover's closes it."),
    wrong(Slip::FlipsToLastDisc, "A run ends at the first disc of the mover's."),
    wrong(Slip::Omits((-1, -1)), DIRECTIONS),
    wrong(Slip::Omits((-1, 0)), DIRECTIONS),
    wrong(Slip::Omits((-1, 1)), DIRECTIONS),
    wrong(Slip::Omits((0, -1)), DIRECTIONS),
    wrong(Slip::Omits((0, 1)), DIRECTIONS),
    wrong(Slip::Omits((1, -1)), DIRECTIONS),
    wrong(Slip::Omits((1, 0)), DIRECTIONS),
    wrong(Slip::Omits((1, 1)), DIRECTIONS),
    wrong(Slip::OmitsDiagonals, DIRECTIONS),
    wrong(Slip::StopsBefore(0), EDGE),
    wrong(Slip::StopsBefore(7), EDGE),
    wrong(Slip::MissesRunsOfSix, "A run may have six discs, from one edge to the other."),
    wrong(Slip::JumpsGaps, "A run has no empty square in it."),
    wrong(Slip::ListsTakenSquares, "A move must be on an empty square."),
    wrong(Slip::ListsEmptyRuns, "A move must bracket at least one disc of the other side."),
    wrong(Slip::ListsColumnFirst, "The row comes first, and then the column."),
    wrong(Slip::ListsFromZero, "Rows and columns count from 1."),
    wrong(Slip::ReadsColumnFirst, "In M35, the row is 3 and the column is 5."),
    wrong(Slip::CountsMoverFirst, "Black's count comes first, whoever has moved."),
    wrong(Slip::CountsWhiteFirst, "Black's count comes first, whoever has moved."),
    wrong(
        Slip::CountsEmptiesForWinner,
        "The counts are of discs. Empty squares go to nobody, even at the end.",
    ),
];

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
