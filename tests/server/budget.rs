//! What one address may log, keep open, hold in memory and have worked out. `floods` has the rest.

use crate::harness::*;

#[test]
fn past_its_logged_bytes_an_address_can_only_finish_its_two_player_games() {
    let server = Server::alone(&["--trust", "none", "--max-logged-bytes-per-day", "240000"]);
    let mut pair = Pair::start(&server);
    let mut rude = server.client();
    rude.ok("new othello");
    let whole_game = random_game(1).concat();
    let lines = [whole_game.as_str(), "undo to 0"].into_iter().cycle().take(200);
    let refusal = lines.map(|line| rude.ask(line)).find(|reply| reply["ok"] == false).unwrap();
    assert_eq!(refusal["error"], "rate-limited");
    assert!(refusal["retry_ms"].as_u64() > Some(0));
    let logged = server.output(&["log", "2", "--json"]).lines().count();
    assert!(logged < 4_000, "{logged} events are more than 10,000 bytes");

    // Its moves put the address further into debt, so that the next refusals are certain.
    pair.play(&SHORTEST_GAME[..8]);
    pair.black.refused("say Hello", "rate-limited");
    rude.refused("new othello", "rate-limited");
    pair.play(&SHORTEST_GAME[8..]);
    assert_eq!(pair.white.ok("board")["status"], "finished");
}

#[test]
fn an_address_has_only_so_many_open_games_however_it_leaves_them() {
    let server = Server::alone(&["--trust", "none", "--max-open-games-per-address", "3"]);
    for terms in ["vs bot 1 clock 1440+0", "vs anyone days 30", "vs bot 1"] {
        server.client().play(&[&format!("new othello {terms} key {BLACK_KEY}"), "Q"]);
    }
    let mut client = server.client();
    for line in ["new othello vs bot 1", "play spot 4", "fork 1 vs anyone"] {
        client.refused(line, "too-many-games");
    }
    client.ok("new othello");
    client.play(&[&format!("resume 2 {BLACK_KEY}"), "cancel"]);
    client.ok("new othello vs bot 1");
    client.refused("new othello vs bot 1", "too-many-games");
}

#[test]
fn a_trusted_address_has_neither_limit() {
    let flags = ["--max-open-games-per-address", "1", "--max-logged-bytes-per-day", "1"];
    Server::with(&flags).client().play(&["new othello vs bot 1"; 3]);
}

#[test]
fn an_open_replay_is_charged_as_memory_until_its_connection_closes() {
    let server = Server::alone(&["--trust", "none", "--http", "127.0.0.1:0"]);
    let mut client = server.client();
    client.play(&["new othello", &random_game(1).concat(), "replay 1"]);
    assert!(server.metric("fliplog_held_bytes") > 1_000);
    drop(client);
    eventually("the memory is given back", || server.metric("fliplog_held_bytes") == 0);
}

/// It needs Linux for a second loopback address.
#[cfg(target_os = "linux")]
#[test]
fn a_small_review_does_not_wait_for_another_addresses_long_one() {
    let server = Server::alone(&["--trust", "127.0.0.1/32"]);
    let mut hog = Client::json(open_from([127, 0, 1, 1], &server.address));
    hog.play(&["new othello", &random_game(1).concat()]);
    hog.send("review");
    hog.notice("reviewing");
    let mut other = Client::json(open_from([127, 0, 2, 1], &server.address));
    other.play(&["new spot 3", "1 1 +", "resign"]);
    other.ok("review");
    // The long review has had no reply yet.
    hog.socket().set_nonblocking(true).unwrap();
    let mut unread = [0; 1 << 16];
    let length = hog.socket().peek(&mut unread).unwrap_or(0);
    assert!(!String::from_utf8_lossy(&unread[..length]).contains("\"ok\""));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes long"]
fn a_follower_reads_a_game_with_much_chat_only_a_few_times_over() {
    let server = Server::under("export RUST_LOG=info", &[]);
    let mut client = server.client();
    client.ok("new othello");
    let line = format!("say {}", "😀".repeat(500));
    for _ in 0..20 {
        client.play(&[&line; 100]);
    }
    let chat_bytes = 2_000 * line.len() as u64;
    let before = server.bytes_read();
    let mut follower = server.client();
    follower.ok("follow");
    while follower.notice("cursor")["live"] != true {}
    assert_eq!(follower.events.len(), 2_001);
    let read = server.bytes_read() - before;
    assert!(read < 5 * chat_bytes, "{read} bytes were read for {chat_bytes}");
}
