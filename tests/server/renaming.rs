//! A new name shows everywhere, and the old one is held.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_rated_game_and_a_tournament_go_on_under_the_new_name() {
    let mut server = Server::start();
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    let token = bob.ok("token")["token"].as_str().unwrap().to_owned();
    bob.ok("chat Hello");
    bob.ok("tournament new swiss othello");
    bob.ok("enter 1");
    ann.ok("new othello vs bob rated");
    bob.ok("join 1");
    ann.ok("f5");

    assert_eq!(
        server.output(&["account", "rename", "BOB", "Robert"]),
        "BOB is now called Robert.\n"
    );
    assert_has(&bob.notice("renamed"), json!({"name": "Robert", "identity": "account"}));
    bob.ok("d6");
    assert_eq!(bob.ok("board")["players"]["white"], "Robert");
    ann.ok("resign");
    assert_eq!(bob.notice("rated")["rating"], 1662);
    assert_eq!(bob.ok("tournament announce 1 Still mine")["organiser"], "Robert");
    ann.ok("tell robert Well played");
    bob.notice("told");

    server.crash_and_restart();
    let mut reader = server.client();
    assert_eq!(reader.ok("chat")["chat"][0]["name"], "Robert");
    assert_eq!(reader.ok("top")["players"][0]["name"], "Robert");
    assert_eq!(reader.ok("standings 1")["standings"][0]["name"], "Robert");
    assert_eq!(reader.ok("profile robert")["games"][0]["players"]["white"], "Robert");
    assert_eq!(reader.ok("games player bob")["games"], json!([]));
    reader.refused("profile bob", "unknown-player");
    assert_eq!(server.client().ok(&format!("relogin bob {token}"))["name"], "Robert");
    server.logged_in("robert");
}

#[test]
fn a_former_name_is_held_for_its_account_alone() {
    let server = Server::start();
    drop((server.member("ann"), server.member("bob")));
    server.output(&["account", "rename", "bob", "rob"]);
    server.client().refused("name bob", "name-taken");
    server.client().refused(&format!("register bob {PASSWORD}"), "name-taken");
    for (name, to) in
        [("ann", "bob"), ("ann", "rob"), ("ann", "guest"), ("ann", "member-1"), ("bob", "x1")]
    {
        assert_eq!(server.run(&["account", "rename", name, to]).code, Some(1), "{name} to {to}");
    }
    server.output(&["account", "rename", "rob", "Bob"]);
    assert_eq!(server.logged_in("bob").ok("profile")["name"], "Bob");
}

#[test]
#[ignore = "needs faketime"]
fn after_ninety_days_a_former_name_is_somebody_else_s_with_none_of_its_games() {
    let mut server = Server::on_files();
    server.member("bob").play(&["new othello", "f5"]);
    server.output(&["account", "rename", "bob", "rob"]);
    server.restart_with_wall_clock("+91d");
    let mut newcomer = server.member("bob");
    assert_eq!(newcomer.ok("profile")["games"], json!([]));
    assert_eq!(newcomer.ask("resume 1")["ok"], false);
    newcomer.ok("new spot 3");
    server.stop();
    std::fs::remove_file(format!("{}/club.cache", server.data)).unwrap();
    server.launch();
    for (name, game) in [("rob", 1), ("bob", 2)] {
        let games = server.logged_in(name).ok("profile")["games"].clone();
        assert_eq!((games.as_array().unwrap().len(), &games[0]["game"]), (1, &json!(game)));
    }
}
