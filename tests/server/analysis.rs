//! The analysis board, in lines, on the screen and from the command line.

use serde_json::{Value, json};

use crate::corpus::files;
use crate::harness::*;

/// Every `values` notice for the position that the board has just come to.
fn rounds(client: &mut Client) -> Vec<Value> {
    // Whatever came before the last reply was for an earlier position.
    client.notices.clear();
    let mut rounds = vec![client.notice("values")];
    while rounds.last().unwrap()["final"] == false {
        rounds.push(client.notice("values"));
    }
    rounds
}

fn final_values(client: &mut Client) -> Value {
    rounds(client).pop().unwrap()
}

fn moves(values: &Value) -> &[Value] {
    values["moves"].as_array().unwrap()
}

#[test]
fn moves_form_a_tree_and_nothing_is_logged() {
    let server = Server::start();
    let mut client = server.client();
    let opened = client.ok("analyze f5d6c3d3c4");
    assert_has(&opened, json!({"moves": 5, "turn": "white", "opening_name": "Tiger"}));
    assert_eq!(opened["line"], json!(["f5", "d6", "c3", "d3", "c4"]));
    assert_has(&client.ok("back 4"), json!({"line": ["f5"], "legal": ["f4", "d6", "f6"]}));
    assert_has(&client.ok("f6e6"), json!({"line": ["f5", "f6", "e6"], "ahead": []}));
    assert_has(&client.ok("goto 1"), json!({"tried": ["d6", "f6"], "ahead": ["f6", "e6"]}));
    assert_eq!(client.ok("next")["opening_name"], "Diagonal");
    assert_eq!(client.refused("a1", "illegal-move").get("game"), None);
    client.refused("e6a1", "illegal-move");
    client.refused("goto 4", "bad-argument");
    assert_eq!(client.ok("board")["moves"], 2);
    assert_has(&client.ok("goto main"), json!({"line": ["f5"], "ahead": ["d6", "c3", "d3", "c4"]}));
    assert_eq!(client.ok("export transcript")["text"], "f5d6c3d3c4\n");
    assert_eq!(client.ok("explore")["board"], client.ok("board")["board"]);
    assert_eq!(client.ok("games")["games"], json!([]));
    client.ok("Q");
    client.refused("f5", "no-game");
}

#[test]
fn values_grow_deeper_until_they_are_exact_and_agree_with_the_review() {
    let server = Server::start();
    let (start, line) = ending(&server, 5, 12);
    let mut client = server.client();
    let review = client.ok(&format!("review {start} {}", line.concat()));
    let board = client.ok("analyse 0 0");
    let rounds = rounds(&mut client);
    assert!(
        rounds.len() > 1 && rounds.is_sorted_by(|a, b| a["depth"].as_u64() < b["depth"].as_u64())
    );
    for values in &rounds {
        assert_has(values, json!({"board": board["board"], "turn": board["turn"]}));
        assert_eq!(moves(values).len(), board["legal"].as_array().unwrap().len());
        assert!(moves(values).is_sorted_by_key(|it| -it["lead"].as_i64().unwrap()));
    }
    let last = rounds.last().unwrap();
    assert_has(last, json!({"exact": true, "depth": 12}));
    assert_eq!(moves(last)[0]["lead"], review["review"][0]["lead"]);

    // Values for the positions in between must not follow the last reply.
    client.send("next\nnext\nnext");
    let board = [(); 3].map(|()| client.reply().unwrap())[2].clone();
    assert!(self::rounds(&mut client).iter().all(|values| values["board"] == board["board"]));
    client.ok("goto end");
    assert_has(&final_values(&mut client), json!({"turn": null, "moves": [], "exact": true}));
    client.refused("a1", "game-over");

    let obf = start.replace("from ", "").replace('B', "X").replace('W', "O");
    assert_eq!(client.ok(&format!("analyse from {obf}; A1:+2; B2:-4;"))["start"], start);
    assert_eq!(client.ok(&format!("analyse {obf};"))["start"], start);
    client.ok(&format!("new othello from {obf}"));
    let printed = json_lines(&output(&["analyse", &obf, "--json", "--seconds", "60"]));
    assert_eq!(printed, std::slice::from_ref(last));
}

#[test]
fn a_move_goes_to_the_board_until_a_game_is_chosen_and_one_with_a_prefix_never_does() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new othello", "f5"]);
    client.send("analyse\nd6\n1: f6\nc3");
    let replies = [(); 4].map(|()| client.reply().unwrap());
    assert_eq!(replies[3]["line"], json!(["f5", "d6", "c3"]));
    assert_eq!(client.ok("board 1")["last"], "f6");
    client.refused("join 9", "unknown-game");
    assert_eq!(client.ok("undo")["line"], json!(["f5", "d6"]));
    for (command, played) in [("game 1", "e6"), ("watch 1", "f4"), ("new othello", "f5")] {
        client.ok("analyse othello");
        client.send(&format!("{command}\n{played}"));
        assert!([(); 2].map(|()| client.reply().unwrap()).iter().all(|it| it["ok"] == true));
        let board = client.ok("board");
        assert_eq!((&board["last"], board.get("line")), (&json!(played), None));
    }
}

#[test]
fn a_move_in_a_replay_opens_it_unless_it_can_be_for_a_game_of_ones_own() {
    let server = Server::start();
    let mut player = server.client();
    player.play(&["new othello", "f5d6c3d3", "replay 1", "c4"]);
    assert_eq!(player.ok("board 1")["moves"], 5);

    let mut student = server.client();
    student.play(&["replay 1", "next"]);
    assert_has(&student.ok("f6"), json!({"line": ["f5", "f6"], "game": 0}));
    assert_eq!(student.ok("goto main")["ahead"], json!(["d6", "c3", "d3", "c4"]));
    student.play(&["f4", "fork vs bot 1"]);
    assert_eq!(student.ok("board 2 2")["board"], student.ok("analyse f5f4")["board"]);
    assert_eq!(student.ok("replay 1")["step"], 0);
    assert_eq!(student.ok("next")["step"], 1);
}

#[test]
fn a_side_that_is_blocked_has_passed() {
    let server = Server::start();
    let mut client = server.client();
    let board = client.ok(&format!("analyse from BW-{} W", "B".repeat(61)));
    assert_has(&board, json!({"turn": "black", "legal": ["c1"]}));
    let values = final_values(&mut client);
    assert_has(&values, json!({"turn": "black", "moves": [{"move": "c1", "lead": 64}]}));
}

#[test]
fn in_the_spot_game_it_marks_the_moves_that_would_repeat() {
    let server = Server::start();
    let mut client = server.client();
    client.ok("analyse spot 30 1 2 + 5 5 +");
    let values = final_values(&mut client);
    let repeating: Vec<_> = moves(&values).iter().filter(|it| it["repeats"].is_u64()).collect();
    assert_eq!(repeating, [&json!({"move": "5 5 -", "lead": -1, "repeats": 1})]);
    assert_eq!(client.ok("5 5")["result"]["reason"], "repeat");
    client.play(&["back", "fork"]);
    client.ok("5 5 -");
    assert_eq!(client.ok("board")["result"]["reason"], "repeat");

    let text = Client::text(server.socket()).say("analyse spot 30 1 2 + 5 5 +");
    assert!(text.contains("Would repeat: 5 5 -") && text.contains('#'), "{text}");
}

#[test]
fn it_is_closed_to_a_player_in_a_rated_game_and_in_a_slow_one_only_at_its_position() {
    let server = Server::alone(&[]);
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    let mut second_tab = server.logged_in("ann");
    second_tab.ok("analyse f5");
    ann.ok("new othello vs bob rated days 3");
    bob.ok("join 1");
    ann.ok("f5");
    bob.ok("d6");
    second_tab.ok("f6");
    second_tab.ok("back");
    let cells: Vec<String> = serde_json::from_value(ann.ok("board")["board"].clone()).unwrap();
    let set_up = format!("from {} B", cells.concat());
    for line in [
        "d6",
        "d6c3",
        "analyse 1",
        &format!("analyse {set_up}"),
        &format!("review {set_up} c3 later"),
        &format!("explore {set_up}"),
    ] {
        second_tab.refused(line, "not-allowed");
    }
    server.client().refused("analyse 1", "not-allowed");

    ann.ok("new othello vs bob rated");
    bob.ok("join 2");
    for line in ["f4", "back", "board", "analyse c4", "review c4c3"] {
        second_tab.refused(line, "not-allowed");
    }
    second_tab.ok("Q");
}

#[test]
fn a_client_whose_input_has_ended_still_gets_the_final_values() {
    let server = Server::start();
    let (start, _) = ending(&server, 5, 12);
    let text = server.pipe_text(format!("analyse {start}\n"));
    assert!(text.contains("4 moves deep so far") && text.contains("exact: "), "{text}");
}

#[test]
fn on_the_screen_a_move_in_a_replay_opens_it_and_the_arrows_go_through_it() {
    let server = Server::start();
    let mut player = server.client();
    player.play(&["new othello", "f5d6c3", "resign"]);
    let screen = Terminal::open(&server);
    screen.enter("new othello");
    screen.see("Game 2");
    screen.enter("replay 1");
    screen.see("Step 0 of 3");
    screen.press("\x1b[C");
    screen.see("Step 1 of 3");
    screen.click(screen.square(8, (6, 6)));
    screen.see("After move 2, f6, in a variation from move 2. Opening: Diagonal.");
    screen.press("\x1b[D");
    screen.see("0% Perpendicular");
    screen.press("\t\r");
    screen.see("After move 2");
    screen.click(screen.see("review"));
    screen.see("White gave up");
    screen.enter("analyse");
    screen.see("Nothing is logged");
    screen.enter("game 2");
    screen.enter("d3");
    screen.see("White to move");
    assert_eq!(player.ok("board 2")["last"], "d3");
    assert_eq!(player.ok("board 1")["moves"], 3);
}

#[test]
fn the_subcommand_takes_a_transcript_a_record_or_positions_and_names_what_is_wrong() {
    let server = Server::unstarted();
    let values = |arguments: &[&str], input: &str| {
        let ran = run(
            &[&["analyse", "--json", "--seconds", "0.01"], arguments].concat(),
            input.as_bytes(),
        );
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        let values = json_lines(&ran.stdout).remove(0);
        assert_eq!(values["final"], true);
        (values["turn"].as_str().unwrap().to_owned(), moves(&values).len())
    };
    let white = ("white".to_owned(), 3);
    assert_eq!(values(&["f5"], ""), white);
    assert_eq!(values(&["f5d6c3", "--moves", "1"], ""), white);
    assert_eq!(values(&["-"], "[Black \"a\"]\r\n\r\n1. f5\r\n"), white);
    let positions = format!("% made up\r\nXO-{0} X;\r\nOX-{0} O;\r\n", "X".repeat(61));
    let file = server.scratch("two.obf");
    std::fs::write(&file, &positions).unwrap();
    assert_eq!(values(&[&file, "--nth", "2"], "").0, "white");
    assert_eq!(values(&["-"], &positions).0, "black");
    for (arguments, cause) in [
        (&["f5a1"][..], "a1 is illegal"),
        (&["f5", "--moves", "2"], "only 1 move"),
        (&[&file, "--nth", "3"], "no position 3"),
    ] {
        let ran = run(&[&["analyse"], arguments].concat(), b"");
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn corpus_endgames_get_the_exact_score_of_every_move() {
    let problems = std::fs::read_to_string(&files("obf", "1-19.obf")[0]).unwrap();
    let server = Server::start();
    let mut client = server.client();
    let mut checked = 0;
    for problem in problems.lines().filter(|line| !line.trim().is_empty()) {
        client.ok(&format!("analyse from {problem}"));
        let values = final_values(&mut client);
        for (played, lead) in problem.split(';').filter_map(|score| score.trim().split_once(':')) {
            let listed =
                json!({"move": played.to_lowercase(), "lead": lead.parse::<i8>().unwrap()});
            assert!(moves(&values).contains(&listed), "{listed} in {problem}: {values}");
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn a_transcript_from_a_message_is_read_and_its_export_claims_no_day_or_players() {
    let server = Server::start();
    let mut client = server.client();
    for pasted in ["\"f5d6c3\"", "f5d6\u{200b}c3", "ｆ５ｄ６ｃ３", "f5d6c3."] {
        assert_eq!(client.ok(&format!("analyse {pasted}"))["line"], json!(["f5", "d6", "c3"]));
    }
    let record = client.ok("export pgn")["text"].to_string();
    assert!(record.contains("????.??.??") && !record.contains("guest"), "{record}");
}

#[test]
fn a_fork_of_the_board_keeps_its_moves_in_both_games() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["analyse spot 3 1 1 + 2 2 +", "fork vs anyone"]);
    assert_eq!(client.ok("board")["moves"], 2);
    client.play(&["analyse f5d6c3", "fork", "undo"]);
    assert_eq!(client.ok("export transcript")["text"], "f5d6\n");
    let created = client.ok("log")["events"][0].clone();
    assert_eq!((&created["parent"], &created["parent_moves"]), (&json!(null), &json!(3)));
    client.ok("analyse f5");
    assert_eq!(client.ask("fork vs anyone rated")["ok"], false);
}

#[test]
fn help_that_was_asked_for_before_a_rated_game_stops_on_every_connection() {
    let server = Server::start();
    let (mut player, mut student) = (server.member("ann"), server.client());
    student.ok(&format!("login ann {PASSWORD}"));
    student.play(&["review spot 3 1 1 + 2 2 + 2 2 -", "replay 0"]);
    assert_eq!(student.ok("next")["reviewed"], true);
    let game = player.ok("new othello vs anyone rated")["game"].clone();
    server.member("bob").ok(&format!("join {game}"));
    student.refused("review 0", "not-allowed");
    assert_ne!(student.ok("next")["reviewed"], true);

    let mut guest = server.client();
    guest.ok("analyse othello");
    guest.ok(&format!("login ann {PASSWORD}"));
    assert_eq!(guest.notice("stopped")["error"], "not-allowed");
}

#[test]
#[ignore = "takes long"]
fn a_hard_analysis_is_given_up_when_its_client_may_have_gone() {
    let server = Server::start();
    let mut client = server.client();
    client.ok("analyse from --W-W----BWBWWB--BBWBBB--BWBBWW-WBBWWBW--WBWWBW--WBWBWW---B-B-W- B");
    client.socket().shutdown(std::net::Shutdown::Write).unwrap();
    assert!(client.notice("stopped")["message"].to_string().contains("input has ended"));
    assert_eq!(client.line(), None);
}
