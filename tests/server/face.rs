//! The club's name and notice, closed registration, and a server with no plain listener.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::json;

use crate::harness::*;

#[test]
fn the_name_is_in_the_greeting_on_the_screen_and_as_text_in_the_page() {
    let server = Server::with(&["--name", " Café  <b>\"220\" ", "--http", "127.0.0.1:0"]);
    let greeting = Client::raw(server.socket()).line().unwrap();
    assert!(greeting.starts_with("fliplog 1 Café <b>\"220\". Type: screen"), "{greeting}");
    Terminal::open(&server).see("<b>\"220\"   Lobby");
    assert!(server.get("/").1.contains("<title>Café &lt;b&gt;&quot;220&quot;</title>"));
    for name in ["", "\x1b[2J", &"x".repeat(41)] {
        assert_eq!(run(&["serve", "--name", name], b"").code, Some(2));
    }
}

#[test]
fn the_notice_is_read_as_it_was_saved_and_again_at_sighup_unless_it_is_bad() {
    let server = Server::unstarted();
    let file = server.scratch("motd");
    let utf_16 = "\u{feff}\r\nClub night: Friday, 7 €\r\n\r\n  Be kind. \r\n\r\n".encode_utf16();
    fs::write(&file, Vec::from_iter(utf_16.flat_map(u16::to_le_bytes))).unwrap();
    let mut server = server.flagged(&["--motd", &file]);
    server.launch();
    assert!(Client::raw(server.socket()).line().unwrap().starts_with("fliplog 1 Type: motd | "));
    let mut client = server.client();
    assert_eq!(client.ok("motd")["motd"], json!(["Club night: Friday, 7 €", "", "  Be kind."]));
    Terminal::open(&server).see("Be kind.");

    for (text, why) in [("\n\x1b[2J", "motd: line 2: "), (&"x\n".repeat(21), "20 lines at most")] {
        fs::write(&file, text).unwrap();
        server.send(Signal::HUP);
        eventually("the fault is named", || server.diagnostics().contains(why));
    }
    assert_eq!(client.ok("motd")["motd"][2], "  Be kind.");
    fs::write(&file, "Moved to Monday").unwrap();
    server.send(Signal::HUP);
    eventually("it is read again", || client.ok("motd")["motd"] == json!(["Moved to Monday"]));
}

#[test]
fn with_registration_closed_the_operator_makes_accounts_and_guests_play() {
    let server = Server::with(&["--registration", "closed"]);
    let mut client = server.guest("ann");
    client.refused(&format!("register ann {PASSWORD}"), "not-allowed");
    client.play(&["new othello", "f5"]);
    let added = server.output(&["account", "add", "Bob"]);
    let password = added.strip_prefix("Bob is registered, with the password ").unwrap().trim();
    assert_eq!(server.client().ok(&format!("login bob {password}"))["name"], "Bob");
    assert!(server.run(&["account", "add", "bob"]).stderr.contains("taken"));
    assert!(!server.diagnostics().contains(password));
}

#[test]
fn the_plain_listener_can_be_turned_off_if_there_is_another_way_in() {
    let scratch = Server::unstarted();
    let serve = ["serve", "--listen", "none", "--data", &scratch.data];
    assert!(run(&serve, b"").stderr.contains("nobody could connect"));
    let mut command = Command::new(BINARY);
    command
        .args(serve)
        .args(["--http", "127.0.0.1:0"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = Program::start(&mut command);
    let first = BufReader::new(server.take_stdout()).lines().next().unwrap().unwrap();
    let page = get(first.strip_prefix("http on ").unwrap(), "/").1;
    assert!(page.contains("<meta name=\"telnet-port\" content=\"\" />"));
}
