//! `kill -9` under load, and a disk with no room.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::harness::*;

/// Plays whole games in bursts until the server dies, and gives every event that it was shown.
fn play_until_the_end(mut client: Client, seed: u64, progress: &AtomicUsize) -> Vec<Value> {
    for seed in seed..seed + 500 {
        let lines = [
            vec!["new othello".to_owned()],
            random_game(seed),
            vec!["undo".to_owned(), "Q".to_owned()],
        ];
        for burst in lines.concat().chunks(1 + seed as usize % 5) {
            client.send(&burst.join("\n"));
            for _ in burst {
                let Some(reply) = client.reply() else { return client.events };
                assert_eq!(reply["ok"], true, "{reply}");
                progress.fetch_add(1, Ordering::Relaxed);
            }
        }
    }
    panic!("the server was never killed");
}

#[test]
fn nothing_is_lost_when_a_busy_server_is_killed_again_and_again() {
    let mut server = Server::start();
    let mut shown: BTreeMap<u64, Vec<Value>> = BTreeMap::new();
    for round in 0..12u64 {
        let progress = &AtomicUsize::new(0);
        let clients: Vec<Client> = (0..8).map(|_| server.client()).collect();
        let events: Vec<Value> = std::thread::scope(|scope| {
            let play = |(client, index)| {
                scope.spawn(move || play_until_the_end(client, round * 8 + index, progress))
            };
            let players: Vec<_> = clients.into_iter().zip(0..).map(play).collect();
            eventually("moves were made", || {
                progress.load(Ordering::Relaxed) > 200 + 97 * round as usize
            });
            assert!(server.output(&["verify"]).starts_with("ok"));
            server.kill();
            players.into_iter().flat_map(|player| player.join().unwrap()).collect()
        });
        for event in events {
            shown.entry(event["game"].as_u64().unwrap()).or_default().push(event);
        }
        assert!(server.output(&["verify"]).starts_with("ok"));
        server.launch();
    }
    let mut reader = server.client();
    for (game, events) in shown {
        assert!(reader.log(game).starts_with(&events), "game {game}");
    }
}

#[test]
fn a_torn_batch_is_cut_at_the_start_and_the_server_says_so() {
    let mut server = Server::on_files();
    server.client().play(&["new othello", "f5"]);
    server.kill();
    let segment = format!("{}/00000001.log", server.data);
    let mut bytes = std::fs::read(&segment).unwrap();
    bytes[512..520].fill(0xab);
    std::fs::write(&segment, &bytes).unwrap();

    assert!(server.run(&["verify"]).stderr.contains("never acknowledged"));
    assert_eq!(std::fs::read(&segment).unwrap(), bytes, "a reader repaired the log");
    server.launch();
    assert!(server.diagnostics().contains("They are kept in torn-"));
    assert_eq!(server.client().ok("board 1")["moves"], 1);
}

/// A limit on the size of files stands in for a full disk, since a test can set and lift it.
#[cfg(target_os = "linux")]
#[test]
fn with_no_room_writes_are_unavailable_and_reads_work_until_there_is_room() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let mut server = Server::under("ulimit -S -f 16", &[]);
    let mut client = server.client();
    client.ok("new othello");
    let mut lines = ["f5", "undo"].into_iter().cycle().take(10_000);
    let (line, refusal) = lines
        .find_map(|line| Some((line, client.ask(line))).filter(|(_, reply)| reply["ok"] == false))
        .unwrap();
    assert_has(
        &refusal,
        serde_json::json!({"error": "unavailable", "retry_ms": 1000, "seq": client.events.len()}),
    );
    client.refused("new spot 3", "unavailable");
    assert_eq!(server.pipe_text("2\n1 1 +\n"), "error: line 2: the server's disk is full\n");
    assert_eq!(client.log(1), client.events);
    assert_eq!(client.ok("games")["games"].as_array().unwrap().len(), 1);

    prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current: None, maximum: None }).unwrap();
    client.ok(line);
    server.crash_and_restart();
    assert_eq!(server.client().log(1), client.events);
}
