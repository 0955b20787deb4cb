//! UVa files, from `fliplog judge` and through the socket.

use std::io::Write;

use crate::harness::*;

const START: &str =
    "--------\n--------\n--------\n---WB---\n---BW---\n--------\n--------\n--------\n";
const AFTER_F5: &str =
    "--------\n--------\n--------\n---WB---\n---BBB--\n--------\n--------\n--------\n";
const SPOT: &str =
    "3\n1 1 +\n1 3 +\n1 1 -\n2 2 +\n2 2 -\n3 3 +\n2\n1 1 +\n2 2 +\n1 2 +\n2 1 +\n0\n";
const SPOT_OUTPUT: &str = "Player 2 wins on move 3\nDraw\n";

fn othello() -> (String, String) {
    let file = format!("2\n{START}B\nL\nM56\nQ\n{START}W\nQ\n");
    (file, format!("(3,4) (4,3) (5,6) (6,5)\nBlack -  4 White -  1\n{AFTER_F5}\n{START}"))
}

fn as_people_save(file: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    let texts = [
        file.to_owned(),
        file.replace('\n', "\r"),
        format!("\n\n{}", file.replace('\n', " \t\n\n")),
        file.to_lowercase(),
        file.trim_end().to_owned(),
        file.trim_end_matches("0\n").to_owned(),
        format!("{file}\x1a"),
        windows.clone(),
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    texts.into_iter().map(String::into_bytes).chain(utf16).collect()
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_files_output() {
    let server = Server::start();
    for (file, expected) in [othello(), (SPOT.to_owned(), SPOT_OUTPUT.to_owned())] {
        for saved in as_people_save(&file) {
            let judged = run(&["judge"], &saved);
            assert_eq!((judged.code, &judged.stdout), (Some(0), &expected), "{saved:?}");
            assert_eq!(server.pipe_text(&saved), expected, "{saved:?}");
        }
    }
}

#[test]
fn a_bad_file_gives_the_output_so_far_and_then_the_line_and_the_cause() {
    let server = Server::start();
    for (file, expected, error) in [
        (
            format!("1\n{START}B\nM56\nM11\nQ\n"),
            "Black -  4 White -  1\n",
            "error: line 12: \"M11\" is an illegal move: it flips nothing\n",
        ),
        (
            SPOT.replace("0\n", "4\n"),
            SPOT_OUTPUT,
            "error: line 14: expected move 1 of 8, such as \"1 2 +\", but the file ends\n",
        ),
        (
            format!("\n\n{SPOT}2\n"),
            SPOT_OUTPUT,
            "error: line 16: expected the file to end after the closing 0, but found \"2\"\n",
        ),
    ] {
        let judged = run(&["judge"], file.as_bytes());
        assert_eq!(
            (judged.code, judged.stdout.as_str(), judged.stderr.as_str()),
            (Some(1), expected, error)
        );
        assert_eq!(server.pipe_text(&file), [expected, error].concat());
    }
}

#[test]
fn piped_games_are_logged_and_the_server_closes_at_the_files_end() {
    let mut server = Server::start();
    let mut plain_netcat = Client::text(server.socket());
    plain_netcat.socket().write_all(SPOT.as_bytes()).unwrap();
    assert_eq!(std::iter::from_fn(|| plain_netcat.line()).count(), 2);
    server.crash_and_restart();
    let log = server.client().log(1);
    assert_eq!(tags(&log), ["created", "moved", "moved", "moved", "finished"]);
    assert_eq!(log[0]["source"], "piped");
}

#[test]
fn a_file_that_is_typed_is_answered_line_by_line() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    client.send(&format!("1\n{START}B\nM56"));
    assert_eq!(client.line().unwrap(), "Black -  4 White -  1");
    assert_eq!(server.client().ok("board 1")["moves"], 1);
}

#[test]
fn a_person_who_types_a_games_number_is_told_how_to_join_it() {
    let server = Server::start();
    let output = server.pipe_text("7\r\nping\r\nping\r\n");
    assert!(output.ends_with("type: join 7\r\npong\r\npong\r\n"), "{output}");
}
