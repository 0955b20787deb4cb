//! Each format's quirks, on records written for the purpose.

mod as_saved;
mod details;
mod other_programs;

use std::io::Read;

use super::{Format, export};
use crate::domain::game::{Game, Manner, Name, Provenance, Reason};
use crate::formats::encoding::utf16_as_utf8;
use crate::rules::Seat;
use crate::testing::fuzz::read_records;

/// Black must pass after the eighth move.
const WITH_A_PASS: &str = "d3c3b3b2f5a3a1c1e3";
const START: &str = "8 ---------------------------O*------*O--------------------------- *";

fn read(file: impl AsRef<[u8]>) -> Vec<Result<Game, String>> {
    let mut bytes = Vec::new();
    utf16_as_utf8(file.as_ref()).read_to_end(&mut bytes).unwrap();
    let whole = read_records([bytes.as_slice()].into_iter());
    assert_eq!(read_records(bytes.chunks(7)), whole);
    whole
}

fn one(file: impl AsRef<[u8]>) -> Game {
    let [game] = read(file).try_into().unwrap();
    game.unwrap()
}

fn moves(game: &Game) -> String {
    game.line().moves().iter().map(|(_, played)| played.to_string()).collect()
}

/// Each game's moves, or its fault.
fn outline(file: impl AsRef<[u8]>) -> Vec<String> {
    read(file)
        .into_iter()
        .map(|game| game.map_or_else(|fault| fault, |game| moves(&game)))
        .collect()
}

fn provenance(game: &Game) -> &Provenance {
    game.setup().origin.provenance().unwrap()
}

fn names(game: &Game) -> [String; 2] {
    Seat::BOTH.map(|seat| game.view().name(seat).unwrap().to_string())
}

#[test]
fn a_transcript_is_read_however_it_is_written() {
    for line in [
        WITH_A_PASS,
        "D3 C3 B3 B2 F5 A3 A1 C1 pass E3",
        "d3c3b3b2f5a3a1c1--e3 33-31",
        "1.d3 2.c3 3.b3 4.b2 5.f5 6.a3 7.a1 8.c1 PA 9.e3",
        "Game 7: d3,c3,b3,b2,f5,a3,a1,c1,e3",
        "# comment\nParallel opening\td3-c3-b3-b2-f5-a3-a1-c1-e3",
        "1. d3 c3\n2. b3 b2\n3. f5 a3\n4. a1 c1\n5. -- e3",
    ] {
        assert_eq!(outline(line), [WITH_A_PASS], "{line}");
    }
    assert_eq!(
        outline("[Tiger] f5d6\n2. f5f6\n#3 d3\nRound 1 Smith c4"),
        ["f5d6", "f5f6", "d3", "c4"]
    );
    assert_eq!(
        outline("\u{feff}虎: f5".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        ["f5"]
    );
}

#[test]
fn a_bad_game_is_named_by_move_and_cause_and_the_next_is_read() {
    assert_eq!(
        outline("f5d6a1\nf5d6z9\nf5--d6\nhello there\ne6f4e3f6g5d6e7f5c5a1\nf5"),
        [
            "move 3: a1 is illegal: it flips nothing",
            "move 3: \"z9\" is not a square",
            "move 2: White passes, but has a move",
            "\"hello there\" has no moves",
            "move 10: the game is over before it",
            "f5",
        ]
    );
}

#[test]
fn pgn_has_two_kinds_of_result_loose_quotes_comments_and_any_numbering() {
    let game = one(
        "[Black \"Jo \"Ace\" Li\"]\n[white \"A\\\\B\"]\n[Date \"2021.03.??\"]\n[Result \"0-1\"]\n\n\
                    1. f5 {a [long\ncomment} d6 (1... f6) 3. c3?! ; rest\n5. d3 0-1",
    );
    assert_eq!(
        (moves(&game).as_str(), names(&game)),
        ("f5d6c3d3", ["Jo \"Ace\" Li", "A\\B"].map(String::from))
    );
    assert_eq!(provenance(&game).date.unwrap().to_string(), "2021-03");
    assert_eq!(game.view().outcome.unwrap().winner, Some(Seat::Second));

    let stopped = one("[Result \"40-24\"]\n1. F5 D6").view().outcome.unwrap();
    assert_eq!(
        (stopped.reason, stopped.discs),
        (Reason::Recorded { score: Some([40, 24]) }, Some([3, 3]))
    );
    assert_eq!(outline("[Event \"a\"]\n1. f5 {oops\n[Event \"b\"]\n1. d3")[1], "d3");
}

#[test]
fn pgn_may_be_on_one_line_and_give_its_result_twice_and_its_round_tells_games_apart() {
    let round = |round: u8| {
        one(format!("A title\n[Black \"A\"] [White \"B\"][Round \"{round}\"] 1. f5 d6 33-31\n1-0"))
    };
    assert_eq!(
        (moves(&round(1)).as_str(), names(&round(1))),
        ("f5d6", ["A", "B"].map(String::from))
    );
    assert_ne!(provenance(&round(1)).marks, provenance(&round(2)).marks);
}

#[test]
fn a_fen_tag_has_row_8_first() {
    let game = one("[FEN \"8/8/8/8/8/8/8/pP6 w - - 0 1\"]\n1. -- c1");
    assert_eq!(game.view().position.rows().next().unwrap(), "BBB-----");
}

#[test]
fn ggf_has_counts_times_passes_and_other_boards() {
    let game = |extra: &str, moves: &str| format!("(;GM[Othello]{extra}BO[{START}]{moves};)");
    let timed =
        game("PB[a\\]b]DT[2003.12.15_12:33:18.MST]RE[-64.000:t]", "B[f5//1.5]W[D6/2.3/01:02]");
    let [first, second] =
        read(format!("2 {timed}{}", game("DT[1071491598]RE[?]", "B[d3]"))).try_into().unwrap();
    let first = first.unwrap();
    let second = second.unwrap();
    assert_eq!(provenance(&first).date, provenance(&second).date);
    assert_eq!(provenance(&first).result.unwrap().manner, Some(Manner::Time));
    assert_eq!(first.log()[3].at - first.log()[0].at, 63_500);
    assert_eq!(
        (names(&first)[0].as_str(), second.view().outcome.unwrap().reason),
        ("a]b", Reason::Unfinished)
    );

    let file =
        ["(;GM[Othello]BO[10 --- *]B[j1];)", &game("", "W[f5]"), "(;PB[cut", &game("", "B[f5]")];
    assert_eq!(
        outline(file.join("\n")),
        [
            "its board is 10x10, and only 8x8 is played here",
            "move 1: White plays f5, but it is Black's turn",
            "move 1: the game is cut off before its closing ;)",
            "f5",
        ]
    );
}

#[test]
fn json_lines_that_no_game_could_have_made_are_refused_by_event() {
    let created = r#"{"event":"created","game":4,"seq":1,"at":5,"kind":"spot","size":2,"name":"A""#;
    let moved = |seq: u8| {
        format!(
            r#"{{"event":"moved","game":4,"seq":{seq},"at":5,"seat":"player1","move":"1 1 -"}}"#
        )
    };
    for (rest, fault) in [
        (format!("}}\n{}", moved(2)), "event 2: the move is illegal"),
        (format!("}}\n{}", moved(3)), "event 2: it is missing"),
        (
            format!("}}\n{}", moved(2).replace(":2,", ":2.0,")),
            "event 2: its \"seq\" is not a whole number, such as 1",
        ),
        (
            r#","record":{"result":{"score":{"black":64,"white":0}}}}"#.to_owned(),
            "event 1: a Spot game has no score",
        ),
        (
            r#","record":{"result":{"score":{"black":40,"white":40}}}}"#.to_owned(),
            "event 1: its result's \"score\" is no count of discs on one board",
        ),
    ] {
        assert_eq!(outline(format!("{created}{rest}")), [fault]);
    }
}

#[test]
fn a_bad_field_of_a_json_line_is_named_in_a_short_and_printable_message() {
    let created = r#"{"event":"created","game":4,"seq":1,"at":5,"kind":"spot","size":2,"name":"A""#;
    let fault = |rest: &str| outline(format!("{created}{rest}")).concat();
    let second = |fields: &str| fault(&format!("}}\n{{\"game\":4,\"seq\":2,\"at\":5,{fields}}}"));
    assert_eq!(second(r#""event":"moved","seat":"player1""#), "event 2: missing field `move`");
    assert_eq!(
        second(r#""event":"passed","seat":"red""#),
        "event 2: its \"seat\" is wrong: expected black, white, player1 or player2"
    );
    assert_eq!(second(r#""event":"waved""#), "event 2: \"waved\" is an event of a newer release");
    assert_eq!(
        fault(r#","record":{"result":{"score":{"black":65,"white":0}}}}"#),
        "event 1: its \"record.result.score.black\" is wrong: a board has 64 squares"
    );
    let unprintable =
        second(&format!(r#""event":"offered","offer":"{}""#, r"\u001b[2J".repeat(99)));
    assert!(unprintable.starts_with("event 2: its \"offer\" is wrong: "), "{unprintable}");
    assert!(unprintable.len() < 200 && !unprintable.contains('\x1b'), "{unprintable}");
}

#[test]
fn a_wthor_header_is_not_believed() {
    let header = |games: u32, size: u8| {
        [&[20, 26, 12, 25][..], &games.to_le_bytes(), &[0, 0, 0xb9, 7, size, 0, 0, 0]].concat()
    };
    let mut game = vec![1, 0, 2, 0, 3, 0, 40, 0, 56, 64];
    game.resize(68, 0);
    let whole = one([header(1, 0), game.clone()].concat());
    assert_eq!(
        (names(&whole)[1].as_str(), whole.view().outcome.unwrap().score()),
        ("player 3", Some([40, 24]))
    );
    assert_eq!(
        outline([header(u32::MAX, 8), game].concat()),
        ["f5d6", "it is cut off: its header counts 4294967295 games, and 1 are whole"]
    );
    let mut in_the_year_84 = [header(1, 8), vec![0; 68]].concat();
    in_the_year_84[10..12].copy_from_slice(&[84, 0]);
    assert_eq!(provenance(&one(in_the_year_84)).date, None);
    assert_eq!(outline(header(1, 10)), ["its boards are 10x10, and only 8x8 is played here"]);
}

#[test]
fn a_file_that_holds_no_records_is_named_for_what_it_is() {
    for (file, cause) in [
        (&b""[..], "no game"),
        (b"\n \n", "no game"),
        (b"Dear Sir", "not a transcript"),
        (&[b'X'; 65], "OBF"),
        (b"(;;) B[f5];)", "opening (;"),
        (b"PK\x03\x04zip", "compressed"),
        (b"\x89PNG\0\0", "zero bytes"),
        (b"f\x005\0", "UTF-16 with no byte order mark"),
    ] {
        assert!(outline(file).concat().contains(cause), "{file:?}");
    }
}

#[test]
fn encodings_endings_and_case_give_the_same_game() {
    let clean = "[Black \"Zoë\"]\n[Date \"1985\"]\n1. f5 d6\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = clean.chars().map(|mark| mark as u8).collect();
    for file in [windows.into_bytes(), utf16, latin1] {
        assert_eq!(one(file), one(clean));
    }
    assert_eq!(provenance(&one(clean.to_uppercase())).marks, provenance(&one(clean)).marks);
}

#[test]
fn names_stay_text_and_a_game_is_the_same_game_in_every_format() {
    let name = "]\\]\"; ;) (;B[a1] <b>\\";
    let tag = name.replace('\\', "\\\\");
    let game = one(format!(
        "[Black \"{tag}\"]\n[White \"\x1b[2J\u{202e}\"]\n[Date \"1999.05.06\"]\n[Result \"1-0\"]\n{WITH_A_PASS}"
    ));
    assert_eq!(names(&game), [name, "\u{fffd}[2J\u{fffd}"]);
    for format in [Format::Ggf, Format::Pgn, Format::Jsonl] {
        assert_eq!(one(export(&game, format, None).unwrap()), game, "{format:?}");
    }
    assert_eq!(Name::imported(&"é".repeat(500)).as_str().len(), 200);
}
