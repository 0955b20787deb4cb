//! The judge on small files, and the generator against each wrong solution.

use super::{Judge, Problem, check, generate, othello_misreadings, spot_misreadings};
use crate::rules::Kind;

const START: &str =
    "--------\n--------\n--------\n---WB---\n---BW---\n--------\n--------\n--------\n";

fn judge(file: &str) -> String {
    let mut judge = Judge::default();
    let mut out = String::new();
    let fed = file.lines().try_for_each(|line| judge.feed(&Ok(line.to_owned()), &mut out, drop));
    match fed.and_then(|()| judge.finish()) {
        Ok(()) => out,
        Err(error) => format!("{out}error: {error}"),
    }
}

#[test]
fn listing_never_passes_the_turn_and_a_move_does() {
    let rest = "--------\n".repeat(7);
    assert_eq!(
        judge(&format!("1\nBW------\n{rest}W\nL\nL\nM13\nL\nQ\n")),
        format!(
            "No legal move.\nNo legal move.\nBlack -  3 White -  0\nNo legal move.\nBBB-----\n{rest}"
        )
    );
}

#[test]
fn one_empty_line_stands_between_games() {
    let out = judge(&format!("2\n{START}B\nL\nQ\n{START}W\nQ\n"));
    assert_eq!(out, format!("(3,4) (4,3) (5,6) (6,5)\n{START}\n{START}"));
}

#[test]
fn spot_moves_after_the_deciding_one_are_read_and_not_played() {
    let file = "2\n1 1 +\n1 1 -\n1 1 +\n9 9 -\n2\n1 1 +\n2 2 +\n1 2 +\n2 1 +\n";
    assert_eq!(judge(file), "Player 2 wins on move 3\nDraw\n");
}

#[test]
fn each_fault_is_named_with_its_line_after_the_output_so_far() {
    for (file, expected) in [
        ("", "error: line 1: expected a count of games"),
        ("7\n\nhello", "error: line 3: expected a row of 8 of -BW (UVa 220) or a move"),
        ("51\n1 1 +", "error: line 1: a Spot board's size is from 2 to 50, not 51"),
        ("2\n1 1 +\n1 1 +", "error: line 3: \"1 1 +\" is an illegal move: that place is taken"),
        ("2\n3 1 +", "error: line 2: \"3 1 +\" is an illegal move: it is off the board"),
        ("2\n1 1 +\n0", "error: line 3: expected move 2 of 4"),
        ("0\n2", "error: line 2: expected the file to end after the closing 0"),
        ("1\n--------\n-------", "error: line 3: expected row 2 of a board"),
        (&format!("1\n{START}X"), "error: line 10: expected B or W"),
        (
            &format!("1\n{START}B\nM56\nM11"),
            "1\nerror: line 12: \"M11\" is an illegal move: it flips",
        ),
        (
            &format!("2\n{START}B\nQ"),
            "-\nerror: line 12: expected row 1 of a board, as 8 of -BW, but the file ends",
        ),
        ("1\n\x1b[2J", "found \"\\u{1b}[2J\""),
    ] {
        let out = judge(file);
        assert!(out.contains(expected), "{file:?} gave {out:?}");
    }
}

fn report(problem: &Problem, lines: impl Iterator<Item = String>) -> String {
    let mistake = check(problem, &Vec::from_iter(lines.map(Ok)));
    mistake.map_or("The output is right".to_owned(), |it| it.explain(problem))
}

#[test]
fn forty_games_catch_each_misreading_and_tell_it_from_the_others() {
    let spot = Problem::of(&generate(Kind::Spot, 40, 1)).unwrap();
    for wrong in &spot_misreadings::MISREADINGS {
        let report = report(&spot, wrong.slip.answers(&spot.cases));
        assert!(report.contains(wrong.cause), "{:?}: {report}", wrong.slip);
    }
    let othello = Problem::of(&generate(Kind::Othello, 40, 1)).unwrap();
    for wrong in &othello_misreadings::MISREADINGS {
        let games = Vec::from_iter(othello.cases.iter().map(|it| wrong.slip.answers(it)));
        let report = report(&othello, games.join(&String::new()).into_iter());
        assert!(report.contains(wrong.cause), "{:?}: {report}", wrong.slip);
    }
}

#[test]
fn a_cause_that_gives_one_wrong_line_but_not_the_whole_output_is_not_named() {
    for kind in Kind::ALL {
        let problem = Problem::of(&generate(kind, 40, 1)).unwrap();
        let right = Vec::from_iter(problem.answers.iter().map(|it| it.text.clone()));
        let wrong: Vec<String> = match kind {
            Kind::Spot => spot_misreadings::Slip::RepeaterWins.answers(&problem.cases).collect(),
            Kind::Othello => othello_misreadings::Slip::ListsFromZero.answers(&problem.cases[0]),
        };
        let report = report(&problem, wrong.into_iter().take(1).chain(right.into_iter().skip(1)));
        assert!(report.starts_with("line 1: ") && !report.contains("cause"), "{report}");
    }
}
