use std::collections::{BTreeSet, HashSet};

use super::puzzles::{self, PuzzleId};
use super::{Goal, finder, lessons, rules};
use crate::rules::{Ending, Kind, Line, Move, othello};

/// Whether the side whose turn it is ends at least `margin` ahead. It shares no code with the engine.
fn can_lead(position: &othello::Position, margin: i32) -> bool {
    if position.is_over() {
        let discs = position.discs().map(i32::from);
        let own = position.turn().index();
        return discs[own] - discs[1 - own] >= margin;
    }
    let mut next: Vec<_> = position.legal().map(|it| position.play(it).unwrap()).collect();
    if next.is_empty() {
        next.push(position.pass());
    }
    next.sort_by_cached_key(|it| it.legal().len());
    next.iter().any(|it| !can_lead(it, 1 - margin))
}

fn winning_moves(position: &othello::Position) -> Vec<Move> {
    let wins = |square: &_| !can_lead(&position.play(*square).unwrap(), 0);
    position.legal().filter(wins).map(Move::Othello).collect()
}

/// Plays the first right move each time, until the goal is reached.
fn play_out(goal: Goal, mut line: Line) -> Line {
    loop {
        let played = goal.answers(&line)[0];
        let verdict = goal.check(&line, played).unwrap();
        for played in [played].into_iter().chain(verdict.defence) {
            line.play(played).unwrap();
        }
        if verdict.is_solved {
            return line;
        }
    }
}

fn check_puzzles(levels: std::ops::RangeInclusive<u8>) {
    for level in levels {
        for id in puzzles::of_level(level).map(PuzzleId) {
            let position = puzzles::built_in(id).unwrap();
            assert_eq!(puzzles::level(&position), Some(level), "{id}");
            assert_eq!(winning_moves(&position), [puzzles::answer(&position).unwrap()], "{id}");
            let end = play_out(Goal::Win, Line::othello(position)).ending();
            let Some(Ending::NoMoves(discs)) = end else { panic!("{id} is not played out") };
            assert_eq!(othello::leader(discs), Some(position.turn()), "{id}");
        }
    }
}

#[test]
fn one_move_wins_each_easier_puzzle_and_it_is_played_out_to_a_win() {
    check_puzzles(1..=6);
}

#[test]
#[ignore = "takes long"]
fn heavy_one_move_wins_each_harder_puzzle_and_it_is_played_out_to_a_win() {
    check_puzzles(7..=puzzles::LEVELS);
}

#[test]
fn there_are_a_thousand_different_puzzles_and_the_finder_finds_them_again() {
    let all: HashSet<_> = (0..=1_001).filter_map(|id| puzzles::built_in(PuzzleId(id))).collect();
    assert_eq!(all.len(), 1_000);
    for level in [1, 3] {
        let first = puzzles::built_in(PuzzleId(*puzzles::of_level(level).start()));
        assert_eq!(finder::of_level(level).next().map(|(position, _)| position), first);
    }
}

#[test]
fn no_daily_puzzle_comes_twice_in_400_days() {
    let days: BTreeSet<_> = (20_000..20_400).map(PuzzleId::daily).collect();
    assert_eq!(Vec::from_iter(days), Vec::from_iter((201..=600).map(PuzzleId)));
}

#[test]
fn each_lesson_has_just_these_answers_and_can_be_finished() {
    let othello = ["d3,c4,f5,e6", "f3", "b1", "h1", "g3,c6,d6", "d6", "a1", "a5"];
    let spot = ["all 16", "2 4 -", "1 4 -,4 1 +"];
    for (kind, expected) in [(Kind::Othello, &othello[..]), (Kind::Spot, &spot[..])] {
        let mut found = Vec::new();
        for lesson in lessons::of(kind) {
            let line = lesson.line().unwrap();
            let answers: Vec<_> = lesson.goal.answers(&line).iter().map(Move::to_string).collect();
            found.push(if answers.len() == 16 { "all 16".to_owned() } else { answers.join(",") });
            play_out(lesson.goal, line);
        }
        assert_eq!(found, expected);
    }
}

#[test]
fn a_wrong_move_is_told_why() {
    let cases = [
        (Kind::Othello, 2, "b3", "b3 flips 1. Another move flips 3."),
        (Kind::Othello, 3, "c4", "After c4, White can still play"),
        (Kind::Othello, 4, "c6", "c6 is no corner."),
        (Kind::Othello, 5, "g2", "After g2, White takes the corner h1."),
        (Kind::Othello, 6, "e2", "e2 leaves White 9 moves. Another leaves 6."),
        (Kind::Othello, 8, "a7", "After a7, White can win by 4."),
        (Kind::Spot, 2, "1 1 -", "That repeats the pattern of move 2, turned."),
        (Kind::Spot, 2, "4 4 +", "That puts a spot on."),
    ];
    for (kind, number, played, why) in cases {
        let lesson = lessons::find(kind, number).unwrap();
        let verdict = lesson.goal.check(&lesson.line().unwrap(), played.parse().unwrap()).unwrap();
        assert!(!verdict.is_solved && verdict.defence.is_empty());
        assert!(verdict.fault.as_ref().unwrap().starts_with(why), "{verdict:?}");
    }
}

#[test]
fn the_diagram_of_a_repeat_is_one() {
    let (_, last) = rules::of(Kind::Spot).unwrap().diagrams.pop().unwrap();
    assert!(matches!(last.ending(), Some(Ending::Repeat(repeat)) if repeat.earlier == 2));
}

#[test]
fn a_game_gives_a_puzzle_only_where_the_one_win_was_missed() {
    let position = puzzles::built_in(PuzzleId(201)).unwrap();
    let won = play_out(Goal::Win, Line::othello(position));
    assert_eq!(puzzles::missed_win(&won, |_, seat, _| seat == position.turn()), None);

    let mut lost = Line::othello(position);
    let wrong = position.legal().map(Move::Othello).find(|&it| it != won.moves()[0].1).unwrap();
    lost.play(wrong).unwrap();
    assert_eq!(puzzles::missed_win(&lost, |_, _, level| level == 3), Some(1));
    assert_eq!(puzzles::missed_win(&lost, |_, seat, _| seat != position.turn()), None);
}
