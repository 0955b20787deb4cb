//! The screen for somebody who knows no command: only arrows, Tab, Space, Enter and Esc are pressed.

use crate::harness::*;

const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const ESCAPE: &str = "\x1b";

fn shows(terminal: &Terminal, text: &str) -> bool {
    terminal.screen().contents().contains(text)
}

/// Presses a row of the lobby's lists.
fn choose(terminal: &Terminal, row: &str) {
    let (wanted, _) = terminal.see(row);
    let pointer = |screen: &vt100::Screen| {
        (0..24).find(|&row| screen.cell(row, 30).is_some_and(|cell| cell.contents() == ">"))
    };
    terminal.press("\t");
    let mut at = terminal.wait("a chosen row", pointer);
    while at < wanted {
        terminal.press(DOWN);
        at = terminal.wait("the next row", |screen| pointer(screen).filter(|&row| row > at));
    }
    terminal.press("\r");
}

fn from_a_lesson_to_a_puzzle(server: &Server, terminal: &Terminal) {
    choose(terminal, "Lesson 1: A first flip");
    terminal.see("You are Black. Put down a disc");
    terminal.press("\t\r");
    terminal.see("Solved. The trapped disc");
    terminal.press("\r");
    terminal.see("Lesson 2 of 8");
    terminal.press("\t\r");
    terminal.see("Another move flips 3");
    terminal.press(ESCAPE);
    terminal.see("Lesson 2: Several lines at once");

    choose(terminal, "Beat the bot at level 1");
    terminal.see("Tab chooses a marked square");
    let mut referee = server.client();
    for _ in 0..3 {
        terminal.see("Your move, Black");
        let moves = referee.ok("board 1")["moves"].as_u64().unwrap();
        terminal.press("\t\r");
        terminal.see(&format!("{:2}. ", moves + 2));
    }
    terminal.press(format!(" {RIGHT}{RIGHT}\r"));
    terminal.see("Enter resigns");
    terminal.press("\r");
    terminal.see("You resigned");
    terminal.press(format!("\t{RIGHT}{RIGHT}\r"));
    terminal.see("Replay of game 1");
    terminal.see("Review ");
    terminal.press(ESCAPE);
    terminal.see("you lost");

    choose(terminal, "A puzzle, level 1");
    terminal.see("just one move wins");
    while !shows(terminal, "Solved.") {
        terminal.press(" \r");
        terminal.see("Try ");
        terminal.press("\r");
        terminal.see_no("Try ");
    }
    terminal.see("You win by");
}

#[test]
fn keys_alone_lead_through_a_lesson_a_game_its_review_and_a_puzzle() {
    let server = Server::start();
    from_a_lesson_to_a_puzzle(&server, &Terminal::open(&server));
}

#[test]
#[ignore = "needs ssh"]
fn over_ssh_keys_alone_lead_through_a_lesson_a_game_its_review_and_a_puzzle() {
    let server = Server::alone(&["--ssh", "127.0.0.1:0"]);
    from_a_lesson_to_a_puzzle(&server, &Terminal::run(&server.ssh("guest", &[])));
}

#[test]
fn a_move_made_ahead_is_played_in_its_turn_unless_it_is_taken_back() {
    let server = Server::start();
    let mut ann = server.client();
    ann.ok("new othello vs anyone");
    let terminal = Terminal::open(&server);
    terminal.enter("join 1");
    terminal.see("Waiting for Black");
    terminal.enter("f6");
    terminal.see("Then you play f6");
    terminal.press(ESCAPE);
    terminal.see_no("Then you play");
    terminal.enter("d6");
    terminal.see("Then you play d6");
    ann.ok("f5");
    terminal.see(" 2. d6");

    terminal.enter("a1");
    terminal.see("Then you play a1");
    ann.ok("c3");
    terminal.see("You cannot play a1");
    assert_eq!(ann.ok("board")["moves"], 3);
}

#[test]
fn a_pass_is_not_said_before_the_move_that_forces_it_is_shown() {
    let server = Server::start();
    let mut ann = server.client();
    ann.ok("new othello vs anyone as white");
    let terminal = Terminal::open(&server);
    terminal.enter("join 1");
    for (index, pair) in TO_A_PASS.chunks(2).enumerate() {
        terminal.see("Your move");
        terminal.enter(pair[0]);
        terminal.see(&format!("{}. {}", 2 * index + 1, pair[0]));
        ann.ok(pair[1]);
    }
    terminal.see("had no move and passed");
    assert!(shows(&terminal, "8. c1"));
}
