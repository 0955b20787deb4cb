//! The subcommands that read a data folder, beside a running server.

use crate::harness::*;

#[test]
fn they_show_all_that_was_acknowledged_just_as_the_wire_does() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new othello", "f5", "d6", "undo", "f4", "resign"]);
    assert_eq!(json_lines(&server.output(&["log", "1", "--json"])), client.events);
    assert_eq!(
        json_lines(&server.output(&["games", "--json"])),
        *client.ok("games")["games"].as_array().unwrap()
    );
    assert_eq!(server.output(&["verify"]), "ok: 1 game, 6 events\n");
    assert!(server.output(&["games"]).contains("White won"));
    assert!(server.output(&["log", "1"]).contains("White played d6."));
    let replay = server.output(&["replay", "1"]);
    assert!(replay.contains("Move 2: White played f4.") && replay.contains("W  W [W]"), "{replay}");
}

#[test]
fn bad_input_exits_1_and_wrong_usage_2() {
    let server = Server::start();
    let nowhere = server.scratch("nowhere");
    for (ran, code, cause) in [
        (server.run(&["log", "5"]), 1, "there is no game 5"),
        (run(&["verify", "--data", &nowhere], b""), 1, "there is no fliplog data in"),
        (run(&["judge", &nowhere], b""), 1, "nowhere: No such file"),
        (
            run(&["serve", "--listen", &server.address, "--data", &server.scratch("other")], b""),
            1,
            "cannot listen on",
        ),
        (server.run(&["replay"]), 2, "<GAME>"),
        (server.run(&["serve", "--listen", "2220"]), 2, "a host and a port"),
        (run(&["frobnicate"], b""), 2, "frobnicate"),
    ] {
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(code), ""), "{}", ran.stderr);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
    assert!(!std::path::Path::new(&nowhere).exists());
}

#[test]
fn a_folder_in_use_and_a_folder_that_is_not_ours_are_refused_by_name() {
    let server = Server::on_files();
    let second = server.run(&["serve", "--listen", "127.0.0.1:0"]);
    assert_eq!(
        second.stderr,
        format!("error: {} is in use by another fliplog process\n", server.data)
    );

    let photos = server.scratch("photos");
    std::fs::create_dir(&photos).unwrap();
    std::fs::write(format!("{photos}/cat.jpg"), "meow").unwrap();
    let stray = run(&["serve", "--listen", "127.0.0.1:0", "--data", &photos], b"");
    assert!(stray.stderr.contains("photos is not a fliplog data folder: it holds \"cat.jpg\""));
    assert_eq!(
        (second.code, stray.code, std::fs::read_dir(&photos).unwrap().count()),
        (Some(1), Some(1), 1)
    );
}
