//! What one person must not be able to do to another, or get round.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_new_name_does_not_get_round_a_mute() {
    let server = Server::alone(&[]);
    let (mut ann, mut troll, mut pest) =
        (server.guest("ann"), server.guest("troll"), server.member("pest"));
    ann.ok("mute troll");
    ann.ok("mute pest");
    troll.ok("name troll2");

    for rude in [&mut troll, &mut pest] {
        rude.ok("tell ann boo");
        rude.ok("new othello vs ann");
    }
    server.guest("bob").ok("tell ann hello");
    assert_eq!(ann.notice("told")["name"], "bob");
    assert_eq!(ann.notices, [""; 0]);

    ann.ok("new othello vs anyone");
    ann.say("style text");
    troll.play(&["join 3", "say boo", "resign"]);
    let heard = ann.say("board");
    assert!(heard.contains("resigned") && !heard.contains("boo"), "{heard}");
}

#[test]
fn a_ban_holds_from_the_first_moment_after_a_restart() {
    let mut server = Server::start();
    server.member("pest").ok(&format!("new othello key {BLACK_KEY}"));
    server.output(&["account", "ban", "pest"]);
    for _ in 0..3 {
        let mut pest = Client::raw(server.socket());
        pest.send(&format!("style json\nresume 1 {BLACK_KEY}\n1: f5"));
        pest.line();
        let errors = [(); 3].map(|()| pest.reply().unwrap()["error"].clone());
        assert_eq!(errors, [json!(null), json!("banned"), json!("not-seated")]);
        server.crash_and_restart();
    }
}

#[test]
fn the_challenged_player_hears_that_a_challenge_has_ended() {
    let server = Server::start();
    let (mut ann, mut bob) = (server.guest("ann"), server.guest("bob"));
    ann.ok("new othello vs bob");
    assert_eq!(bob.ok("games invited")["games"][0]["game"], 1);
    assert_eq!(ann.ok("games invited")["games"], json!([]));
    ann.ok("cancel");
    assert_eq!(bob.notice("challenge-ended")["game"], 1);
    assert_eq!(bob.ok("games invited")["games"], json!([]));

    let game = ann.ok("new othello vs bob")["game"].clone();
    bob.ok(&format!("join {game}"));
    ann.refused("cancel", "game-full");
    assert_eq!(bob.ok("games mine")["games"].as_array().unwrap().len(), 1);
}

#[test]
fn wrong_keys_from_the_same_address_do_not_delay_the_player() {
    let server = Server::alone(&[]);
    drop(Pair::start(&server));
    let errors: Vec<_> = (0..15)
        .map(|_| server.client().ask("resume 1 wrongwrongwrongwrong")["error"].clone())
        .collect();
    assert_eq!([&errors[0], &errors[14]], ["bad-key", "rate-limited"]);
    Pair::resume(&server).black.ok("f5");
}

#[test]
#[ignore = "takes long"]
fn heavy_an_export_that_nobody_reads_is_not_held_in_memory() {
    let server = Server::alone(&[]);
    let mut talker = server.client();
    talker.ok("new othello");
    let line = format!("say \"{}", "x".repeat(499));
    for _ in 0..40 {
        talker.play(&[&line; 100]);
    }
    let whole = talker.ok("export jsonl")["text"].as_str().unwrap().to_owned();
    assert_eq!(whole, server.output(&["export", "1", "--format", "jsonl"]));

    let before = server.resident_kb();
    let mut readers: Vec<Client> = (0..40).map(|_| Client::text(server.socket())).collect();
    for reader in &mut readers {
        reader.send("export 1 jsonl");
        assert!(reader.line().unwrap().contains("created"));
    }
    let held_whole = (readers.len() * whole.len() / 1_000) as u64;
    assert!(server.resident_kb().saturating_sub(before) < held_whole / 3);
}
