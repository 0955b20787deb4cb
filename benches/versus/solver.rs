//! The solver and the analysis against published scores. One core is had with `taskset`.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::corpus::{self, wthor_games};
use crate::peer::{self, binary};
use crate::report;
use crate::speed::rounds;

/// Runs a subcommand on those cores. Gives its output, and its seconds.
fn run_on(cores: &str, arguments: &[&str]) -> (String, f64) {
    let start = Instant::now();
    let ran =
        Command::new("taskset").args(["-c", cores, &binary()]).args(arguments).output().unwrap();
    assert!(ran.status.success());
    (String::from_utf8(ran.stdout).unwrap(), start.elapsed().as_secs_f64())
}

/// Solves positions, each of which must have that lead. Gives the seconds.
fn solve(cores: &str, problems: &[(String, i32)]) -> f64 {
    let folder = peer::folder();
    let file = folder.path().join("problems.obf");
    std::fs::write(&file, problems.iter().map(|(obf, _)| format!("{obf}\n")).collect::<String>())
        .unwrap();
    let (answers, seconds) = run_on(cores, &["solve", file.to_str().unwrap()]);
    assert_eq!(answers.lines().count(), problems.len());
    for (answer, (obf, lead)) in answers.lines().zip(problems) {
        assert_eq!(answer.split_once(' ').unwrap().1.parse(), Ok(*lead), "{obf}");
    }
    seconds
}

pub fn ffo() {
    let file = String::from_utf8(corpus::file("obf/fforum-20-39.obf")).unwrap();
    let with_best =
        |line: &str| Some((line.to_owned(), line.split([':', ';']).nth(2)?.parse().ok()?));
    let problems: Vec<_> = file.lines().filter_map(with_best).collect();
    assert_eq!(problems.len(), 20);
    let (mut own, mut earlier) = (Vec::new(), Vec::new());
    for _ in rounds() {
        own.push(solve("0", &problems));
        earlier.extend(peer::earlier().map(|_| peer::on_earlier(|| solve("0", &problems))));
    }
    if earlier.is_empty() {
        report::figure("s for FFO 20 to 39 on one core", own);
    } else {
        report::versus("s for FFO 20 to 39 on one core, on the earlier build", earlier, "now", own);
    }
}

/// The hardest of ten positions with 24 empty squares, on one core and on two.
pub fn cores() {
    let timed = |game: &corpus::WthorGame| (solve("0,1", &[game.problem()]), game.problem());
    let (_, hardest) =
        wthor_games()[..10].iter().map(timed).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let hardest = [hardest];
    let (one, two) = rounds().map(|_| (solve("0", &hardest), solve("0,1", &hardest))).unzip();
    report::versus("s on one core", one, "on two", two);
}

pub fn wthor() {
    let problems: Vec<_> = wthor_games().iter().map(corpus::WthorGame::problem).collect();
    report::figure(&format!("s for {} games", problems.len()), vec![solve("0,1", &problems)]);
}

pub fn estimates() {
    let games = wthor_games();
    let mut errors = 0;
    for (obf, lead) in games.iter().map(corpus::WthorGame::problem) {
        let (values, _) = run_on("0", &["analyse", "--seconds", "0.1", "--json", "--", &obf]);
        let values: Value = serde_json::from_str(&values).unwrap();
        errors += (values["moves"][0]["lead"].as_i64().unwrap() - i64::from(lead)).abs();
    }
    let what = format!("mean error in discs after 0.1 s on one core, in {} games", games.len());
    report::figure(&what, vec![errors as f64 / games.len() as f64]);
}
