//! What a bystander waits, and how far the server grows, while one address floods each way in.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use crate::harness::flood::{self, FLAGS, LargeData, Size};
use crate::harness::postgres::Postgres;
use crate::harness::{Client, Server, open_from, random_game};

const SIZE: Size =
    Size { finished_games: 10_000, open_games: 1_000, chat_lines: 9_900, entrants: 100 };
/// Nearly all that one address may have.
const CONNECTIONS: usize = 250;
const BETWEEN_MOVES: Duration = Duration::from_millis(10);
const RUDE: Ipv4Addr = Ipv4Addr::new(127, 0, 1, 1);
const BYSTANDER: [u8; 4] = [127, 0, 2, 1];
const QUIET: &str = "export RUST_LOG=info";

/// `FLIPLOG_BENCH_FLOOD_SECONDS` sets another length than two seconds.
fn flood_length() -> Duration {
    let seconds = std::env::var("FLIPLOG_BENCH_FLOOD_SECONDS");
    Duration::from_secs(seconds.map_or(2, |seconds| seconds.parse().unwrap()))
}

/// The worst of a stretch of play.
#[derive(Default)]
struct Worst {
    move_ms: f64,
    resident_mb: u64,
}

/// Two players at an address that is not trusted either.
struct Bystanders([Client; 2]);

impl Bystanders {
    fn connect(server: &Server) -> Bystanders {
        Bystanders([(); 2].map(|()| Client::json(open_from(BYSTANDER, &server.address))))
    }

    /// Plays games with clocks for as long as a flood lasts.
    fn play(&mut self, server: &Server) -> Worst {
        let mut worst = Worst::default();
        let end = Instant::now() + flood_length();
        while Instant::now() < end {
            let game = self.0[0].ok("new othello vs anyone private clock 5+0");
            let invitation = game["invite"].as_str().unwrap();
            self.0[1].ok(&format!("join {} invite {invitation}", game["game"]));
            for played in random_game(1) {
                // A flood delays this question as it would the move, so both are timed.
                let sent_at = Instant::now();
                let is_whites_turn = self.0[0].ok("board")["turn"] == "white";
                let mover = &mut self.0[usize::from(is_whites_turn)];
                mover.ok(&played);
                worst.move_ms = worst.move_ms.max(sent_at.elapsed().as_secs_f64() * 1e3);
                worst.resident_mb = worst.resident_mb.max(server.resident_kb() / 1_000);
                std::thread::sleep(BETWEEN_MOVES);
            }
        }
        worst
    }
}

pub fn beside_a_bystander() {
    let postgres = Postgres::start();
    println!("  On a folder");
    flood_each_way(Server::under(QUIET, &FLAGS));
    println!("  On PostgreSQL");
    flood_each_way(Server::on_database(&postgres.url(), &FLAGS));
}

/// `FLIPLOG_BENCH_FLOODS` may name the only ones to run, with commas between them.
fn flood_each_way(mut server: Server) {
    server.prelude = QUIET.to_owned();
    server.crash_and_restart();
    let mut floods = flood::all(&LargeData::fill(&server, SIZE));
    if let Ok(wanted) = std::env::var("FLIPLOG_BENCH_FLOODS") {
        floods.retain(|flood| wanted.split(',').any(|name| name == flood.name));
    }
    restart(&mut server);
    let usual = Bystanders::connect(&server).play(&server);
    println!("    no flood: worst move {:.1} ms, {} MB", usual.move_ms, usual.resident_mb);
    let mut of_all = Worst::default();
    for flood in &floods {
        for (readers, manner) in [(CONNECTIONS, "reading"), (0, "not reading")] {
            restart(&mut server);
            let mut bystanders = Bystanders::connect(&server);
            let play = || bystanders.play(&server);
            let worst = flood::run(&server, &flood.way, RUDE, CONNECTIONS, readers, play);
            println!("    {}, {manner}: {}", flood.name, compared(&worst, &usual));
            of_all.move_ms = of_all.move_ms.max(worst.move_ms);
            of_all.resident_mb = of_all.resident_mb.max(worst.resident_mb);
        }
    }
    println!("    the worst of {} floods: {}", floods.len(), compared(&of_all, &usual));
}

/// Each flood meets a server with its usual memory, and has a whole budget.
fn restart(server: &mut Server) {
    server.stop();
    server.launch();
    server.client().ok("explore");
    server.client().ok("games");
}

fn compared(worst: &Worst, usual: &Worst) -> String {
    format!(
        "worst move {:.1} ms, ratio {:.1}; {} MB more",
        worst.move_ms,
        worst.move_ms / usual.move_ms,
        worst.resident_mb.saturating_sub(usual.resident_mb)
    )
}
