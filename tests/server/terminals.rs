//! Whole games on the screen, through real clients on a pseudo-terminal, against a real netcat.

use std::io::Write;
use std::process::{Command, Stdio};

use rustix::process::Signal;

use crate::harness::*;

type Open = fn(&Server) -> Terminal;

fn in_lines(program: &str, arguments: &[&str]) -> Terminal {
    let terminal = Terminal::run(Command::new(program).args(arguments));
    terminal.see("fliplog 1 ");
    terminal.enter("screen");
    terminal
}

fn port(server: &Server) -> &str {
    server.address.rsplit(':').next().unwrap()
}

fn telnet(server: &Server) -> Terminal {
    in_lines("telnet", &["127.0.0.1", port(server)])
}

fn plink_telnet(server: &Server) -> Terminal {
    in_lines("plink", &["-telnet", "-P", port(server), "127.0.0.1"])
}

fn ssh(server: &Server) -> Terminal {
    Terminal::run(&server.ssh("anybody", &[]))
}

fn plink_ssh(server: &Server) -> Terminal {
    let mut command = Command::new("plink");
    command.args(["-ssh", "-batch", "-noagent", "-t", "-hostkey", &server.host_key()]);
    Terminal::run(
        command.args(["-P", &server.ssh_port, "anybody@127.0.0.1"]).env("HOME", server.scratch("")),
    )
}

/// The screen has the first seat. It moves by typing, by mouse and by arrows in turn.
fn play_both_kinds(open: Open) {
    let server = Server::alone(&["--ssh", "127.0.0.1:0"]);
    let (mut screen, mut referee) = (open(&server), server.client());
    screen.see("Play the bot");
    let mut netcat = Command::new("nc");
    let netcat = netcat.args(["-N", "127.0.0.1", port(&server)]).stdin(Stdio::piped());
    let mut netcat = netcat.stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = netcat.stdin.take().unwrap();

    screen.enter("new othello vs anyone clock 15+10");
    screen.see("Waiting for an opponent");
    writeln!(keyboard, "join 1").unwrap();
    screen.see("Your move, Black");
    screen.enter("say ¡héllo 字!");
    screen.see("guest: ¡héllo 字!");
    for (number, played) in (1..).zip(random_game(14)) {
        let [column, row] = [0, 1].map(|it| usize::from(played.as_bytes()[it] % 16));
        match (referee.ok("board 1")["turn"] == "black", number % 3) {
            (false, _) => writeln!(keyboard, "{played}").unwrap(),
            (true, 0) => screen.enter(&played),
            (true, 1) => screen.click(screen.square(8, (row, column))),
            (true, _) => {
                let keys = [("A", 8), ("D", 8), ("B", row - 1), ("C", column - 1)];
                screen.enter(
                    &keys.map(|(arrow, times)| format!("\x1b[{arrow}").repeat(times)).concat(),
                );
            }
        }
        screen.see(&format!("{number:2}. {played}"));
        screen.see_board(&referee.ok("board 1")["board"]);
        match number {
            20 => screen.resize(130, 45),
            40 => screen.resize(80, 24),
            _ => continue,
        }
        let bottom = screen.screen().size().0.get() - 1;
        screen.wait("the new size", |it| (it.cursor_position() == (bottom, 2)).then_some(()));
        screen.see(" lobby ");
        screen.see_board(&referee.ok("board 1")["board"]);
    }
    screen.see("Game over.");

    screen.enter("new spot 8 vs anyone");
    screen.see("Waiting for an opponent");
    writeln!(keyboard, "join 2").unwrap();
    screen.see("Your move, Player 1");
    screen.click(screen.square(8, (1, 2)));
    screen.see(" 1. 1 2 +");
    writeln!(keyboard, "2 8 +").unwrap();
    screen.see(" 2. 2 8 +");
    screen.see_board(&referee.ok("board 2")["board"]);
    screen.enter("1 2 -");
    screen.see("After move 3: turned 90 degrees");
    screen.see("You repeated the pattern");

    screen.enter("quit");
    assert!(screen.closed().contains("Goodbye."));
    drop(keyboard);
    let heard = String::from_utf8(netcat.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(heard.matches("Game over.").count(), 2, "{heard}");
    assert!(heard.contains("said: ¡héllo 字!") && heard.contains("After move 1"));
}

#[test]
#[ignore = "needs telnet and nc"]
fn telnet_plays_whole_games() {
    play_both_kinds(telnet);
}

#[test]
#[ignore = "needs ssh and nc"]
fn ssh_plays_whole_games() {
    play_both_kinds(ssh);
}

#[test]
#[ignore = "needs plink and nc"]
fn plink_plays_whole_games_over_ssh() {
    play_both_kinds(plink_ssh);
}

#[test]
#[ignore = "needs plink and nc"]
fn plink_plays_whole_games_over_telnet() {
    play_both_kinds(plink_telnet);
}

#[test]
#[ignore = "needs nc"]
fn netcat_is_told_why_not_and_plays_on() {
    let server = Server::start();
    let netcat = in_lines("nc", &["127.0.0.1", port(&server)]);
    netcat.see("The screen needs telnet or ssh");
    netcat.enter("new othello");
    netcat.see("Black to move");
    assert!(!netcat.screen().alternate_screen());
}

#[test]
#[ignore = "needs telnet and ssh"]
fn an_old_terminal_gets_no_colour_and_a_dumb_one_gets_lines() {
    let server = Server::alone(&["--ssh", "127.0.0.1:0"]);
    let mut telnet = Command::new("telnet");
    let telnet = Terminal::run(telnet.args(["127.0.0.1", port(&server)]).env("TERM", "vt100"));
    telnet.see("fliplog 1 ");
    telnet.enter("screen");
    let old = Terminal::run(server.ssh("anybody", &[]).env("TERM", "vt100"));
    let plain = Terminal::run(&server.ssh("anybody", &["-o", "SetEnv=NO_COLOR=1"]));
    for terminal in [telnet, old, plain] {
        terminal.see("[keys]");
    }
    let dumb = Terminal::run(server.ssh("anybody", &[]).env("TERM", "dumb"));
    dumb.see("fliplog 1 ");
    dumb.enter("ping");
    dumb.see("pong");

    let mut telnet = Command::new("telnet");
    let dumb = Terminal::run(telnet.args(["127.0.0.1", port(&server)]).env("TERM", "dumb"));
    dumb.see("fliplog 1 ");
    dumb.enter("screen");
    dumb.see("can place its cursor");
    dumb.enter("ping");
    dumb.see("pong");
    // By now the terminal echoes again.
    dumb.enter("name ann");
    dumb.see("name ann");
    assert!(!dumb.screen().alternate_screen());
}

#[test]
#[ignore = "needs ssh"]
fn an_ssh_client_that_is_killed_or_stops_reading_leaves_its_seat() {
    let server = Server::alone(&["--ssh", "127.0.0.1:0", "--stall-timeout", "1"]);
    let mut bob = server.client();
    for signal in [Signal::KILL, Signal::STOP] {
        let (screen, game) = (ssh(&server), bob.ok("new othello vs anyone")["game"].clone());
        screen.see("Play the bot");
        screen.resize(200, 60);
        screen.enter(&format!("join {game}"));
        screen.see("Waiting for Black");
        screen.signal(signal);
        let mut lines = 0;
        while !bob.notices.iter().any(|notice| notice["notice"] == "left" && notice["game"] == game)
        {
            // Each line moves all the chat.
            lines += 1;
            bob.ok(&format!("say {}", "x字".repeat(10 + lines % 199)));
            std::thread::sleep(std::time::Duration::from_millis(10));
            assert!(lines < 9_000, "it was never dropped");
        }
    }
}

#[test]
#[ignore = "needs setsid"]
fn the_replay_subcommand_is_stepped_with_keys_and_gives_the_terminal_back() {
    let mut terminal = Terminal::run(Command::new(BINARY).args(["replay", "f5d6c3"]));
    terminal.see("Step 0 of 3. Paused");
    for (keys, shown) in [
        ("\x1b[C", "Step 1 of 3"),
        ("\x1bOB", "Step 3 of 3"),
        ("\x1b[D\x7f", "Step 1 of 3"),
        ("\x1b[H++", "Step 0 of 3. Paused, at speed 4"),
        (" ", "Step 3 of 3. Paused"),
    ] {
        terminal.press(keys);
        terminal.see(shown);
    }
    terminal.press("\x1b");
    assert!(!terminal.closed().contains("Step"));
}

#[test]
#[ignore = "needs setsid"]
fn the_replay_subcommand_is_drawn_again_at_a_resize_and_tidies_up_when_it_is_killed() {
    let mut terminal = Terminal::run(Command::new(BINARY).args(["replay", "f5d6c3"]));
    terminal.see("q: quit");
    terminal.resize(20, 4);
    terminal.resize(100, 30);
    terminal.see("Step 0 of 3. Paused");
    terminal.signal(Signal::TERM);
    assert!(!terminal.closed().contains("Step"));
}
