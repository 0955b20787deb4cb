//! Reviews in lines, on the screen and from the command line, and the solver.

use serde_json::{Value, json};

use crate::corpus::files;
use crate::harness::*;

/// It is game 2, and has 12 moves.
fn finished(server: &Server) -> Client {
    let (start, moves) = ending(server, 5, 12);
    let mut client = server.client();
    client.play(&[format!("new othello {start}"), moves.concat()]);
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
    let worst = review["worst"].as_u64().unwrap() as usize;
    let [played, best, grade] =
        ["move", "best", "grade"].map(|it| entries(&review)[worst - 1][it].as_str().unwrap());
    let marked = format!("{played}{}", if grade == "slip" { "?" } else { "??" });
    let cost = format!("{marked} cost ");
    let hint = format!("best is {}", entries(&review)[0]["best"].as_str().unwrap());

    let mut lines = Client::text(server.socket());
    let report = lines.say("review 2");
    assert!(report.contains(&cost) && report.contains("White gave up "), "{report}");
    assert!(report.contains(&format!("worst was move {worst}")), "{report}");
    assert!(lines.say("replay 2").contains(&hint));
    let step = lines.say(&format!("goto {worst}"));
    let axis = step.lines().find_map(|line| line.strip_prefix("  0 ")).unwrap();
    assert!(step.contains(&cost) && axis.find('^') == Some(worst), "{step}");
    assert!(step.contains(&format!("was {best}")) && !step.contains("best is"), "{step}");

    let screen = Terminal::open(&server);
    screen.enter("review 2");
    screen.see("White gave up ");
    screen.see(&cost);
    screen.see(&format!("{worst}. {marked}"));
    let (row, column) = screen.see("  0 ");
    screen.click((row, column + 4));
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

#[test]
fn it_opens_on_the_readers_own_worst_move_and_a_second_try_keeps_the_bots_level() {
    let server = Server::start();
    let (start, _) = ending(&server, 5, 12);
    let mut player = server.client();
    player.ok(&format!("new othello {start} vs bot 1 as white"));
    eventually("the game ends", || {
        let board = player.ok("board");
        if board["turn"] == "white" {
            let legal = player.ok("L")["legal"][0].clone();
            player.ok(legal.as_str().unwrap());
        }
        board["status"] == "finished"
    });
    let review = player.ok("review");
    assert_eq!(review["worst"], review["sides"]["white"]["mistake"]);
    for entry in entries(&review) {
        let loss = entry["loss"].as_u64().unwrap();
        assert_eq!(entry["grade"] == "blunder", loss >= 10);
        assert!(loss < 4 || entry["grade"].is_string(), "{entry}");
        assert!(entry["reason"].is_null() || entry["grade"].is_string(), "{entry}");
    }
    let seat = if review["worst"].is_null() { "black" } else { "white" };
    player.ok(&format!("fork 2 mistake as {seat}"));
    assert_eq!(player.ok("board")["bot"], 1);
}

#[test]
fn with_later_other_commands_go_on_and_a_clock_that_starts_stops_it() {
    let server = Server::alone(&[]);
    let mut client = finished(&server);
    assert_eq!(client.ok("review 2 later")["game"], 2);
    let mut notice = client.notice("reviewed");
    notice["ok"] = notice.as_object_mut().unwrap().remove("notice").is_some().into();
    assert_eq!(notice, client.ok("review 2"));

    client.ok("new othello vs anyone clock 1+0");
    client.ok(&format!("review {} later", random_game(5).concat()));
    client.ok("ping");
    server.client().ok("join 3");
    assert_eq!(client.notice("stopped")["error"], "not-allowed");
}

#[test]
fn a_pasted_game_is_replayed_and_reviewed_as_game_0_and_nothing_is_logged() {
    let server = Server::start();
    let logged = finished(&server).ok("review");
    let mut client = server.client();
    client.refused("replay 0", "unknown-game");
    for format in ["ggf", "pgn"] {
        let record = server.output(&["export", "2", "--format", format]).replace('\n', " ");
        let review = client.ok(&format!("review {record}"));
        assert_has(&review, json!({"game": 0, "review": logged["review"]}));
    }
    assert_has(&client.ok("replay 0"), json!({"steps": 12, "reviewed": true}));
    assert_eq!(client.ok("replay 1. F5 D6 2. C3 all")["steps"], 3);
    assert_eq!(client.ok("goto end")["last"], "c3");
    assert_eq!(client.ok("export transcript")["text"], "f5d6c3\n");
    assert_eq!(tags(&client.log(0)).iter().filter(|&&it| it == "moved").count(), 3);
    let refusal = client.refused("review f5d6a1", "bad-argument");
    assert!(refusal["message"].as_str().unwrap().contains("move 3: a1 is illegal"), "{refusal}");
    assert_eq!(client.ok("games")["games"].as_array().unwrap().len(), 2);
}
