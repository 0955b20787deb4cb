//! Evaluates a position by summing learned weights: one for each way in which a line or a corner
//! can be filled. `examples/train.rs` learns them from the bot's own games.

use std::sync::LazyLock;

use super::board::Board;

/// Scores are in eighths of a disc.
pub const DISC: i32 = 8;
pub const PHASES: usize = 4;

/// The squares in each pattern: an edge with its two X squares, a corner, three rows, five diagonals.
const SQUARES: [u32; 10] = [10, 9, 8, 8, 8, 8, 7, 6, 5, 4];
const MOST_MOBILITY: usize = 15;

/// Where each pattern's weights begin. Those for mobility and parity come last.
const STARTS: [usize; 11] = {
    let mut starts = [0; 11];
    let mut index = 0;
    while index < SQUARES.len() {
        starts[index + 1] = starts[index] + 3usize.pow(SQUARES[index]);
        index += 1;
    }
    starts
};
pub const WEIGHTS_A_PHASE: usize = STARTS[10] + 2 * (MOST_MOBILITY + 1) * (MOST_MOBILITY + 1);

/// One signed byte for each weight.
pub type Weights = [u8; PHASES * WEIGHTS_A_PHASE];

pub static LEARNED: &Weights = include_bytes!("weights.bin");

/// Each pattern lies along each of the four edges.
const PLACINGS: usize = 4 * SQUARES.len();

/// For each row and its discs, what they add to each placing's number in base three.
static DIGITS: LazyLock<Box<[[[u16; PLACINGS]; 256]]>> = LazyLock::new(|| {
    let digits = |discs: u64| {
        let mut board = Board { own: discs, other: 0 };
        let mut digits = [0; PLACINGS];
        for edge in digits.chunks_exact_mut(SQUARES.len()) {
            edge.copy_from_slice(&gather(board.own).map(in_base_three));
            board = board.transpose().flip_rows();
        }
        digits
    };
    (0..8).map(|row| std::array::from_fn(|discs| digits((discs as u64) << (8 * row)))).collect()
});

fn in_base_three(bits: u64) -> u16 {
    (0..10).rev().fold(0, |number, place| 3 * number + (bits >> place & 1) as u16)
}

/// The squares of each pattern along the top edge, as bits side by side.
fn gather(discs: u64) -> [u64; 10] {
    // The product adds all rows into the last, and no two squares of a diagonal share a column.
    let diagonal = |shift: u32| {
        (discs >> (8 * shift) & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56
    };
    [
        discs & 0xff | discs >> 1 & 0x100 | discs >> 5 & 0x200,
        discs & 7 | discs >> 5 & 0x38 | discs >> 10 & 0x1c0,
        discs >> 8 & 0xff,
        discs >> 16 & 0xff,
        discs >> 24 & 0xff,
        diagonal(0),
        diagonal(1),
        diagonal(2),
        diagonal(3),
        diagonal(4),
    ]
}

/// A score in whole discs, to the nearest.
pub fn discs(score: i32) -> i8 {
    ((score + score.signum() * DISC / 2) / DISC) as i8
}

pub fn phase(empties: u32) -> usize {
    (empties.saturating_sub(8) as usize / 11).min(PHASES - 1)
}

/// Calls `visit` with the place, within a phase, of each weight that applies.
#[inline]
pub fn features(board: Board, mut visit: impl FnMut(usize)) {
    let [own, other] = [board, board.pass()].map(|side| side.moves().len().min(MOST_MOBILITY));
    visit(STARTS[10] + 2 * (own * (MOST_MOBILITY + 1) + other) + board.empties() as usize % 2);
    let mut numbers = [0; PLACINGS];
    for (row, digits) in DIGITS[..8].iter().enumerate() {
        let [own, other] =
            [board.own, board.other].map(|discs| &digits[usize::from((discs >> (8 * row)) as u8)]);
        for placing in 0..PLACINGS {
            numbers[placing] += own[placing] + 2 * other[placing];
        }
    }
    for edge in numbers.chunks_exact(SQUARES.len()) {
        for (&number, &start) in edge.iter().zip(&STARTS) {
            visit(start + usize::from(number));
        }
    }
}

/// The mover's expected lead. It stays short of what a finished game can score.
#[inline]
pub fn evaluate(weights: &Weights, board: Board) -> i32 {
    let weights = &weights[phase(board.empties()) * WEIGHTS_A_PHASE..][..WEIGHTS_A_PHASE];
    let mut sum = 0;
    features(board, |place| sum += i32::from(weights[place] as i8));
    sum.clamp(-63 * DISC, 63 * DISC)
}
