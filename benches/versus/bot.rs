//! The bot's strength, through the server, and what its thinking costs other players.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::Value;

use crate::peer::{Kind, Peer, binary};
use crate::speed::{compare, on_fresh, rounds};
use crate::{load, report};

const SEATS: [&str; 2] = ["black", "white"];

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn connect(peer: &Peer) -> Client {
        let mut client = Client(BufReader::new(TcpStream::connect(peer.address).unwrap()));
        client.0.get_ref().set_nodelay(true).unwrap();
        client.0.read_line(&mut String::new()).unwrap();
        client.ask("style json");
        client
    }

    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let lines = (&mut self.0).lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        lines.into_iter().find(is_wanted).unwrap()
    }

    pub fn send(&mut self, line: &str) {
        self.0.get_ref().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn ask(&mut self, line: &str) -> Value {
        self.send(line);
        let reply = self.until(|line| line.get("ok").is_some());
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    /// The game's moves, once it has at least `count`.
    fn moves(&mut self, game: &Value, count: usize) -> Vec<Value> {
        loop {
            let mut events = self.ask(&format!("log {game}"))["events"].as_array().unwrap().clone();
            events.retain(|event| event["event"] == "moved");
            if events.len() >= count {
                return events;
            }
            self.until(|line| line["event"] == "moved");
        }
    }
}

/// Every 37th of the XOT list, each as a solo game to fork.
fn openings(client: &mut Client, count: usize) -> Vec<Value> {
    let corpus = std::env::var("FLIPLOG_CORPUS").expect("FLIPLOG_CORPUS is not set");
    let list = std::fs::read_to_string(format!("{corpus}/transcripts/xot-small.txt")).unwrap();
    let play = |opening: &str| {
        client.ask("new othello");
        client.ask(opening)["game"].clone()
    };
    list.lines().step_by(37).take(count).map(play).collect()
}

fn points(result: &Value, seat: &str) -> f64 {
    result["winner"].as_str().map_or(0.5, |winner| f64::from(u8::from(winner == seat)))
}

fn score(what: &str, points: Vec<f64>) {
    let (sum, games) = (points.iter().sum::<f64>(), points.len());
    println!("  {what}: {sum} of {games}, {:.0}%", 100.0 * sum / games as f64);
}

/// Two games against the bot, with each move in one copied to the other.
fn duel(client: &mut Client, opening: &Value, levels: [u8; 2]) -> Value {
    let games = [0, 1].map(|seat| {
        let line = format!("fork {opening} vs bot {} as {}", levels[seat], SEATS[1 - seat]);
        client.ask(&line)["game"].clone()
    });
    for number in client.ask(&format!("board {opening}"))["moves"].as_u64().unwrap().. {
        let board = client.ask(&format!("board {} {number}", games[0]));
        let Some(seat) = SEATS.iter().position(|&seat| board["turn"] == seat) else { break };
        let played =
            client.moves(&games[seat], number as usize + 1)[number as usize]["move"].clone();
        client.ask(&format!("{}: {}", games[1 - seat], played.as_str().unwrap()));
    }
    client.ask(&format!("board {}", games[0]))["result"].clone()
}

pub fn levels() {
    on_fresh(Kind::Fliplog, |peer| {
        let mut client = Client::connect(peer);
        let openings = openings(&mut client, 20);
        for level in 2..=5 {
            let games = openings.iter().take(if level == 5 { 5 } else { 20 });
            let both = |opening| {
                let first = duel(&mut client, opening, [level, level - 1]);
                let second = duel(&mut client, opening, [level - 1, level]);
                [points(&first, "black"), points(&second, "white")]
            };
            score(&format!("level {level} against {}", level - 1), games.flat_map(both).collect());
        }
    });
}

pub fn rhino() {
    on_fresh(Kind::Fliplog, |peer| {
        let (mut client, mut thoughts) = (Client::connect(peer), Vec::new());
        let (mut scored, mut leads) = (Vec::new(), Vec::new());
        for (opening, seat) in openings(&mut client, 20).iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let seek = format!("fork {opening} vs bot 5 as {}", SEATS[1 - seat]);
            let bridge = Command::new(binary())
                .args(["bridge", "--connect", &peer.address.to_string(), "--seek", &seek])
                .args(["--", "/usr/games/gtp-rhino"])
                .stdout(Stdio::null())
                .status();
            assert!(bridge.unwrap().success());
            let game = client.ask("games")["games"][0].clone();
            let log = client.ask(&format!("log {}", game["game"]));
            for pair in log["events"].as_array().unwrap().windows(2) {
                if pair[1]["event"] == "moved" && pair[1]["seat"] == SEATS[seat] {
                    thoughts
                        .push(pair[1]["at"].as_f64().unwrap() - pair[0]["at"].as_f64().unwrap());
                }
            }
            scored.push(points(&game["result"], SEATS[seat]));
            leads.push(2.0 * game["result"]["score"][SEATS[seat]].as_f64().unwrap() - 64.0);
        }
        score("level 5 against gtp-rhino at level 3", scored);
        report::figure("its lead in discs", leads);
        report::figure("ms a move", thoughts);
    });
}

/// Answers the bot at once in a hundred games. Gives how long each of its moves took.
fn keep_bot_busy(peer: &Peer, is_over: &AtomicBool) -> Vec<f64> {
    let mut client = Client::connect(peer);
    let (mut asked, mut waits) = (std::collections::HashMap::new(), Vec::new());
    let send =
        |client: &Client, line: String| client.0.get_ref().write_all(line.as_bytes()).unwrap();
    send(&client, "new othello vs bot 5\n".repeat(100));
    while !is_over.load(Ordering::Relaxed) {
        let news = client.until(|line| line["notice"] == "turn" || line["event"] == "finished");
        let before = asked.insert(news["game"].as_u64(), Instant::now());
        waits.extend(before.map(|before| before.elapsed().as_secs_f64() * 1e3));
        match news["legal"][0].as_str() {
            Some(square) => send(&client, format!("{}: {square}\n", news["game"])),
            None => send(&client, "new othello vs bot 5\n".to_owned()),
        }
    }
    waits
}

/// One person's round trips, beside a hundred games at level 5 and with none.
pub fn crowd() {
    let mut waits = Vec::new();
    let round = |_| {
        let beside = on_fresh(Kind::Fliplog, |peer| {
            let is_over = AtomicBool::new(false);
            std::thread::scope(|scope| {
                let games = scope.spawn(|| keep_bot_busy(peer, &is_over));
                let sample = load::solo(peer, 1, 1);
                is_over.store(true, Ordering::Relaxed);
                waits.extend(games.join().unwrap());
                sample
            })
        });
        (beside, on_fresh(Kind::Fliplog, |peer| load::solo(peer, 1, 1)))
    };
    let (beside, alone): (Vec<_>, Vec<_>) = rounds().map(round).unzip();
    compare(&beside, "with no bot games", &alone);
    report::figure("ms until the bot replies", waits);
}
