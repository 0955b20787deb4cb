//! The searches against plain ones, and the levels against each other.

use fastrand::Rng;

use super::*;
use crate::rules::othello::Position as Othello;
use crate::rules::{Ending, Move, Seat, othello, spot};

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
            let mover = if line.must_pass() { line.turn().other() } else { line.turn() };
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
            assert_eq!(super::othello::solve(&position).1, minimax(position));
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
