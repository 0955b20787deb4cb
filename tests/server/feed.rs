//! Following every game's events.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::*;

/// Reads up to the next cursor, and gives the events before it too. None if the connection closes.
fn stretch(follower: &mut Client) -> Option<(Vec<Value>, Value)> {
    let cursor = std::iter::from_fn(|| follower.read()).find(|line| line["notice"] == "cursor")?;
    Some((std::mem::take(&mut follower.events), cursor))
}

/// The stretches until it has caught up.
fn follow(server: &Server, after: Option<&Value>) -> Vec<(Vec<Value>, Value)> {
    let (mut follower, mut all) = (server.client(), Vec::<(_, Value)>::new());
    follower.ok(&command(after));
    while all.last().is_none_or(|(_, cursor)| cursor["live"] == false) {
        all.push(stretch(&mut follower).unwrap());
    }
    all
}

fn command(after: Option<&Value>) -> String {
    after.map_or("follow".into(), |it| format!("follow after {}", it["cursor"].as_str().unwrap()))
}

fn events(stretches: &[(Vec<Value>, Value)]) -> Vec<Value> {
    stretches.iter().flat_map(|(events, _)| events.clone()).collect()
}

/// Each game's must be in order, with none missed and none twice.
fn assert_is_the_log(server: &Server, copy: &[Value]) {
    let mut games = BTreeMap::<u64, Vec<Value>>::new();
    for it in copy {
        games.entry(it["game"].as_u64().unwrap()).or_default().push(it.clone());
    }
    let log = json_lines(&server.output(&["export", "--all", "--format", "jsonl"]));
    assert_eq!(copy.len(), log.len());
    assert!(games.into_values().flatten().eq(log));
}

/// They are stored many to a commit.
fn import_games(server: &Server, count: u64) {
    let file = server.scratch("games.txt");
    std::fs::write(
        &file,
        String::from_iter((0..count).map(|seed| random_game(seed).concat() + "\n")),
    )
    .unwrap();
    server.output(&["import", &file]);
}

#[test]
fn every_cursor_leaves_out_exactly_what_came_before_it() {
    let mut server = Server::start();
    import_games(&server, 60);
    let (mut ann, mut bob) = (server.member("ann"), server.client());
    let game = ann.ok("new spot 4 vs anyone")["game"].clone();
    bob.ok(&format!("join {game}"));
    let first = follow(&server, None);
    assert!(first.len() > 3 && first.iter().all(|(events, _)| events.len() <= 1_000));

    // None of these shows the kind of its game, which names its seat.
    ann.play(&["say hello", "draw"]);
    bob.ok("decline");
    server.crash_and_restart();
    let all = events(&follow(&server, None));
    assert_is_the_log(&server, &all);
    for count in 1..=first.len() {
        let rest = events(&follow(&server, Some(&first[count - 1].1)));
        assert!([events(&first[..count]), rest].concat() == all, "after stretch {count}");
    }
    assert_eq!(json_lines(&server.output(&["log", "--all"])), all);
    let after = server.output(&[
        "log",
        "--all",
        "--cursors",
        "--after",
        first[0].1["cursor"].as_str().unwrap(),
    ]);
    assert_eq!(json_lines(&after)[0], all[first[0].0.len()]);
    assert_eq!(json_lines(&after).pop().unwrap()["live"], true);
    let piped = json_lines(&server.pipe_text("style json\nfollow\n"));
    assert!(piped.into_iter().filter(|line| line.get("event").is_some()).eq(all));
}

#[test]
fn a_cursor_that_is_mistyped_or_from_another_log_is_refused() {
    let (server, other) = (Server::start(), Server::start());
    for each in [&server, &other] {
        each.client().ok("new othello");
    }
    let own = command(Some(&follow(&server, None)[0].1));
    for line in [&own[..own.len() - 2], "follow after 7", "follow after cé", "follow after"] {
        server.client().refused(line, "bad-argument");
    }
    other.client().refused(&own, "bad-argument");
    server.client().ok(&own.to_uppercase());
}

#[test]
fn a_live_follower_hears_of_moves_and_imports_and_is_never_idle() {
    let server = Server::with(&["--idle-timeout", "1"]);
    let mut follower = server.client();
    follower.ok("follow");
    assert_eq!(stretch(&mut follower).unwrap().1["live"], true);
    let mut command = Command::new(BINARY);
    command.args(["log", "--all", "--follow"]).args(server.store());
    let mut program = Program::start(&mut command);
    let mut printed = BufReader::new(program.take_stdout()).lines();
    std::thread::sleep(Duration::from_millis(1_500));
    server.client().play(&["new othello", "f5"]);
    assert_has(&follower.event("moved"), json!({"game": 1, "move": "f5"}));
    import_games(&server, 1);
    follower.event("finished");
    for event in &follower.events {
        assert_eq!(json_lines(&printed.next().unwrap().unwrap())[0], *event);
    }
    follower.ok("ping");
}

#[test]
#[ignore = "takes long"]
fn heavy_one_that_stops_reading_is_not_dropped_and_holds_up_nobody() {
    let server = Server::with(&["--stall-timeout", "1"]);
    let (mut player, chat) = (server.client(), format!("say {}", "x".repeat(450)));
    // It is far more than the sockets' buffers hold.
    let mut follower = server.client();
    follower.ok("follow");
    for _ in 0..10 {
        player.ok("new othello");
        player.play(&[&chat; 500]);
    }
    std::thread::sleep(Duration::from_millis(2_500));
    player.ok("resign");
    follower.event("finished");
    assert_eq!(follower.events.len(), 10 * 501 + 1);
}

/// Plays games until it is told to stop, on whichever server is there.
fn load(server: &Mutex<Server>, seed: u64, is_over: &AtomicBool) {
    while !is_over.load(Ordering::Relaxed) {
        let mut client = server.lock().unwrap().client();
        let moves = random_game(seed).into_iter().chain(["say good game".to_owned()]);
        let mut lines = ["new othello".to_owned()].into_iter().chain(moves);
        lines.all(|line| (client.send(&line), client.reply().is_some()).1);
    }
}

/// Runs `follow_a_while` again and again, under load, while the server is killed at random.
fn with_kills(mut follow_a_while: impl FnMut(&Mutex<Server>) + Send) -> Server {
    let (server, is_over) = (Mutex::new(Server::start()), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let (server, is_over) = (&server, &is_over);
        for seed in 0..4 {
            scope.spawn(move || load(server, seed, is_over));
        }
        scope.spawn(move || {
            while !is_over.load(Ordering::Relaxed) {
                follow_a_while(server);
            }
        });
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..6 {
            std::thread::sleep(Duration::from_millis(random.u64(100..700)));
            server.lock().unwrap().crash_and_restart_in_place();
        }
        is_over.store(true, Ordering::Relaxed);
    });
    server.into_inner().unwrap()
}

#[test]
fn a_copy_is_equal_to_the_log_though_its_link_and_the_server_die_at_random() {
    let (mut copy, mut after, mut random) = (Vec::new(), None, fastrand::Rng::with_seed(1));
    let server = with_kills(|server| {
        let mut follower = server.lock().unwrap().client();
        follower.send(&command(after.as_ref()));
        for _ in 0..random.usize(1..4) {
            let Some((events, cursor)) = stretch(&mut follower) else { return };
            copy.extend(events);
            after = Some(cursor);
            // What came before the reply is of the feed that this one replaces.
            follower.send(&command(after.as_ref()));
            let Some(_) = follower.reply() else { return };
            follower.events.clear();
        }
    });
    assert!(copy.len() > 100);
    copy.extend(events(&follow(&server, after.as_ref())));
    assert_is_the_log(&server, &copy);
}

#[test]
#[ignore = "needs python3"]
fn so_is_the_table_of_the_example_in_the_docs_which_is_killed_too() {
    let page = include_str!("../../docs/feed.md");
    let source = page.split_once("```python\n").unwrap().1.split_once("```").unwrap().0;
    let (folder, mut random) = (tempfile::TempDir::new().unwrap(), fastrand::Rng::with_seed(2));
    let start = |address: &str| {
        let (host, port) = address.split_once(':').unwrap();
        Program::start(
            Command::new("python3").args(["-c", source, host, port]).current_dir(&folder),
        )
    };
    let server = with_kills(|server| {
        let _program = start(&server.lock().unwrap().address.clone());
        std::thread::sleep(Duration::from_millis(random.u64(100..600)));
    });
    let _program = start(&server.address);
    let dump = "import sqlite3\nfor row in sqlite3.connect('games.db').execute('SELECT line FROM events ORDER BY rowid'): print(row[0].strip())";
    let copy = || {
        let dumped = Command::new("python3").args(["-c", dump]).current_dir(&folder).output();
        json_lines(str::from_utf8(&dumped.unwrap().stdout).unwrap())
    };
    let stored = server.output(&["log", "--all"]).lines().count();
    eventually("the example has caught up", || copy().len() >= stored);
    assert!(stored > 100);
    assert_is_the_log(&server, &copy());
}
