//! Whole tournaments, played by programs.

use std::collections::HashSet;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::*;

/// Plays random moves in whatever it is paired for. None when the connection is lost.
fn compete(address: &str, name: &str, random: &mut fastrand::Rng) -> Option<()> {
    let socket = TcpStream::connect(address).ok()?;
    socket.set_read_timeout(Some(PATIENCE)).ok()?;
    let mut client = Client::raw(socket);
    client.line()?;
    client.send(&format!("style json\nlogin {name} {PASSWORD}\nstandings 1"));
    loop {
        let news = client.read()?;
        for game in news["games"].as_array().into_iter().flatten() {
            client.send(&format!("resume {}", game["game"]));
        }
        match news["notice"].as_str() {
            Some("paired") if news["game"].is_u64() => {
                client.send(&format!("resume {}", news["game"]));
            }
            Some("turn") => {
                let square = random.choice(news["legal"].as_array()?)?.as_str()?;
                client.send(&format!("{}: {square} @{}", news["game"], news["seq"]));
            }
            Some("tournament-over") => return Some(()),
            _ if news["standings"].is_array() && news["status"] == "finished" => return Some(()),
            _ => {}
        }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn a_swiss_of_nine_programs_is_played_to_its_end_across_a_crash() {
    let mut server = Server::start();
    let mut organiser = server.member("organiser");
    organiser.ok("tournament new swiss othello rounds 5 clock 5+3 rated break 0");
    let names: Vec<String> = (1..=9).map(|number| format!("program{number}")).collect();
    for name in &names {
        server.member(name).ok("enter 1");
    }
    let (address, began) = (server.address.clone(), std::time::Instant::now());
    std::thread::scope(|scope| {
        for (name, seed) in names.iter().zip(0..) {
            let (address, mut random) = (&address, fastrand::Rng::with_seed(seed));
            scope.spawn(move || {
                while compete(address, name, &mut random).is_none()
                    && began.elapsed() < 2 * PATIENCE
                {
                    std::thread::sleep(std::time::Duration::from_millis(100));
                }
            });
        }
        organiser.ok("tournament start 1");
        eventually("round 3 is paired", || {
            organiser.ok("standings 1")["round"].as_u64() >= Some(3)
        });
        server.crash_and_restart_in_place();
    });

    let mut reader = server.client();
    let standings = reader.ok("standings");
    assert_has(&standings, json!({"status": "finished", "round": 5}));
    let rounds = list(&standings["pairings"]);
    let games: Vec<&Value> = rounds.iter().flat_map(|round| list(&round["games"])).collect();
    let pair = |game: &&Value| {
        ["black", "white"].map(|it| game["players"][it].to_string()).into_iter().collect()
    };
    let pairs: HashSet<std::collections::BTreeSet<String>> = games.iter().map(pair).collect();
    let byes: HashSet<String> = rounds.iter().map(|round| round["byes"].to_string()).collect();
    assert_eq!((games.len(), pairs.len(), byes.len()), (20, 20, 5));
    for game in &games {
        let result = &reader.ok(&format!("board {}", game["game"]))["result"];
        assert_has(result, json!({"reason": "no-moves", "score": game["discs"]}));
    }
    let rows = list(&standings["standings"]);
    assert_eq!(rows.iter().map(|row| row["points"].as_f64().unwrap()).sum::<f64>(), 25.0);
    for row in rows {
        let count =
            |seat: &str| games.iter().filter(|it| it["players"][seat] == row["name"]).count();
        assert!(count("black").abs_diff(count("white")) <= 2);
        let rating =
            &reader.ok(&format!("profile {}", row["name"].as_str().unwrap()))["ratings"]["othello"];
        assert_eq!(
            row["games"],
            ["wins", "draws", "losses"].map(|it| rating[it].as_u64().unwrap()).iter().sum::<u64>()
        );
    }
    server.output(&["verify"]);
}

#[test]
fn the_organiser_corrects_results_and_discs_break_the_tie() {
    let mut server = Server::start();
    let [mut ann, mut bob, mut cat] = ["ann", "bob", "cat"].map(|name| server.member(name));
    server.client().refused("tournament new robin othello", "not-logged-in");
    ann.ok("tournament new robin othello break 0");
    ann.ok("enter 1");
    ann.refused("tournament start 1", "not-allowed");
    bob.refused("enter 2", "unknown-tournament");
    assert_eq!(bob.ok("enter 1"), bob.ok("enter 1"));
    cat.ok("tournament enter 1");
    bob.refused("tournament start 1", "not-allowed");
    assert_has(&ann.ok("tournament start 1"), json!({"entrants": 3, "round": 1, "rounds": 3}));
    assert_has(&ann.notice("paired"), json!({"round": 1, "game": null}));
    assert_has(&bob.notice("paired"), json!({"game": 1, "opponent": "cat"}));
    server.member("dan").refused("enter 1", "not-allowed");

    bob.play(&["resume 1", "resign"]);
    bob.refused("tournament result 1 1 draw", "not-allowed");
    ann.refused("tournament result 1 99 draw", "not-allowed");
    // Ann is Black against Bob, and then White against Cat.
    for score in ["34-30", "40-24"] {
        let game = ann.notice("paired")["game"].clone();
        ann.ok(&format!("tournament result 1 {game} {score}"));
    }
    cat.notice("tournament-over");
    ann.ok("tournament result 1 1 33-31");
    server.crash_and_restart();
    let standings = server.client().ok("standings 1");
    let rows = list(&standings["standings"]);
    assert!(rows.iter().all(|row| row["points"] == 2.0), "{standings}");
    assert_eq!(
        rows.iter().map(|row| row["discs"].as_u64().unwrap()).collect::<Vec<_>>(),
        [31 + 32 + 40, 33 + 32 + 30, 32 + 34 + 24]
    );
}
