//! The filters that `games`, `explore` and `export` share.

use serde_json::{Value, json};

use crate::harness::*;

/// Games 1 to 4 are imported, and 5 is played here, in a tournament.
fn archive() -> Server {
    let server = Server::start();
    let games = [
        ("Paris Open", 1999, "Müller Anna", "Brandt Olaf", "f5 d6 c3", "40-24"),
        ("Paris Open", 2001, "Brandt Olaf", "Müller Anna", "f5 f6 e6", "20-44"),
        ("Oslo Cup", 2001, "Brandt Olaf", "Miller Joe", "d3 c5 f6 f5", "32-32"),
        ("Oslo Cup", 2005, "Brandtner Eva", "Müller Anna", "f5 f4", "50-14"),
    ];
    let records = games.map(|(event, year, black, white, moves, result)| {
        format!(
            "[Event \"{event}\"]\n[Date \"{year}\"]\n[Black \"{black}\"]\n[White \"{white}\"]\n\
             [Result \"{result}\"]\n{moves}\n\n"
        )
    });
    std::fs::write(server.scratch("games.pgn"), records.concat()).unwrap();
    server.output(&["import", &server.scratch("games.pgn")]);
    let (mut ann, mut bob) = (server.member("ann"), server.member("bob"));
    ann.ok("tournament new robin othello name Paris Blitz");
    ann.ok("enter 1");
    bob.ok("enter 1");
    let game = ann.ok("tournament start 1")["pairings"][0]["games"][0]["game"].clone();
    ann.play(&[&format!("resume {game}"), "f5", "resign"]);
    server
}

/// From the lowest. On a database a game played here may have any higher number.
fn numbers(games: &[Value]) -> Vec<u64> {
    let mut numbers: Vec<_> = games.iter().map(|it| it["game"].as_u64().unwrap().min(5)).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn each_filter_keeps_the_same_games_in_every_command_and_subcommand() {
    let mut server = archive();
    let filters: [(&str, &[&str], &[u64]); 13] = [
        ("player muller", &["--player", "muller"], &[1, 2, 4]),
        ("player anna müller as white", &["--player", "anna müller", "--as", "white"], &[2, 4]),
        ("player brandt", &["--player", "brandt"], &[1, 2, 3]),
        ("player bran", &["--player", "bran"], &[1, 2, 3, 4]),
        ("player brnadt as black", &["--player", "brnadt", "--as", "black"], &[2, 3]),
        ("player \"brnadt\"", &["--player", "brnadt", "--exact"], &[]),
        (
            "player brandt as black vs muler",
            &["--player", "brandt", "--as", "black", "--vs", "muler"],
            &[2],
        ),
        ("event paris", &["--event", "paris"], &[1, 2, 5]),
        ("event paris played", &["--event", "paris", "--source", "played"], &[5]),
        ("event blizt", &["--event", "blizt"], &[5]),
        ("tournament 1", &["--tournament", "1"], &[5]),
        ("opening f5d6", &["--opening", "f5d6"], &[1, 3]),
        ("since 2000 until 2001", &["--since", "2000", "--until", "2001"], &[2, 3]),
    ];
    // A clean stop moves the games into the indexes on disk.
    for _ in 0..2 {
        let mut client = server.client();
        for (words, flags, games) in filters {
            for command in ["games", "explore f5"] {
                let found = client.ok(&format!("{command} {words}"));
                assert_eq!(numbers(found["games"].as_array().unwrap()), games, "{command} {words}");
            }
            let listed = server.output(&[&["games", "--json"], flags].concat());
            assert_eq!(numbers(&json_lines(&listed)), games, "{flags:?}");
            let exported = server.output(&[&["export", "--format", "pgn"], flags].concat());
            assert_eq!(exported.matches("[Event ").count(), games.len(), "{flags:?}");
            assert_eq!(client.ok(&format!("export pgn {words}"))["text"], exported);
        }
        server.stop();
        server.launch();
    }
}

#[test]
fn totals_name_each_player_who_matches() {
    let server = archive();
    let mut client = server.client();
    let totals = client.ok("games player bran totals")["totals"].clone();
    assert_has(&totals, json!({"count": 4, "wins": {"black": 2, "white": 1}, "draws": 1}));
    let olaf = json!({"name": "Brandt Olaf", "count": 3, "wins": 0, "draws": 1, "losses": 2});
    assert_has(&totals["players"][0], olaf);
    assert_has(&totals["players"][1], json!({"name": "Brandtner Eva", "wins": 1}));
    let (row, text) = (
        "3     0     1     2  Brandt Olaf",
        Client::text(server.socket()).say("games player bran"),
    );
    assert!(text.contains(row), "{text}");
    assert!(server.output(&["games", "--player", "bran", "--totals"]).contains(row));

    let replies = client.ok("explore f5 player muller as white");
    assert_has(&replies, json!({"count": 2, "wins": {"black": 1, "white": 1}}));
    assert!(
        server
            .output(&["explore", "f5", "--player", "muller", "--as", "white"])
            .contains("2 games")
    );
    for line in [
        "games as black",
        "games opening a1",
        "games event",
        "export uva player ann",
        "export pgn 1",
    ] {
        client.refused(line, "bad-argument");
    }
}
