//! `fliplog backup`, `fliplog restore` and `fliplog salvage`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::damage::{contents, spoil_log};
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

#[track_caller]
fn assert_is_for_its_owner_only(folder: &str) {
    let owner = fs::metadata(folder).unwrap().uid();
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    assert!(files.len() >= 2, "{folder}");
    for file in files {
        let found = file.metadata().unwrap();
        assert_eq!((found.mode() & 0o077, found.uid()), (0, owner), "{:?}", file.path());
    }
}

#[test]
fn only_the_owner_can_read_what_is_put_into_a_folder_that_was_there() {
    let mut server = Server::unstarted();
    let [backup, restored, copy, salvaged] =
        ["backup", "restored", "copy", "salvaged"].map(|name| server.scratch(name));
    let folders =
        [server.data.clone(), backup.clone(), restored.clone(), copy.clone(), salvaged.clone()];
    for folder in &folders {
        fs::create_dir(folder).unwrap();
        fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        if rustix::process::geteuid().is_root() {
            // As a service's folder is, when root runs a subcommand on it.
            std::os::unix::fs::chown(folder, Some(65_534), None).unwrap();
        }
    }
    server.launch();
    server.member("ann").play(&["new othello", "f5"]);
    server.output(&["backup", &backup]);
    server.stop();
    output(&["restore", &backup, "--data", &restored]);
    output(&["copy", &backup, &copy]);
    server.output(&["salvage", &salvaged]);
    for folder in &folders {
        assert_is_for_its_owner_only(folder);
    }
}

#[test]
fn a_server_closes_the_files_of_its_store_to_others() {
    let mut server = Server::on_files();
    server.member("ann");
    server.stop();
    for file in fs::read_dir(&server.data).unwrap().map(Result::unwrap) {
        fs::set_permissions(file.path(), fs::Permissions::from_mode(0o644)).unwrap();
    }
    server.launch();
    assert_is_for_its_owner_only(&server.data);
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
        let (before, dest) = (contents(&server.data), server.scratch("saved"));
        let Ran { code, stdout: report, stderr } = server.run(&["salvage", &dest]);
        assert!(code == Some(1) && stderr.contains("saved can be served, but lacks"), "{stderr}");
        assert!(report.contains(loss) && report.matches("kept").count() == 1, "{report}");
        assert!(report.contains("00000001.log: ") && report.contains("cannot be read"), "{report}");
        assert_eq!(contents(&server.data), before);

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

#[test]
fn salvage_succeeds_only_if_it_knows_that_no_event_was_lost() {
    let mut server = Server::on_files();
    Pair::start(&server).play(&["f5", "d6"]);
    server.stop();
    let first_batch_header = 32..48;
    spoil_log(&server.data, first_batch_header);
    let report = server.output(&["salvage", &server.scratch("whole")]);
    assert!(report.contains("16 bytes at offset 32 cannot be read\nSaved 1 game and 4 events"));

    fs::remove_file(format!("{}/index.cache", server.data)).unwrap();
    let unsure = server.run(&["salvage", &server.scratch("unsure")]);
    assert!(unsure.code == Some(1) && unsure.stderr.contains("may lack events"));
}

fn restore_leaves_the_backup_alone_and_clocks_wait(to_database: bool) {
    let server = Server::on_files();
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    ann.ok("new othello vs bob rated clock 0.1");
    bob.ok("join 1");
    ann.ok("f5");
    bob.ok("d6");
    let backup = server.scratch("backup");
    server.output(&["backup", &backup]);
    let before = contents(&backup);

    let restored = if to_database {
        let url = new_database();
        output(&["restore", &backup, "--postgres", &url]);
        Server::on_database(&url, &[])
    } else {
        let mut restored = Server::unstarted();
        assert!(restored.output(&["restore", &backup]).starts_with("Copied 1 game"));
        restored.launch();
        restored
    };
    eventually("it says what it found", || {
        restored.diagnostics().contains("Found 1 game and 2 accounts in ")
    });
    // A clock that starts later and is longer runs out first.
    let (mut black, mut white) = (restored.client(), restored.client());
    let game = black.ok("new othello vs anyone clock 0.11")["game"].clone();
    white.ok(&format!("join {game}"));
    black.ok("f5");
    white.ok("d6");
    assert_eq!(white.event("finished")["reason"], "time");

    let mut ann = restored.client();
    ann.ok(&format!("login ann {PASSWORD}"));
    ann.play(&["resume 1", "c3"]);
    assert_eq!(contents(&backup), before);
    assert!(!restored.diagnostics().contains("is a backup"));
}

#[test]
fn a_restore_leaves_the_backup_alone_and_a_clock_waits_for_its_player() {
    restore_leaves_the_backup_alone_and_clocks_wait(false);
}

#[test]
#[ignore = "needs FLIPLOG_TEST_POSTGRES"]
fn so_does_a_restore_into_a_database() {
    restore_leaves_the_backup_alone_and_clocks_wait(true);
}

#[test]
fn a_backup_that_was_served_is_still_restored_as_it_was_taken() {
    let server = Server::on_files();
    Pair::start(&server).play(&["f5", "d6"]);
    let backup = server.scratch("backup");
    server.output(&["backup", &backup]);
    let mut served = Server::on_copy_of(&backup);
    served.launch();
    assert!(served.diagnostics().contains("is a backup, and this server adds to it"));
    Pair::resume(&served).black.ok("resign");
    served.stop();

    let mut restored = Server::unstarted();
    let ran = restored.run(&["restore", &served.data]);
    assert!(ran.code == Some(0) && ran.stderr.contains("has been written to since"));
    restored.launch();
    assert_eq!(restored.client().log(1), server.client().log(1));
    assert!(output(&["copy", &served.data, &server.scratch("all")]).contains("5 events"));
}

#[test]
fn a_restore_overwrites_nothing_and_takes_a_folder_of_the_first_release() {
    let mut server = Server::unstarted();
    let missing = server.run(&["restore", &server.scratch("mistyped")]);
    assert!(missing.stderr.contains("there is no backup in") && !fs::exists(&server.data).unwrap());

    let old =
        Server::on_copy_of(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/data"));
    server.output(&["restore", &old.data]);
    assert_eq!(server.output(&["verify"]), old.output(&["verify"]));
    let before = contents(&server.data);
    let again = server.run(&["restore", &old.data]);
    assert!(again.code == Some(1) && again.stderr.contains("is not empty. Move it aside"));
    assert_eq!(contents(&server.data), before);
    server.launch();
    Pair::resume(&server).white.ok("f4");
}
