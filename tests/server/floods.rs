//! Every way in, flooded from one address: all that the server does for it is charged to it.
//!
//! Only Linux answers at every loopback address, and says what each thread has taken.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::time::Duration;

use crate::harness::flood::{self, FLAGS, Flood, LargeData, Size, Way};
use crate::harness::{Pair, Server, eventually, metric_in, new_database};

const SIZE: Size = Size { finished_games: 1_000, open_games: 100, chat_lines: 500, entrants: 20 };
/// With one thread, the work that must be charged can be told from that of jobs and the store.
const PRELUDE: &str = "export RUST_LOG=info FLIPLOG_THREADS=1";
const CONNECTIONS: usize = 16;
const FLOOD_LENGTH: Duration = Duration::from_millis(300);
const MOST_GROWTH_KB: u64 = 100_000;
/// The limit, and the last reply of each connection, which was made before that was reached.
const MOST_HELD_BYTES: u64 = 40 << 20;
/// The server's own work meanwhile, with that for the bystander and for the test's questions.
const UNCHARGED_MICROSECONDS: u64 = 60_000;
/// The bystander's events, the heartbeat, and the bot's moves in the games of an earlier flood.
const UNCHARGED_BYTES: u64 = 5_000;

/// Floods that are named but never run.
fn listed_floods() -> Vec<Flood> {
    let token = String::new();
    flood::all(&LargeData { finished_game: 1, talkative_game: 2, tournament: 1, token })
}

fn quoted_words(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}

#[test]
fn every_command_has_a_flood() {
    let mut flooded = BTreeSet::new();
    for Flood { name, way, .. } in listed_floods() {
        let lines = match way {
            Way::Lines { again, .. } => again,
            Way::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            _ => continue,
        };
        if lines.lines().any(|line| line.split(' ').next() == Some(&name)) {
            flooded.insert(name);
        }
    }
    let table = include_str!("../../src/protocol/parse/table.rs").lines().map(str::trim);
    let rows = table.filter(|line| line.starts_with("command(") || line.starts_with("with_text("));
    let commands: Vec<&str> = rows.filter_map(|row| quoted_words(row).next()).collect();
    assert!(commands.len() > 50, "the table of commands is written in another way now");
    for command in commands {
        assert!(flooded.contains(command), "add \"{command}\" to harness/flood/cases.rs");
    }
}

#[test]
fn every_http_route_has_a_flood() {
    let mut flooded = BTreeSet::new();
    for flood in listed_floods() {
        if let Way::Http { path } = flood.way {
            flooded.extend(path.split('/').map(str::to_owned));
        }
    }
    let routes = include_str!("../../src/transport/web/routes.rs").lines().map(str::trim);
    let patterns = routes.filter_map(|line| Some(line.strip_prefix('[')?.split_once(']')?.0));
    let segments: Vec<&str> = patterns.flat_map(quoted_words).collect();
    assert!(segments.len() > 10, "the routes are written in another way now");
    for segment in segments {
        assert!(flooded.contains(segment), "add \"/{segment}\" to harness/flood/cases.rs");
    }
}

#[test]
#[ignore = "takes long"]
fn on_a_folder_every_flood_is_charged() {
    check_floods(&Server::under(PRELUDE, &FLAGS), 2);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn on_postgres_every_flood_is_charged() {
    let mut server = Server::on_database(&new_database(), &FLAGS);
    server.prelude = PRELUDE.to_owned();
    server.crash_and_restart();
    // A command that needs the latest lists makes the projector ask the database. One such query serves
    // all who wait, so it is charged to nobody, and it can cost twice what the command does.
    check_floods(&server, 4);
}

/// The server may spend `slack` times the processor time that it charges.
fn check_floods(server: &Server, slack: u64) {
    let mut bystanders = Pair::start(server);
    let data = LargeData::fill(server, SIZE);
    let mut faults = Vec::new();
    for (flood, last_byte) in flood::all(&data).iter().zip(1..) {
        let mut found = faults_in_one_round(server, flood);
        // Each flood has an address of its own, with a whole budget.
        let source = Ipv4Addr::new(127, 0, 1, last_byte);
        found.extend(faults_in_charges(server, flood, source, slack, &mut bystanders));
        faults.extend(found.iter().map(|fault| format!("{}: {fault}", flood.name)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A flood of lines that were mistyped would show nothing, so one client tries them.
fn faults_in_one_round(server: &Server, flood: &Flood) -> Vec<String> {
    let Way::Lines { first, again } = &flood.way else { return Vec::new() };
    let mut client = server.client();
    let mut faults = Vec::new();
    for (lines, refusal) in [(first, None), (again, flood.refusal)] {
        for line in flood::numbered(lines).lines() {
            let reply = client.ask(line);
            if reply["error"].as_str() != refusal {
                faults.push(format!("{line} got {}: {}", reply["error"], reply["message"]));
            }
        }
    }
    faults
}

/// What the server has spent so far, and what it has charged for that.
struct Accounts {
    spent_microseconds: u64,
    charged_microseconds: u64,
    logged_bytes: u64,
    charged_bytes: u64,
}

impl Accounts {
    /// The counts come from one reply, so that bytes cannot be logged between two of them.
    fn of(server: &Server) -> Accounts {
        let metrics = server.get("/metrics").1;
        Accounts {
            spent_microseconds: server.microseconds_on_main_thread(),
            charged_microseconds: metric_in(&metrics, "fliplog_charged_microseconds_total"),
            logged_bytes: metric_in(&metrics, "fliplog_logged_bytes_total"),
            charged_bytes: metric_in(&metrics, "fliplog_charged_log_bytes_total"),
        }
    }
}

fn faults_in_charges(
    server: &Server,
    flood: &Flood,
    source: Ipv4Addr,
    slack: u64,
    bystanders: &mut Pair,
) -> Vec<String> {
    let usual_kb = server.resident_kb();
    let before = Accounts::of(server);
    let (held_bytes, resident_kb) =
        flood::run(server, &flood.way, source, CONNECTIONS, CONNECTIONS / 2, || {
            std::thread::sleep(FLOOD_LENGTH);
            bystanders.black.play(&["f5", "undo"]);
            bystanders.white.ok("accept");
            (server.metric("fliplog_held_bytes"), server.resident_kb())
        });
    let after = Accounts::of(server);
    eventually("all memory is given back", || server.metric("fliplog_held_bytes") == 0);

    let mut faults = Vec::new();
    let spent = after.spent_microseconds - before.spent_microseconds;
    let charged = after.charged_microseconds - before.charged_microseconds;
    if charged == 0 || spent > slack * charged + UNCHARGED_MICROSECONDS {
        faults.push(format!("{charged} of {spent} microseconds of work were charged"));
    }
    let logged = after.logged_bytes - before.logged_bytes;
    let charged = after.charged_bytes - before.charged_bytes;
    if logged > charged + UNCHARGED_BYTES {
        faults.push(format!("{charged} of {logged} logged bytes were charged"));
    }
    let growth_kb = resident_kb.saturating_sub(usual_kb);
    if held_bytes > MOST_HELD_BYTES || growth_kb > MOST_GROWTH_KB {
        faults.push(format!("{held_bytes} bytes were held, and the server grew by {growth_kb} KB"));
    }
    faults
}
