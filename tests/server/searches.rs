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
        "games vs muller",
        "explore f5 vs muller",
        "games opening a1",
        "games event",
        "export uva player ann",
        "export pgn 1",
    ] {
        client.refused(line, "bad-argument");
    }
}

fn import(server: &Server, records: &[(&str, &str, &str)]) {
    let record = |(event, black, white): &(&str, &str, &str)| {
        format!("[Event \"{event}\"]\n[Black \"{black}\"]\n[White \"{white}\"]\nf5 d6\n\n")
    };
    std::fs::write(server.scratch("games.pgn"), String::from_iter(records.iter().map(record)))
        .unwrap();
    server.output(&["import", &server.scratch("games.pgn")]);
}

/// The names of the players of each game that a command lists, from the newest.
fn players(reply: Value) -> Vec<String> {
    let name = |game: &Value, seat| game["players"][seat].as_str().unwrap().to_owned();
    let games = reply["games"].as_array().unwrap().iter();
    games.map(|game| name(game, "black") + " - " + &name(game, "white")).collect()
}

#[test]
fn a_name_or_an_event_is_found_though_the_archive_has_cut_it() {
    let server = Server::start();
    import(
        &server,
        &[
            ("Northern Lights Champions", "Oberhausen-Lind Max", "Brandt Olaf"),
            ("Junior Championship", "Brandt Olaf", "Lind Maximilian"),
        ],
    );
    let mut client = server.client();
    for filter in [
        "player Maximilian Oberhausen-Lind",
        "player \"Maximilian Oberhausen-Lind\"",
        "player brandt vs Maximilian Oberhausen-Lind",
        "event Northern Lights Championship",
    ] {
        let found = players(client.ok(&format!("games {filter}")));
        assert_eq!(found, ["Oberhausen-Lind Max - Brandt Olaf"], "{filter}");
    }
}

#[test]
#[ignore = "needs FLIPLOG_CORPUS"]
fn a_full_name_finds_its_games_in_wthor() {
    let (store, files) = (Server::unstarted(), crate::corpus::files("wthor", ".wtb"));
    let paths = files.iter().map(|file| file.to_str().unwrap());
    store.output(&Vec::from_iter(["import"].into_iter().chain(paths)));
    let all = store.output(&["games"]);
    let his = Vec::from_iter(all.lines().filter(|row| row.contains("Levy-Abegnoli Thier")));
    let found = store.output(&["games", "--player", "Thierry Levy-Abegnoli"]);
    assert!(!his.is_empty());
    assert_eq!(Vec::from_iter(found.lines().skip(1)), his);
}

#[test]
fn an_account_is_told_from_others_of_its_name() {
    let server = Server::start();
    import(&server, &[("Cup", "Dupont Marc", "Brandt Olaf"), ("Cup", "Dupont Marc Jr", "Lee Bo")]);
    server.guest("marc").play(&["new othello", "resign"]);
    let mut marc = server.member("marc");
    marc.ok("new othello vs bot");
    assert_eq!(players(marc.ok("games player marc")).len(), 4);
    for filter in ["player marc*", "player \"Marc*\"", "named marc*", "player bot vs marc*"] {
        assert_eq!(players(marc.ok(&format!("games {filter}"))), ["marc - bot"], "{filter}");
    }
    assert_eq!(players(marc.ok("games named marc")), ["marc - marc"]);
    assert_eq!(players(marc.ok("games named dupont marc")), ["Dupont Marc - Brandt Olaf"]);
    let count =
        |flags: &[&str]| server.output(&[&["games", "--json"], flags].concat()).lines().count();
    assert_eq!(count(&["--player", "marc*"]), 1);
    assert_eq!(count(&["--player", "Dupont Marc", "--whole-name"]), 1);
    assert_eq!(count(&["--player", ""]), 0);
}

#[test]
fn explore_keeps_a_players_moves_apart_from_their_opponents() {
    let server = archive();
    let found = server.client().ok("explore f5 player muller");
    let moves = |colour: &str| {
        let next = found["by_colour"][colour]["next"].as_array().unwrap().iter();
        let mut moves = Vec::from_iter(next.map(|it| it["move"].as_str().unwrap()));
        moves.sort_unstable();
        moves
    };
    assert_eq!((moves("white"), moves("black")), (vec!["f4", "f6"], vec!["d6"]));

    let text = server.output(&["explore", "f5", "--player", "muller"]);
    let (own, others) = text.split_once("muller as Black, and their opponents' moves:").unwrap();
    assert!(own.contains("muller as White, and their own moves:"), "{text}");
    assert!(own.contains("\nf6 ") && !own.contains("\nd6 ") && others.contains("\nd6 "), "{text}");
    assert_eq!(Client::text(server.socket()).say("explore f5 player muller"), text);

    let mut guest = Client::text(server.socket());
    guest.say("new othello\nf5");
    assert!(guest.say("explore f5 mine").contains("whether you or your opponent had White"));
}

#[test]
fn explore_says_whether_the_bots_games_count_and_a_filter_chooses() {
    let server = Server::start();
    let mut client = server.client();
    client.play(&["new othello", "f5", "new othello", "f5", "new othello vs bot 1", "f5"]);
    for (filter, count, said) in [
        ("", 3, "games against the bot are counted too"),
        ("nobots", 2, "against the bot are left out"),
        ("bots", 1, "Only games against the bot"),
    ] {
        let line = format!("explore f5 {filter}");
        assert_eq!(client.ok(&line)["count"], count);
        assert!(Client::text(server.socket()).say(&line).contains(said), "{line}");
    }
    assert!(server.output(&["explore", "f5", "--nobots"]).contains("in 2 games"));
    assert!(server.output(&["explore", "f5", "--bots"]).contains("in 1 game,"));
}

#[test]
fn an_export_names_the_games_that_it_leaves_out() {
    let server = Server::start();
    let mut ann = server.guest("ann");
    let spot = [(); 21].map(|()| {
        let game = ann.ok("new spot 3")["game"].clone();
        ann.ok("resign");
        game
    });
    ann.play(&["new othello", "f5"]);
    let why = "only uva and jsonl can hold a Spot game";
    let last_page = ann.ok("export transcript player ann 2");
    assert_has(
        &last_page,
        json!({"text": "f5\n", "left_out": [{"game": spot[20], "reason": why}]}),
    );

    let text = Client::text(server.socket()).say("export pgn player ann");
    assert_eq!(text.matches(&format!(" is left out: {why}.")).count(), 20, "{text}");
    assert!(text.contains("For more, add the page: 2"), "{text}");
    let ran = server.run(&["export", "--format", "transcript", "--player", "ann"]);
    assert_eq!(
        (ran.code, ran.stdout.as_str(), ran.stderr.matches(why).count()),
        (Some(1), "f5\n", 21)
    );
}

#[test]
fn an_events_year_may_be_in_its_name_or_in_its_date() {
    let server = Server::start();
    let records = [
        ("Harbour Cup", "2023", "f5"),
        ("Harbour Cup", "2024", "d3"),
        ("Harbour Cup 2024", "2025", "c4"),
    ]
    .map(|(event, date, played)| {
        format!("[Event \"{event}\"]\n[Date \"{date}\"]\n[Result \"1-0\"]\n\n1. {played}\n\n")
    });
    std::fs::write(server.scratch("cups.pgn"), records.concat()).unwrap();
    server.output(&["import", &server.scratch("cups.pgn")]);
    let mut client = server.client();
    let mut found = |event: &str| {
        let games = client.ok(&format!("games event {event}"))["games"].clone();
        Vec::from_iter(games.as_array().unwrap().iter().map(|it| it["game"].as_u64().unwrap()))
    };
    assert_eq!(found("harbour cup"), [3, 2, 1]);
    assert_eq!(found("harbour cup 2024"), [3, 2]);
    assert_eq!(found("\"Harbour Cup 2023\" 1"), [1]);
    assert!(found("harbour cup 2").is_empty());
}
