//! What the full screen shows, and what its keys do.

use serde_json::json;

use crate::harness::*;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

/// The screen has Black in game 1.
fn against_bob(server: &Server, options: &str) -> (Terminal, Client) {
    let (ann, mut bob) = (Terminal::open(server), server.guest("bob"));
    ann.enter(&format!("name ann\rnew othello vs anyone {options}"));
    ann.see("Waiting for an opponent");
    bob.ok("join 1");
    ann.see("Your move, Black");
    (ann, bob)
}

#[test]
fn enter_alone_takes_a_stranger_to_a_first_move_against_the_bot() {
    let server = Server::start();
    let screen = Terminal::open(&server);
    screen.press("\r");
    screen.see("Your move, Black");
    screen.press("\r\r");
    screen.see(" 1. d3");
    screen.see(" 2. ");
    screen.see_board(&server.client().ok("board 1")["board"]);
}

#[test]
fn a_move_is_made_by_arrows_by_mouse_or_by_typing() {
    let server = Server::start();
    let (ann, mut bob) = against_bob(&server, "");
    // The first arrow shows the cursor, on d3.
    ann.press([UP, DOWN, DOWN, RIGHT, RIGHT, RIGHT, LEFT, "\r"].concat());
    assert_eq!(bob.event("moved")["move"], "f5");
    bob.ok("d6");
    ann.see(" 2. d6");
    ann.click(ann.square(8, (3, 3)));
    ann.see(" 3. c3");
    bob.ok("d3");
    ann.see(" 4. d3");
    ann.enter("a1");
    ann.see("error:");
    ann.enter("c4");
    ann.see("Waiting for White (bob)");
    ann.see_no("error:");
    ann.see_board(&bob.ok("board")["board"]);
}

#[test]
fn with_no_colour_or_unicode_the_marks_are_still_there() {
    let server = Server::start();
    let mut lines = Client::text(server.socket());
    lines.say("name ann");
    lines.say(&format!("new othello key {BLACK_KEY}"));
    lines.say("f5");
    // It brings its name, its game and its key along.
    let screen = Terminal::from_lines(lines, false);
    screen.see(&format!("resume 1 {BLACK_KEY}"));
    screen.see("Black ann");
    screen.enter("color off");
    screen.see(" 4 |   |   |   | W | B | * |   |   |");
    screen.see(" 5 |   |   |   | B |(B)|[B]|   |   |");
    screen.see(" 1. f5");
    screen.emulator().received.clear();
    screen.enter("say grüß\r\x0cd6");
    screen.see("ann: gr??");
    screen.see(" 5 |   |   | * |(W)| B | B |   |   |");
    let received = String::from_utf8(screen.emulator().received.clone()).unwrap();
    assert!(received.is_ascii() && !received.contains(";5;"), "{received:?}");
}

#[test]
fn news_has_its_places_and_leaves_a_half_typed_line_alone() {
    let server = Server::start();
    let (ann, mut bob) = against_bob(&server, "");
    ann.enter("f5");
    ann.press(format!("say good lck{LEFT}{LEFT}"));
    let (line, board) = (ann.see("> say good lck"), ann.square(8, (1, 1)));
    bob.notice("turn");
    bob.play(&["d6", "say hello there", "draw"]);
    bob.ok("tell ann psst");
    for news in [" 2. d6", "bob: hello there", "White (bob) offers a draw.", "bob tells you: psst"]
    {
        ann.see(news);
    }
    assert_eq!((ann.see("> say good lck"), ann.square(8, (1, 1))), (line, board));
    ann.wait("the cursor", |screen| (screen.cursor_position() == (23, 12)).then_some(()));
    ann.enter("u");
    ann.see("ann: good luck");
    ann.click(ann.see(" accept "));
    ann.see("a draw was agreed");
    ann.press("\x10\x10");
    ann.see("> f5");
}

#[test]
fn a_password_is_never_sent_back_even_from_the_history() {
    let server = Server::start();
    let screen = Terminal::open(&server);
    screen.press("register ann zqzq zqzq");
    screen.see("> register ann *********");
    screen.press("\r");
    screen.see("Welcome, ann");
    screen.press("\x10");
    screen.see("> register ann");
    screen.enter("\x15logout");
    screen.see("You are logged out");
    screen.enter("logn ann zqzq zqzq\rlogin ann");
    screen.see("Now type the password");
    screen.enter("zqzq zqzq");
    screen.see("Welcome back, ann");
    for line in ["> login ann", "> logn ann"] {
        screen.press("\x10");
        screen.see(line);
    }
    screen.see_no("ann **");
    assert!(!String::from_utf8_lossy(&screen.emulator().received).contains("zq"));
}

#[test]
fn the_clock_of_the_side_to_move_ticks_until_its_flag_falls() {
    let server = Server::start();
    let (ann, _bob) = against_bob(&server, "clock 0.05+0");
    let face = || ann.after("0:0").parse::<f64>().unwrap();
    let first = face();
    eventually("the clock runs", || face() < first);
    ann.see("You ran out of time");
    assert_eq!((ann.see("0:00.0").0, ann.see("0:03.0").0), (1, 2));
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let server = Server::on_files();
    let record = server.scratch("game.pgn");
    std::fs::write(
        &record,
        "[Black \"a\x1b]0;owned\x07\"]\n[White \"b\u{9b}2J字\"]\n\n1. f5 d6 *\n",
    )
    .unwrap();
    server.output(&["import", &record]);
    let screen = Terminal::open(&server);
    screen.enter("replay 1");
    screen.see("]0;owned");
    screen.enter("x\u{9b}2J\u{202e}\x1b]0;owned\x07");
    screen.see("error:");
    let received = String::from_utf8(screen.emulator().received.clone()).unwrap();
    assert!(!received.contains("\x1b]") && !received.contains(['\x07', '\u{9b}', '\u{202e}']));
}

#[test]
fn a_muted_player_is_not_heard_even_in_the_chat_from_before() {
    let server = Server::start();
    let (ann, mut bob) = against_bob(&server, "");
    bob.ok("say before");
    ann.see("bob: before");
    ann.enter("mute bob\rQ\rresume 1\rsay mine");
    ann.see("ann: mine");
    bob.ok("say after");
    bob.ok("resign");
    ann.see("You won");
    ann.see_no("bob: ");
}

#[test]
fn a_board_of_fifty_scrolls_and_a_repeat_is_shown_beside_the_earlier_pattern() {
    let server = Server::start();
    let (screen, mut other) = (Terminal::open(&server), server.client());
    screen.enter("new spot 50 vs anyone");
    screen.see("Rows 1-15, columns 1-21 of 50");
    other.ok("join 1");
    screen.see("Your move");
    screen.press(["\r", RIGHT, "\r"].concat());
    assert_eq!(other.event("moved")["move"], "1 2 +");
    other.ok("50 49 +");
    screen.see("Rows 36-50, columns 30-50 of 50");
    // The last cell of the last row.
    screen.click((screen.see("50 ").0.min(17), 3 + 2 * 20));
    screen.see(" 3. 50 50 +");
    other.ok("1 3 +");
    screen.see("Rows 1-15, columns 1-21 of 50");
    screen.press("\x1b[<65;5;5M");
    screen.see("Rows 4-18, columns 1-21 of 50");
    screen.enter("50 50");
    screen.see(" 5. 50 50 -");
    other.ok("1 3 -");
    let (earlier, later) = (screen.see("After move 2"), screen.see("After move 6: the same"));
    assert!(earlier.0 == later.0 && earlier.1 < later.1);
    screen.see("Empty rows and columns are left out.");
    assert_eq!(screen.screen().contents().matches("│ ● │").count(), 4);
}

#[test]
fn in_lines_too_a_repeat_is_shown_beside_the_earlier_pattern() {
    let server = Server::start();
    let mut client = Client::text(server.socket());
    client.say("new spot 2\n1 1 +\n1 2 +");
    let ending = client.say("1 1 -");
    let boards = "\
After move 1                             After move 3: turned 90 degrees
    1  2                                     1  2
 1  O  .                                  1  x  O
 2  .  .                                  2  .  .
";
    assert!(ending.starts_with("Player 2 wins on move 3\n") && ending.contains(boards), "{ending}");

    client.say("new spot 50");
    for line in 1..=40 {
        client.say(&format!("{line} {line} +"));
    }
    let ending = client.say("50 1 +\n50 1 -");
    let (_, boards) = ending.split_once("After move 40\n").unwrap();
    assert_eq!(boards.matches("  O").count(), 80, "{boards}");
    assert!(boards.lines().all(|line| line.len() <= 80));
}

#[test]
fn a_replay_steps_by_keys_and_by_a_click_on_a_move() {
    let server = Server::start();
    let mut player = server.client();
    player.ok("new othello");
    player.play(&SHORTEST_GAME);
    let screen = Terminal::open(&server);
    screen.enter("replay 1");
    screen.see("Step 0 of 9");
    screen.press([RIGHT, RIGHT, RIGHT, LEFT].concat());
    screen.see("Step 2 of 9");
    screen.see_board(&player.ok("board 1 2")["board"]);
    screen.click(screen.see(" 7. e7"));
    screen.see_board(&player.ok("board 1 7")["board"]);
    screen.press(" ");
    screen.see("Step 9 of 9. Game over. Black won by 13 discs to 0.");
    screen.press("\x1b");
    screen.see("Play the bot");
}

#[test]
fn the_lobby_keeps_up_by_itself_and_its_choice_stays_on_the_same_game() {
    let server = Server::start();
    let (screen, mut bob) = (Terminal::open(&server), server.member("bob"));
    let _pair = Pair::start(&server);
    bob.ok("new spot 4 vs anyone clock 5+3");
    bob.ok("tournament new swiss othello");
    screen.see("1 Othello, guest - guest");
    screen.see("1 Othello, by bob: open, 0 in");
    screen.press("\t");
    screen.see(">    2 Spot 4x4, 5+3, bob* waits");
    bob.ok("new spot 9 vs anyone");
    screen.see("3 Spot 9x9, bob* waits");
    screen.press("\r");
    screen.see("Game 2, Spot 4x4, 5+3");
    screen.press("\x1b");
    let own_game = || screen.see("2 Spot 4x4, 5+3, bob* - guest");
    eventually("it is among one's own", || own_game().0 == screen.see("Your games").0 + 1);
    bob.ok("2: 1 1 +");
    screen.see("Your move in game 2");
    screen.click(own_game());
    screen.see_board(&json!(["*---", "----", "----", "----"]));
}

#[test]
fn a_double_click_starts_one_game_and_a_click_on_resign_asks_first() {
    let server = Server::start();
    let screen = Terminal::open(&server);
    let place = screen.see("Play the bot");
    screen.press(format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}M", place.1 + 1, place.0 + 1));
    screen.see("Your move, Black");
    screen.click(screen.see(" resign "));
    screen.see("Enter resigns.");
    assert_has(&server.client().ok("games")["games"][0], json!({"game": 1, "status": "playing"}));
    screen.press("\r");
    screen.see("You resigned");
}

#[test]
fn a_tournament_takes_a_player_to_the_game_whose_clock_runs() {
    let server = Server::start();
    let (screen, mut bob) = (Terminal::open(&server), server.member("bob"));
    bob.ok("tournament new robin othello clock 5+0");
    bob.ok("enter 1");
    screen.enter(&format!("register ann {PASSWORD}\renter 1"));
    screen.see("You are in.");
    // The bot can wait.
    screen.enter("new othello vs bot");
    screen.see("Your move, Black");
    bob.ok("tournament start 1");
    screen.see(", Othello, 5+0, round 1 of tournament 1");
    screen.see("ann* (you)");
}

#[test]
fn a_long_reply_lies_over_the_page_until_it_is_closed() {
    let server = Server::start();
    let screen = Terminal::open(&server);
    screen.enter(&format!("new othello\r{}\rlog", random_game(1)[..40].concat()));
    screen.see("Lines 1-20 of 4");
    screen.press("\x1b[F");
    screen.see("  41  ");
    screen.enter("help");
    screen.see("Screen   lobby");
    screen.enter("board 1 2");
    screen.see("*  Black can play");
    screen.press("\r");
    screen.see("40. ");
    screen.see_no("Esc or Enter closes");
}

#[test]
fn what_is_typed_in_a_replay_never_reaches_a_game_that_is_out_of_sight() {
    let server = Server::start();
    let (ann, mut bob) = against_bob(&server, "");
    server.client().play(&["new othello", "f5", "resign"]);
    ann.enter("replay 2");
    ann.see("Replay of game 2");
    ann.enter("resign");
    ann.see("error:");
    assert_eq!(bob.ok("board 1")["status"], "playing");
}

#[test]
fn a_password_that_is_typed_again_is_hidden_and_a_logout_leaves_nothing_private() {
    let server = Server::start();
    server.client().ok("register ann zqzq zqzq");
    let screen = Terminal::open(&server);
    screen.enter("login ann\rwrong one");
    screen.see("error:");
    screen.see("> login ann");
    screen.enter("zqzq zqzq");
    screen.see("Welcome back, ann");
    server.guest("bob").ok("tell ann psst");
    screen.see("psst");
    screen.enter("logout");
    screen.see("You are logged out");
    screen.enter("\x10messages");
    screen.see("Esc or Enter");
    screen.see_no("psst");
    assert!(!String::from_utf8_lossy(&screen.emulator().received).contains("zq"));
}

#[test]
fn old_news_does_not_stand_under_the_next_game_and_json_is_refused() {
    let server = Server::start();
    let (ann, mut bob) = against_bob(&server, "");
    ann.enter("draw");
    bob.event("offered");
    bob.ok("decline");
    ann.see("declined");
    ann.enter("new spot 3");
    ann.see("Game 2");
    ann.see_no("declined");
    ann.enter("style json");
    ann.see("JSON is for lines");
}

#[test]
fn an_organiser_runs_a_tournament_from_the_lobby_and_a_slow_game_waits_there() {
    let server = Server::start();
    let (ann, mut bob, mut cat) =
        (Terminal::open(&server), server.member("bob"), server.member("cat"));
    ann.resize(100, 50);
    ann.enter(&format!("register ann {PASSWORD}"));
    let choose = |row: &str, typed: &str| {
        ann.click(ann.see(row));
        ann.enter(typed);
    };
    choose("New tournament", "Club Night");
    ann.see("Club Night");
    bob.ok("enter 1");
    ann.enter("lobby");
    choose("Invite a player", "cat");
    ann.see("Invited, and yet to enter: cat");
    let cats_screen = Terminal::open(&server);
    cats_screen.resize(100, 50);
    cats_screen.enter(&format!("login cat {PASSWORD}"));
    cats_screen.click(cats_screen.see("ann invites you: Othello"));
    cats_screen.enter("");
    eventually("cat is in", || cat.ok("standings 1")["entrants"] == 2);
    ann.enter("lobby");
    ann.click(ann.see("Start round 1"));
    bob.notice("paired");
    ann.enter("lobby");
    choose("Cancel it", "");
    assert_eq!(bob.notice("tournament-over")["cancelled"], true);

    let game = bob.ok("new othello vs ann days 3 as white")["game"].clone();
    ann.enter(&format!("accept {game}\rQ"));
    ann.see("Waiting for you ─");
    ann.click(ann.see("It is your move against bob*"));
    ann.see("Your move, Black");
}

#[test]
fn a_paste_is_text_on_every_page_and_waits_for_enter() {
    let server = Server::start();
    let (ann, mut bob) = against_bob(&server, "");
    ann.press("say ");
    ann.paste("I will not\nresign\nyet\n");
    ann.see("> say I will not resign yet");
    ann.press("\r");
    assert_eq!(bob.event("said")["text"], "I will not resign yet");

    for (page, sign) in [
        ("game 1", "Your move, Black"),
        ("replay 1", "Step 0 of 0"),
        ("lobby", "Play the bot"),
        ("keys", "Anywhere"),
    ] {
        ann.enter(page);
        ann.see(sign);
        ann.paste("\n\n \t\x04\x03\x03\x1b[Bresign\nf5\n");
        ann.see(" resign f5");
        ann.see(sign);
        ann.press("\x15");
        ann.see_no("resign f5");
    }
    assert_has(&bob.ok("board 1"), json!({"status": "playing", "moves": 0}));
    assert_eq!(bob.ok("games")["games"].as_array().unwrap().len(), 1);

    ann.enter("lobby");
    ann.paste(&"long ".repeat(1_000));
    ann.see("the rest of the paste is left out");
}

#[test]
fn linuxs_console_gets_only_basic_colours_and_discs_that_can_be_seen() {
    use vt100::Color::Idx;

    let server = Server::start();
    let screen = Terminal::of_type(Client::text(server.socket()), "LINUX", true, "");
    screen.see("Play the bot");
    let look = |side, place| {
        let (row, column) = screen.square(side, place);
        let cell = screen.screen().cell(row, column).unwrap().clone();
        (cell.contents().to_owned(), cell.fgcolor(), cell.bold(), cell.bgcolor())
    };
    let (black, green, white) = (Idx(0), Idx(2), Idx(7));
    // A window of this size has discs of blocks elsewhere, which the console's font lacks.
    screen.resize(120, 40);
    screen.enter("new othello");
    screen.see("Black to move");
    assert_eq!(look(8, (4, 5)), ("●".to_owned(), black, false, green));
    assert_eq!(look(8, (4, 4)), ("●".to_owned(), white, true, green));
    screen.enter("new spot 4\r1 1 + 2 3 +");
    screen.see(" 2. 2 3 +");
    assert_eq!(look(4, (1, 1)), ("●".to_owned(), black, false, white));
    assert!(!String::from_utf8_lossy(&screen.emulator().received).contains("8;5;"));
}
