//! Fills a server with all that makes a command dear: many games, a long chat, a big tournament.

use std::collections::BTreeSet;

use crate::harness::{Client, Server, random_game};

#[derive(Clone, Copy)]
pub struct Size {
    pub finished_games: u64,
    pub open_games: u64,
    /// Each line has 2,000 bytes.
    pub chat_lines: usize,
    pub entrants: usize,
}

pub struct LargeData {
    /// A finished game of Othello.
    pub finished_game: u64,
    /// A solo game in play, with all the chat.
    pub talkative_game: u64,
    /// A finished round robin.
    pub tournament: u64,
    /// The token of the account `rude`.
    pub token: String,
}

impl LargeData {
    pub fn fill(server: &Server, size: Size) -> LargeData {
        let mut client = server.guest("filler");
        let finished_game = play_games(&mut client, size.finished_games);
        for _ in 0..size.open_games {
            client.play(&["new othello vs anyone", "Q"]);
        }
        let talkative_game = client.ok("new othello")["game"].as_u64().unwrap();
        let longest_line = "😀".repeat(500);
        for _ in 0..size.chat_lines {
            client.ok(&format!("say {longest_line}"));
        }
        for _ in 0..100 {
            client.ok(&format!("chat {longest_line}"));
        }
        let tournament = play_round_robin(server, size.entrants);
        let token = server.member("rude").ok("token")["token"].as_str().unwrap().to_owned();
        LargeData { finished_game, talkative_game, tournament, token }
    }
}

/// Gives the number of the last game.
fn play_games(client: &mut Client, count: u64) -> u64 {
    for seed in 0..count {
        client.play(&["new othello", &random_game(seed).concat()]);
        client.events.clear();
    }
    client.ok("board")["game"].as_u64().unwrap()
}

/// One player of each game resigns at once. Gives the tournament's number.
fn play_round_robin(server: &Server, entrants: usize) -> u64 {
    let mut players: Vec<Client> =
        (0..entrants).map(|number| server.member(&format!("entrant{number}"))).collect();
    let opened = players[0].ok("tournament new robin othello clock 60+0 break 0");
    let tournament = opened["tournament"].as_u64().unwrap();
    for player in &mut players {
        player.ok(&format!("enter {tournament}"));
    }
    players[0].ok(&format!("tournament start {tournament}"));
    for _round in 1..entrants {
        let mut decided = BTreeSet::new();
        for player in &mut players {
            let game = player.notice("paired")["game"].as_u64().unwrap();
            if decided.insert(game) {
                player.play(&[&format!("resume {game}"), "resign", "Q"]);
            }
        }
    }
    players[0].notice("tournament-over");
    tournament
}
