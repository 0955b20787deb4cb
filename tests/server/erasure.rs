//! An erased member's name and words reach no reader, and no later backup.

use serde_json::json;

use crate::damage::contents;
use crate::harness::*;

/// Her names and all that she wrote, in lower case.
const TRACES: [&str; 3] = ["zelda", "princess", "555-01"];
const SSH_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB zelda@home";
const GAMES: std::ops::RangeInclusive<u64> = 1..=6;

#[track_caller]
fn assert_no_trace(place: &str, bytes: impl AsRef<[u8]>) {
    let text = String::from_utf8_lossy(bytes.as_ref()).to_lowercase();
    for trace in TRACES {
        assert!(!text.contains(trace), "{place} has {trace}: {text}");
    }
}

/// Zelda leaves a name or words in every kind of stream. Gives her connection, and Ann's.
fn club_with_zelda(server: &Server) -> (Client, Client) {
    let (mut moderator, mut ann) = (server.moderator(), server.member("ann"));
    let mut zelda = server.guest("princess");
    zelda.play(&["new othello", "say solo 555-0100", "f5"]);
    zelda.ok("chat As a guest, 555-0101");
    zelda.ok(&format!("register Zelda {PASSWORD}"));
    zelda.ok(&format!("sshkey add {SSH_KEY}"));
    zelda.ok("mute her_ex_555-0102");

    ann.ok("new othello vs zelda rated");
    zelda.play(&["join 2", "say Rated 555-0103"]);
    ann.play(&["f5", "say Good luck"]);
    zelda.play(&["d6", "resign"]);
    ann.ok("new othello vs zelda");
    ann.ok("3: resign");
    let invitation = ann.ok("new othello vs anyone private")["invite"].clone();
    zelda.play(&[
        &format!("join 4 invite {}", invitation.as_str().unwrap()),
        "say Private 555-0104",
    ]);
    ann.ok("new spot 3");
    zelda.ok("watch 5");
    zelda.ok("say Watching 555-0105");
    zelda.ok("new spot 4 vs anyone");
    zelda.ok("chat Call 555-0106");
    ann.ok("chat Hello all");

    zelda.ok("tournament new swiss othello name Cup 555-0107");
    zelda.ok("tournament edit 1 name Open 555-0108");
    zelda.ok("tournament announce 1 Ring 555-0109");
    zelda.ok("enter 1");
    for number in [2, 3] {
        ann.ok("tournament new robin othello");
        ann.ok(&format!("tournament add {number} zelda"));
    }
    zelda.ok("enter 2");
    ann.ok("tournament remove 3 zelda");
    ann.ok("mute zelda");
    moderator.ok("moderate silence zelda 0");
    server.output(&["account", "appoint", "zelda"]);
    eventually("she is a moderator", || zelda.ask("moderate announce 555-0110")["ok"] == true);
    (zelda, ann)
}

fn lines_that_read() -> Vec<String> {
    let of_each_game = GAMES.flat_map(|game| {
        let lines =
            ["board G", "log G", "talk G", "export G jsonl", "export G pgn", "replay G", "end"];
        lines.map(|line| line.replace('G', &game.to_string()))
    });
    let others = [
        "chat",
        "games",
        "games finished",
        "export pgn othello finished",
        "who",
        "top",
        "lobby",
        "agenda",
        "mute",
        "moderate",
        "profile ann",
        "profile erased-3",
        "tournaments",
        "standings 1",
        "standings 2 csv",
        "standings 3",
        "explore f5",
    ];
    of_each_game.chain(others.map(str::to_owned)).collect()
}

fn assert_no_reader_has_a_trace(server: &Server) {
    for name in ["mod", "ann"] {
        let mut reader = server.client();
        assert_no_trace("a login", reader.ok(&format!("login {name} {PASSWORD}")).to_string());
        for line in lines_that_read() {
            let reply = reader.ask(&line);
            // Ann is no moderator and plays in games 4 and 5, and PGN cannot hold a Spot game.
            let may_be_refused = ["moderate", "talk 4", "talk 5", "export 5 pgn", "export 6 pgn"];
            assert!(reply["ok"] == true || may_be_refused.contains(&&*line), "{line}: {reply}");
            assert_no_trace(&line, reply.to_string());
        }
        reader.ok("follow");
        while reader.notice("cursor")["live"] != true {}
        assert!(reader.events.iter().any(|event| event["text"] == "(erased)"));
        assert_no_trace("the feed", json!([reader.events, reader.notices]).to_string());
    }
    for tournament in 1..=3 {
        let (status, page) = server.get(&format!("/tournaments/{tournament}/crosstable"));
        assert_eq!(status, 200);
        assert_no_trace("a crosstable", page);
    }
    for subcommand in [
        "games",
        "account list",
        "status",
        "log --all --private-chat",
        "log 4 --private-chat",
        "replay 2",
        "export --all --format jsonl --private-chat",
    ] {
        assert_no_trace(subcommand, server.output(&Vec::from_iter(subcommand.split(' '))));
    }
    assert!(server.output(&["verify"]).starts_with("ok: 6 games"));
}

fn assert_the_rest_stands(server: &Server) {
    let mut ann = server.logged_in("ann");
    assert_eq!(ann.ok("board 2")["players"], json!({"black": "ann", "white": "erased-3"}));
    assert_eq!(ann.ok("profile ann")["ratings"]["othello"]["rating"], 1662);
    let said = ann.log(2).into_iter().filter_map(|event| event.get("text").cloned());
    assert_eq!(Vec::from_iter(said), ["(erased)", "Good luck"]);
    assert_eq!(ann.ok("games player erased-3")["games"].as_array().unwrap().len(), 4);
    assert_eq!(ann.ok("mute")["muted"], json!(["erased-3"]));
    assert_eq!(ann.ok("standings 3").get("invited"), None);
    assert_eq!(server.client().ok("chat")["chat"][2]["text"], "Hello all");
    server.client().refused(&format!("login zelda {PASSWORD}"), "bad-login");
    for line in ["name ZELDA", &format!("register zelda {PASSWORD}"), "name erased-9"] {
        server.client().refused(line, "name-taken");
    }
}

#[test]
fn after_an_erasure_no_reader_and_no_backup_has_the_name_or_the_words() {
    let mut server = Server::with(&["--http", "127.0.0.1:0"]);
    let (mut zelda, mut ann) = club_with_zelda(&server);
    let before = server.scratch("before");
    server.output(&["backup", &before]);
    let log = String::from_utf8_lossy(&std::fs::read(format!("{before}/00000001.log")).unwrap())
        .to_lowercase();
    assert!(TRACES.iter().all(|trace| log.contains(trace)));
    ann.ok("replay 2");

    assert!(server.run(&["account", "erase", "zelda"]).stderr.contains("add --yes"));
    let done = server.output(&["account", "erase", "zelda", "--yes"]);
    assert_eq!(done, "The account is erased. Its games stay, under the name erased-3.\n");
    zelda.notice("logged-out");
    assert_no_trace("a replay that was open", ann.ok("next").to_string());
    assert_no_trace("a game in memory", ann.ok("board 4").to_string());
    assert_no_reader_has_a_trace(&server);
    assert_the_rest_stands(&server);
    eventually("what she left open is closed", || {
        ann.ok("board 6")["status"] == "finished" && ann.ok("standings 1")["status"] == "cancelled"
    });
    server.crash_and_restart();
    assert_no_reader_has_a_trace(&server);

    let mut restored = Server::unstarted().flagged(&["--http", "127.0.0.1:0"]);
    let backup = server.scratch("after");
    server.output(&["backup", &backup]);
    for (file, bytes) in contents(&backup) {
        assert_no_trace(&file.to_string_lossy(), &bytes);
        let hashes = String::from_utf8_lossy(&bytes).matches("$argon2").count();
        assert_eq!(hashes, if file == "00000001.log" { 2 } else { 0 });
    }
    restored.output(&["restore", &backup]);
    restored.launch();
    assert_no_reader_has_a_trace(&restored);
    assert_the_rest_stands(&restored);
}

#[test]
fn a_member_erases_their_own_account_with_their_password() {
    let server = Server::start();
    let mut zelda = server.member("Zelda");
    zelda.ok("chat Call 555-0100");
    zelda.refused("erase not the password", "bad-login");
    zelda.ok("new othello vs anyone");
    zelda.refused(&format!("erase {PASSWORD}"), "not-allowed");
    zelda.ok("resign");
    assert_eq!(zelda.ok(&format!("erase {PASSWORD}"))["erased_as"], "erased-1");
    assert_has(&zelda.ok("chat")["chat"][0], json!({"name": "erased-1", "text": "(erased)"}));
    assert_no_trace("the list", zelda.ok("games").to_string());
    assert_eq!(server.run(&["account", "rename", "erased-1", "zoe"]).code, Some(1));
}

#[test]
fn an_erasure_reaches_what_a_release_stored_with_no_server_running() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0/data");
    let mut server = Server::on_copy_of(fixture);
    let has_gus = |text: &str| text.contains("gus");
    assert!(has_gus(&server.output(&["account", "list"])));
    let top = |server: &Server| server.client().ok("top")["players"][0]["rating"].clone();
    for name in ["gus", "cat", "bob"] {
        server.output(&["account", "erase", name, "--yes"]);
    }
    let backup = server.scratch("backup");
    server.output(&["backup", &backup]);
    let log = std::fs::read(format!("{backup}/00000001.log")).unwrap();
    let log = String::from_utf8_lossy(&log).to_lowercase();
    for trace in ["\"gus\"", "\"cat\"", "\"bob\"", "\u{3}gus", "\u{3}cat", "\u{3}bob", "laptop"] {
        assert!(!log.contains(trace), "{trace}");
    }
    assert_eq!(output(&["verify", "--data", &backup]), server.output(&["verify"]));
    server.launch();
    assert!(top(&server).is_number());
    assert!(!has_gus(&server.client().ok("games").to_string()));
}

#[test]
fn a_backup_lacks_the_lines_that_a_moderator_has_hidden() {
    let server = Server::start();
    let (mut moderator, mut ann, mut bob) =
        (server.moderator(), server.guest("ann"), server.guest("bob"));
    ann.play(&["new othello", "say 555-0100", "say Kept in the game"]);
    bob.ok("watch 1");
    bob.ok("say 555-0101");
    for line in ["chat 555-0102", "chat Kept in the lobby"] {
        ann.ok(line);
    }
    for line in ["log 1 2", "talk 1 1", "chat 1"] {
        moderator.ok(&format!("moderate hide {line}"));
    }
    let copy = server.scratch("copy");
    output(&["copy", server.store()[1], &copy]);
    let log = std::fs::read(format!("{copy}/00000001.log")).unwrap();
    assert_eq!(String::from_utf8_lossy(&log).matches("Kept in the").count(), 2);
    assert_no_trace("the copy", log);
    assert_eq!(output(&["log", "1", "--data", &copy]), server.output(&["log", "1"]));
}

#[test]
fn an_open_screen_loses_the_name_and_the_words_and_a_challenge_to_her_ends() {
    let server = Server::start();
    let (mut zelda, mut ann) = (server.member("zelda"), server.member("ann"));
    zelda.play(&["new othello", "say Call 555-0100"]);
    ann.ok("new othello vs zelda");
    let screen = Terminal::open(&server);
    screen.resize(120, 40);
    screen.enter("watch 1");
    screen.see("555-0100");
    server.output(&["account", "erase", "zelda", "--yes"]);
    screen.see("(erased)");
    screen.see_no("zelda");
    ann.notice("revised");
    assert_eq!(ann.event("finished")["reason"], "aborted");
    ann.refused("new othello vs zelda", "unknown-player");
}
