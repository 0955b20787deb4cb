//! The indexes at a size at which they go to disk.

use serde_json::Value;

use crate::harness::*;

/// More than a checkpoint holds itself.
const GAMES: u64 = 5_000;

/// Removes every volume, and gives how many there were.
fn remove_volumes(server: &Server) -> usize {
    match server.store() {
        ["--data", folder] => {
            let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            let volumes = paths.filter(|path| path.extension().is_some_and(|it| it == "volume"));
            volumes.map(|path| std::fs::remove_file(path).unwrap()).count()
        }
        [_, url] => {
            let sql =
                "WITH gone AS (DELETE FROM fliplog.caches WHERE name LIKE '%.volume' RETURNING 1)
                SELECT count(*) FROM gone";
            postgres::sql(url, sql).parse().unwrap()
        }
    }
}

fn assert_all_is_found(server: &Server) {
    let mut client = server.client();
    let numbers = |reply: Value| -> Vec<u64> {
        reply["games"].as_array().unwrap().iter().map(|it| it["game"].as_u64().unwrap()).collect()
    };
    assert_eq!(numbers(client.ok("games player p7")), [4_007, 3_007, 2_007, 1_007, 7]);
    assert_eq!(numbers(client.ok("games"))[0], GAMES);
    assert_eq!(client.ok("explore f5")["count"], GAMES);
    assert_eq!(numbers(client.ok("explore f5f4")), [5_000, 2_500]);
    assert_eq!(server.output(&["games", "--json", "--player", "p7"]).lines().count(), 5);
}

#[test]
fn games_in_volumes_are_found_and_lost_volumes_are_rebuilt_under_a_running_server() {
    let mut server = Server::alone(&[]);
    server.stop();
    let row = |game: u64| {
        let moves = if game.is_multiple_of(2_500) { "f5f4" } else { "f5d6" };
        format!("p{},q{game},{moves}\n", game % 1_000)
    };
    let file = server.scratch("games.csv");
    let rows: String = (1..=GAMES).map(row).collect();
    std::fs::write(&file, format!("black,white,moves\n{rows}")).unwrap();
    server.output(&["import", &file]);
    server.launch();
    assert_all_is_found(&server);
    assert_eq!(remove_volumes(&server), 2);
    assert_all_is_found(&server);
    server.stop();
    server.launch();
    assert_all_is_found(&server);
    assert!(server.output(&["import", &file]).starts_with("0 imported"));
}
