//! Lines on a real socket, as telnets and netcats send them.

use std::io::{Read, Write};

use rustix::process::Signal;

use crate::harness::*;

#[test]
fn replies_end_as_the_first_line_did() {
    let server = Server::start();
    assert_eq!(server.pipe("ping\n\n  \nping\r\nping"), b"pong\npong\npong\n");
    assert_eq!(server.pipe("ping\r\nping\n"), b"pong\r\npong\r\n");
    assert_eq!(server.pipe("ping\r\0"), b"pong\r\n");
    assert_eq!(server.pipe(b"\xff\xfb\x1f\xff\xfd\x01ping\n"), b"\xff\xfe\x1f\xff\xfc\x01pong\r\n");
}

#[test]
fn ctrl_c_is_answered_at_once_and_ctrl_d_closes() {
    let server = Server::start();
    let client = Client::text(server.socket());
    let (mut socket, mut answer, mut rest) = (client.socket(), [0; 3], Vec::new());
    for _ in 0..2 {
        socket.write_all(b"\xff\xf4\xff\xfd\x06").unwrap();
        socket.read_exact(&mut answer).unwrap();
        assert_eq!(answer, [0xff, 0xfc, 0x06]);
    }
    socket.write_all(b"pinh\x7fg\x1b[A\x04").unwrap();
    socket.read_to_end(&mut rest).unwrap();
    assert_eq!(rest, b"pong\r\n");
}

#[test]
fn a_command_runs_after_telnets_synch_whichever_of_its_bytes_is_urgent() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    // The last byte of a send is the urgent one.
    for (urgent, rest) in
        [(&b"ping\r\n\xff"[..], &b"\xf2ping\r\n"[..]), (b"ping\r\n\xff\xf2", b"ping\r\n")]
    {
        // All of it is there before the first read, which stops at the urgent byte.
        server.send(Signal::STOP);
        socket2::SockRef::from(client.socket()).send_out_of_band(urgent).unwrap();
        client.socket().write_all(rest).unwrap();
        server.send(Signal::CONT);
        assert_eq!([client.line().unwrap(), client.line().unwrap()], ["pong", "pong"]);
    }
}

#[test]
fn a_local_proxy_header_is_taken_whatever_family_it_names() {
    let server = Server::alone(&["--proxy-protocol"]);
    let send = |rest: &[u8]| {
        let mut client = Client::raw(server.socket());
        client.socket().write_all(&[b"\r\n\r\n\0\r\nQUIT\n", rest, b"ping\n"].concat()).unwrap();
        (client.line().unwrap(), client.line())
    };
    for local in [&b"\x20\x11\0\0"[..], b"\x20\0\0\0", b"\x20\x21\0\x02ab"] {
        assert_eq!(send(local).1.as_deref(), Some("pong"));
    }
    assert!(send(b"\x21\x11\0\0").0.starts_with("error: this port takes only a balancer"));
}

#[test]
fn a_bad_line_gets_one_error_and_the_connection_stays() {
    let server = Server::start();
    let mut client = server.client();
    client.ok(&format!("{:4096}", "ping"));
    client.refused(&format!("{:4097}", "ping"), "line-too-long");
    client.socket().write_all(b"ping\xff\n").unwrap();
    assert_eq!(client.reply().unwrap()["error"], "bad-argument");
    client.ok("ping");
}

#[test]
fn every_reply_of_a_long_pipe_arrives_before_the_close() {
    let server = Server::start();
    let output = server
        .pipe_text("style json\nnew othello\n".to_owned() + &"f5\nundo\nping\n".repeat(2_000));
    assert_eq!(output.matches("{\"ok\":true").count(), 6_002);
}

#[test]
fn the_reply_to_quit_arrives_although_input_is_unread() {
    let server = Server::start();
    for _ in 0..10 {
        assert_eq!(server.pipe_text("quit\n".to_owned() + &"ping\n".repeat(50_000)), "Goodbye.\n");
    }
}

#[test]
fn an_http_request_is_closed_before_its_body_is_read() {
    let server = Server::start();
    for path in ["/".to_owned(), "/x".repeat(5_000)] {
        let request = format!("POST {path} HTTP/1.1\r\nHost: localhost\r\n\r\nnew othello\n");
        assert!(!server.pipe_text(request).contains("Game"));
    }
    assert_eq!(server.output(&["games", "--json"]), "");
}
