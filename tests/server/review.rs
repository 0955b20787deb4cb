//! Reviews in lines, on the screen and from the command line, and the solver.

use serde_json::{Value, json};

use crate::corpus::files;
use crate::harness::*;

/// `new` for the last moves of a random game, and those moves. An unoptimised search is slow.
fn ending(server: &Server, seed: u64, moves: usize) -> (String, Vec<String>) {
    let (mut client, mut played) = (server.client(), random_game(seed));
    let last = played.split_off(played.len() - moves);
    client.play(&["new othello", &played.concat()]);
    let now = client.ok("board");
    let cells: Vec<String> = serde_json::from_value(now["board"].clone()).unwrap();
    let side = if now["turn"] == "black" { "B" } else { "W" };
    (format!("new othello from {} {side}", cells.concat()), last)
}

/// It is game 2, and has 12 moves.
fn finished(server: &Server) -> Client {
    let (new, moves) = ending(server, 5, 12);
    let mut client = server.client();
    client.play(&[new, moves.concat()]);
    client
}

fn entries(review: &Value) -> &[Value] {
    review["review"].as_array().unwrap()
}

#[test]
fn the_moves_that_a_fork_copied_are_nobodys_loss_even_in_a_review_that_was_kept() {
    let server = Server::start();
    let mut client = finished(&server);
    let parent = client.ok("review 2");
    let loss = |entries: &[Value]| entries.iter().filter_map(|it| it["loss"].as_u64()).sum::<u64>();
    assert!(loss(&entries(&parent)[..11]) > 0);
    assert_eq!(entries(&parent)[11]["loss"], 0);

    // With the same last move it has the same line as its parent, whose review is kept.
    let fork = client.ok("fork 2 11")["game"].clone();
    client.ok(entries(&parent)[11]["move"].as_str().unwrap());
    let review = client.ok(&format!("review {fork}"));
    for (number, (entry, whole)) in entries(&review).iter().zip(entries(&parent)).enumerate() {
        assert_has(entry, json!({"loss": 0, "lead": whole["lead"], "best": whole["best"]}));
        assert_eq!(entry["given"] == true, number < 11);
    }
    let faultless = json!({"loss": 0, "turning_points": [], "mistake": null});
    assert_eq!(review["sides"], json!({"black": faultless, "white": faultless}));
    let refusal = client.ask(&format!("fork {fork} mistake"));
    assert!(refusal["message"].as_str().unwrap().contains("made no mistake"), "{refusal}");
    let report = server.output(&["review", &fork.to_string()]);
    assert!(report.contains("Black gave up 0 discs") && !report.contains("cost"), "{report}");
    assert_eq!(client.ok("review 2")["sides"], parent["sides"]);
}

#[test]
fn the_losses_of_both_sides_lead_from_the_best_result_to_the_real_one() {
    let server = Server::start();
    let mut client = finished(&server);
    let (review, score) = (client.ok("review"), client.ok("board")["result"]["score"].clone());
    assert_has(&client.notice("reviewing"), json!({"game": 2, "done": 0, "moves": 12}));
    let moved = client.log(2).into_iter().filter(|event| event["event"] == "moved");
    for (entry, event) in entries(&review).iter().zip(moved) {
        assert_has(entry, json!({"move": event["move"], "seat": event["seat"], "exact": true}));
        assert_eq!(entry["loss"] == 0, entry["best"] == entry["move"]);
    }
    let number = |value: &Value| value.as_i64().unwrap();
    let (first, sides) = (&entries(&review)[0], &review["sides"]);
    let at_start = number(&first["lead"]) * if first["seat"] == "black" { 1 } else { -1 };
    let at_end = at_start - number(&sides["black"]["loss"]) + number(&sides["white"]["loss"]);
    assert_eq!(
        (entries(&review).len(), at_end),
        (12, number(&score["black"]) - number(&score["white"]))
    );
    assert!(number(&sides["black"]["loss"]) > 0 && number(&sides["white"]["loss"]) > 0);

    assert_eq!(
        json_lines(&server.output(&["review", "2", "--json"])),
        std::slice::from_ref(&review)
    );
    let file = server.scratch("game.ggf");
    std::fs::write(&file, server.output(&["export", "2", "--format", "ggf"])).unwrap();
    assert_eq!(json_lines(&output(&["review", &file, "--json"]))[0]["review"], review["review"]);
    assert!(output(&["replay", &file, "--review"]).contains("was best."));
}

#[test]
fn it_is_made_once_even_across_a_restart_and_anew_for_other_moves() {
    let mut server = Server::start();
    let made = finished(&server).ok("review");
    server.crash_and_restart();
    let mut client = server.client();
    assert_eq!((client.ok("review 2"), client.notices.len()), (made, 0));
    assert_eq!(client.ok("replay 2")["reviewed"], true);

    client.play(&["fork 2 11", "resign"]);
    assert_eq!(entries(&client.ok("review")).len(), 11);
    client.ok("undo to 10");
    client.refused("review", "not-allowed");
    client.ok("resign");
    assert_eq!(entries(&client.ok("review")).len(), 10);
}

#[test]
fn it_is_refused_for_a_game_in_play_and_to_whoever_is_in_a_rated_one() {
    let server = Server::start();
    finished(&server).ok("review");
    assert_eq!(server.run(&["review", "1"]).code, Some(1));
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    ann.refused("review 1", "not-allowed");
    let game = ann.ok("new othello vs bob rated")["game"].clone();
    bob.ok(&format!("join {game}"));
    for line in ["review 2", "fork 2 mistake"] {
        ann.refused(line, "not-allowed");
    }
    assert_eq!(ann.ok("replay 2").get("reviewed"), None);
}

#[test]
fn an_address_has_only_so_many_new_ones() {
    let server = Server::alone(&["--trust", "none"]);
    let mut client = server.client();
    for size in 20..=50 {
        client.play(&[&format!("new spot {size}"), "1 1 +", "resign"]);
        assert_eq!(client.ask("review")["error"] == "rate-limited", size == 50);
    }
    client.ok("review 1");
}

#[test]
fn a_second_try_begins_just_before_the_mistake_in_that_seat() {
    let server = Server::start();
    let (mut loser, mut winner) = (server.client(), server.client());
    winner.ok("new spot 9 vs anyone");
    loser.ok("join 1");
    for (first, second) in [("1 2 +", "5 5 +"), ("3 4 +", "3 4 -")] {
        winner.ok(first);
        loser.ok(second);
    }
    let review = loser.ok("review");
    assert_has(&entries(&review)[3], json!({"move": "3 4 -", "turning_point": true}));
    assert_eq!(review["sides"]["player2"], json!({"turning_points": [4], "mistake": 4}));
    winner.refused("fork mistake", "bad-argument");
    assert_eq!(loser.ok("fork mistake")["seat"], "player2");
    assert_has(&loser.ok("board"), json!({"moves": 3, "turn": "player2", "bot": 5}));
    loser.ok(entries(&review)[3]["best"].as_str().unwrap());
    assert!(!tags(&loser.log(2)).contains(&"finished"));
}

#[test]
fn replays_in_lines_and_on_the_screen_show_it() {
    let server = Server::start();
    let review = finished(&server).ok("review");
    let worst = review["sides"]["black"]["mistake"].as_u64().unwrap() as usize;
    let [played, best] =
        ["move", "best"].map(|it| entries(&review)[worst - 1][it].as_str().unwrap());
    let (cost, hint) = (format!("{played} cost "), format!("Black's best is {best}"));

    let mut lines = Client::text(server.socket());
    let report = lines.say("review 2");
    assert!(report.contains(&cost) && report.contains("White gave up "), "{report}");
    lines.say("replay 2");
    assert!(lines.say(&format!("goto {}", worst - 1)).contains(&hint));
    let step = lines.say("next");
    let axis = step.lines().find_map(|line| line.strip_prefix("  0 ")).unwrap();
    assert!(step.contains(&cost) && axis.find('^') == Some(worst), "{step}");

    let screen = Terminal::open(&server);
    screen.enter("review 2");
    screen.see("White gave up ");
    let (row, column) = screen.see("  0 ");
    screen.click((row, column + 4 + worst as u16));
    screen.see(&cost);
    screen.press("\x1b[D");
    screen.see(&hint);
    screen.click(screen.see("fork mistake"));
    screen.see("Your move");
}

#[test]
fn solve_takes_any_position_and_names_a_bad_line() {
    let blocked = format!("XO-{} O", "X".repeat(61));
    let file = format!(
        "% made up\r\n{} x; C1:+64;\r\n\r\n{blocked}\n{} X",
        &blocked[..64],
        "o".repeat(64)
    );
    assert_eq!(run(&["solve", "-"], file.as_bytes()).stdout, "c1 +64\npass -64\nnone -64\n");
    let open = format!("{} X", "-".repeat(64));
    for (bad, cause) in
        [(&blocked[1..], "found 64 marks"), ("f5", "X, O or -"), (&open, "64 empty")]
    {
        let ran = run(&["solve", "-"], format!("{blocked}\n{bad}\n").as_bytes());
        assert!(
            ran.code == Some(1) && ran.stderr.contains("line 2: ") && ran.stderr.contains(cause)
        );
    }
}

/// The benchmark has the others, which need an optimised build.
#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn corpus_endgames_get_their_exact_scores() {
    let file = &files("obf", "1-19.obf")[0];
    let (problems, solved) =
        (std::fs::read_to_string(file).unwrap(), output(&["solve", file.to_str().unwrap()]));
    for (problem, answer) in problems.lines().zip(solved.lines()) {
        let (answer, best) =
            (answer.to_uppercase().replace(' ', ":") + ";", problem.split(':').nth(1).unwrap());
        assert!(
            problem.contains(&answer) && best.starts_with(&answer[3..]),
            "{answer} for {problem}"
        );
    }
    assert_eq!(solved.lines().count(), 19);
}

#[test]
fn a_review_gives_way_to_a_clock_that_starts_and_to_a_stop() {
    let mut server = Server::alone(&[]);
    let mut host = server.client();
    host.ok("new othello");
    host.ok(&random_game(5).concat());
    host.ok("new othello vs anyone clock 1+0");
    host.send("review 1");
    host.notice("reviewing");
    server.client().ok("join 2");
    assert_has(&host.reply().unwrap(), json!({"error": "not-allowed", "game": 1}));
    host.ok("f5");

    host.send("review 1");
    host.notice("reviewing");
    server.stop();
    assert_eq!(host.reply().unwrap()["error"], "unavailable");
    host.notice("shutdown");
}
