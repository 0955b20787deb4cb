//! `fliplog import`, `retract` and `export`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::*;

fn file(server: &Server, name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = server.scratch(name);
    fs::write(&path, contents).unwrap();
    path
}

fn transcripts(seeds: std::ops::Range<u64>) -> String {
    seeds.map(|seed| random_game(seed).concat() + "\n").collect()
}

#[test]
fn a_file_imported_again_or_grown_adds_only_what_is_new_with_or_without_a_server() {
    for mut server in [Server::on_files(), Server::unstarted()] {
        let first = file(&server, "first", transcripts(0..3) + &transcripts(0..1));
        let grown = file(&server, "grown", transcripts(0..5) + &transcripts(0..1).repeat(2));
        assert_eq!(server.output(&["import", &first]), "4 imported, 0 already there, 0 refused\n");
        assert_eq!(
            server.output(&["import", &first, &grown]),
            "3 imported, 8 already there, 0 refused\n"
        );
        if server.is_running() {
            assert_eq!(server.client().ok("games imported")["games"].as_array().unwrap().len(), 7);
            server.kill();
        }
        fs::remove_file(format!("{}/imports-2.cache", server.data)).unwrap();
        assert_eq!(server.output(&["import", &grown]), "0 imported, 7 already there, 0 refused\n");
    }
}

#[test]
fn a_bad_game_or_file_is_named_and_the_rest_are_imported() {
    let server = Server::unstarted();
    let (games, missing) = (
        file(&server, "games.txt", "f5d6\nf5d6a1\ne6f4e3f6g5d6e7f5c5 10-54\n"),
        server.scratch("missing"),
    );
    let ran = server.run(&["import", &missing, &games]);
    assert_eq!(
        (ran.code, ran.stdout.as_str()),
        (Some(1), "2 imported, 0 already there, 1 refused\n")
    );
    assert!(ran.stderr.contains("games.txt: game 2: move 3: a1 is illegal: it flips nothing\n"));
    assert!(ran.stderr.contains("game 3: note: its moves give another result"));
    assert!(ran.stderr.contains("missing: No such file"));
}

#[test]
#[ignore = "takes long"]
fn heavy_an_import_that_was_killed_can_be_run_again() {
    for server in [Server::start(), Server::unstarted()] {
        let all = transcripts(0..2_500);
        let mut import = Command::new(BINARY)
            .args(["import", "-", server.store()[0], server.store()[1]])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        import.stdin.as_ref().unwrap().write_all(&all.as_bytes()[..200_000]).unwrap();
        eventually("some were stored", || !server.run(&["games", "--json"]).stdout.is_empty());
        import.kill().unwrap();
        import.wait().unwrap();
        assert!(!server.output(&["import", &file(&server, "all", &all)]).contains(" 0 already"));
        assert!(server.output(&["export", "--all", "--format", "transcript"]) == all);
    }
}

#[test]
fn wthor_names_are_found_beside_the_games_and_a_respelling_adds_no_game() {
    let server = Server::unstarted();
    let header =
        |games: u8, names: u8| vec![20, 26, 12, 25, games, 0, 0, 0, names, 0, 0xc1, 7, 0, 0, 0, 0];
    let padded = |bytes: &[u8], width: usize| [bytes, &vec![0; width - bytes.len()]].concat();
    let games = file(
        &server,
        "WTH_1985.wtb",
        [header(1, 0), padded(&[0, 0, 1, 0, 1, 0, 20, 0, 56], 68)].concat(),
    );
    let players = file(
        &server,
        "wthor.jou",
        [header(0, 2), padded(b"???", 20), padded(b"Andr\xe9 X", 20)].concat(),
    );
    file(&server, "WTH.TRN", [header(0, 1), padded(b"Open", 26)].concat());
    assert_eq!(
        server.output(&["import", &games, &players]),
        "1 imported, 0 already there, 0 refused\n"
    );
    let log = json_lines(&server.output(&["log", "1", "--json"]));
    let result = json!({"winner": "white", "score": {"black": 20, "white": 44}});
    assert_has(
        &log[0],
        json!({"name": "André X", "identity": "imported", "record": {"event": "Open", "date": "1985", "result": result}}),
    );
    assert_has(&log[3], result);

    fs::remove_file(players).unwrap();
    let again = server.run(&["import", &games]);
    assert!(
        again.stdout.starts_with("0 imported, 1 already") && again.stderr.contains("not beside it")
    );
}

#[test]
fn only_the_owner_can_reach_the_server_and_a_long_path_is_no_obstacle() {
    let mut server = Server::unstarted();
    server.data = server.scratch(&"deep/".repeat(if cfg!(target_os = "linux") { 30 } else { 1 }));
    server.launch();
    let socket = format!("{}/control.sock", server.data);
    assert_eq!(fs::metadata(&socket).unwrap().permissions().mode() & 0o777, 0o600);
    server.output(&["import", &file(&server, "game", "f5d6")]);
    let mut client = server.client();
    client.refused("join 1", "game-over");
    client.refused("import game", "unknown-command");
    server.stop();
    assert!(fs::metadata(&socket).is_err());
}

/// Othello with a pass and an undo, a set-up position, a fork that waits, and two Spot games.
fn varied_games() -> Server {
    let server = Server::on_files();
    let mut pair = Pair::start(&server);
    pair.play(&[&TO_A_PASS[..], &["e3"]].concat());
    pair.black.play(&["undo to 8", "withdraw", "undo to 8"]);
    pair.white.play(&["accept", "f6", "resign"]);
    let set_up = format!("new othello from {:-<16}{:-<48} W", "BW", "BW");
    pair.black.play(&[
        &set_up,
        "c1",
        "fork 1 9 vs anyone",
        "new spot 3",
        "1 1 + 1 3 + 1 1 -",
        "new spot 2",
        "1 1 +",
    ]);
    server
}

#[test]
fn each_format_writes_what_it_can_hold_names_the_rest_and_is_read_back() {
    let server = varied_games();
    let boards = |server: &Server, games: &[u64]| -> Vec<Value> {
        games
            .iter()
            .map(|game| server.client().ok(&format!("board {game}"))["board"].clone())
            .collect()
    };
    for (format, held) in [
        ("transcript", &[1, 3][..]),
        ("ggf", &[1, 2, 3]),
        ("pgn", &[1, 2, 3]),
        ("uva", &[1, 2, 3]),
        ("jsonl", &[1, 2, 3, 4, 5]),
    ] {
        let ran = server.run(&["export", "--all", "--format", format]);
        assert_eq!(ran.code, Some(i32::from(held.len() < 5)));
        for game in 1..=5 {
            assert_eq!(
                ran.stderr.contains(&format!("game {game}: ")),
                !held.contains(&game),
                "{}",
                ran.stderr
            );
        }
        let other = Server::start();
        other.output(&["import", &file(&other, "exported", ran.stdout)]);
        assert_eq!(
            boards(&other, &[1, 2, 3, 4, 5][..held.len()]),
            boards(&server, held),
            "{format}"
        );
    }
    assert_eq!(server.output(&["export", "1", "--format", "transcript"]), "d3c3b3b2f5a3a1c1f6\n");
    assert_eq!(
        server.client().ok("export 1 pgn")["text"],
        server.output(&["export", "1", "--format", "pgn"])
    );
    server.client().refused("export 4 pgn", "bad-argument");
}

#[test]
fn an_exported_uva_file_is_one_that_the_judge_takes() {
    let server = varied_games();
    let judged = |games: &[&str]| {
        run(&["judge"], server.output(&[&["export", "--format", "uva"], games].concat()).as_bytes())
    };
    assert_eq!(judged(&["4"]).stdout, "Player 2 wins on move 3\n");
    let othello = judged(&["1", "2"]);
    assert_eq!((othello.code, othello.stdout.matches("Black - ").count()), (Some(0), 10));
}

#[test]
fn json_lines_keep_the_whole_history_through_export_and_import() {
    let export = |server: &Server| server.output(&["export", "--all", "--format", "jsonl"]);
    let reimported = |exported: &str| {
        let server = Server::unstarted();
        server.output(&["import", &file(&server, "all", exported)]);
        export(&server)
    };
    let original = export(&varied_games());
    let second = reimported(&original);
    let mut kept = json_lines(&second);
    kept.retain(|event| event["reason"] != "unfinished");
    assert_eq!(kept.len(), original.lines().count());
    for (kept, mut event) in kept.iter().zip(json_lines(&original)) {
        let is_of_this_store =
            |field: &str| ["source", "identity", "parent", "parent_moves"].contains(&field);
        event.as_object_mut().unwrap().retain(|field, _| !is_of_this_store(field));
        assert_has(kept, event);
    }
    assert_eq!(reimported(&second), second);
}

#[test]
fn a_dry_run_lists_what_would_be_added_and_stores_nothing() {
    for server in [Server::start(), Server::unstarted()] {
        let pgn = "[Black \"Ann\"][White \"Bob\"][Date \"1985\"] 1. f5 d6 40-24\n1. a1 *";
        let (first, second) = (file(&server, "a.pgn", pgn), file(&server, "b.txt", "d3\n"));
        let ran = server.run(&["import", "--dry-run", &first, &second, &second]);
        assert_eq!(
            ran.stdout,
            format!(
                "{first}: game 1: Ann - Bob, 1985, 2 moves, 40-24\n\
                 {second}: game 1: ? - ?, 1 move, no result\n\
                 2 would be imported, 1 already there, 1 refused\n"
            )
        );
        assert!(ran.code == Some(1) && ran.stderr.contains("game 2: move 1: a1 is illegal"));
        assert!(server.is_running() || fs::metadata(&server.data).is_err());
        assert_eq!(server.output(&["import", &second]), "1 imported, 0 already there, 0 refused\n");
        assert_eq!(
            server.output(&["import", "--dry-run", &second]),
            "0 would be imported, 1 already there, 0 refused\n"
        );
    }
}

#[test]
fn a_folder_gives_its_record_files_and_names_the_others() {
    let server = Server::unstarted();
    let folder = server.scratch("club");
    fs::create_dir_all(format!("{folder}/1985")).unwrap();
    assert!(server.run(&["import", &folder]).stderr.contains("holds no record file"));
    for (name, contents) in [
        ("1985/open.PGN", "[Black \"Ann\"] 1. f5 d6 *"),
        ("openings.txt", "d3c3"),
        ("README.txt", "Most games begin with f5"),
        ("fees.txt", "Due in March"),
        ("logo.png", "c4"),
        (".openings.txt", "e6"),
    ] {
        file(&server, &format!("club/{name}"), contents);
    }
    std::os::unix::fs::symlink(&folder, format!("{folder}/again")).unwrap();
    let ran = server.run(&["import", &folder]);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    for name in ["README.txt", "fees.txt", "logo.png", "again"] {
        assert!(ran.stderr.contains(&format!("{name}: skipped")), "{}", ran.stderr);
    }
    assert_eq!(server.output(&["export", "--all", "--format", "transcript"]), "f5d6\nd3c3\n");
    assert!(server.run(&["replay", &folder]).stderr.contains("it is a folder"));
}

/// The arguments of the `retract` command that an import suggests.
fn import_and_suggestion(server: &Server, path: &str) -> Vec<String> {
    let stderr = server.run(&["import", path]).stderr;
    stderr.split_once("fliplog ").unwrap().1.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn an_import_is_withdrawn_by_an_event_and_can_be_made_again() {
    for server in [Server::start(), Server::unstarted()] {
        let all = || server.output(&["export", "--all", "--format", "transcript"]);
        server.output(&["import", &file(&server, "right", "c4\n")]);
        let wrong = file(&server, "wrong", transcripts(0..300));
        let retract = import_and_suggestion(&server, &wrong);
        let retract: Vec<&str> = retract.iter().map(String::as_str).collect();
        let game = retract[1].split('-').next().unwrap();
        let mut watcher = server.is_running().then(|| server.client());
        if let Some(watcher) = &mut watcher {
            watcher.ok(&format!("watch {game}"));
        }

        assert_eq!(server.output(&retract), "300 retracted, 0 already retracted, 0 refused\n");
        assert_eq!(server.output(&retract), "0 retracted, 300 already retracted, 0 refused\n");
        assert_eq!(all(), "c4\n");
        let log = server.output(&["log", game, "--json"]);
        assert!(tags(&json_lines(&log)).ends_with(&["finished", "retracted"]));
        if let Some(watcher) = &mut watcher {
            assert_eq!(watcher.ok("games imported")["games"].as_array().unwrap().len(), 1);
            eventually("the server has the event", || {
                watcher.ok(&format!("log {game}"))["events"] == json!(json_lines(&log))
            });
        }
        server.output(&["verify"]);

        // Its own log is a record of it like any other.
        server.output(&["import", &file(&server, "log", &log)]);
        assert_eq!(
            server.output(&["import", &wrong]),
            "299 imported, 1 already there, 0 refused\n"
        );
        assert!(all() == format!("c4\n{}", transcripts(0..300)));
    }
}

#[test]
fn only_imported_games_are_retracted_and_a_slip_retracts_none() {
    let mut server = Server::on_files();
    server.client().ok("new othello");
    server.output(&["import", &file(&server, "games", "f5\nf5d6\n")]);
    for (game, is_running) in [("2", true), ("3", false)] {
        let slip = server.run(&["retract", "2-33"]);
        assert!(slip.code == Some(1) && slip.stderr.contains("there is no game 33"));
        let ran = server.run(&["retract", "1", game, "99"]);
        assert_eq!(ran.stdout, "1 retracted, 0 already retracted, 2 refused\n");
        assert!(ran.code == Some(1) && ran.stderr.contains("game 1: it was played here"));
        assert!(ran.stderr.contains("game 99: there is no such game"));
        if is_running {
            server.stop();
        }
    }
    assert_eq!(server.run(&["retract", "3-2"]).code, Some(2));
    let mistyped = server.scratch("mistyped");
    assert_eq!(run(&["retract", "2", "--data", &mistyped], b"").code, Some(1));
    assert!(fs::metadata(mistyped).is_err());
}

#[test]
fn an_import_says_that_it_waits_for_another() {
    let server = Server::start();
    let import = || {
        let mut command = Command::new(BINARY);
        command.args(["import", "-"]).args(server.store());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let first = import();
    first.stdin.as_ref().unwrap().write_all(transcripts(0..600).as_bytes()).unwrap();
    eventually("the first is at work", || !server.run(&["games", "--json"]).stdout.is_empty());
    let mut second = import();
    second.stdin.take().unwrap().write_all(transcripts(599..601).as_bytes()).unwrap();
    let (mut said, mut stderr) = (String::new(), BufReader::new(second.stderr.take().unwrap()));
    stderr.read_line(&mut said).unwrap();
    assert!(said.starts_with("Waiting for another import"), "{said}");
    assert!(first.wait_with_output().unwrap().status.success());
    let counts = second.wait_with_output().unwrap().stdout;
    assert_eq!(counts, b"1 imported, 1 already there, 0 refused\n");
}

#[test]
fn a_date_that_cannot_be_read_in_full_is_named_once() {
    let server = Server::unstarted();
    let notes = |dates: [&str; 2]| {
        let table =
            file(&server, "games.csv", format!("date,moves\n{},f5\n{},d3", dates[0], dates[1]));
        let stderr = server.run(&["import", "--dry-run", &table]).stderr;
        stderr.lines().map(|line| line.split('"').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(notes(["03/11/2021", "04/11/2021"]), ["03/11/2021"]);
    assert_eq!(notes(["2021", "spring 2021"]), ["spring 2021"]);
    assert!(notes(["2025.??.??", "0.0.0"]).is_empty());
    assert!(notes(["03/11/2021", "23/11/2021"]).is_empty());
}

#[test]
fn a_game_that_is_there_with_fewer_details_is_named_when_it_comes_with_more() {
    // The first file has what 0.1.0 made of the others' games, and two different games.
    let before = "[Black \"ann\"][White \"bob\"][Date \"2024\"] f5 d6 *\n\
                  [Black \"ŽR“c‰ÔŽq\"][White \"“c’†”]DT[2020-01-02\"] d3 c3 1-0\n\
                  [Black \"?\"] c4 e3 *\n\
                  [Black \"ann\"][White \"bob\"][Date \"2023\"] f5 d6 *\n\
                  [Black \"ann\"][White \"bob\"][Date \"2024\"] f5 f6 *";
    for server in [Server::start(), Server::unstarted()] {
        let first = server.run(&["import", &file(&server, "before.pgn", before)]);
        assert!(first.code == Some(0) && !first.stderr.contains("note"), "{}", first.stderr);
        let files = [
            file(&server, "a.csv", "black,white,date,result,moves\nann,bob,23/11/2024,0-1,f5d6"),
            file(
                &server,
                "b.sgf",
                "(;GM[2]PB[山田花子]PW[田中能]DT[2020-01-02]RE[B+R];B[d3];W[c3])",
            ),
            file(&server, "c.txt", "c4e3\nBlack: Ann Lee\nWhite: Bob Ek\nYear: 2024\n"),
        ];
        let files = files.each_ref().map(String::as_str);
        let ran = server.run(&[&["import", "--dry-run"], &files[..]].concat());
        let remedy = ran.stderr.split_once("the old ones: fliplog ").unwrap().1.to_owned();
        let ran = server.run(&[&["import"], &files[..]].concat());
        assert!(ran.stderr.ends_with(&remedy), "{}", ran.stderr);
        let retracted = server.output(&Vec::from_iter(remedy.split_whitespace()));
        assert_eq!(retracted, "3 retracted, 0 already retracted, 0 refused\n");
        let left = server.output(&["export", "--all", "--format", "transcript"]);
        assert_eq!(left, "f5d6\nf5f6\nf5d6\nd3c3\nc4e3\n");
    }
}

#[test]
fn the_copy_of_a_game_that_was_played_here_is_named() {
    let server = varied_games();
    let exported = file(&server, "own.pgn", server.output(&["export", "1", "--format", "pgn"]));
    let stderr = server.run(&["import", &exported]).stderr;
    assert!(stderr.ends_with("which were played here: 1\n"), "{stderr}");
}
