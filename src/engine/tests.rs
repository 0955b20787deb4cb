//! The searches against plain ones, and the levels against each other.

use fastrand::Rng;

use super::othello::alpha_beta::Question;
use super::othello::board::Board;
use super::othello::network::{DISC, LEARNED};
use super::othello::processor::{Instructions, Portable, Processor};
use super::othello::reach::Reach;
use super::othello::search::Search;
use super::*;
use crate::rules::othello::Position as Othello;
use crate::rules::{Ending, Move, Seat, Square, Squares, othello, spot};

const NEVER: &dyn Fn() -> bool = &|| false;

fn level(number: u64) -> Level {
    Level::new(number).unwrap()
}

fn minimax(position: Othello) -> i32 {
    if position.is_over() {
        let score = othello::score(position.discs()).map(i32::from);
        return score[position.turn().index()] - score[position.turn().other().index()];
    }
    let after = position.legal().map(|square| -minimax(position.play(square).unwrap()));
    after.max().unwrap_or_else(|| -minimax(position.pass()))
}

#[test]
fn the_endgame_search_agrees_with_trying_every_line() {
    let mut checked = 0;
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut position = Othello::START;
        while position.discs().iter().sum::<u8>() < 55 && !position.is_over() {
            let square = random.choice(position.legal());
            position = square.map_or(position.pass(), |square| position.play(square).unwrap());
        }
        if position.legal().is_empty() {
            continue;
        }
        let advice = choose(&Line::othello(position), Level::STRONGEST, seed, NEVER).unwrap();
        let Move::Othello(square) = advice.played else { panic!() };
        assert_eq!((advice.lead.map(i32::from), advice.is_exact), (Some(minimax(position)), true));
        assert_eq!(-minimax(position.play(square).unwrap()), minimax(position));
        checked += 1;
    }
    assert!(checked > 30);
}

#[test]
#[ignore = "takes long"]
fn heavy_a_search_that_is_stopped_at_once_still_gives_a_legal_move() {
    for mut line in [Line::othello(Othello::START), Line::spot(spot::Size::new(50).unwrap())] {
        while let Some(advice) = choose(&line, Level::STRONGEST, 1, &|| true) {
            line.play(advice.played).unwrap();
        }
        assert!(line.ending().is_some());
    }
}

/// The games that `strong` wins less those that it loses, with the seats taken in turn.
fn margin(start: &Line, strong: Level, weak: Level, games: u64) -> i64 {
    let play = |game: u64| {
        let mut line = start.clone();
        let own = Seat::after(game as usize);
        while line.ending().is_none() {
            let mover = line.mover();
            let level = if mover == own { strong } else { weak };
            let seed = game * 100 + line.moves().len() as u64;
            line.play(choose(&line, level, seed, NEVER).unwrap().played).unwrap();
        }
        let winner = match line.ending() {
            Some(Ending::NoMoves(discs)) => othello::leader(discs),
            Some(Ending::Repeat(_)) => Some(line.turn()),
            _ => None,
        };
        winner.map_or(0, |winner| if winner == own { 1 } else { -1 })
    };
    (0..games).map(play).sum()
}

#[test]
#[ignore = "takes long"]
fn heavy_each_level_beats_the_one_below() {
    let spot = |side| Line::spot(spot::Size::new(side).unwrap());
    for strong in 2..=5 {
        let margin = |start: &Line, games| margin(start, level(strong), level(strong - 1), games);
        // Level 5 in Othello thinks until it is stopped, so the benchmark measures it.
        assert!(strong == 5 || margin(&Line::othello(Othello::START), 20) > 4, "level {strong}");
        let side = if strong == 5 { 2 } else { 4 };
        assert!(margin(&spot(side), 400) > 0, "level {strong}");
    }
}

/// A random game from a position with that many empty squares, cut short by so many moves.
fn random_ending(seed: u64, empties: u8, cut: usize) -> Line {
    let mut random = Rng::with_seed(seed);
    let mut line = Line::othello(Othello::START);
    while let (None, Position::Othello(position)) = (line.ending(), line.position()) {
        if position.discs().iter().sum::<u8>() == 64 - empties {
            line = Line::othello(position);
        }
        line.play(Move::Othello(random.choice(position.unblocked().legal()).unwrap())).unwrap();
    }
    line.keep_first(line.moves().len() - cut);
    line
}

#[test]
fn a_review_gives_what_trying_every_line_gives() {
    let mut losses = 0;
    for seed in 0..24 {
        let mut line = random_ending(seed, 9, seed as usize % 3);
        let review = review(&line, &Progress::default()).unwrap();
        assert_eq!(review.judgements.len(), line.moves().len());
        for (before, judgement) in review.judgements.iter().enumerate().rev() {
            line.keep_first(before);
            let Position::Othello(position) = line.position() else { panic!() };
            let after = |played| match played {
                Move::Othello(square) => -minimax(position.unblocked().play(square).unwrap()),
                Move::Spot(_) => panic!(),
            };
            let lead = minimax(position.unblocked());
            assert_eq!((i32::from(judgement.lead), after(judgement.best)), (lead, lead));
            assert_eq!((judgement.kept(), judgement.is_exact), (after(judgement.played), true));
            let (_, solved) = super::othello::solve(&position, &Table::new(4), NEVER).unwrap();
            assert_eq!(solved, minimax(position));
            losses += usize::from(judgement.loss > 0);
        }
    }
    assert!(losses > 40);
}

#[test]
fn a_spot_review_marks_a_repeat_that_was_not_forced() {
    let mut line = Line::spot(spot::Size::new(30).unwrap());
    for played in ["1 1 +", "5 6 +", "5 6 -"] {
        line.play(played.parse().unwrap()).unwrap();
    }
    let review = review(&line, &Progress::default()).unwrap();
    assert_eq!(Seat::BOTH.map(|seat| review.mistake(seat)), [Some(3), None]);
    line.keep_first(2);
    line.play(review.judgements[2].best).unwrap();
    assert_eq!(line.ending(), None);
}

#[test]
fn a_review_that_is_stopped_gives_nothing() {
    let progress = Progress::default();
    progress.stop();
    assert_eq!(review(&random_ending(1, 60, 0), &progress), None);
}

/// The position after a random game's first moves, with a move for the side whose turn it is.
fn random_position(seed: u64, empties: u8) -> Othello {
    let mut line = random_ending(seed, empties, 0);
    line.keep_first(0);
    let Position::Othello(position) = line.position() else { panic!() };
    position.unblocked()
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_vector_code_gives_what_the_portable_code_gives() {
    let Instructions::Avx2(avx2) = Instructions::quickest() else {
        // Such a processor never runs the vector code.
        return assert!(!std::arch::is_x86_feature_detected!("avx2"));
    };
    let mut random = Rng::with_seed(1);
    for round in 0..3_000 {
        // Long runs need crowded boards with few discs of the mover's.
        let taken =
            random.u64(..) | random.u64(..) | if round % 2 == 0 { random.u64(..) } else { 0 };
        let own = random.u64(..) & if round % 3 == 0 { !0 } else { random.u64(..) };
        let board = Board { own: taken & own, other: taken & !own };
        assert_eq!(avx2.moves(board), Portable.moves(board));
        assert_eq!(avx2.evaluate(LEARNED, board), Portable.evaluate(LEARNED, board));
        for square in Squares(board.vacant()) {
            assert_eq!(avx2.flips(board, square), Portable.flips(board, square));
        }
    }
}

#[test]
fn a_search_is_the_same_with_either_code() {
    for (seed, (empties, reach)) in (0..).zip([(40, Reach::selective(6)), (12, Reach::EXACT)]) {
        let board = Board::of(&random_position(seed, empties));
        let [portable, quickest] =
            [Instructions::Portable, Instructions::quickest()].map(|instructions| {
                let table = Table::new(10);
                let checks = std::cell::Cell::new(0);
                let count = || {
                    checks.set(checks.get() + 1);
                    false
                };
                let best =
                    Search::with(instructions, LEARNED, &table, &count).best(board, reach, 0);
                (best.unwrap(), checks.get())
            });
        assert_eq!(portable, quickest);
    }
}

/// Alpha-beta with no table, no order and no shortcut.
fn plain_search(board: Board, mut alpha: i32, beta: i32) -> i32 {
    if board.moves().is_empty() {
        let is_over = board.pass().moves().is_empty();
        return if is_over {
            board.final_lead()
        } else {
            -plain_search(board.pass(), -beta, -alpha)
        };
    }
    for square in board.moves() {
        alpha = alpha.max(-plain_search(board.play(square), -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

#[test]
fn selective_searches_leave_nothing_in_the_table_that_misleads_an_exact_one() {
    for seed in 0..3 {
        let board = Board::of(&random_position(seed, 13));
        let table = Table::new(10);
        let mut search = Search::new(&table, NEVER);
        for reach in [Reach::selective(6), Reach::selective(13), Reach::full(3)] {
            search.score(Question::open(board, reach)).unwrap();
        }
        let best = search.solve(board, None).unwrap();
        assert_eq!(best.score, plain_search(board, -64, 64) * DISC);
        assert_eq!(best.score, -plain_search(board.play(best.square), -64, 64) * DISC);
    }
}

#[test]
fn threads_that_share_a_search_each_find_what_one_alone_does() {
    for seed in 0..3 {
        let position = random_position(seed, 15);
        let lead = |table: &Table| super::othello::solve(&position, table, NEVER).unwrap().1;
        let alone = lead(&Table::new(10));
        let shared = Table::for_threads(10, 3);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(lead(&shared), alone));
            }
        });
    }
}

#[test]
fn a_boards_values_grow_deeper_until_every_move_has_its_exact_one() {
    for seed in 0..8 {
        let position = random_position(seed, 8);
        let line = Line::othello(position);
        let mut rounds = vec![analysis::at_sight(&line)];
        analysis::for_board(&line, rounds[0].clone(), NEVER, |values| rounds.push(values.clone()));
        assert!(
            rounds.is_sorted_by(|earlier, later| earlier.depth < later.depth && !earlier.is_final)
        );
        let last = rounds.last().unwrap();
        assert!(last.is_final && last.is_exact && last.moves.is_sorted_by_key(|value| -value.lead));
        assert_eq!(last.moves.len(), position.legal().len());
        for square in position.legal() {
            let value = last.of(Move::Othello(square)).unwrap();
            assert_eq!(i32::from(value.lead), -minimax(position.play(square).unwrap()));
        }
    }
}

#[test]
fn a_flaw_is_named_only_if_the_better_move_is_free_of_it() {
    let flaw = |rows: [&str; 8], played, better| {
        let position = Othello::from_cells(&rows.concat(), Seat::First).unwrap();
        let [played, better] = [played, better].map(|name| Square::named(name).unwrap());
        assert!(position.legal().contains(played) && position.legal().contains(better));
        super::othello::flaws::flaw(&position, played, better)
    };
    let corner = Square::named("a1").unwrap();
    let none = "--------";
    let open = [none, "--WB----", "--W-----", "--B-----", "-----WB-", none, none, none];
    assert_eq!(flaw(open, "b2", "e5"), Some(Flaw::GivesCorner(corner)));
    let closed = [none, "--WB----", none, none, "-----WB-", none, none, none];
    assert_eq!(flaw(closed, "b2", "e5"), Some(Flaw::NextToCorner(corner)));
    assert_eq!(flaw(closed, "e5", "b2"), None);
    let edge = ["-WB-----", none, none, none, "-----WB-", none, none, none];
    assert_eq!(flaw(edge, "e5", "a1"), Some(Flaw::MissesCorner));
    let full = "WWWWWWWW";
    let late = ["BWW--WWW", full, full, full, "BWW-WWWW", full, full, full];
    assert_eq!(flaw(late, "d1", "d5"), Some(Flaw::MissesLastMove));
    let late = ["BWW--WWW", "WWWWBWWW", full, full, "BWW-WWWW", full, full, full];
    assert_eq!(flaw(late, "d1", "d5"), Square::named("e1").map(Flaw::GivesLastMove));
}
