//! The names of the well-known Othello openings. docs/analysis.md says where they were checked.

use std::sync::LazyLock;

use super::othello::board::Board;
use crate::rules::{Line, Position, Square, Symmetry, othello};

const NAMED: [(&str, &str); 47] = [
    ("Perpendicular", "f5d6"),
    ("Diagonal", "f5f6"),
    ("Parallel", "f5f4"),
    ("Tiger", "f5d6c3d3c4"),
    ("Aubrey", "f5d6c3d3c4b3"),
    ("Rose-Bill", "f5d6c3d3c4f4c5b3c2"),
    ("Tamenori", "f5d6c3d3c4f4c5b3c2e6"),
    ("Ishii", "f5d6c3d3c4f4c5b4b5c6f3e6e3"),
    ("Brightwell", "f5d6c3d3c4f4e3"),
    ("Leader's Tiger", "f5d6c3d3c4f4e6"),
    ("Stephenson", "f5d6c3d3c4f4f6"),
    ("Kung", "f5d6c3d3c4f4f6b4"),
    ("Comp'Oth", "f5d6c3d3c4f4f6f3"),
    ("No-Kung", "f5d6c3d3c4f4f6g5"),
    ("Ganglion", "f5d6c3g5"),
    ("Cat", "f5d6c4d3c5"),
    ("Italian", "f5d6c4d3e6"),
    ("No-Cat", "f5d6c4g5"),
    ("Swallow", "f5d6c4g5c6"),
    ("Horse", "f5d6c5f4d3"),
    ("Ralle", "f5d6c5f4e3c6d3f3"),
    ("Rose", "f5d6c5f4e3c6d3f6e6d7"),
    ("Rose-Birth", "f5d6c5f4e3c6d3f6e6d7g3c4"),
    ("Flat", "f5d6c5f4e3c6d3f6e6d7g4"),
    ("Rotating Flat", "f5d6c5f4e3c6d3f6e6d7g4c4"),
    ("Bhagat", "f5d6c5f4e3c6d7"),
    ("Inoue", "f5d6c5f4e3c6e6"),
    ("Shaman", "f5d6c5f4e3c6f3"),
    ("Mimura", "f5d6c5f4e3d3"),
    ("Semi-Wing", "f5f6c4f4"),
    ("Wing", "f5f6d3f4"),
    ("Buffalo", "f5f6e6d6c3"),
    ("Hokuriku Buffalo", "f5f6e6d6c3d3"),
    ("Maruoka Buffalo", "f5f6e6d6c3g4c6"),
    ("Cow", "f5f6e6d6c5"),
    ("Rose-v-Toth", "f5f6e6d6c5e3d3"),
    ("Landau", "f5f6e6d6c5e3d3c4c3"),
    ("Tanida", "f5f6e6d6c5e3d3g5"),
    ("Aircraft", "f5f6e6d6c5e3d3g5d7"),
    ("Sailboat", "f5f6e6d6c5e3d3g5e2b5"),
    ("Bat", "f5f6e6d6c5e3e7"),
    ("Chimney", "f5f6e6d6c5f4"),
    ("Raccoon Dog", "f5f6e6d6d7"),
    ("Heath", "f5f6e6d6e7"),
    ("Heath-Chimney", "f5f6e6d6e7f4"),
    ("Heath-Bat", "f5f6e6d6e7g5c5"),
    ("Snake", "f5f6e6d6f7"),
];

/// Each name with its board, in the one of its eight images that is lowest.
static BOARDS: LazyLock<Vec<([u64; 2], &str)>> = LazyLock::new(|| {
    NAMED.iter().filter_map(|&(name, moves)| Some((lowest_image(&after(moves)?), name))).collect()
});

fn after(moves: &str) -> Option<othello::Position> {
    let mut position = othello::Position::START;
    for at in (0..moves.len()).step_by(2) {
        position = position.play(Square::named(moves.get(at..at + 2)?)?).ok()?;
    }
    Some(position)
}

fn lowest_image(position: &othello::Position) -> [u64; 2] {
    let images = Symmetry::all().map(|symmetry| Board::of(position).image(symmetry));
    images.map(|board| [board.own, board.other]).into_iter().min().unwrap_or_default()
}

/// The name of this very position, turned or mirrored in any way, and by any order of moves.
pub fn of_position(position: &othello::Position) -> Option<&'static str> {
    let image = lowest_image(position);
    BOARDS.iter().find(|(board, _)| *board == image).map(|&(_, name)| name)
}

/// The name of the last position of the line that has one.
pub fn of_line(line: &Line) -> Option<&'static str> {
    let longest = NAMED.iter().map(|(_, moves)| moves.len() / 2).max()?;
    let mut earlier = line.clone();
    (0..=longest.min(line.moves().len())).rev().find_map(|moves| {
        earlier.keep_first(moves);
        let Position::Othello(position) = earlier.position() else { return None };
        of_position(&position)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_legal_has_its_own_position_and_is_known_in_a_mirror() {
        for (name, moves) in NAMED {
            for symmetry in Symmetry::all() {
                assert_eq!(of_position(&symmetry.position(&after(moves).unwrap())), Some(name));
            }
        }
        assert_eq!(of_position(&after("c4e3f6e6f5").unwrap()), Some("Tiger"));
        assert_eq!(of_position(&after("f5").unwrap()), None);
    }
}
