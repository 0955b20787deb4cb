//! Records as programs save them, and as mail and spreadsheets then change them.

use super::*;
use crate::rules::{Line, Move, Position, othello};

/// White is to move, after `f5`.
const SET_UP: &str = "---------------------------OX------XXX-------------------------- O";

fn random_moves(seed: u64, most: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut line = Line::othello(othello::Position::START);
    while let (None, Position::Othello(position)) = (line.ending(), line.position()) {
        let mover = if position.must_pass() { position.pass() } else { position };
        line.play(Move::Othello(random.choice(mover.legal()).unwrap())).unwrap();
    }
    line.moves().iter().take(most).map(|(_, played)| played.to_string()).collect()
}

fn numbered(moves: &[String]) -> String {
    let pair = |(pair, number): (&[String], u8)| format!("{number}. {}", pair.join(" "));
    moves.chunks(2).zip(1..).map(pair).collect::<Vec<_>>().join(" ")
}

/// Breaks at blanks, and inside a word only if it is longer than a line.
fn wrap(text: &str, width: usize) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ').flat_map(|word| word.as_bytes().chunks(width)) {
        let word = str::from_utf8(word).unwrap();
        let last = lines.last_mut().unwrap();
        if last.len() + word.len() < width {
            *last += &format!(" {word}");
        } else {
            lines.push(word.to_owned());
        }
    }
    lines.join("\n") + "\n"
}

fn winner(game: &Game) -> Option<Seat> {
    game.view().outcome.unwrap().winner
}

#[track_caller]
fn assert_refused(file: &str, cause: &str) {
    let read = read(file);
    assert!(matches!(&read[..], [Err(fault)] if fault.contains(cause)), "{:?}", outline(file));
}

#[test]
fn a_pgn_tag_that_comes_twice_begins_no_game() {
    let edax = |dates: &str| {
        format!(
            "[Event \"?\"]\n[Site \"edax\"]\n{dates}\n[Round \"?\"]\n[Black \"?\"]\n[White \"?\"]\n\
             [Result \"*\"]\n\n 1. f5 d6 *\n\n\n"
        )
    };
    for (dates, kept) in [
        ("[Date \"2025.??.??\"]\n[Date \"0.0.0\"]", "2025"),
        ("[Date \"1985.3.??\"]\n[Date \"1985.3.0\"]", "1985-03"),
        ("[Date \"1985\"]\n[Date \"1985.3.2\"]\n[Time \"9.5.0\"]", "1985-03-02 09:05:00"),
    ] {
        assert_eq!(provenance(&one(edax(dates))).date.unwrap().to_string(), kept);
        assert_eq!(outline(edax(dates).repeat(2)), ["f5d6", "f5d6"]);
    }
    assert_eq!(outline("[Event \"?\"] [Date \"2025.??.??\"] [Date \"0.0.0\"] 1. f5"), ["f5"]);
    assert_refused("[Black \"a\"]\n[Black \"b\"]\n1. f5", "at odds with an earlier one");

    let tags = "[Event \"a\"]\n[Black \"b\"]\n[White \"c\"]\n";
    assert_eq!(outline(format!("{tags}[Result \"64-0\"]\n{tags}1. f5")), ["", "f5"]);
    assert_eq!(
        outline(format!("{tags}{tags}1. f5")),
        ["it has tags, but no moves and no result", "f5"]
    );
}

#[test]
fn no_part_of_a_pgn_game_is_taken_for_a_game() {
    let clean = "[Event \"The Open\"]\n[Black \"Ann Lee\"]\n[White \"Bob\"]\n1. f5 d6\n2. c3 d3 *";
    assert_eq!(one(clean.replace("The Open", "The\nOpen")), one(clean));
    assert_eq!(one(clean.replace("Black \"", "Black\n\"")), one(clean));
    assert_eq!(one(format!("> {}", clean.replace('\n', "\n> "))), one(clean));
    assert_refused(&clean.replace("2.", "[diagram]\n2."), "move 3");
    assert_refused(&clean.replace("[White", "page 2\n[White"), "is not a square");
    assert!(outline(format!("{clean}\n{}", &clean[..clean.len() - 5]))[1].contains("cut off"));
}

#[test]
fn a_game_that_is_wrapped_anywhere_is_one_game() {
    let text = "1. f5 d6 2. c3 d3 3. c4 f4";
    for breaks in 0..1 << 8 {
        let gap = |index: usize| if breaks >> index & 1 == 1 { "\n" } else { " " };
        let file: String = text.split(' ').zip(0..).flat_map(|(it, at)| [it, gap(at)]).collect();
        assert_eq!(outline(&file), ["f5d6c3d3c4f4"], "{file}");
    }
    for (seed, width) in (0..120).zip((20..80).cycle()) {
        let games = [25, 60, 12].map(|most| random_moves(seed * 100 + most as u64, most));
        let styles: [fn(&[String]) -> String; 3] = [numbered, |it| it.join(" "), |it| it.concat()];
        for style in styles {
            assert_eq!(outline(wrap(&style(&games[0]), 3 + width % 9)), [games[0].concat()]);
            let file: String = games.iter().map(|game| wrap(&style(game), width)).collect();
            assert_eq!(outline(&file), games.each_ref().map(|game| game.concat()), "{file}");
        }
    }
}

#[test]
fn quote_marks_remarks_and_a_result_on_its_own_line_leave_a_game_whole() {
    assert_eq!(one("> 1. f5 d6 2. c3\n>\n> > d3"), one("f5d6c3d3"));
    assert_eq!(one("f5d6c=\n3d3"), one("f5d6c3d3"));
    assert_eq!(winner(&one("1. f5 d6\n0-1")), Some(Seat::Second));
    assert_eq!(
        outline("1. f5 d6\nA quiet reply\n2. c3 d3"),
        ["f5d6c3d3", "\"A quiet reply\" has no moves"]
    );
}

#[test]
fn a_slip_in_any_line_of_a_wrapped_game_refuses_all_of_it() {
    let moves = random_moves(7, 30);
    for (slip, width) in (0..moves.len()).flat_map(|slip| [(slip, 12), (slip, 41)]) {
        for wrong in ["d4", "z9", "e0"] {
            let mut moves = moves.clone();
            moves[slip] = wrong.to_owned();
            for text in [numbered(&moves), moves.join(" "), moves.concat()] {
                let file = wrap(&text, if text.contains(' ') { width } else { 41 });
                assert!(read(&file).iter().all(Result::is_err), "{file}{:?}", outline(&file));
            }
        }
    }
    assert_eq!(
        outline("1. f5 d6 2. c3\na1 3. c4\n1. d3"),
        ["move 4: a1 is illegal: it flips nothing (2 lines are read as this game)", "d3"]
    );
    let unreadable = outline("1. f5 d6\n2. c3 \0");
    assert!(unreadable[0].contains("may go on") && unreadable[1].contains("zero bytes"));
}

#[test]
fn lines_that_may_be_one_game_or_two_are_refused_with_the_remedy() {
    assert_refused("f5 f6\ne6 f4", "may be one game or several");
    assert_refused("Black: f5\nWhite: d6\nBlack: c3\nWhite: d3", "next moves or a remark");
    assert!(outline("1. f5 d6\nthen c3 d3 came\n3. c4")[0].contains("next moves or a remark"));
    assert_eq!(outline("f5 f6 *\ne6 f4"), ["f5f6", "e6f4"]);
    assert_eq!(outline("f5 f6\ne6 f4\ng5 d6"), ["f5f6e6f4g5d6"]);
    // This is how `export` writes short games.
    assert_eq!(outline("f5f6\ne6f4"), ["f5f6", "e6f4"]);
    assert_eq!(outline("1. f5 d6 c3\n2. f5 f6 e6"), ["f5d6c3", "f5f6e6"]);
    assert_eq!(outline("f5d6\na1\nd3"), ["f5d6", "move 1: a1 is illegal: it flips nothing", "d3"]);
}

#[test]
fn the_margin_that_edax_writes_for_no_score_is_no_result() {
    let game = one(format!("(;GM[othello]PC[Edax]PB[?]PW[?]RE[-127.000]BO[{START}]B[F5];)"));
    assert_eq!(provenance(&game).result, None);
    assert_eq!(game.view().outcome.unwrap().reason, Reason::Unfinished);
}

#[test]
fn a_table_is_read_by_its_header_or_by_what_its_cells_hold() {
    let games = read("id,winner,game_moves\n1,1,f5d6c3\n2,-1,f5\n3,0,\"d3 c3\"\n");
    let winners = games.iter().map(|game| winner(game.as_ref().unwrap())).collect::<Vec<_>>();
    assert_eq!(winners, [Some(Seat::First), Some(Seat::Second), None]);

    let pgn = "[Black \"Lee, Ann\"][White \"Bob\"][Date \"2021.03.11\"][Result \"40-24\"] f5 d6 c3";
    for table in [
        "Black,White,Date,Result,Moves\n\"Lee, Ann\",Bob,2021-03-11,40-24,f5d6c3",
        "Our games\nsep=;\n#;MOVES;black;white;date;score;\n1;F5 D6 C3;Lee, Ann;Bob;11.03.2021;40-24;\n;;;",
        "event\tblack\twhite\tdate\tblack_score\tplayed\n\tLee, Ann\tBob\t2021/03/11\t40\tf5d6c3",
        "black,white,date,result,note,moves\n\"Lee, Ann\",Bob,2021.03.11,40-24,\"a\nb\",f5,d6,c3",
    ] {
        assert_eq!(one(table), one(pgn), "{table}");
    }
    assert_eq!(outline("1,ann,f5d6\n2,bob,d3"), ["f5d6", "d3"]);
    assert_eq!(outline("moves,played\n2,f5d6"), ["f5d6"]);
    assert_eq!(outline("moves\nf5d6"), ["f5d6"]);
    assert_eq!(outline("id,moves\n1,f5\nid,moves\n2,d3"), ["f5", "d3"]);
}

#[test]
fn no_part_of_a_row_is_taken_for_a_game() {
    assert_refused("id,moves\n1,f5d6\nc3d3", "broken into several lines");
    assert_refused("id,moves\n1,f5,d6,z9,d3", "\"z9\" is not a square");
    assert_refused("id,moves,black\n1,f5,d6,ann", "more cells than the header");
    assert_refused("opening,moves\nf5d6,f5d6z9", "\"z9\" is not a square");
    assert_refused("winner,moves\n2,f5d6", "\"2\" is no result");
    assert_refused("game,black,move\n1,ann,f5\n1,ann,d6", "it is not a transcript");
    assert!(outline("id,moves\n1,f5\n2,\"d3\n3,c4")[1].contains("quote is never closed"));
    assert_eq!(outline("id,moves\n1,\n2,f5"), ["column 2 of the row has no moves", "f5"]);
}

#[test]
fn sgf_gives_its_main_line_from_its_position() {
    let game = one("(;FF[4]GM[2]SZ[8]PB[ann]PW[bob]AB[e4][d5]AW[d4][e5]PL[B];B[f5];W[d6])");
    assert_eq!(game, one("[Black \"ann\"][White \"bob\"] f5 d6"));
    assert_eq!(one("(\n;PB[ann]\nPW[bob]\nGM[2]\n;B[fe]\n;W[df]\n)"), game);
    let varied = "(;GM[2]PB[ann]PW[bob];B[f5]C[:) \\] (;B[a1\\]]\n(;W[d6])\n(;W[f6](;B[e6])))";
    assert_eq!(one(varied), game);
    assert_eq!(outline(format!("{varied}(;GM[2];B[d3])")), ["f5d6", "d3"]);

    let edax =
        one("(;FF[4]GM[2]PC[Edax]DT[2025-01-02]SZ[8]AB[a1]AW[b1:c1]PL[W]RE[Void]W[PA];B[d1];)");
    assert_eq!(edax.view().position.rows().next().unwrap(), "BBBB----");
    assert_eq!(provenance(&edax).date.unwrap().to_string(), "2025-01-02");
    let result = |text: &str| provenance(&one(format!("(;GM[2]RE[{text}];B[f5])"))).result;
    assert_eq!(result("W+12").unwrap().score, Some([26, 38]));
    assert_eq!(result("B+Resign").unwrap().manner, Some(Manner::Resigned));
    assert_eq!((result("0").unwrap().winner, result("Void")), (None, None));

    assert_refused("(;FF[4]GM[1]SZ[19];B[pd])", "SGF of game \"1\"");
    assert_refused("(;FF[4]GM[2]SZ[10];B[g6])", "size \"10\"");
    assert_refused("(;GM[2];B[f5];AB[a1];W[d6])", "middle of the game");
    assert_refused("(;GM[2];B[f5];W[d", "cut off");
    assert_eq!(outline("(;GM[2];B[f5];W[d\n(;GM[2];B[d3])")[1], "d3");
}

#[test]
fn a_position_with_moves_is_a_game_and_one_without_is_obf() {
    let game = one(format!("{SET_UP};D6C3"));
    assert_eq!((moves(&game).as_str(), game.setup().is_standard()), ("d6c3", false));
    assert_eq!(game.view().position, one("f5d6c3").view().position);
    assert_eq!(outline(format!("f5\n{SET_UP}; d6\nc3\nf5d6")), ["f5", "d6c3", "f5d6"]);
    for entries in ["", ";", "; D6:+2; F6:-4;", "; D6;"] {
        assert_refused(&format!("{SET_UP}{entries}"), "OBF");
        assert!(outline(format!("f5\n{SET_UP}{entries}"))[1].contains("OBF"));
    }
}

#[test]
fn exported_pgn_has_the_seven_tags_and_set_up_beside_fen() {
    let game = one("[Event \"Open\"][Round \"3\"][FEN \"8/8/8/8/8/8/8/pP6 b\"] c1");
    let text = export(&game, Format::Pgn, None).unwrap();
    assert_eq!(
        text,
        "[Event \"Open\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"3\"]\n[Black \"?\"]\n\
         [White \"?\"]\n[Result \"64-0\"]\n[SetUp \"1\"]\n[FEN \"8/8/8/8/8/8/8/pP6 b - - 0 1\"]\n\n\
         1. c1 64-0\n\n"
    );
    assert_eq!(provenance(&one(text)).marks, provenance(&game).marks);
}
