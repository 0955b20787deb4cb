//! Each limit refuses quickly and clearly, and spares whom it should.

use serde_json::{Value, json};

use crate::harness::*;

fn first_line(server: &Server) -> String {
    Client::raw(server.socket()).line().unwrap()
}

/// Sends the line `times` at once, and gives the first refusal.
fn first_refusal(client: &mut Client, line: &str, times: usize) -> Option<Value> {
    client.send(&vec![line; times].join("\n"));
    let replies: Vec<Value> = (0..times).map(|_| client.reply().unwrap()).collect();
    replies.into_iter().find(|reply| reply["ok"] == false)
}

#[test]
fn connections_past_either_cap_are_told_why_until_one_closes() {
    for (flags, refusal) in [
        (&["--max-connections", "2"][..], "error: the server has too many connections"),
        (
            &["--max-connections-per-address", "2", "--trust", "none"],
            "error: your address has too many",
        ),
    ] {
        let server = Server::alone(flags);
        let (mut first, second) = (server.client(), server.client());
        assert!(first_line(&server).starts_with(refusal));
        first.ok("ping");
        drop(second);
        eventually("there was room", || first_line(&server).starts_with("fliplog 1 "));
    }
}

#[test]
fn rates_are_shared_by_an_address_and_say_when_to_retry() {
    for (flag, line) in
        [("--max-commands-per-second", "ping"), ("--max-new-games-per-second", "new spot 2")]
    {
        let server = Server::alone(&[flag, "1", "--trust", "10.0.0.0/8"]);
        let (mut client, mut neighbour) = (server.client(), server.client());
        let refusal = first_refusal(&mut client, line, 100).unwrap();
        assert_eq!(refusal["error"], "rate-limited");
        server.client().ok("quit");
        let refusal = first_refusal(&mut neighbour, line, 8).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(refusal["retry_ms"].as_u64().unwrap()));
        client.ok(line);
    }
}

#[test]
fn loopback_is_trusted_by_default() {
    let server = Server::with(&[
        "--max-commands-per-second",
        "1",
        "--max-new-games-per-second",
        "1",
        "--max-connections-per-address",
        "1",
    ]);
    let (_first, mut second) = (server.client(), server.client());
    assert_eq!(first_refusal(&mut second, "new spot 2", 100), None);
}

#[test]
fn wrong_keys_are_throttled_even_from_loopback_and_shut_nobody_out_of_other_games() {
    let server = Server::start();
    Pair::start(&server);
    let mut honest = server.client();
    honest.ok(&format!("new othello key {BLACK_KEY}"));
    let guesses =
        [format!("resume 1 {}", "x".repeat(16)), format!("join 1 key {}", "y".repeat(16))];
    let refusals: Vec<Value> =
        (0..40).map(|index| server.client().ask(&guesses[index % 2])["error"].clone()).collect();
    assert!(refusals[..2] == ["bad-key", "game-full"] && refusals.contains(&json!("rate-limited")));
    assert_eq!(first_refusal(&mut honest, &format!("resume 2 {BLACK_KEY}"), 50), None);
}

#[test]
fn joins_that_come_too_late_do_not_lock_a_bot_out_of_its_own_game() {
    let server = Server::start();
    server.client().play(&["new othello"; 20]);
    let mut bot = server.client();
    for game in 1..=20 {
        bot.refused(&format!("join {game} key {BLACK_KEY}"), "game-full");
    }
    bot.play(&[format!("new othello key {BLACK_KEY}"), format!("resume 21 {BLACK_KEY}")]);
}

#[test]
fn only_unfinished_games_count_against_a_connection() {
    let server = Server::with(&["--max-games-per-connection", "3"]);
    server.client().ok("new othello");
    let mut client = server.client();
    assert_eq!(first_refusal(&mut client, "new othello", 4).unwrap()["error"], "too-many-games");
    client.refused("watch 1", "too-many-games");
    client.play(&["watch 2", "Q", "watch 1"]);
    client.ok("3: resign");
    client.refused("watch 999", "unknown-game");
    client.play(&["3: undo", "3: resign"]);
    client.ok("new othello");
    client.refused("3: undo", "not-seated");
}

#[test]
fn the_cap_on_events_refuses_undos_and_offers_but_never_a_move_or_a_result() {
    let server = Server::with(&["--max-events-per-game", "4"]);
    let mut pair = Pair::start(&server);
    pair.play(&SHORTEST_GAME[..4]);
    pair.black.refused("undo", "too-many-events");
    pair.white.refused("draw", "too-many-events");
    pair.play(&SHORTEST_GAME[4..]);
    assert_eq!(pair.black.ok("board")["status"], "finished");
}

#[test]
fn a_rate_limit_slows_a_piped_file_and_only_its_size_cuts_it() {
    let server = Server::with(&[
        "--trust",
        "none",
        "--max-new-games-per-second",
        "10",
        "--max-commands-per-second",
        "50",
        "--max-file-bytes",
        "3000",
    ]);
    let game = "2\n1 1 +\n2 2 +\n1 2 +\n2 1 +\n";
    assert_eq!(server.pipe_text(game.repeat(110)), "Draw\n".repeat(110));
    let server = Server::with(&["--max-file-bytes", "30"]);
    assert_eq!(
        server.pipe_text(game.repeat(9)),
        "Draw\nerror: line 7: the file is over this server's limit of 30 bytes\n"
    );
}

#[test]
fn a_silent_connection_is_closed_but_a_thinking_player_is_not() {
    let server = Server::with(&["--idle-timeout", "1"]);
    let mut pair = Pair::start(&server);
    for _ in 0..2 {
        let mut silent = server.client();
        assert_eq!((silent.read(), silent.read()), (Some(json!({"notice": "idle"})), None));
    }
    pair.black.ok("f5");
}

#[test]
fn a_game_that_nobody_joins_expires_even_across_a_restart() {
    let mut server = Server::with(&["--expire-after", "2"]);
    Pair::start(&server);
    server.client().ok("new spot 3 vs anyone");
    server.crash_and_restart();
    let mut watcher = server.client();
    watcher.ok("watch 2 after 1");
    while watcher.events.is_empty() {
        watcher.read();
    }
    assert_has(
        &watcher.events[0],
        json!({"event": "finished", "reason": "aborted", "expired": true}),
    );
    assert_eq!(watcher.ok("board 1")["status"], "playing");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_descriptors_is_survived() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let server = Server::start();
    let mut pair = Pair::start(&server);
    prlimit(Some(server.pid()), Resource::Nofile, Rlimit { current: Some(40), maximum: Some(40) })
        .unwrap();
    let crowd: Vec<_> = (0..60).map(|_| server.socket()).collect();
    eventually("it ran out", || server.diagnostics().contains("new connections must wait"));
    pair.play(&["f5", "d6"]);
    drop(crowd);
    assert_eq!(server.client().ok("board 1")["moves"], 2);
}
