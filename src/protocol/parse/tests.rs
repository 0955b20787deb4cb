//! Parsing. The renderings are tested through the server, where `protocol.md` shows them.

use super::*;
use crate::domain::game::{Action, GameId};
use crate::protocol::{Addressed, Code, Command, Failure};

fn failure(line: &str) -> Failure {
    parse(line).unwrap_err()
}

#[test]
fn case_and_blanks_do_not_matter() {
    for (plain, others) in [
        ("8: e3 @12", ["8:M35@12", " 8 : m 3 5 @ 12 "]),
        ("8: 2 2 - @3", ["8:2 2-@3", "8:\t2  2 - @3"]),
        ("undo to 3", ["UNDO  To 3", "Undo\tto 03"]),
        (
            "new spot 5 vs anyone as player2",
            ["NEW Spot 5 as PLAYER2 vs Anyone", "new  spot 5 VS anyone AS player2"],
        ),
    ] {
        for other in others {
            assert_eq!(parse(other), Ok(parse(plain).unwrap()), "{other}");
        }
    }
}

#[test]
fn a_prefix_and_a_seq_are_split_from_the_command() {
    let command = Command::Act { action: Action::Resign, seen: Some(4) };
    assert_eq!(parse("12: resign @4"), Ok(Addressed { game: Some(GameId(12)), command }));
}

#[test]
fn bad_arguments_show_how_the_command_is_typed() {
    for line in [
        "new",
        "new spot 1",
        "new spot 51",
        "new othello as white",
        "new othello from BW B",
        "join",
        "join -1",
        "join 99999999999999999999",
        "resume 7 short",
        "undo 3",
        "ping now",
        "L @3",
        "games 0",
    ] {
        let failure = failure(line);
        assert_eq!(failure.code, Code::BadArgument, "{line}");
        assert!(failure.message.contains("Type: "), "{line}: {}", failure.message);
    }
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    for (line, meant) in
        [("jion 7", "join 7"), ("join7", "join 7"), ("udno", "undo"), ("othello", "new othello")]
    {
        assert!(failure(line).message.ends_with(&format!("Did you mean \"{meant}\"?")), "{line}");
    }
}

#[test]
fn a_suggestion_can_be_typed_and_repeats_no_secret() {
    assert!(failure("jion").message.ends_with("Type: join GAME [invite INVITE] [key KEY]"));
    for line in
        ["lgoin ann opensesame", "resmue 1 opensesameopensesame", "jion 1 key opensesame123456"]
    {
        assert!(!failure(line).message.contains("sesame"), "{line}");
    }
    for line in ["gg", "hi bob", "lol", "well played"] {
        assert!(failure(line).message.contains("\"say TEXT\""), "{line}");
    }
}

#[test]
fn shorthand_means_its_command() {
    for (typed, meant) in [
        ("Yes", "accept"),
        ("y", "accept"),
        ("3: ok @4", "3: accept @4"),
        ("no", "decline"),
        ("move c3", "c3"),
        ("play c3", "c3"),
        ("move 1,2,-", "1 2 -"),
        ("1,1,+", "1 1 +"),
        ("(3,5)", "3 5"),
        ("challenge bob", "new othello vs bob"),
        ("challenge bob spot 5 clock 1+0", "new spot 5 vs bob clock 1+0"),
        ("new reversi vs bot", "new othello vs bot"),
        ("tournament result 1 2 1/2-1/2", "tournament result 1 2 draw"),
        ("1/2-1/2", "draw"),
        ("score", "board"),
        ("time", "board"),
        ("prev 3", "back 3"),
        ("end", "goto end"),
        ("games event Paris Open finished 2", "games event \"Paris Open\" finished 2"),
    ] {
        assert_eq!(parse(typed), Ok(parse(meant).unwrap()), "{typed}");
    }
}

#[test]
fn all_help_fits_a_terminal_as_it_is_written() {
    for name in table::TOPICS.iter().map(|topic| topic.names[0]).chain([""]) {
        let Command::Help(text) = parse(&format!("help {name}")).unwrap().command else { panic!() };
        assert_eq!(text.lines().find(|line| line.len() > 80), None);
    }
}

#[test]
fn a_name_is_no_keyword_of_new() {
    for line in ["name a", "name 1st", "name Anyone", "name WHITE", "name zoë", "name a b"] {
        assert_eq!(failure(line).code, Code::BadArgument, "{line}");
    }
}

#[test]
fn what_a_client_typed_comes_back_with_no_control_characters() {
    let message = failure("\u{9b}2J\u{7}\u{202e}x").to_string();
    assert!(message.chars().all(|mark| mark.is_ascii() && !mark.is_control()), "{message}");
}

#[test]
fn http_is_told_from_commands() {
    assert!(["POST /x HTTP/1.1", "PRI * HTTP/2.0", "Host: localhost"].into_iter().all(is_http));
    assert!(!["help new", "8: H5", "name HTTP"].into_iter().any(is_http));
}

#[test]
fn every_command_is_in_the_manuals_index() {
    let index = include_str!("../../../docs/commands.md");
    for topic in table::TOPICS.iter().filter(|topic| topic.parser.is_some()) {
        assert!(index.contains(&format!("`{}`", topic.names[0])), "{}", topic.usage);
    }
}
