//! How the full screen opens and closes, and what it makes of a link that changes, drops or stalls.

use std::io::{Read, Write};

use rustix::process::Signal;

use crate::harness::*;

const OFFER: &[u8] = b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f";

#[test]
fn a_client_that_refuses_or_is_silent_gets_one_refusal_and_stays_in_lines() {
    let server = Server::start();
    let piped = server.pipe("style json\nscreen\nname ann\n");
    let (before, after) = piped.split_at(piped.iter().position(|&byte| byte == 0xff).unwrap());
    let replies = json_lines(std::str::from_utf8(after.strip_prefix(OFFER).unwrap()).unwrap());
    assert_eq!((before, replies.len()), (&b"{\"ok\":true}\n"[..], 2));
    assert_eq!((&replies[0]["error"], &replies[1]["name"]), (&"not-allowed".into(), &"ann".into()));

    for (answer, withdrawal) in
        [(&b""[..], &b""[..]), (b"\xff\xfd\x01\xff\xfe\x03", b"\xff\xfc\x01")]
    {
        let client = Client::text(server.socket());
        let (mut socket, mut offer, mut rest) = (client.socket(), [0; 9], Vec::new());
        socket.write_all(b"screen\n").and_then(|()| socket.read_exact(&mut offer)).unwrap();
        socket.write_all(&[answer, b"ping\nquit\n"].concat()).unwrap();
        socket.read_to_end(&mut rest).unwrap();
        assert_eq!(
            rest.iter().filter(|&&byte| byte >= 0xfc || byte == 1).copied().collect::<Vec<_>>(),
            withdrawal
        );
        let text = String::from_utf8_lossy(&rest).replace('\r', "");
        assert_eq!(text.matches("error: The screen needs telnet or ssh").count(), 1, "{text}");
        assert!(text.ends_with("pong\nGoodbye.\n") && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn a_dumb_terminal_is_told_why_not_and_gets_its_echo_back() {
    let server = Server::start();
    let agreement = b"\xff\xfd\x01\xff\xfd\x03\xff\xfc\x1f\xff\xfb\x18";
    let typed = [&b"screen\r\n"[..], agreement, b"\xff\xfa\x18\x00DUMB\xff\xf0", b"ping\r\n"];
    let output = server.pipe(typed.concat());
    assert!(output.windows(3).any(|bytes| bytes == b"\xff\xfc\x01"));
    let text = String::from_utf8_lossy(&output);
    assert!(
        text.contains("dumb") && text.ends_with("pong\r\n") && !text.contains('\x1b'),
        "{text}"
    );
}

#[test]
fn lines_typed_before_it_has_opened_get_their_own_replies() {
    let server = Server::start();
    let screen = Terminal::typing_ahead(Client::text(server.socket()), true, "new othello\rf5\r");
    screen.see(" 1. f5");
    screen.enter("d6");
    screen.see(" 2. d6");
    screen.see_board(&server.client().ok("board 1")["board"]);
}

#[test]
fn the_greeting_names_the_screen_and_negotiates_nothing() {
    let server = Server::start();
    let greeting = Client::raw(server.socket()).line().unwrap();
    assert!(greeting.contains(" screen ") && greeting.len() <= 80);
}

#[test]
fn every_way_out_leaves_the_terminal_as_it_was_with_the_way_back() {
    let mut server = Server::alone(&[]);
    for (game, way_out) in (1..).zip(["quit\r", "\x04", "\x03\x03", ""]) {
        let mut screen = Terminal::open(&server);
        screen.enter("new othello");
        let key = screen.after(&format!("Come back: resume {game} "));
        screen.press(way_out);
        if way_out.is_empty() {
            assert_eq!(server.signal(Signal::TERM), Some(0));
        }
        let left = screen.closed();
        assert!(
            left.contains(&format!("resume {game} {key}")) && !left.contains("Moves"),
            "{left}"
        );
    }
}

#[test]
fn a_lobby_that_refreshes_by_itself_is_still_idle() {
    let server = Server::with(&["--idle-timeout", "3"]);
    assert!(Terminal::open(&server).closed().contains("You have been idle"));
}

#[test]
fn it_follows_a_resize_to_any_size() {
    let server = Server::start();
    let (screen, mut other) = (Terminal::open(&server), server.client());
    screen.enter("new othello clock 5+0\rf5d6c3");
    screen.see(" 3. c3");
    let board = other.ok("board 1")["board"].clone();
    let height = || screen.square(8, (8, 1)).0 - screen.square(8, (7, 1)).0;
    for (columns, rows, rows_a_square) in
        [(120, 40, 3), (80, 23, 2), (200, 60, 5), (40, 20, 1), (80, 24, 2)]
    {
        screen.resize(1, 1);
        screen.resize(columns, rows);
        screen.wait("the command line", |it| (it.cursor_position() == (rows - 1, 2)).then_some(()));
        screen.wait("Black's clock", |it| {
            ["5:00", "4:5"].into_iter().find(|time| it.contents().contains(time))
        });
        if columns >= 80 {
            screen.see_board(&board);
        }
        eventually("the board has its size", || height() == rows_a_square);
    }
}

#[test]
fn after_a_dropped_link_the_key_on_the_screen_brings_the_game_back() {
    let server = Server::start();
    let (first, mut bob) = (Terminal::open(&server), server.client());
    bob.ok("new othello vs anyone as white");
    first.enter("join 1\rf5\rsay back soon");
    first.see("guest: back soon");
    let way_back = first.after("Come back: ");
    drop(first);
    bob.notice("left");
    bob.ok("d6");

    let second = Terminal::open(&server);
    second.enter(&way_back);
    bob.notice("returned");
    for kept in [" 1. f5", " 2. d6", "guest: back soon", "Your move, Black", &way_back] {
        second.see(kept);
    }
    second.see_board(&bob.ok("board")["board"]);
    drop(bob);
    second.see("(away)");
    server.client().ok(&way_back);
    second.see("Another connection took your seat");
    second.see("Play the bot");
}

/// Each Ctrl-L then draws a large screen, which soon fills the socket.
fn stop_reading(screen: &Terminal) {
    screen.resize(200, 60);
    screen.emulator().is_reading = false;
}

#[test]
fn a_slow_reader_holds_up_nobody_and_then_sees_the_game_as_it_is() {
    let server = Server::start();
    let (screen, mut pair) = (Terminal::open(&server), Pair::start(&server));
    screen.enter("watch 1");
    screen.see("Watching game 1");
    stop_reading(&screen);
    for played in random_game(3) {
        screen.press("\x0c");
        pair.play(&[played]);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    screen.emulator().is_reading = true;
    screen.see("Game over");
    screen.see_board(&pair.black.ok("board")["board"]);
}

#[test]
fn one_that_never_reads_is_dropped() {
    let server = Server::with(&["--stall-timeout", "1"]);
    let (screen, mut bob) = (Terminal::open(&server), server.client());
    bob.ok("new othello vs anyone");
    screen.enter("join 1");
    screen.see("Waiting for Black");
    stop_reading(&screen);
    eventually("its opponent is told", || {
        screen.press("\x0c");
        bob.ok("ping");
        bob.notices.iter().any(|notice| notice["notice"] == "left")
    });
}
