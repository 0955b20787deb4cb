//! `fliplog backup` and `fliplog salvage`.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::harness::*;

#[test]
fn a_backup_beside_a_busy_server_verifies_and_serves() {
    let server = Server::on_files();
    Pair::start(&server).play(&["f5", "d6"]);
    let (dest, is_done) = (server.scratch("backup"), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let mut client = server.client();
        client.ok("new othello");
        scope.spawn(|| {
            let mut client = client;
            for _ in (0..50_000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                client.play(&["new othello", "f5", "Q"]);
            }
        });
        let copied = server.run(&["backup", &dest]);
        is_done.store(true, Ordering::Relaxed);
        assert!(copied.stdout.starts_with("Copied"), "{}", copied.stderr);
    });

    let mut restored = Server::on_copy_of(&dest);
    assert!(restored.output(&["verify"]).starts_with("ok"));
    restored.launch();
    assert_eq!(restored.client().log(1), server.client().log(1));
    Pair::resume(&restored).black.ok("c3");
    assert!(server.run(&["backup", &dest]).stderr.contains("backup is not empty"));
}

/// A stopped server with three games. One bit is flipped in the append of game 2's move `spoiled`.
fn damaged(spoiled: usize) -> Server {
    let mut server = Server::on_files();
    let mut client = server.client();
    client.play(&["new othello", "new othello", "new othello"]);
    let segment = format!("{}/00000001.log", server.data);
    let mut offset = 0;
    for (index, played) in ["f5", "d6", "c3"].into_iter().enumerate() {
        for game in 1..=3 {
            client.ok(&format!("{game}: {played}"));
            if (game, index) == (2, spoiled) {
                offset = fs::read(&segment).unwrap().iter().rposition(|&byte| byte != 0).unwrap();
            }
        }
    }
    server.stop();
    let mut bytes = fs::read(&segment).unwrap();
    bytes[offset] ^= 4;
    fs::write(&segment, bytes).unwrap();
    server
}

#[test]
fn salvage_keeps_each_game_up_to_its_damage_and_says_what_was_lost() {
    for (spoiled, loss) in [
        (1, "game 2: kept events 1 to 2, lost 3 to 4\n"),
        (2, "game 2: kept events 1 to 3, lost 4 to 4\n"),
    ] {
        let server = damaged(spoiled);
        let contents = || {
            ["00000001.log", "end-mark", "index.cache"]
                .map(|name| fs::read(format!("{}/{name}", server.data)).unwrap())
        };
        let (before, dest) = (contents(), server.scratch("saved"));
        let report = server.output(&["salvage", &dest]);
        assert!(report.contains(loss) && report.matches("kept").count() == 1, "{report}");
        assert!(report.contains("00000001.log: ") && report.contains("cannot be read"), "{report}");
        assert_eq!(contents(), before);

        let mut saved = Server::on_copy_of(&dest);
        saved.output(&["verify"]);
        saved.launch();
        let moves =
            [1, 2, 3].map(|game| saved.client().ok(&format!("board {game}"))["moves"].clone());
        assert_eq!(moves, [3, spoiled, 3]);
    }
}

#[test]
fn a_backup_of_a_damaged_log_fails_and_cannot_pass_for_a_good_one() {
    let server = damaged(1);
    let dest = server.scratch("backup");
    let copied = server.run(&["backup", &dest]);
    assert!(copied.code == Some(1) && copied.stderr.contains("is damaged at offset"));
    assert!(run(&["verify", "--data", &dest], b"").stderr.contains("never finished"));
}
