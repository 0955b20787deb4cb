//! The one list of what waits for a person, and the games that go dormant.

use serde_json::{Value, json};

use crate::harness::*;

/// Each item's kind and game.
fn items(message: &Value) -> Vec<(&str, u64)> {
    let agenda = message["agenda"].as_array().unwrap().iter();
    agenda.map(|item| (item["kind"].as_str().unwrap(), item["game"].as_u64().unwrap())).collect()
}

/// Ann, as Black, begins a game against Bob. Gives its number.
fn start_game(ann: &mut Client, bob: &mut Client, terms: &str) -> u64 {
    let game = ann.ok(&format!("new othello vs bob {terms}"))["game"].as_u64().unwrap();
    bob.ok(&format!("join {game}"));
    game
}

fn await_agenda(client: &mut Client, expected: &[(&str, u64)]) {
    while items(&client.notice("agenda")) != expected {}
}

#[test]
fn it_lists_moves_by_their_flags_and_then_offers_challenges_and_results() {
    let server = Server::alone(&[]);
    let mut ann = server.member("ann");
    let mut bob = server.member("bob");
    let missed = start_game(&mut ann, &mut bob, "");
    ann.ok("Q");
    bob.ok("resign");
    let challenge = bob.ok("new spot 4 vs ann")["game"].as_u64().unwrap();
    let unclocked = start_game(&mut ann, &mut bob, "");
    let offered = start_game(&mut ann, &mut bob, "days 3");
    bob.ok("draw");
    let urgent = start_game(&mut ann, &mut bob, "days 1");
    start_game(&mut ann, &mut bob, "as white");

    let reply = ann.ok("agenda");
    let moves = [("move", urgent), ("move", offered), ("move", unclocked)];
    let others = [("offer", offered), ("challenge", challenge), ("result", missed)];
    assert_eq!(items(&reply), [moves, others].concat());
    let started_at = ann.log(urgent)[1]["at"].as_u64().unwrap();
    assert_eq!(reply["agenda"][0]["deadline"], started_at + 86_400_000);
    assert_eq!(reply["agenda"][2].get("deadline"), None);
}

#[test]
fn a_connection_that_has_asked_is_told_of_each_change_and_no_other_is() {
    let server = Server::start();
    let mut ann = server.member("ann");
    let mut bob = server.member("bob");
    let mut phone = server.logged_in("bob");
    assert_eq!(phone.ok("agenda")["agenda"], json!([]));
    ann.ok("new othello vs bob days 3");
    await_agenda(&mut phone, &[("challenge", 1)]);
    bob.ok("join 1");
    await_agenda(&mut phone, &[]);
    ann.ok("f5");
    await_agenda(&mut phone, &[("move", 1)]);
    bob.ok("d6");
    await_agenda(&mut phone, &[]);
    assert!(bob.notices.iter().all(|notice| notice["notice"] != "agenda"));
}

#[test]
fn challenges_push_out_neither_a_move_nor_another_players_challenge() {
    let server = Server::start();
    let mut ann = server.member("ann");
    let mut bob = server.member("bob");
    start_game(&mut ann, &mut bob, "days 3");
    let wanted = bob.ok("new spot 4 vs ann")["game"].as_u64().unwrap();
    let mut pest = server.guest("pest");
    pest.play(&["new othello vs ann"; 220]);

    let mut ann = server.client();
    let welcome = ann.ok(&format!("login ann {PASSWORD}"));
    assert_eq!(welcome["on_move"], json!([1]));
    assert_eq!(ann.ok("games turn")["games"][0]["game"], 1);
    assert!(items(&welcome).contains(&("challenge", wanted)));
    ann.ok("mute pest");
    assert_eq!(items(&ann.ok("agenda")), [("move", 1), ("challenge", wanted)]);
}

#[test]
fn many_guests_at_one_address_cannot_push_out_a_challenge() {
    let server = Server::alone(&["--trust", "none"]);
    let mut ann = server.member("ann");
    server.guest("friend").ok("new othello vs ann");
    let mut refusals = Vec::new();
    for _ in 0..12 {
        let mut pest = server.client();
        refusals
            .extend((0..10).filter_map(|_| pest.ask("new spot 3 vs ann").get("error").cloned()));
    }
    assert_eq!(refusals, ["too-many-games"; 71]);
    assert!(items(&ann.ok("agenda")).contains(&("challenge", 1)));
    ann.ok("join 1");
    server.client().ok("new spot 3 vs ann");
}

#[test]
fn a_result_that_was_missed_waits_on_every_device_until_it_is_looked_at_or_cleared() {
    let mut server = Server::alone(&[]);
    let mut ann = server.member("ann");
    let mut bob = server.member("bob");
    let seen = start_game(&mut ann, &mut bob, "days 3");
    bob.ok("resign");
    let [first, second] = [(); 2].map(|()| {
        let game = start_game(&mut ann, &mut bob, "days 3");
        ann.ok("Q");
        bob.ok("resign");
        game
    });
    server.crash_and_restart();

    let welcome = Client::text(server.socket()).say(&format!("login ann {PASSWORD}"));
    assert!(welcome.contains(&format!("Game {first}: You won against bob*")), "{welcome}");
    assert!(!welcome.contains(&format!("Game {seen}")), "{welcome}");
    let mut phone = server.logged_in("ann");
    assert_eq!(items(&phone.ok("agenda")), [("result", second), ("result", first)]);
    server.logged_in("ann").ok(&format!("board {first}"));
    await_agenda(&mut phone, &[("result", second)]);
    assert_eq!(items(&phone.ok("agenda clear")), []);
    server.crash_and_restart();
    assert_eq!(items(&server.logged_in("ann").ok("agenda")), []);
}

#[test]
fn a_clean_stop_keeps_the_agenda_in_a_checkpoint() {
    let mut server = Server::start();
    let mut ann = server.member("ann");
    let mut bob = server.member("bob");
    start_game(&mut ann, &mut bob, "");
    ann.ok("Q");
    bob.notice("left");
    bob.ok("resign");
    start_game(&mut ann, &mut bob, "days 3");
    bob.ok("draw");
    bob.ok("new spot 4 vs ann");
    let before = ann.ok("agenda");
    assert_eq!(items(&before).len(), 4);
    server.stop();
    server.launch();
    assert_eq!(server.logged_in("ann").ok("agenda"), before);
    server.output(&["verify"]);
}

#[test]
fn the_lobbys_lists_are_sent_when_they_change() {
    let server = Server::start();
    let mut watcher = server.client();
    assert_has(&watcher.ok("lobby"), json!({"open": [], "live": []}));
    let mut ann = server.guest("ann");
    ann.ok("new othello vs anyone private");
    let game = ann.ok("new othello vs anyone")["game"].clone();
    let mut lists = watcher.notice("lobby");
    while lists["open"] == json!([]) {
        lists = watcher.notice("lobby");
    }
    assert_eq!(lists["open"].as_array().unwrap().len(), 1);
    assert_eq!(lists["open"][0]["game"], game);
    server.client().ok(&format!("join {game}"));
    while watcher.notice("lobby")["live"][0]["game"] != game {}
}

#[test]
#[ignore = "needs faketime"]
fn an_idle_game_goes_dormant_and_makes_room_and_can_still_be_resumed() {
    let mut server = Server::under("", &["--trust", "none", "--max-open-games-per-address", "2"]);
    let mut ann = server.member("ann");
    let mut bob = server.member("bob");
    let idle = start_game(&mut ann, &mut bob, "");
    let rated = start_game(&mut ann, &mut bob, "rated");
    ann.refused("new othello vs anyone", "too-many-games");
    server.restart_with_wall_clock("+25h");

    let mut ann = server.logged_in("ann");
    assert_eq!(items(&ann.ok("agenda")), [("move", rated)]);
    assert_eq!(ann.ok("lobby")["live"].as_array().unwrap().len(), 1);
    assert_eq!(ann.ok("games mine")["games"].as_array().unwrap().len(), 2);
    server.stop();
    server.launch();
    server.logged_in("ann").play(&[&format!("resume {idle}"), "f5"]);
    assert_eq!(items(&server.logged_in("bob").ok("agenda")), [("move", idle)]);
    server.output(&["verify"]);
}
