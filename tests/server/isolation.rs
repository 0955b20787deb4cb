//! No client waits for another's work. These compare the order of things, and never their times.

use serde_json::json;

use crate::harness::*;

#[test]
fn news_of_one_game_does_not_wait_for_a_hint_in_another() {
    let server = Server::start();
    let mut pair = Pair::start(&server);
    pair.white.play(&["new othello", "f5d6c3d3c4"]);
    // The hint's search takes all of its time, and starts as soon as the ping is answered.
    pair.white.send("ping\nhint");
    pair.white.reply();
    pair.black.ok("f5");
    let next = pair.white.read().unwrap();
    assert_has(&next, json!({"event": "moved", "game": 1}));
    assert!(pair.white.reply().unwrap()["move"].is_string());
}

#[test]
fn games_in_which_the_bot_waits_are_not_loaded_at_a_start() {
    let mut server = Server::alone(&["--http", "127.0.0.1:0"]);
    for _ in 0..3 {
        server.client().play(&["new othello vs bot 1"; 100]);
    }
    server.client().ok("new othello vs bot 1 clock 60+0");
    server.kill();
    // On a database, a shorter silence is no outage.
    std::thread::sleep(std::time::Duration::from_millis(2_200));
    server.launch();
    // The game with a clock is woken in the same pass as the others would be.
    let loaded = || server.metric("fliplog_games_in_memory");
    eventually("it is woken", || server.output(&["log", "301"]).contains("outage"));
    let mut watcher = server.client();
    watcher.ok("watch 301");
    eventually("the games are counted", || loaded() > 0);
    assert_eq!(loaded(), 1);
}

#[test]
fn a_data_folder_opens_with_any_number_of_threads() {
    let mut server = Server::with(&["--threads", "4"]);
    let mut client = server.client();
    for _ in 0..9 {
        client.play(&["new othello", "f5"]);
    }
    server.stop();
    let [flag, place] = server.store();
    let mut again = match flag {
        "--data" => Server::on_copy_of(place),
        _ => Server::on_database(place, &[]),
    };
    if !again.is_running() {
        again.launch();
    }
    assert!((1..=9).all(|game| again.client().ok(&format!("board {game}"))["moves"] == 1));
    assert_eq!(run(&["serve", "--threads", "0"], b"").code, Some(2));
}

#[test]
#[ignore = "takes long"]
fn heavy_news_of_another_game_never_lands_inside_a_long_reply() {
    let server = Server::start();
    let (mut reader, mut player) = (server.client(), server.client());
    reader.ok("new othello");
    reader.play(&["f5", "undo"].repeat(1_500));
    player.ok("new othello");
    reader.ok("watch 2");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..500 {
                player.ok("say meanwhile");
            }
        });
        for _ in 0..10 {
            assert_eq!(reader.log(1).len(), 3_001);
        }
    });
}
