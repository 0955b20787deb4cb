//! Reviews of real games, and what reviews and analysis boards cost other players.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::Value;

use crate::bot::Client;
use crate::corpus::{WthorGame, wthor_games};
use crate::peer::{self, Kind, Peer, binary};
use crate::speed::{compare, on_fresh, rounds};
use crate::{load, report};

const REVIEWED_GAMES: usize = 31;

/// Its seconds on one core, and its error in discs at the position that WTHOR has scored.
fn review(game: &WthorGame) -> (f64, f64) {
    let start = Instant::now();
    let arguments = ["-c", "0", &binary(), "review", "--json", &game.transcript()];
    let printed = Command::new("taskset").args(arguments).output().unwrap().stdout;
    let seconds = start.elapsed().as_secs_f64();
    let review: Value = serde_json::from_slice(&printed).unwrap();
    let judged = review["review"].as_array().unwrap();
    assert!(judged.iter().skip(38).all(|it| it["exact"] == true));
    let (_, lead) = game.problem();
    (seconds, (judged[game.scored_after]["lead"].as_f64().unwrap() - f64::from(lead)).abs())
}

pub fn reviews() {
    let games = &wthor_games()[..REVIEWED_GAMES];
    let mean = |errors: Vec<f64>| vec![errors.iter().sum::<f64>() / errors.len() as f64];
    let (times, errors): (Vec<_>, _) = games.iter().map(review).unzip();
    report::figure("s for a review", times.clone());
    report::figure("mean error in discs at 24 empty squares", mean(errors));
    if peer::earlier().is_some() {
        let (earlier, errors) = peer::on_earlier(|| games.iter().map(review).unzip());
        report::versus("s for a review on the earlier build", earlier, "now", times);
        report::figure("its mean error", mean(errors));
    }
}

/// Keeps the engine at work on that game until `is_over`.
type Student = fn(&mut Client, &WthorGame, &AtomicBool);

fn step_through(client: &mut Client, game: &WthorGame, is_over: &AtomicBool) {
    client.ask(&format!("analyse {}", game.transcript()));
    for moves in (20..40).cycle().take_while(|_| !is_over.load(Ordering::Relaxed)) {
        client.ask(&format!("goto {moves}"));
        client.until(|line| line["final"] == true || is_over.load(Ordering::Relaxed));
    }
}

/// Each review is one move shorter than the last, so that none has been kept.
fn review_again(client: &mut Client, game: &WthorGame, is_over: &AtomicBool) {
    let mut transcript = game.transcript();
    while !is_over.load(Ordering::Relaxed) && !transcript.is_empty() {
        client.ask(&format!("review {transcript} later"));
        client.until(|line| line["notice"] == "reviewed" || is_over.load(Ordering::Relaxed));
        transcript.truncate(transcript.len() - 2);
    }
}

/// 64 connections at full load, beside so many students.
fn beside(student: Student, games: &[WthorGame], threads: &str) -> load::Sample {
    on_fresh(Kind::Fliplog, |peer: &Peer| {
        let is_over = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            for game in games {
                let mut client = Client::connect(peer);
                scope.spawn(move || student(&mut client, game, is_over));
            }
            let sample = load::solo(peer, 64, 1);
            assert_eq!(peer.thread_seconds().contains_key(threads), !games.is_empty());
            is_over.store(true, Ordering::Relaxed);
            sample
        })
    })
}

fn beside_ten(student: Student, threads: &str) {
    let games = wthor_games();
    let round = |_| (beside(student, &games[..10], threads), beside(student, &[], threads));
    let (busy, alone): (Vec<_>, Vec<_>) = rounds().map(round).unzip();
    compare(&busy, &format!("with no {threads}"), &alone);
}

pub fn beside_boards() {
    beside_ten(step_through, "analyses");
}

pub fn beside_reviews() {
    beside_ten(review_again, "reviews");
}
