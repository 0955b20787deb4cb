//! The rules against published counts, and against boards written in the plainest way.

use proptest::prelude::*;

use super::spot::{Cell, Size};
use super::*;
use crate::testing::seeded;

#[test]
fn perft_matches_the_published_counts() {
    let counts = [4, 12, 56, 244, 1_396, 8_200, 55_092, 390_216, 3_005_288, 24_571_284];
    for (depth, count) in (1..).zip(counts) {
        assert_eq!(othello::Position::START.perft(depth), count, "depth {depth}");
    }
}

#[test]
fn every_spelling_of_a_move_is_the_same_move() {
    for text in ["M35", "m 3 5", "M 35", "e3", "E3", " e 3 "] {
        assert_eq!(text.parse(), Ok(Move::Othello(Square::new(3, 5).unwrap())), "{text}");
    }
    for text in ["2 2 -", "2 2-", " 2\t02  -"] {
        assert_eq!(text.parse::<Move>().unwrap().to_string(), "2 2 -");
    }
    for text in ["M09", "i1", "a9", "999 1 +"] {
        assert_eq!(text.parse::<Move>(), Err(NotAMove::OffBoard), "{text}");
    }
    for text in ["", "M3", "M355", "22+", "1 2 3 +", "-1 2 +", "é3"] {
        assert_eq!(text.parse::<Move>(), Err(NotAMove::Malformed), "{text}");
    }
}

fn spot_ending(size: u64, moves: &[&str]) -> Option<Ending> {
    let mut line = Line::spot(Size::new(size).unwrap());
    for played in moves {
        line.play(played.parse().unwrap()).unwrap();
    }
    line.ending()
}

#[test]
fn the_empty_board_at_the_start_was_not_produced() {
    assert_eq!(spot_ending(2, &["1 1 +", "1 1 -"]), None);
    let Some(Ending::Repeat(repeat)) = spot_ending(2, &["1 1 +", "1 1 -", "1 1 +"]) else {
        panic!("no repeat");
    };
    assert_eq!((repeat.earlier, repeat.rotation.degrees()), (1, 0));
}

#[test]
fn a_mirror_image_is_no_repeat() {
    assert_eq!(spot_ending(4, &["1 2 +", "1 3 +", "1 2 -"]), None);
}

#[test]
fn a_repeat_on_the_last_move_still_loses() {
    let ending = spot_ending(2, &["1 1 +", "1 2 +", "2 2 +", "1 1 -"]);
    assert!(matches!(ending, Some(Ending::Repeat(repeat)) if repeat.rotation.degrees() == 90));
}

/// The cells after `own` plays `index`, found by walking in each direction.
fn naive_play(cells: &[u8], own: u8, index: usize) -> Option<Vec<u8>> {
    let mut after = cells.to_vec();
    for (down, right) in (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))) {
        let ray: Vec<usize> = (1..8)
            .map(|step| (index as i32 / 8 + down * step, index as i32 % 8 + right * step))
            .take_while(|(row, column)| (0..8).contains(row) && (0..8).contains(column))
            .map(|(row, column)| (row * 8 + column) as usize)
            .collect();
        let run = ray.iter().take_while(|&&at| cells[at] != own && cells[at] != b'-').count();
        if ray.get(run).is_some_and(|&at| cells[at] == own) {
            for &at in &ray[..run] {
                after[at] = own;
            }
        }
    }
    let is_legal = cells[index] == b'-' && after != cells;
    after[index] = own;
    is_legal.then_some(after)
}

type Grid = Vec<Vec<bool>>;

fn clockwise(grid: &Grid) -> Grid {
    (0..grid.len()).map(|column| grid.iter().rev().map(|row| row[column]).collect()).collect()
}

fn naive_repeat(seen: &[Grid], now: &Grid) -> Option<(u8, u16)> {
    seen.iter().zip(1..).find_map(|(earlier, number)| {
        let turns = std::iter::successors(Some(earlier.clone()), |grid| Some(clockwise(grid)));
        turns.take(4).position(|turned| turned == *now).map(|turns| (number, 90 * turns as u16))
    })
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn bitboards_agree_with_a_naive_board(
        cells in prop_oneof!["[-BW]{64}", "(-|B|W|W|W|W|W){64}", "(-|W|B|B|B|B|B){64}"],
        side in 0..2usize,
    ) {
        let position = othello::Position::from_cells(&cells, Seat::BOTH[side]).unwrap();
        for index in 0..64 {
            let square = Square::from_index(index).unwrap();
            let expected = naive_play(cells.as_bytes(), b"BW"[side], index.into());
            prop_assert_eq!(position.legal().contains(square), expected.is_some());
            let after = position.play(square).ok();
            let after = after.map(|next| Position::Othello(next).rows().collect::<String>());
            prop_assert_eq!(after.map(String::into_bytes), expected);
        }
    }

    #[test]
    fn spot_verdicts_agree_with_a_naive_judge(
        side in prop_oneof![30 => 2..6u8, 1 => Just(50u8)],
        picks in prop::collection::vec((0..4u8, 0..4u8, 0..12u8), 0..40),
    ) {
        let mut line = Line::spot(Size::new(side.into()).unwrap());
        let empty = vec![vec![false; side.into()]; side.into()];
        let mut seen: Vec<Grid> = Vec::new();
        // Near the corners, so that rotations meet on a large board too.
        let place = |pick: u8| if pick < 2 { pick } else { side + 1 - pick };
        for (row, column, undo) in picks {
            if undo == 0 || line.ending().is_some() {
                seen.truncate(seen.len().saturating_sub(usize::from(row) + 1));
                line.keep_first(seen.len());
            }
            let cell = Cell { row: place(row) + 1, column: place(column) + 1 };
            let mut grid = seen.last().unwrap_or(&empty).clone();
            let spot = &mut grid[usize::from(place(row))][usize::from(place(column))];
            *spot = !*spot;
            let put = *spot;
            let wrong_sign = Move::Spot(spot::Move { cell, put: !put });
            prop_assert!(line.play(wrong_sign).is_err());
            line.play(Move::Spot(spot::Move { cell, put })).unwrap();

            let repeat = naive_repeat(&seen, &grid);
            seen.push(grid);
            match line.ending() {
                Some(Ending::Repeat(found)) => {
                    prop_assert_eq!(Some((found.earlier, found.rotation.degrees())), repeat);
                }
                ending => {
                    prop_assert_eq!(repeat, None);
                    prop_assert_eq!(ending.is_some(), seen.len() == 2 * usize::from(side));
                }
            }
        }
    }
}
