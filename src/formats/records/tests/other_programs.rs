//! The files of Othello Sensei, Othello Quest and Logistello, and lists of openings.

use super::*;

const SENSEI: &str = "c4e3f4\nRound: 2\nBlack: Ann Lee\nWhite: Bob Ek\nTournament: Spring Open\n\
                      Year: 2024\nBlack disks: 0\nWhite disks: 64\nNotes: ";

#[test]
fn othello_sensei_s_file_is_one_game_with_its_details() {
    let expected = one("[Event \"Spring Open\"][Round \"2\"][Date \"2024\"][Black \"Ann Lee\"]\
                        [White \"Bob Ek\"] c4 e3 f4 0-64");
    for notes in ["", "f5d6c3", "better: g5 e6\nand then\nc5 wins a corner"] {
        assert_eq!(one(format!("{SENSEI}{notes}\n")), expected, "{notes}");
    }
    assert_eq!(read(format!("{SENSEI}\n").repeat(2)), [Ok(expected.clone()), Ok(expected)]);
    assert!(outline(format!("{SENSEI}\nf5d6"))[1].contains("a part of the notes"));
    assert_eq!(one("f5\nRound: \nBlack: \nWhite: \nTournament: \nYear: 0\nNotes:"), one("f5"));
}

#[test]
fn details_above_the_moves_belong_to_the_game_below() {
    let games = read("Black: Ann\nWhite: Bob\nf5d6\n\nBlack: Cy\nWhite: Di\nd3c3\nBlack: Ed");
    let [Ok(first), Ok(second), Err(fault)] = &games[..] else { panic!("{games:?}") };
    assert_eq!([names(first), names(second)], [["Ann", "Bob"], ["Cy", "Di"]]);
    assert!(fault.contains("no moves"));
}

#[test]
fn a_transcript_may_have_slashes_and_ps_for_a_pass() {
    assert_eq!(
        outline("e6f4g3c6c4/f3d6e7f8e8/\nd8c3f2g2d3/h3"),
        ["e6f4g3c6c4f3d6e7f8e8d8c3f2g2d3h3"]
    );
    assert_eq!(outline("f5 d6 / c3 d3"), ["f5d6c3d3"]);
    assert_eq!(outline("d3c3b3b2f5a3a1c1pse3"), [WITH_A_PASS]);
}

#[test]
fn a_name_after_the_moves_is_the_event() {
    assert_eq!(
        read(
            "c4c5b6c3e3      Otter\nc4c5c6c3c2b4d3  Otter, long line\nf5f6 Parallel: main\ne6f4 - 牛"
        ),
        read("Otter: c4c5b6c3e3\nOtter, long line: c4c5c6c3c2b4d3\nParallel: main: f5f6\n牛: e6f4")
    );
    assert_eq!(one("f5d6c3\tTiger"), one("Tiger: f5d6c3"));
    assert_eq!(one("f5 d6 Black wins"), one("f5 d6 1-0"));
    for slip in ["f5 d6 cc", "f5 d6 Oops c3", "f5 is the usual move", "f5d6a1  Tiger"] {
        assert!(read(slip).iter().all(Result::is_err), "{slip}");
    }
}

#[test]
fn logistello_s_book_signs_each_move() {
    assert_eq!(one("+d3-c5+f6: -20 10"), one("d3c5f6 22-42"));
    assert_eq!(
        outline("+d3-c3+b3-b2+f5-a3+a1-c1-e3: +04 10\n+d3+c5: +00 10\n+d3-z9"),
        [
            WITH_A_PASS,
            "move 2: Black plays c5, but it is White's turn",
            "move 2: \"-z9\" is not a sign and a square"
        ]
    );
}

fn quest(moves: &str) -> String {
    format!(
        r#"{{"gtype":"reversi","players":[{{"id":"a","name":"ann"}},{{"id":"bob"}}],"position":{{"moves":[{moves}]}},"created":"2025-02-03T10:00:00.000Z"}}"#
    )
}

#[test]
fn othello_quest_s_json_is_read_alone_in_a_message_or_in_a_list() {
    let json = quest(r#"{"t":500,"m":"c4"},{"t":1500,"m":"c3"},{"s":"LOSE:RESIGN"}"#);
    let game = one(&json);
    let ggf = format!(
        "(;GM[Othello]PB[ann]PW[bob]DT[2025-02-03 10:00]RE[W+R]BO[{START}]B[c4//0.5]W[c3//1.5];)"
    );
    assert_eq!(game, one(ggf));
    let message = format!(r#"{{"name":"player","args":[{json}]}}"#);
    let indented = format!("{:#}", serde_json::from_str::<serde_json::Value>(&message).unwrap());
    assert_eq!([one(&message), one(indented)], [game.clone(), game.clone()]);
    for two in
        [format!("[{json},{json}]"), format!("[\n{json},\n{json}\n]"), format!("{json}\n{json}")]
    {
        assert_eq!(read(&two), [Ok(game.clone()), Ok(game.clone())], "{two}");
    }
    let cut = outline(format!("{}\n{json}", &json[..90]));
    assert!(cut[0].contains("not JSON") && cut[1] == "c4c3", "{cut:?}");
    assert!(outline(json.replace("reversi", "go9"))[0].contains("a game of \"go9\""));
    assert!(
        outline("{\"name\": \"page\", \"private\": true}")[0].contains("it is not a transcript")
    );
}

#[test]
fn in_othello_quest_a_pass_is_a_turn() {
    let entry = |square: &str| format!(r#"{{"m":"{square}"}},"#);
    let moves = String::from_iter("d3 c3 b3 b2 f5 a3 a1 c1 -".split(' ').map(entry));
    let result = provenance(&one(quest(&(moves + r#"{"s":"LOSE:TIMEUP"}"#)))).result.unwrap();
    assert_eq!((result.winner, result.manner), (Some(Seat::First), Some(Manner::Time)));
}
