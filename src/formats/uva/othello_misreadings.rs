//! Othello as solutions get it wrong. The right answer comes from the judge, never from here.

/// A wrong solution.
pub struct Misreading {
    pub cause: &'static str,
    pub slip: Slip,
}

/// A row and a column from 0, or a step between two squares.
pub type Place = (i8, i8);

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
