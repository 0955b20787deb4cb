//! Results, dates and charsets, in whichever format they stand.

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::*;
use crate::domain::game::{Date, Verdict};
use crate::formats::records::{Note, RecordReader};

fn notes(file: impl AsRef<[u8]>) -> Vec<Note> {
    let mut reader = RecordReader::default();
    let mut found = Vec::new();
    reader.push(file.as_ref(), &mut found).unwrap();
    reader.push(&[], &mut found).unwrap();
    found.into_iter().flat_map(|game| game.replay(0).unwrap().notes).collect()
}

fn with_result(result: &str) -> [String; 4] {
    [
        format!("(;FF[4]GM[2]RE[{result}];B[f5])"),
        format!("(;GM[Othello]RE[{result}]BO[{START}]B[f5];)"),
        format!("[Result \"{result}\"]\nf5"),
        format!("f5\nResult: {result}"),
    ]
}

#[test]
fn a_result_is_read_in_any_format_s_spelling() {
    let black = Some(Seat::First);
    let white = Some(Seat::Second);
    for (text, winner, score) in [
        ("1-0", black, None),
        ("0-1", white, None),
        ("1/2-1/2", None, None),
        ("½–½", None, None),
        ("33 - 31", black, Some([33, 31])),
        ("31:33", white, Some([31, 33])),
        ("W+12", white, Some([26, 38])),
        ("Black wins", black, None),
    ] {
        for file in with_result(text).into_iter().chain([format!("result,moves\n{text},f5")]) {
            let expected = Verdict { winner, score, manner: None };
            assert_eq!(provenance(&one(&file)).result, Some(expected), "{file}");
        }
    }
}

#[test]
fn a_result_that_cannot_be_read_is_named_in_every_format() {
    let played_out = "result,moves\n70-3,e6f4e3f6g5d6e7f5c5".to_owned();
    for file in with_result("70-3").into_iter().chain([played_out]) {
        assert_eq!(notes(&file), [Note::UnreadResult("70-3".to_owned())], "{file}");
    }
    assert_eq!(notes("+f5: lost"), [Note::UnreadResult("lost".to_owned())]);
    let mut wthor = vec![20, 26, 12, 25, 1, 0, 0, 0, 0, 0, 0xb9, 7, 8, 0, 0, 0];
    wthor.extend([1, 0, 2, 0, 3, 0, 99, 0, 56]);
    wthor.resize(16 + 68, 0);
    assert_eq!(notes(wthor), [Note::UnreadResult("99".to_owned())]);
    for file in ["?", "*", "", "Void"].into_iter().flat_map(with_result) {
        assert_eq!(notes(&file), [], "{file}");
    }
}

#[test]
fn a_margin_with_a_komi_tells_only_who_won() {
    let ggf = |properties: &str| format!("(;GM[Othello]{properties}BO[{START}]B[f5];)");
    let plain = ggf("TY[8]KM[0.000]RE[-12.000]");
    let file = [
        ggf("TY[8k]KM[4.000]RE[-12.000]"),
        ggf("RE[-12.000]KM[-2]"),
        ggf("TY[8k]RE[-12.000]"),
        plain,
    ];
    let mut games = read(file.concat());
    games.insert(0, Ok(one("(;GM[2]RE[W+12]KM[4];B[f5])")));
    let results = games.iter().map(|game| provenance(game.as_ref().unwrap()).result.unwrap());
    let (winners, scores): (Vec<_>, Vec<_>) = results.map(|it| (it.winner, it.score)).unzip();
    assert_eq!(winners, [Some(Seat::Second); 5]);
    assert_eq!(scores, [None, None, None, None, Some([26, 38])]);
}

#[test]
fn a_table_s_numbers_may_be_as_a_data_frame_writes_them() {
    let clean = one("round,result,moves\n3,40-24,f5");
    assert_eq!(one("round,black_score,white_score,moves\n3.0,40.0,24.0,f5"), clean);
    assert_eq!(one("```csv\nround,white_score,moves\n3,24,f5\n```"), clean);
    assert_eq!(one("black,winner,moves\nAnn,ANN,f5"), one("black,winner,moves\nAnn,1,f5"));
    assert_eq!(provenance(&one("winner,moves\nNaN,f5")).result, None);
    assert!(outline("black_score,moves\nforty,f5")[0].contains("\"forty\" is no result"));
}

#[test]
fn a_date_keeps_what_is_certain() {
    for (kept, spellings) in [
        (
            "2024-03-05",
            "2024/3/5|20240305|2024年3月5日|２０２４－０３－０５|2024-Mar-05|05.03.2024|5.3.24",
        ),
        ("2024-03-05", "5 March 2024|Tuesday, March 5th, 2024|5-Mar-24|5. März 2024|45356"),
        ("2024-03-05", "5 de marzo de 2024|05MAR2024"),
        ("2024-11-23", "23/11/2024|11/23/2024|23-11-2024|11.23.2024|11/23/24"),
        (
            "2024-03-05 18:30:07",
            "2024-03-05T18:30:07Z|2024.03.05_18:30:07.MST|5 Mar 2024 6:30:07 PM",
        ),
        ("2024-03-05 18:30:07", "Tue Mar  5 18:30:07 MST 2024|1709663407|1709663407000"),
        ("2024-03-05 18:30:00", "05.03.2024 18:30|45356.770833|2024-03-05 18:30 +02:00"),
        ("2024-03", "March 2024|3/2024|2024.03.??|2024-03-32"),
        ("2024", "05/03/2024|2024.??.05|2024/25|2024 round 3|31/02/2024|??.??.2024|5/3/24"),
        ("1985-10-29", "29 Oct 85"),
    ] {
        for written in spellings.split('|') {
            let date = Date::parse(written).map(|date| date.to_string());
            assert_eq!(date.as_deref(), Some(kept), "{written}");
        }
    }
    assert_eq!(Date::parse("23/11/24"), None);
    assert_eq!(notes("[Date \"2024-02-30\"] f5"), [Note::UnclearDate("2024-02-30".to_owned())]);
}

#[test]
fn a_column_shows_whether_days_or_months_come_first() {
    let dates = |table: &str| {
        let date = |game: Result<Game, _>| provenance(&game.unwrap()).date.unwrap().to_string();
        read(table).into_iter().map(date).collect::<Vec<_>>().join(" ")
    };
    for (column, kept) in [
        ("05/03/2024 2024-01-02 23/11/2024", "2024-03-05 2024-01-02 2024-11-23"),
        ("11/23/2024 05/03/2024", "2024-11-23 2024-05-03"),
        ("05.03.2024 11.23.2024", "2024-05-03 2024-11-23"),
        ("23/11/24 5/3/24", "2024-11-23 2024-03-05"),
        ("05/03/2024 06/03/2024", "2024 2024"),
        ("05/03/2024 23.11.2024", "2024 2024-11-23"),
        ("23/11/2024 05/03/2024 11/23/2024", "2024-11-23 2024 2024-11-23"),
    ] {
        let rows = String::from_iter(column.split(' ').map(|date| format!("{date},f5\n")));
        assert_eq!(dates(&format!("date,moves\n{rows}")), kept, "{column}");
    }
    assert_eq!(dates("date,moves\n23/11/2024,f5\ndate,moves\n05/03/2024,f5"), "2024-11-23 2024");
    assert_eq!(dates("year,date,moves\n2024,5 March 2024,f5"), "2024-03-05");
}

#[test]
fn sgf_is_read_in_the_charset_that_it_declares() {
    let sgf = |label: &str, black: &str, white: &str| {
        format!("(;GM[2]PB[{black}]\nCA[{label}]PW[{white}]DT[2020-01-02];B[f5])\n")
    };
    // The second byte of 能 is a backslash.
    let japanese = sgf("Shift_JIS", "山田花子", "田中能");
    let polish = sgf("latin2", "Paweł", "Żak");
    let game = one(SHIFT_JIS.encode(&japanese).0);
    assert_eq!(names(&game), ["山田花子", "田中能"]);
    assert_eq!(provenance(&game).date.unwrap().to_string(), "2020-01-02");
    assert_eq!(one(&japanese), game, "saved again as UTF-8");
    assert_eq!(names(&one(encoding_rs::ISO_8859_2.encode(&polish).0)), ["Paweł", "Żak"]);
    assert_eq!(names(&one(WINDOWS_1252.encode(&sgf("UTF-8", "Zoë", "b")).0))[0], "Zoë");
}

#[test]
fn a_charset_that_is_not_declared_is_detected() {
    let western =
        "Zoë|Loïc|André|Søren Ågård|Þór Guðnason|João Gonçalves|O’Neil|Weiß|Müller|Œuvray";
    let others = [
        (SHIFT_JIS, "山田花子"),
        (GBK, "王小明"),
        (EUC_KR, "김철수"),
        (WINDOWS_1251, "Иван Петров"),
    ];
    for (charset, name) in western.split('|').map(|name| (WINDOWS_1252, name)).chain(others) {
        let table = format!("black,moves\n{name},f5\n");
        assert_eq!(names(&one(charset.encode(&table).0))[0], name);
    }
    let joined = read([&b"black,moves\nZo\xeb,f5\n"[..], "Zoë,f5".as_bytes()].concat());
    assert_eq!(joined[0], joined[1]);
}
