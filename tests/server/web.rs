//! The HTTP port with no browser: its files, its guards, and the protocol over a WebSocket.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::Duration;

use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, WebSocket};

use crate::harness::*;

/// The error is the status with which it was refused.
fn connect(server: &Server, origin: Option<&str>) -> Result<WebSocket<TcpStream>, u16> {
    let mut request = format!("ws://{}/ws", server.http).into_client_request().unwrap();
    request.headers_mut().extend(origin.map(|it| {
        ("origin".parse::<tungstenite::http::HeaderName>().unwrap(), it.parse().unwrap())
    }));
    match tungstenite::client(request, open(&server.http)) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
        Err(other) => panic!("{other}"),
    }
}

fn read(socket: &mut WebSocket<TcpStream>) -> String {
    socket.read().unwrap().into_text().unwrap().to_string()
}

/// The whole response, to a browser that has the file with the tag `known`.
fn fetch(server: &Server, path: &str, known: &str) -> String {
    let (mut socket, mut response) = (open(&server.http), String::new());
    write!(socket, "GET {path} HTTP/1.0\r\nIf-None-Match: {known}\r\n\r\n").unwrap();
    socket.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn every_file_of_the_page_is_served_under_a_strict_policy() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/web/page");
    for folder in ["js", "css"] {
        for file in std::fs::read_dir(format!("{root}/{folder}")).unwrap().map(Result::unwrap) {
            let (name, text) = (
                file.file_name().into_string().unwrap(),
                std::fs::read_to_string(file.path()).unwrap(),
            );
            assert!(
                name == "types.js" || server.get(&format!("/page/{folder}/{name}")) == (200, text),
                "{name}"
            );
        }
    }
    assert_eq!(
        ["/", "/games/7", "/page/../Cargo.toml", "/else"].map(|path| server.get(path).0),
        [200, 200, 404, 404]
    );
    let (mut socket, mut response) = (open(&server.http), String::new());
    socket.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    socket.read_to_string(&mut response).unwrap();
    assert!(response.contains("content-security-policy: default-src 'none'; script-src 'self';"));
    assert!(
        response.contains(&format!("content=\"{}\"", server.address.split_once(':').unwrap().1))
    );
}

#[test]
fn only_the_files_that_the_document_names_may_be_kept() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let document = server.get("/").1;
    let script = document.split('"').find(|it| it.ends_with("/js/main.js")).unwrap();
    for (path, life) in [
        (script, "max-age=31536000, immutable"),
        ("/page/v00000000/js/main.js", "no-cache"),
        ("/page/js/main.js", "no-cache"),
        ("/", "no-cache"),
    ] {
        let response = fetch(&server, path, "\"old\"");
        assert!(response.contains(" 200 OK\r\n"), "{path}");
        assert!(response.contains(&format!("cache-control: {life}\r\n")), "{path}");
    }
}

#[test]
fn a_file_is_not_sent_again_for_a_weak_or_listed_tag() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let get = |known: &str| fetch(&server, "/page/icon.svg", known);
    let first = get("\"old\"");
    let tag = first.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    for (known, status) in [
        (tag, "304"),
        (&format!("W/{tag}"), "304"),
        (&format!("\"old\", W/{tag}"), "304"),
        (&format!("\"old\"\r\nIf-None-Match: {tag}"), "304"),
        ("*", "304"),
        ("W/\"old\"", "200"),
        (tag.trim_matches('"'), "200"),
    ] {
        assert_eq!(get(known).split(' ').nth(1), Some(status), "{known}");
    }
}

#[test]
fn a_websocket_from_another_origin_is_refused() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    for origin in [
        "http://elsewhere.example",
        "null",
        "http://127.0.0.1:1",
        &format!("http://{}.example", server.http),
    ] {
        assert_eq!(connect(&server, Some(origin)).err(), Some(403), "{origin}");
    }
    assert!(connect(&server, Some(&format!("http://{}", server.http))).is_ok());
}

#[test]
#[ignore = "takes long"]
fn heavy_a_quiet_websocket_is_pinged_and_goes_on() {
    let server = Server::alone(&["--http", "127.0.0.1:0"]);
    let mut socket = connect(&server, None).unwrap();
    read(&mut socket);
    assert!(socket.read().unwrap().is_ping());
    socket.send("ping".into()).unwrap();
    assert_eq!(read(&mut socket), "pong");
}

#[test]
fn a_websocket_has_the_same_protocol_and_limits_as_tcp() {
    let mut server = Server::alone(&[
        "--http",
        "127.0.0.1:0",
        "--trust",
        "none",
        "--max-connections-per-address",
        "2",
    ]);
    let (mut socket, mut black) = (connect(&server, None).unwrap(), server.client());
    assert!(read(&mut socket).starts_with("fliplog 1 "));
    assert_eq!(connect(&server, None).err(), Some(503));
    black.ok("new othello vs anyone");
    for message in ["style json\r\n\r\njoin 1\n", &"x".repeat(5_000)] {
        socket.send(message.into()).unwrap();
    }
    let lines: Vec<_> = (0..4).flat_map(|_| json_lines(&read(&mut socket))).collect();
    assert_eq!((&lines[2]["seat"], &lines[3]["error"]), (&"white".into(), &"line-too-long".into()));
    black.ok("f5");
    assert!(
        read(&mut socket).starts_with(r#"{"event":"moved""#)
            && read(&mut socket).starts_with(r#"{"notice":"turn""#)
    );
    drop(black);
    read(&mut socket);
    server.stop();
    assert_eq!(read(&mut socket), r#"{"notice":"shutdown"}"#);
}

#[test]
fn a_move_is_spared_the_round_trip_up_to_a_bound() {
    for (lag, credits) in [(200, 200..=400), (600, 400..=400)] {
        let server = Server::alone(&["--http", "127.0.0.1:0"]);
        let (mut socket, mut black) = (connect(&server, None).unwrap(), server.client());
        black.play(&["new othello vs anyone clock 5+0"]);
        socket.send("style json\njoin 1".into()).unwrap();
        // The pong goes out with the next read.
        while !socket.read().unwrap().is_ping() {}
        sleep(Duration::from_millis(lag));
        while !read(&mut socket).contains("\"key\"") {}
        black.ok("f5");
        sleep(Duration::from_millis(lag));
        socket.send("d6".into()).unwrap();
        black.notice("turn");
        black.notice("turn");
        let log = black.log(1);
        let [before, at, spent] =
            [&log[2]["at"], &log[3]["at"], &log[3]["spent_ms"]].map(|it| it.as_u64().unwrap());
        assert!(credits.contains(&(at - before - spent)), "{log:?}");
        assert_eq!(server.output(&["verify"]), "ok: 1 game, 4 events\n");
    }
}
