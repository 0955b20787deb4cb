//! Servers on PostgreSQL, against the database's own best rate of single-row inserts.

use std::time::Instant;

use crate::bot::Client;
use crate::harness::postgres::{Postgres, program, sql};
use crate::load::{self, Sample};
use crate::peer::{self, Peer};
use crate::speed::rounds;
use crate::{report, wire};

const CONNECTIONS: usize = 256;

/// At the best of several numbers of clients, into a table with the same key and a move's bytes.
fn pgbench(url: &str) -> f64 {
    let script = peer::folder();
    let path = script.path().join("insert.sql");
    let insert = "\\set game random(1, 10000)\nINSERT INTO rows VALUES (:game, nextval('seqs'), '12345678');\n";
    std::fs::write(&path, insert).unwrap();
    let run = |clients: &str| {
        sql(
            url,
            "DROP TABLE IF EXISTS rows; CREATE SEQUENCE IF NOT EXISTS seqs;
            CREATE TABLE rows (stream bigint, seq bigint, record bytea, PRIMARY KEY (stream, seq))",
        );
        let mut command = program("pgbench");
        command
            .args(["-n", "-M", "prepared", "-T", "2", "-j", "2", "-c", clients, "-f"])
            .arg(&path)
            .arg(url);
        let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
        report.split("tps = ").nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    ["8", "16", "32", "64"].into_iter().map(run).fold(0.0, f64::max)
}

fn fresh_servers(url: &str, count: usize) -> Vec<Peer> {
    sql(url, "DROP SCHEMA IF EXISTS fliplog CASCADE");
    (0..count).map(|_| Peer::on_postgres(url)).collect()
}

/// The connections are shared out evenly.
fn moves_a_second(url: &str, servers: usize) -> f64 {
    let peers = fresh_servers(url, servers);
    std::thread::scope(|scope| {
        let loads: Vec<_> = peers
            .iter()
            .map(|peer| scope.spawn(|| load::solo(peer, CONNECTIONS / servers, 1)))
            .collect();
        loads.into_iter().map(|load| Sample::moves_a_second(&load.join().unwrap())).sum()
    })
}

/// Milliseconds from sending each move to the opponent's having it on another server.
fn crossings(peers: &[Peer]) -> Vec<f64> {
    let (mut players, mut times) = ([0, 1].map(|it| Client::connect(&peers[it])), Vec::new());
    players[0].ask("who");
    for number in 0..3 {
        let game = players[0].ask("new othello vs anyone")["game"].clone();
        players[1].ask(&format!("join {game}"));
        for (seat, played) in wire::game(number) {
            let (mover, sent) = (*seat as usize, Instant::now());
            players[mover].ask(played);
            players[1 - mover].until(|line| line["event"] == "moved");
            times.push(sent.elapsed().as_secs_f64() * 1e3);
        }
    }
    times
}

/// What a move costs the server that takes it, and each of those that have no client at its game.
fn one_busy_among(url: &str, servers: usize) {
    let peers = fresh_servers(url, servers);
    for peer in &peers {
        Client::connect(peer).ask("who");
    }
    let seconds =
        |peers: &[Peer]| peers.iter().flat_map(|it| it.thread_seconds().into_values()).sum::<f64>();
    let mut rates = Vec::new();
    let mut busy = Vec::new();
    let mut other = Vec::new();
    for _ in 0..3 {
        let before = seconds(&peers[1..]);
        let sample = load::solo(&peers[0], CONNECTIONS, 1);
        let each = (seconds(&peers[1..]) - before) / (servers - 1) as f64;
        other.push(1e6 * each / sample.all_moves as f64);
        busy.push(sample.thread_micros.values().sum());
        rates.push(sample.moves_a_second());
    }
    report::figure(&format!("moves a second on one of {servers} servers"), rates);
    report::versus("  µs of processor a move in each other", other, "in that one", busy);
}

pub fn postgres() {
    let postgres = Postgres::start();
    let url = &postgres.url();
    let round = |_| ([1, 2, 8].map(|servers| moves_a_second(url, servers)), pgbench(url));
    let (ours, inserts): (Vec<_>, Vec<_>) = rounds().map(round).unzip();
    for (index, servers) in ["one server", "two servers", "eight servers"].iter().enumerate() {
        let rates = ours.iter().map(|round| round[index]).collect();
        report::versus(&format!("moves a second, {servers}"), rates, "pgbench", inserts.clone());
    }

    let peers = fresh_servers(url, 2);
    report::figure("ms to an opponent on another server", crossings(&peers));
    let loaded = std::thread::scope(|scope| {
        scope.spawn(|| load::solo(&peers[0], CONNECTIONS, 1));
        crossings(&peers)
    });
    report::figure("the same at full load", loaded);
    drop(peers);
    for servers in [2, 8] {
        one_busy_among(url, servers);
    }
    let bytes = "SELECT pg_total_relation_size('fliplog.appends') / count(*) FROM fliplog.appends";
    report::figure("bytes an append", vec![sql(url, bytes).parse().unwrap()]);
}

/// Two-player games on one server. Unlike solo moves, theirs are read back for the agenda.
pub fn pairs() {
    let postgres = Postgres::start();
    let url = &postgres.url();
    let run = || load::pairs(&fresh_servers(url, 1)[0], CONNECTIONS).moves_a_second();
    let mut own = Vec::new();
    let mut earlier = Vec::new();
    let mut inserts = Vec::new();
    for _ in rounds() {
        own.push(run());
        if peer::earlier().is_some() {
            earlier.push(peer::on_earlier(run));
        }
        inserts.push(pgbench(url));
    }
    report::versus("moves a second", own.clone(), "pgbench", inserts);
    if !earlier.is_empty() {
        report::versus("moves a second", own, "the earlier build", earlier);
    }
}
