//! Whose limits and bans hold for a request that a reverse proxy or a local browser brings.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use serde_json::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, WebSocket};

use crate::harness::*;

struct Visitor(WebSocket<TcpStream>);

impl Visitor {
    /// As a page on `host` would. The error is the status and the body of the refusal.
    fn connect(
        socket: TcpStream,
        host: &str,
        headers: &[(&'static str, &str)],
    ) -> Result<Visitor, (u16, String)> {
        let mut request = format!("ws://{host}/ws").into_client_request().unwrap();
        request.headers_mut().insert("origin", format!("http://{host}").parse().unwrap());
        for (name, value) in headers {
            request.headers_mut().append(*name, value.parse().unwrap());
        }
        match tungstenite::client(request, socket) {
            Ok((mut socket, _)) => {
                socket.read().unwrap();
                let mut visitor = Visitor(socket);
                visitor.ask("style json");
                Ok(visitor)
            }
            Err(HandshakeError::Failure(Error::Http(response))) => {
                let body = response.body().clone().unwrap_or_default();
                Err((response.status().as_u16(), String::from_utf8(body).unwrap()))
            }
            Err(other) => panic!("{other}"),
        }
    }

    fn ask(&mut self, line: &str) -> Value {
        self.0.send(line.into()).unwrap();
        loop {
            let message = self.0.read().unwrap().into_text().unwrap();
            if message.starts_with(r#"{"ok":"#) {
                return serde_json::from_str(&message).unwrap();
            }
        }
    }

    /// It takes a name, and a moderator bans it. This returns when it has been thrown out.
    fn get_banned(mut self, server: &Server) {
        self.ask("name pest");
        let mut moderator = server.member("mod");
        server.output(&["account", "appoint", "mod"]);
        moderator.ok("moderate ban pest");
        while self.0.read().is_ok() {}
    }
}

fn forwarded(server: &Server, address: &str) -> Result<Visitor, (u16, String)> {
    Visitor::connect(open(&server.http), "club.example", &[("x-forwarded-for", address)])
}

#[track_caller]
fn assert_refused(attempt: Result<Visitor, (u16, String)>) {
    assert_eq!(attempt.err().map(|(status, _)| status), Some(503));
}

const ONE_EACH: [&str; 4] = ["--http", "127.0.0.1:0", "--max-connections-per-address", "1"];

#[test]
fn a_forwarded_request_has_the_limits_and_bans_of_the_address_that_the_proxy_names() {
    let server = Server::alone(&ONE_EACH);
    let pest = forwarded(&server, "192.0.2.1").unwrap();
    assert_refused(forwarded(&server, "192.0.2.1"));
    assert_refused(forwarded(&server, "127.0.0.1, 192.0.2.1"));
    let mut other = forwarded(&server, "192.0.2.2").unwrap();
    assert!((0..100).any(|_| other.ask("tell nobody hello")["error"] == "rate-limited"));

    pest.get_banned(&server);
    eventually("the ban is the reason", || {
        forwarded(&server, "192.0.2.1").is_ok_and(|mut it| it.ask("games")["error"] == "banned")
    });
    assert_eq!(forwarded(&server, "192.0.2.3").unwrap().ask("games")["ok"], true);
    assert_eq!(forwarded(&server, "somebody").err().unwrap().0, 400);
}

#[test]
fn a_ban_silences_the_guests_who_are_connected_from_that_address_already() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let mut second = forwarded(&server, "192.0.2.1").unwrap();
    forwarded(&server, "192.0.2.1").unwrap().get_banned(&server);
    second.ask("name pest");
    for line in ["chat I am back", "tell mod boo", &format!("register other {PASSWORD}")] {
        assert_eq!(second.ask(line)["error"], "not-allowed", "{line}");
    }
}

#[test]
fn an_address_that_is_not_trusted_cannot_name_another() {
    let server = Server::alone(&[&ONE_EACH[..], &["--trust", "none"]].concat());
    let _first = forwarded(&server, "192.0.2.1").unwrap();
    assert_refused(forwarded(&server, "192.0.2.2"));
}

#[test]
fn a_page_that_reaches_loopback_under_another_name_is_not_trusted() {
    let server = Server::alone(&ONE_EACH);
    let connect = |host| Visitor::connect(open(&server.http), host, &[]);
    let rebound = connect("other.example").unwrap();
    assert_refused(connect("other.example"));
    assert!(server.diagnostics().contains("A proxy should set X-Forwarded-For"));

    rebound.get_banned(&server);
    eventually("the ban holds", || {
        connect("other.example").is_ok_and(|mut it| it.ask("games")["error"] == "banned")
    });
    let _local = [connect("localhost:8080").unwrap(), connect(&server.http).unwrap()];
    server.client().ok("ping");
}

#[test]
#[ignore = "needs nginx"]
fn behind_the_nginx_of_the_manual_a_ban_holds_for_one_address_and_not_another() {
    let server = Server::alone(&["--http", "127.0.0.1:0", "--trust", "127.0.0.1"]);
    let manual = include_str!("../../docs/browser.md");
    let location = manual.split_once("```nginx\n").unwrap().1.split_once("```").unwrap().0;
    let location = location.replace("127.0.0.1:8080", &server.http);
    let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let (home, file) = (server.scratch(""), server.scratch("nginx.conf"));
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {home}/{kind};"))
        .concat();
    let config = format!(
        "daemon off; master_process off; pid {home}/nginx.pid; error_log stderr; events {{}}
         http {{ access_log off; {temporary} server {{ listen {front}; {location} }} }}"
    );
    std::fs::write(&file, config).unwrap();
    let _nginx = Program::start(Command::new("/usr/sbin/nginx").args(["-c", &file]));
    eventually("nginx listens", || TcpStream::connect(&front).is_ok());

    let connect =
        |own, headers: &[_]| Visitor::connect(open_from(own, &front), "club.example:81", headers);
    connect([127, 0, 0, 2], &[]).unwrap().get_banned(&server);
    let is_banned =
        |headers: &[_]| connect([127, 0, 0, 2], headers).unwrap().ask("games")["error"] == "banned";
    assert!(is_banned(&[]));
    for disguise in ["127.0.0.1", "127.0.0.3"] {
        assert!(is_banned(&[("x-forwarded-for", disguise)]));
        let by_another_header = connect([127, 0, 0, 2], &[("x-real-ip", disguise)]);
        assert!(!by_another_header.is_ok_and(|mut visitor| visitor.ask("games")["ok"] == true));
    }
    assert_eq!(connect([127, 0, 0, 3], &[]).unwrap().ask("new othello")["game"], 1);
    assert_eq!(get(&front, "/").0, 200);
}
