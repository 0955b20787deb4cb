//! Accounts, what the operator can do to them, and ratings.

use serde_json::json;

use crate::harness::*;

#[test]
fn an_account_is_told_where_it_is_on_move_and_resumes_with_no_key() {
    let mut server = Server::start();
    let (mut ann, mut bob) = (server.client(), server.guest("bob"));
    ann.ok("register Ann two  Words @1");
    let games = ["black", "white"]
        .map(|seat| ann.ok(&format!("new othello vs bob as {seat}"))["game"].clone());
    bob.play(&[format!("join {}", games[0]), format!("join {}", games[1])]);
    server.crash_and_restart();

    let mut ann = server.client();
    ann.refused("resume 1", "not-seated");
    for line in ["login ann two Words @1", "login ann two  words @1", "login nobody password"] {
        ann.refused(line, "bad-login");
    }
    let welcome = ann.ok("LOGIN ANN two  Words @1");
    assert_has(&welcome, json!({"name": "Ann", "on_move": [games[0]]}));
    assert_eq!(welcome["games"].as_array().unwrap().len(), 2);
    assert_eq!(ann.ok("resume 1 after 1")["seat"], "black");
    ann.ok("f5");
    server.member("cat").refused("resume 1", "not-seated");
    ann.ok("logout");
    ann.refused("1: resign", "not-seated");
}

#[test]
fn a_guest_cannot_pass_for_an_account() {
    let server = Server::start();
    let mut early = server.guest("ann");
    early.ok("new othello");
    let mut ann = server.member("ann");
    early.notice("name-taken");
    early.ok("new othello");
    assert_eq!(early.events.last().unwrap()["name"], "guest");
    for line in ["name ANN", "register Ann password", "register guest password"] {
        early.refused(line, "name-taken");
    }
    ann.refused("resume 1", "not-seated");
    ann.refused("name other", "not-allowed");
    ann.ok("new othello");
    assert_eq!(ann.events[0]["identity"], "account");
    assert_eq!(server.output(&["games"]).matches("ann*").count(), 1);
}

#[test]
fn of_many_who_register_one_name_at_once_one_gets_it() {
    let server = Server::start();
    let mut clients: Vec<Client> = (0..8).map(|_| server.client()).collect();
    for client in &mut clients {
        client.send("register ann password");
    }
    assert_eq!(
        clients.iter_mut().filter_map(Client::reply).filter(|it| it["ok"] == true).count(),
        1
    );
}

#[test]
fn guesses_are_throttled_across_connections() {
    let server = Server::start();
    server.member("ann");
    let guess = |_| server.client().ask("login ann not the password")["error"].clone();
    // The allowance grows back meanwhile, so a slow machine needs more guesses.
    let (allowed, error) =
        (0..200).map(guess).enumerate().find(|(_, error)| error != "bad-login").unwrap();
    assert!(allowed >= 10 && error == "rate-limited", "{error} after {allowed}");
}

#[test]
fn a_new_password_ends_other_logins_and_tokens_and_no_secret_is_shown() {
    let server = Server::start();
    let (mut ann, mut other) = (server.member("ann"), server.client());
    let token = ann.ok("token")["token"].as_str().unwrap().to_owned();
    other.ok(&format!("relogin ann {token}"));
    other.refused("password stolen account", "not-allowed");
    ann.refused("password short", "bad-argument");
    ann.ok("password a newer one");
    assert_eq!(other.notice("logged-out")["banned"], false);
    assert_eq!(other.line(), None);
    server.client().refused(&format!("relogin ann {token}"), "bad-login");
    server.client().ok("login ann a newer one");

    ann.ok("new othello");
    let commands: [&[&str]; 4] = [
        &["log", "1", "--json"],
        &["export", "--all", "--format", "jsonl"],
        &["account", "list"],
        &["verify"],
    ];
    let shown = commands.map(|it| server.output(it)).concat()
        + &server.diagnostics()
        + &ann.ok("profile").to_string();
    assert!(
        ["argon2", PASSWORD, "a newer one", &token].iter().all(|secret| !shown.contains(secret))
    );
}

#[test]
fn the_operator_resets_and_bans_with_the_server_running_or_not() {
    let mut server = Server::start();
    let mut ann = server.member("ann");
    ann.ok(&format!("new othello key {BLACK_KEY}"));
    let reset = server.output(&["account", "reset", "ann"]);
    let login = format!("login ann {}", reset.split_whitespace().last().unwrap());
    ann.notice("logged-out");
    server.client().refused(&format!("login ann {PASSWORD}"), "bad-login");

    let mut ann = server.client();
    ann.ok(&login);
    server.output(&["account", "ban", "ANN"]);
    assert_eq!(ann.notice("logged-out")["banned"], true);
    server.client().refused(&login, "banned");
    server.client().refused(&format!("resume 1 {BLACK_KEY}"), "banned");
    assert!(server.run(&["account", "ban", "bob"]).stderr.contains("no account named bob"));

    server.stop();
    assert!(server.output(&["account", "list"]).ends_with("banned\n"));
    server.output(&["account", "unban", "ann"]);
    server.launch();
    server.client().ok(&login);
}

#[test]
fn a_rated_game_moves_both_ratings_once_and_gives_no_help_while_in_play() {
    let mut server = Server::start();
    let (mut ann, mut bob, mut guest) =
        (server.member("ann"), server.member("bob"), server.client());
    guest.refused("new othello vs anyone rated", "not-logged-in");
    ann.refused("new othello vs bot rated", "not-allowed");
    ann.ok("play othello rated");
    guest.refused("join 1", "not-logged-in");
    bob.ok("play othello rated");
    ann.ok("f5");
    guest.play(&["watch 1", "replay 1"]);
    for line in ["hint", "fork", "fork 1 0", "explore"] {
        ann.refused(line, "not-allowed");
        guest.refused(line, "not-allowed");
    }
    bob.refused("explore f5", "not-allowed");

    bob.play(&["d6", "resign @4"]);
    assert_has(&ann.notice("rated"), json!({"game": 1, "rating": 1662, "change": 162}));
    assert_eq!(bob.ok("resign @4")["duplicate"], true);
    bob.ok("say well played");
    bob.ok("explore");
    server.crash_and_restart();
    let mut reader = server.client();
    let top = reader.ok("top")["players"].clone();
    assert_has(&top[0], json!({"name": "ann", "rating": 1662, "deviation": 290, "wins": 1}));
    assert_has(&top[1], json!({"name": "bob", "rating": 1338, "losses": 1, "provisional": true}));
    assert_eq!(reader.ok("top spot")["players"], json!([]));
    let profile = reader.ok("profile BOB");
    assert_eq!(
        (&profile["ratings"]["othello"]["rating"], &profile["games"][0]["game"]),
        (&json!(1338), &json!(1))
    );
    reader.refused("profile cat", "unknown-player");
}

#[test]
fn rated_games_of_one_account_that_end_at_once_all_count() {
    let server = Server::start();
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    for _ in 0..8 {
        let game = ann.ok("new spot 3 vs bob rated")["game"].clone();
        bob.ok(&format!("join {game}"));
        ann.ok("1 1 +");
        bob.ok("2 2 +");
    }
    bob.play(&(1..=8).map(|game| format!("{game}: resign")).collect::<Vec<_>>());
    assert_eq!(ann.ok("profile")["ratings"]["spot"]["wins"], 8);
    assert_eq!(bob.ok("profile")["ratings"]["spot"]["losses"], 8);
}

#[test]
fn a_game_in_which_a_side_never_moved_is_not_rated() {
    let server = Server::start();
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    for (terms, moves) in [("", 0), ("", 1), ("opening random", 1)] {
        let game = ann.ok(&format!("new othello vs bob rated {terms}"))["game"].clone();
        bob.ok(&format!("join {game}"));
        for _ in 0..moves {
            let legal = ann.ok("L");
            ann.ok(legal["legal"][0].as_str().unwrap());
        }
        bob.ok("resign");
    }
    assert_eq!(ann.ok("top")["players"], json!([]));

    // A move that was taken back was still made.
    let game = ann.ok("new othello vs bob rated")["game"].clone();
    bob.ok(&format!("join {game}"));
    ann.ok("f5");
    bob.play(&["d6", "undo"]);
    ann.play(&["accept", "resign"]);
    ann.notice("rated");
    let says_so =
        |game| Client::text(server.socket()).say(&format!("board {game}")).contains("not rated");
    assert_eq!([json!(1), game].map(says_so), [true, false]);
}

#[test]
fn a_closed_account_keeps_its_name_and_games_and_nothing_opens_it() {
    let mut server = Server::start();
    let (mut ann, mut twin, mut bob) =
        (server.member("ann"), server.client(), server.member("bob"));
    let token = ann.ok("token")["token"].as_str().unwrap().to_owned();
    twin.ok(&format!("login ann {PASSWORD}"));
    ann.ok("new othello vs bob");
    bob.ok("join 1");
    ann.refused("unregister not that one", "bad-login");
    ann.refused(&format!("unregister {PASSWORD}"), "not-allowed");
    ann.play(&["say goodbye", "resign"]);
    ann.ok(&format!("unregister {PASSWORD}"));
    assert_eq!(twin.notice("logged-out")["banned"], false);
    ann.refused("sshkey", "not-logged-in");

    server.crash_and_restart();
    let mut client = server.client();
    client.refused(&format!("login ann {PASSWORD}"), "bad-login");
    client.refused(&format!("relogin ann {token}"), "bad-login");
    client.refused(&format!("register ann {PASSWORD}"), "name-taken");
    assert_has(&client.ok("profile ann"), json!({"closed": true, "banned": false}));
    assert_eq!(client.log(1)[2]["text"], "goodbye");
    client.refused("new othello vs ann", "not-allowed");
    for action in ["reset", "unban", "appoint"] {
        assert!(server.run(&["account", action, "ann"]).stderr.contains("closed"), "{action}");
    }
    server.output(&["account", "close", "bob"]);
    assert_eq!(server.output(&["account", "list"]).matches("closed").count(), 2);
}
