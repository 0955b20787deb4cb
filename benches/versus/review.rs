//! The solver against published scores, and reviews of real games. They read `FLIPLOG_CORPUS`.

use std::process::Command;
use std::time::Instant;

use fliplog::rules::{Line, Move, Position, Seat, Square, othello};

use crate::bot::Client;
use crate::peer::{self, Kind, Peer, binary};
use crate::speed::{compare, on_fresh, rounds};
use crate::{load, report};

const WTHOR_GAMES: usize = 200;

fn corpus(file: &str) -> Vec<u8> {
    let corpus = std::env::var("FLIPLOG_CORPUS").expect("FLIPLOG_CORPUS is not set");
    std::fs::read(format!("{corpus}/{file}")).unwrap()
}

/// Gives each position's move and lead.
fn solve(what: &str, problems: &str) -> Vec<(String, i32)> {
    let (folder, start) = (peer::folder(), Instant::now());
    let file = folder.path().join("problems.obf");
    std::fs::write(&file, problems).unwrap();
    let answers = Command::new(binary()).arg("solve").arg(file).output().unwrap().stdout;
    report::figure(&format!("s for {what}"), vec![start.elapsed().as_secs_f64()]);
    let answer =
        |line: &str| line.split_once(' ').map(|it| (it.0.to_uppercase(), it.1.parse().unwrap()));
    let answers: Vec<_> = str::from_utf8(&answers).unwrap().lines().filter_map(answer).collect();
    assert_eq!(answers.len(), problems.trim().lines().count());
    answers
}

pub fn ffo() {
    for file in ["obf/fforum-1-19.obf", "obf/fforum-20-39.obf"] {
        let problems = String::from_utf8(corpus(file)).unwrap();
        for (problem, (played, lead)) in problems.lines().zip(solve(file, &problems)) {
            let best = problem.split([':', ';']).nth(2).unwrap().parse::<i32>().unwrap();
            assert!(lead == best && problem.contains(&format!("{played}:{lead:+};")), "{problem}");
        }
    }
}

/// The depth that the file names, and every so many of its games that reach that depth, each with
/// Black's theoretical score.
fn wthor_games() -> (usize, Vec<(Line, i32)>) {
    let file = corpus("wthor/WTH_2025.wtb");
    let depth = usize::from(file[14]);
    let game = |bytes: &[u8]| {
        let mut line = Line::othello(othello::Position::START);
        let squares = bytes[8..].iter().map_while(|code| Square::new(code / 10, code % 10));
        for square in squares {
            line.play(Move::Othello(square)).unwrap();
        }
        Some((line, bytes[7].into())).filter(|(line, _)| line.moves().len() > 60 - depth)
    };
    (depth, file[16..].chunks_exact(68).filter_map(game).step_by(14).take(WTHOR_GAMES).collect())
}

pub fn wthor() {
    let (depth, games) = wthor_games();
    let position = |(line, _): &(Line, i32)| {
        let mut line = line.clone();
        line.keep_first(60 - depth);
        let Position::Othello(position) = line.position() else { unreachable!() };
        let cells = line.position().rows().collect::<String>().replace('B', "X").replace('W', "O");
        let is_black = position.turn() == Seat::First;
        (format!("{cells} {}\n", if is_black { 'X' } else { 'O' }), if is_black { 1 } else { -1 })
    };
    let (problems, signs): (String, Vec<i32>) = games.iter().map(position).unzip();
    let answers = solve(&format!("{} games from {depth} empty squares", games.len()), &problems);
    let mut differing = 0;
    for (((_, lead), sign), (line, recorded)) in answers.iter().zip(signs).zip(&games) {
        if 32 + sign * lead / 2 != *recorded {
            println!(
                "  {}: solved {}, recorded {recorded}",
                transcript(line),
                32 + sign * lead / 2
            );
            differing += 1;
        }
    }
    report::figure("scores that differ from the file's", vec![differing.into()]);
}

fn transcript(line: &Line) -> String {
    line.moves().iter().map(|(_, played)| played.to_string()).collect()
}

fn review(peer: &Peer, line: &Line) -> f64 {
    let mut client = Client::connect(peer);
    client.ask("new othello");
    client.ask(&transcript(line));
    if line.ending().is_none() {
        client.ask("resign");
    }
    let start = Instant::now();
    let judged = client.ask("review")["review"].as_array().unwrap().clone();
    assert!(
        judged.len() == line.moves().len() && judged[38..].iter().all(|it| it["exact"] == true)
    );
    start.elapsed().as_secs_f64()
}

pub fn reviews() {
    let (_, games) = wthor_games();
    let times =
        on_fresh(Kind::Fliplog, |peer| games[..21].iter().map(|it| review(peer, &it.0)).collect());
    report::figure("s for a review", times);

    let beside = |reviewers: usize| {
        let data = peer::folder();
        let peer = Peer::start(Kind::Fliplog, data.path(), &[]);
        let clients = Vec::from_iter(games[..reviewers].iter().map(|(line, _)| {
            let mut client = Client::connect(&peer);
            client.ask("new othello");
            client.ask(&transcript(line));
            client.send("resign\nreview");
            client.until(|line| line["notice"] == "reviewing");
            client
        }));
        let sample = load::solo(&peer, 64, 1);
        assert_eq!(peer.thread_seconds().contains_key("reviews"), !clients.is_empty());
        sample
    };
    let (busy, alone): (Vec<_>, Vec<_>) = rounds().map(|_| (beside(10), beside(0))).unzip();
    compare(&busy, "with no reviews", &alone);
}
