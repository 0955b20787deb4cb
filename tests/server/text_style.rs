//! What a stranger must be able to read off the screen.

use crate::harness::*;

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
    assert!(text.lines().all(|line| line.len() <= 80), "too wide:\n{text}");
}

#[test]
fn replies_begin_with_the_uva_lines() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    client.say("new othello");
    assert!(client.say("L").starts_with("(3,4) (4,3) (5,6) (6,5)\n"));
    assert!(client.say("M56").starts_with("Black -  4 White -  1\n"));
    assert!(client.say("Q").starts_with("--------\n--------\n--------\n---WB---\n---BBB--\n"));
    client.say("new spot 2\n1 1 +\n1 2 +");
    let loss = client.say("1 1 -");
    assert!(loss.starts_with("Player 2 wins on move 3\n"));
    assert_says(&loss, &["repeated the pattern of move 1, turned 90 degrees clockwise"]);
}

#[test]
fn two_strangers_are_told_each_next_step() {
    let server = Server::alone(&[]);
    let (mut ann, mut bob) = (Client::text(server.socket()), Client::text(server.socket()));
    let way_back = format!("resume 1 {BLACK_KEY}");
    assert_says(
        &ann.say(&format!("name ann\nnew othello vs anyone key {BLACK_KEY}")),
        &["type: join 1", &way_back],
    );
    assert_says(&bob.say("games"), &["ann - ?", "join 1"]);
    assert_says(&bob.say("join 1"), &["You are White, against ann", "Waiting for Black (ann)"]);
    assert_says(&ann.say("f5"), &["Your move, Black. Type one of: d3 c4 f5 e6", "You played f5"]);
    assert_says(&ann.say("undo"), &["withdraw"]);
    assert_says(
        &bob.say("help"),
        &[" 5  .  .  .  B  B [B]", " 6  .  .  .  *  .  *", "offers an undo", "\"accept\""],
    );
    assert_says(&ann.say("Q"), &[&way_back]);
    assert_says(&ann.say(&format!("{way_back}\nquit")), &[&way_back, "Goodbye"]);
}

#[test]
fn the_largest_spot_board_fits_a_terminal() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    client.say("new spot 50\n25 50 +");
    let screen = client.say("7 12 +");
    assert_says(&screen, &[" 7 ..... ..... .@...", "..... ....O\n", "(rows 8 to 24 are empty)"]);
    assert!(screen.lines().count() < 24);
}

#[test]
fn colour_is_sent_only_on_request() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    assert!(!client.say("new othello").contains('\x1b'));
    assert!(client.say("color on\nboard").contains("\x1b[0m"));
    assert!(!client.say("colour off\nboard").contains('\x1b'));
}

#[test]
fn every_command_in_the_help_has_help_of_its_own() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    for topic in "replay next back goto steps auto pause fork export explore new join resume watch games game L Q board log undo draw accept decline withdraw resign name color style ping help quit othello spot move".split(' ') {
        let help = client.say(&format!("help {topic}"));
        assert!(!help.starts_with("error"), "{help}");
        assert_says(&help, &["\n"]);
    }
}
