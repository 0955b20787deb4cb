//! The rules, lessons, puzzles and progress, in lines.

use std::collections::BTreeSet;

use fliplog::rules::{Seat, othello};
use serde_json::{Value, json};

use crate::harness::*;

fn position(reply: &Value) -> othello::Position {
    let rows: Vec<String> = serde_json::from_value(reply["board"].clone()).unwrap();
    let turn = if reply["turn"] == "black" { Seat::First } else { Seat::Second };
    othello::Position::from_cells(&rows.concat(), turn).unwrap()
}

/// The mover's lead with best play, by trying every line.
fn lead(position: &othello::Position) -> i32 {
    let discs = position.discs().map(i32::from);
    let leads = position.legal().map(|square| -lead(&position.play(square).unwrap()));
    match leads.max() {
        Some(best) => best,
        None if position.must_pass() => -lead(&position.pass()),
        None if position.turn() == Seat::First => discs[0] - discs[1],
        None => discs[1] - discs[0],
    }
}

/// The moves that win, and the others.
fn moves(reply: &Value) -> (Vec<String>, Vec<String>) {
    let position = position(reply);
    let (wins, others): (Vec<_>, Vec<_>) =
        position.legal().partition(|&square| lead(&position.play(square).unwrap()) < 0);
    let named = |squares: Vec<_>| squares.iter().map(ToString::to_string).collect();
    (named(wins), named(others))
}

fn solve(client: &mut Client, mut reply: Value) -> Value {
    while reply["solved"] == false {
        reply = client.ok(&moves(&reply).0[0]);
        assert_eq!(reply["right"], true, "{reply}");
    }
    reply
}

fn empties(reply: &Value) -> usize {
    reply["board"].to_string().matches('-').count()
}

#[test]
fn the_rules_have_diagrams_and_fit_a_terminal() {
    let server = Server::start();
    let mut ann = Client::text(server.socket());
    let rules = ann.say("rules");
    assert!(rules.contains(" 5  .  .  .  B  W  *  .  .") && rules.contains("B  B [B]"), "{rules}");
    ann.say("new spot 5");
    let spot = ann.say("rules");
    assert!(spot.contains("The same, turned") && ann.say("rules othello") == rules, "{spot}");
    for text in [rules, spot] {
        assert!(text.lines().count() <= 20 && text.lines().all(|it| it.len() <= 80), "{text}");
    }
    ann.say("new othello");
    assert!(ann.say("a1").replace("\n ", "").contains("must trap a line of the other colour"));
}

#[test]
fn lessons_follow_each_other_and_stay_done_for_a_guest_who_registers() {
    let mut server = Server::start();
    let mut ann = server.client();
    let first = ann.ok("learn");
    assert_has(&first, json!({"lesson": 1, "game": 0, "solved": false, "seat": "black"}));
    ann.refused("a1", "illegal-move");
    assert_has(&ann.ok("f5"), json!({"right": true, "solved": true, "next": "learn othello 2"}));
    ann.refused("f6", "game-over");
    let second = ann.ok("next");
    let wrong = ann.ok("b3");
    assert_has(&wrong, json!({"right": false, "solved": false, "board": second["board"]}));
    assert_eq!(ann.ok("hint")["move"], "f3");
    assert_eq!(ann.ok("f3")["solved"], true);
    assert_eq!(ann.ok("back")["board"], second["board"]);
    assert_eq!(ann.ok("learn spot 1")["kind"], "spot");
    assert_eq!(ann.ok("2 3")["solved"], true);
    ann.refused("learn 9", "bad-argument");
    assert!(ann.notices.is_empty(), "values would give the answers away");
    ann.ok(&format!("register ann {PASSWORD}"));

    server.crash_and_restart();
    let mut ann = server.logged_in("ann");
    assert_eq!(ann.ok("learn")["lesson"], 3);
    let progress = ann.ok("progress");
    let done = progress["lessons"].as_array().unwrap().iter().filter(|it| it["done"] == true);
    assert_eq!(done.count(), 3);
    assert_eq!(server.client().ok("learn")["lesson"], 1);
    assert_eq!(ann.ok("games")["games"], json!([]));
}

#[test]
fn puzzles_have_one_winning_move_get_harder_and_never_come_twice() {
    let mut server = Server::start();
    let mut ann = server.member("ann");
    let (mut had, mut sizes) = (BTreeSet::new(), Vec::new());
    for round in 0..7 {
        if round == 4 {
            server.crash_and_restart();
            ann = server.logged_in("ann");
        }
        let puzzle = ann.ok("puzzle");
        assert!(had.insert(puzzle["puzzle"].as_u64().unwrap()));
        assert_eq!(moves(&puzzle).0.len(), 1, "{puzzle}");
        sizes.push(empties(&puzzle));
        let end = solve(&mut ann, puzzle.clone());
        assert_eq!(end["result"]["winner"], puzzle["turn"]);
    }
    assert_eq!(sizes, [3, 3, 4, 4, 5, 5, 6]);
    assert_has(&ann.ok("progress")["puzzles"], json!({"solved": 7, "missed": 0, "level": 4}));
}

#[test]
fn a_puzzle_that_is_analysed_or_forked_counts_as_missed() {
    let server = Server::start();
    let mut ann = Client::json(server.socket());
    for (puzzle, way_round) in [("puzzle 3", "fork"), ("puzzle 4", "analyse")] {
        ann.ok(puzzle);
        ann.ok(way_round);
        let again = ann.ok(puzzle);
        solve(&mut ann, again);
    }
    assert_has(&ann.ok("progress")["puzzles"], json!({"solved": 0, "missed": 2}));
}

#[test]
fn only_the_first_try_counts_and_the_defence_is_the_best() {
    let server = Server::start();
    let mut ann = server.client();
    let puzzle = ann.ok("puzzle 350");
    let (wins, others) = moves(&puzzle);
    let wrong = ann.ok(&others[0]);
    assert_has(&wrong, json!({"right": false, "solved": false, "puzzle": 350}));
    assert_eq!(ann.ok("board")["board"], puzzle["board"]);
    ann.refused(&format!("{}{}", wins[0], others[0]), "bad-argument");
    let answered = ann.ok(&wins[0]);
    assert_eq!(lead(&position(&answered)), lead(&position(&puzzle)));
    solve(&mut ann, answered);
    assert_eq!(ann.ok("puzzle 351")["solved"], false);
    ann.ok("hint");
    assert_has(&ann.ok("progress")["puzzles"], json!({"solved": 0, "missed": 2, "level": 1}));

    // The board goes on as an analysis, and a game then takes the moves again.
    assert!(ann.ok("analyse").get("puzzle").is_none());
    ann.notice("values");
    ann.ok("puzzle daily");
    ann.ok("new othello");
    assert_eq!(ann.ok("f5")["game"], 1);
    assert_eq!(server.client().ok("puzzle daily")["puzzle"], ann.ok("puzzle daily")["puzzle"]);
    for unknown in ["0", "1001", "1999", "77048", "18446744073709551615", "soon"] {
        ann.refused(&format!("puzzle {unknown}"), "bad-argument");
    }
}

/// Plays a game between the two, all but its last `left` moves. Gives its number.
fn play_game(players: &mut [Client; 2], seed: u64, left: usize, options: &str) -> u64 {
    let game = players[0].ok(&format!("new othello vs anyone {options}"))["game"].as_u64().unwrap();
    players[1].ok(&format!("join {game}"));
    let moves = random_game(seed);
    for played in &moves[..moves.len() - left] {
        let is_white = players[0].ok("board")["turn"] == "white";
        players[usize::from(is_white)].ok(played);
    }
    game
}

#[test]
fn a_missed_win_becomes_a_puzzle_once_its_game_is_over() {
    let server = Server::start();
    let mut players = [server.member("ann"), server.member("bob")];
    let mut cat = server.client();
    cat.refused("puzzle games", "unknown-game");
    let (seed, puzzle) = (1..40)
        .find_map(|seed| {
            play_game(&mut players, seed, 0, "");
            Some((seed, cat.ask("puzzle games"))).filter(|(_, reply)| reply["ok"] == true)
        })
        .unwrap();
    let number = puzzle["from"]["move"].as_u64().unwrap();
    assert_has(
        &puzzle,
        json!({"puzzle": seed * 1_000 + number, "from": {"game": seed, "move": number}}),
    );
    assert_eq!(cat.ok(&format!("board {seed} {}", number - 1))["board"], puzzle["board"]);
    let [answer] = &moves(&puzzle).0[..] else { panic!("{puzzle}") };
    assert_ne!(*answer, random_game(seed)[number as usize - 1]);
    solve(&mut cat, puzzle.clone());
    cat.refused("puzzle mine", "unknown-game");

    let culprit = &mut players[usize::from(puzzle["turn"] == "white")];
    assert_eq!(culprit.ok("puzzle mine")["puzzle"], puzzle["puzzle"]);
    assert_ne!(culprit.ask("puzzle mine")["puzzle"], puzzle["puzzle"]);

    let unfinished = play_game(&mut players, seed, 1, "rated");
    cat.refused(&format!("puzzle {}", unfinished * 1_000 + number), "bad-argument");
    for command in ["puzzle", "puzzle 5", "learn 8"] {
        players[0].refused(command, "not-allowed");
    }
}

#[test]
fn progress_has_the_levels_beaten_and_the_course_of_a_rating() {
    let server = Server::start();
    let mut players = [server.member("ann"), server.member("bob")];
    for _ in 0..3 {
        play_game(&mut players, 1, 58, "rated");
        players[1].ok("resign");
    }
    let [ann, bob] = &mut players;
    // The weakest level remembers no pattern, so it soon repeats one.
    for _ in 0..200 {
        ann.ok("new spot 2 vs bot 1");
        while ann.ok("board")["result"].is_null() {
            if ann.ok("board")["turn"] == "player1" {
                let safe = ann.ok("hint")["move"].as_str().unwrap().to_owned();
                ann.ok(&safe);
            }
        }
        if ann.ok("board")["result"]["winner"] == "player1" {
            break;
        }
    }
    let progress = ann.ok("progress");
    assert_has(&progress["careers"]["spot"], json!({"wins": 1, "beaten": [1], "next_level": 2}));
    let othello = &progress["careers"]["othello"];
    assert_has(othello, json!({"wins": 3, "losses": 0, "beaten": [], "next_level": 1}));
    let ratings: Vec<_> =
        othello["history"].as_array().unwrap().iter().map(|it| &it["rating"]).collect();
    let profile = bob.ok("profile ann");
    assert_eq!((ratings.len(), ratings[2]), (3, &profile["ratings"]["othello"]["rating"]));
    assert_eq!(profile["careers"], progress["careers"]);

    assert_has(&progress, json!({"discs_lost": null, "unreviewed": [3, 2, 1]}));
    let lost = bob.ok("review 1")["sides"]["white"]["loss"].as_f64().unwrap();
    let expected = json!({"games": 3, "opening": lost, "middle": 0.0, "end": 0.0});
    assert_has(&bob.ok("progress"), json!({"discs_lost": expected, "unreviewed": []}));
    let mut reader = Client::text(server.socket());
    assert!(reader.say("profile ann").contains("Rating, game by game"));
}

#[test]
fn own_games_say_whose_move_it_is_and_play_takes_a_side() {
    let server = Server::start();
    let [mut ann, mut bob, mut cat] = ["ann", "bob", "cat"].map(|name| server.guest(name));
    assert_has(&ann.ok("play othello days 3 as white"), json!({"game": 1, "seat": "white"}));
    assert_has(&bob.ok("play othello days 3 as white"), json!({"game": 2, "seat": "white"}));
    assert_has(&cat.ok("play othello days 3 as black"), json!({"game": 1, "seat": "black"}));
    let listed = &ann.ok("games mine")["games"][0];
    assert_has(listed, json!({"seat": "white", "turn": "black"}));
    assert_eq!(listed["deadline"], cat.ok("agenda")["agenda"][0]["deadline"]);
    assert!(ann.ok("games")["games"][0].get("seat").is_none());

    cat.ok("resign");
    cat.ok("rematch");
    assert_eq!(ann.notice("challenge")["rematch_of"], 1);
    ann.ok("decline 1");
    assert_eq!(ann.ok("board 3")["result"]["declined"], true);
}

#[test]
fn a_login_by_token_can_add_its_password() {
    let server = Server::start();
    let token = server.member("ann").ok("token")["token"].as_str().unwrap().to_owned();
    let mut ann = server.client();
    ann.ok(&format!("relogin ann {token}"));
    ann.refused("login ann not the password", "bad-login");
    ann.refused(&format!("relogin ann {token}"), "not-allowed");
    ann.refused("password another one", "not-allowed");
    ann.ok(&format!("login ann {PASSWORD}"));
    ann.ok("password another one");
}
