//! Runs the commands of `docs/hosting.md`, with the package's own files, and builds the package.

// The page is for systemd and GNU's tools.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::process::{Command, Stdio};

use crate::damage::contents;
use crate::harness::machine::{Machine, commands, sections_with_commands};
use crate::harness::*;

const PAGE: &str = include_str!("../../docs/hosting.md");

fn open_club() -> Machine {
    let mut machine = Machine::new();
    assert!(machine.follow(PAGE, "Install").contains("Server    running, with 0 connections"));
    machine.follow(PAGE, "Open the doors");
    machine
}

/// A backup is named by its second.
fn wait_for_next_second() {
    std::thread::sleep(std::time::Duration::from_secs(1));
}

#[test]
fn these_tests_know_every_section_that_has_commands() {
    let known = [
        "Install",
        "Open the doors",
        "HTTPS",
        "Look after it",
        "Backups",
        "Restore",
        "Forget a member",
    ];
    assert_eq!(sections_with_commands(PAGE), known);
}

#[test]
fn a_club_is_opened_backed_up_restored_and_rid_of_a_member_as_the_page_says() {
    let mut machine = open_club();
    machine.announced("ssh on ");
    let mut visitor = machine.client();
    assert_has(
        &visitor.ok("motd"),
        serde_json::json!({"club": "Our Othello Club", "motd": ["We meet on Fridays at eight."]}),
    );
    let said = machine.follow(PAGE, "Look after it");
    assert_eq!(visitor.notice("announcement")["text"], "The server restarts at nine.");
    let password = said.lines().next().unwrap().rsplit(' ').next().unwrap();
    let mut ann = machine.client();
    assert_eq!(ann.ok(&format!("login ann {password}"))["moderator"], true);
    ann.play(&["new othello", "say Call 555-0100"]);

    let backups = machine.localise("/var/backups/fliplog");
    for day in 10..30 {
        fs::create_dir(format!("{backups}/2020-01-{day}T040000")).unwrap();
    }
    assert!(machine.follow(PAGE, "Backups").ends_with("ok: 1 game, 2 events\n"));
    let mut kept =
        Vec::from_iter(fs::read_dir(&backups).unwrap().map(|it| it.unwrap().file_name()));
    kept.sort();
    assert_eq!((kept.len(), kept[0].to_str()), (15, Some("2020-01-17T040000")));
    assert!(machine.run("fliplogctl status").contains(&format!(" ago, to {backups}/")));

    ann.ok("new spot 3");
    machine.follow(PAGE, "Restore");
    machine.client().refused("board 2", "unknown-game");

    wait_for_next_second();
    machine.follow(PAGE, "Forget a member");
    assert_eq!(machine.client().log(1)[1]["text"], "(erased)");
    machine.run("systemctl stop fliplog");
    for (file, bytes) in contents(&machine.localise("/var/lib/fliplog/fliplog-data")) {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("555-0100") && !text.contains("\"ann\""), "{file:?}");
    }
}

#[test]
#[ignore = "needs caddy and curl"]
fn the_page_s_caddyfile_serves_the_club_over_https_and_keeps_its_metrics_private() {
    let mut machine = open_club();
    let http = machine.announced("http on ");
    let [write, reload] = &commands(PAGE, "HTTPS")[..] else { panic!("not two commands") };
    assert_eq!(reload, "systemctl reload caddy");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let site = format!("club.example.org:{port}");
    // With these, Caddy signs for the name itself, and touches nothing outside the machine's root.
    let options = "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n";
    let write = write.replace("club.example.org", &format!("{options}{site}"));
    machine.run(&write.replace("127.0.0.1:8080", &http));
    let mut caddy = machine.shell("caddy run --config /etc/caddy/Caddyfile", machine.root.path());
    for variable in ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"] {
        caddy.env(variable, machine.root.path());
    }
    let _caddy = Program::start(caddy.stderr(Stdio::null()));

    let fetch = |path: &str| {
        let authority = machine.root.path().join("caddy/pki/authorities/local/root.crt");
        let mut curl = Command::new("curl");
        curl.args([
            "--silent",
            "--noproxy",
            "*",
            "--resolve",
            &format!("{site}:127.0.0.1"),
            "--cacert",
        ]);
        let fetched = curl.arg(authority).arg(format!("https://{site}{path}")).output().unwrap();
        String::from_utf8(fetched.stdout).unwrap()
    };
    eventually("the page comes", || fetch("/").contains("<title>Our Othello Club</title>"));
    assert!(!fetch("/metrics").contains("fliplog_connections"));
}

#[test]
#[ignore = "needs dpkg-dev"]
fn the_package_has_the_program_its_units_options_manual_and_completions() {
    let target = tempfile::TempDir::new().unwrap();
    let mut build = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/build-deb"));
    let built = build.arg(BINARY).env("CARGO_TARGET_DIR", target.path()).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let package = String::from_utf8(built.stdout).unwrap();
    let ask = |question: &str| {
        let answer = Command::new("dpkg-deb").args([question, package.trim()]).output().unwrap();
        String::from_utf8(answer.stdout).unwrap()
    };
    let fields = ask("--field");
    assert!(
        fields.contains(concat!("Version: ", env!("CARGO_PKG_VERSION")))
            && fields.contains("libc6")
    );
    let listing = ask("--contents");
    for file in [
        "usr/bin/fliplog",
        "usr/sbin/fliplogctl",
        "etc/fliplog/fliplog.toml",
        "system/fliplog.service",
        "system/fliplog-backup.timer",
        "man1/fliplog-account-erase.1.gz",
        "bash-completion/completions/fliplog",
        "docs/hosting.md",
    ] {
        assert!(listing.contains(&format!("{file}\n")), "{file}: {listing}");
    }
}
