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
        let (mut random, mut position) = (Rng::with_seed(seed), Othello::START);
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
#[ignore = "needs FLIPLOG_CORPUS"]
fn corpus_endgames_get_their_exact_scores() {
    let corpus = std::env::var("FLIPLOG_CORPUS").expect("FLIPLOG_CORPUS is not set");
    let problems = std::fs::read_to_string(format!("{corpus}/obf/fforum-1-19.obf")).unwrap();
    let solved = problems.lines().filter(|line| !line.trim().is_empty()).map(|problem| {
        let turn = if &problem[65..66] == "X" { Seat::First } else { Seat::Second };
        let cells = problem[..64].replace('X', "B").replace('O', "W");
        let line = Line::othello(Othello::from_cells(&cells, turn).unwrap());
        let advice = choose(&line, Level::STRONGEST, 0, NEVER).unwrap();
        let scores: Vec<_> =
            problem.split(';').filter_map(|it| it.trim().split_once(':')).collect();
        let found =
            (advice.played.to_string().to_uppercase(), format!("{:+}", advice.lead.unwrap()));
        assert!(advice.is_exact && found.1 == scores[0].1, "{found:?} for {problem}");
        assert!(scores.contains(&(&found.0, &found.1)), "{found:?} for {problem}");
    });
    assert_eq!(solved.count(), 19);
}

#[test]
fn a_search_that_is_stopped_at_once_still_gives_a_legal_move() {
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
        let (mut line, own) = (start.clone(), Seat::after(game as usize));
        while line.ending().is_none() {
            let mover = if line.must_pass() { line.turn().other() } else { line.turn() };
            let (level, seed) =
                (if mover == own { strong } else { weak }, game * 100 + line.moves().len() as u64);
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
fn each_level_beats_the_one_below() {
    let spot = |side| Line::spot(spot::Size::new(side).unwrap());
    for strong in 2..=5 {
        let margin = |start: &Line, games| margin(start, level(strong), level(strong - 1), games);
        // Level 5 in Othello thinks until it is stopped, so the benchmark measures it.
        assert!(strong == 5 || margin(&Line::othello(Othello::START), 20) > 4, "level {strong}");
        let side = if strong == 5 { 2 } else { 4 };
        assert!(margin(&spot(side), 400) > 0, "level {strong}");
    }
}
