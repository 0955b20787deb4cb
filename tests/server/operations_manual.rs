//! Runs the commands of `docs/operations.md`.

// The page is for systemd and GNU's tools.
#![cfg(target_os = "linux")]

use std::fs;

use crate::damage::{contents, spoil_log};
use crate::harness::machine::{Machine, commands, sections_with_commands};
use crate::harness::*;

const PAGE: &str = include_str!("../../docs/operations.md");

#[test]
fn these_tests_know_every_section_that_has_commands() {
    let known = ["Running", "TLS", "Accounts", "Backups", "Restoring", "Salvage"];
    assert_eq!(sections_with_commands(PAGE), known);
}

#[test]
fn the_unit_s_games_are_backed_up_restored_and_salvaged_as_the_page_says() {
    let mut machine = Machine::new();
    machine.follow(PAGE, "Running");
    machine.client().ok(&format!("register ann {PASSWORD}"));
    machine.run("systemctl restart fliplog");
    assert!(
        machine.follow(PAGE, "Accounts").ends_with("bob is now called robert.\nann is banned.\n")
    );

    machine.run("systemctl reload fliplog");
    machine.client().play(&["new othello", "f5", "d6"]);
    assert!(machine.follow(PAGE, "Backups").ends_with("ok: 1 game, 3 events\n"));
    machine.client().ok("new spot 3");

    let backup = machine.localise("/var/backups/2026-12-25");
    let before = contents(&backup);
    machine.follow(PAGE, "Restoring");
    assert!(machine.journal().contains("Found 1 game and 2 accounts in "));
    machine.client().refused("board 2", "unknown-game");
    machine.client().ok("new spot 4");
    assert_eq!(contents(&backup), before);

    spoil_log(&machine.localise("/var/lib/fliplog/fliplog-data"), 48..56);
    assert!(machine.follow(PAGE, "Salvage").contains("account 1: lost whole"));
    assert_eq!(machine.client().ok("games")["games"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "needs openssl"]
fn the_page_s_tls_client_reaches_its_server() {
    let mut machine = Machine::new();
    let made = make_certificate(machine.root.path());
    for (made, name) in made.iter().zip(["fullchain.pem", "privkey.pem"]) {
        fs::rename(made, machine.root.path().join(name)).unwrap();
    }
    let [serve, connect] = &commands(PAGE, "TLS")[..] else { panic!("not two lines") };
    machine.run(serve);
    let client = connect.split_once(" -connect ").unwrap().0;
    let client = format!("{client} -connect {} <typed", machine.announced("tls on "));
    fs::write(machine.root.path().join("typed"), "ping\nquit\n").unwrap();
    let screen = machine.shell(&client, machine.root.path()).output().unwrap().stdout;
    assert!(String::from_utf8(screen).unwrap().contains("\npong\n"));
}
