//! Moves a second and round trips, in rounds that alternate between the servers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use tokio::task::JoinSet;

use crate::load::{self, Sample};
use crate::peer::{self, Kind, Peer};
use crate::report;
use crate::transport::{self, Transport};
use crate::wire::{self, Wire};

/// `FLIPLOG_BENCH_ROUNDS` sets another number than five.
pub fn rounds() -> std::ops::Range<usize> {
    0..std::env::var("FLIPLOG_BENCH_ROUNDS").map_or(5, |rounds| rounds.parse().unwrap())
}

/// Runs `load` on a new server with an empty folder.
pub fn on_fresh<T>(kind: Kind, load: impl FnOnce(&Peer) -> T) -> T {
    let data = peer::folder();
    let peer = Peer::start(kind, data.path(), &[]);
    load(&peer)
}

fn each(samples: &[Sample], figure: impl Fn(&Sample) -> f64) -> Vec<f64> {
    samples.iter().map(figure).collect()
}

pub fn compare(ours: &[Sample], peer: &str, theirs: &[Sample]) {
    report::versus(
        "moves a second",
        each(ours, Sample::moves_a_second),
        peer,
        each(theirs, Sample::moves_a_second),
    );
    for (name, percent) in [("median ms", 50), ("p99 ms", 99)] {
        let percentile = |sample: &Sample| sample.percentile_ms(percent);
        report::versus(name, each(ours, percentile), peer, each(theirs, percentile));
    }
    let micros = |sample: &Sample| sample.thread_micros.values().sum();
    report::versus("µs of processor a move", each(ours, micros), peer, each(theirs, micros));
}

/// Each round runs `ours`, the same on the earlier build if there is one and on the floor, and
/// `theirs` on Redis.
fn beside_redis(ours: impl Fn(&Peer) -> Sample, theirs: impl Fn(&Peer) -> Sample) {
    let [mut own, mut earlier, mut floor, mut redis] = [const { Vec::new() }; 4];
    for round in rounds() {
        let run = || on_fresh(Kind::Fliplog, &ours);
        // Whichever runs first meets the disk as Redis left it.
        let goes_first = round % 2 == 0;
        if goes_first {
            own.push(run());
        }
        if peer::earlier().is_some() {
            earlier.push(peer::on_earlier(run));
        }
        if !goes_first {
            own.push(run());
        }
        floor.push(on_fresh(Kind::Floor, &ours));
        redis.push(on_fresh(Kind::Redis, &theirs));
    }
    compare(&own, "Redis", &redis);
    for thread in own[0].thread_micros.keys() {
        let micros = |sample: &Sample| sample.thread_micros.get(thread).copied().unwrap_or(0.0);
        report::figure(&format!("  of which in {thread}"), each(&own, micros));
    }
    let rates = |samples| each(samples, Sample::moves_a_second);
    report::versus("moves a second", rates(&own), "the floor", rates(&floor));
    println!("  the floor");
    compare(&floor, "Redis", &redis);
    if !earlier.is_empty() {
        println!("  the earlier build");
        compare(&earlier, "Redis", &redis);
        println!("  this build");
        compare(&own, "the earlier build", &earlier);
    }
}

pub fn solo(connections: usize, depth: usize) {
    let load = |peer: &Peer| load::solo(peer, connections, depth);
    beside_redis(load, load);
    report::figure("echoes a second", vec![on_fresh(Kind::Echo, load).moves_a_second()]);
}

pub fn pairs() {
    beside_redis(|peer| load::pairs(peer, 1_000), |peer| load::solo(peer, 1_000, 1));
}

/// The load of `solo` by each of the other ways in, beside plain TCP.
pub fn transports() {
    let others =
        [("TLS", Transport::Tls), ("WebSocket", Transport::WebSocket), ("SSH", Transport::Ssh)];
    let run = |transport| {
        let data = peer::folder();
        load::solo(&transport::start_server(transport, data.path()), 64, 1)
    };
    let mut plain = Vec::new();
    let mut own = [const { Vec::new() }; 3];
    let mut earlier = [const { Vec::new() }; 3];
    for _ in rounds() {
        plain.push(run(Transport::Tcp));
        for (index, (_, transport)) in others.into_iter().enumerate() {
            own[index].push(run(transport));
            if peer::earlier().is_some() {
                earlier[index].push(peer::on_earlier(|| run(transport)));
            }
        }
    }
    for (index, (name, _)) in others.into_iter().enumerate() {
        println!("  {name}");
        compare(&own[index], "TCP", &plain);
        if peer::earlier().is_some() {
            compare(&own[index], "the earlier build", &earlier[index]);
        }
    }
}

/// All is charged to one address. Its rates are set too high to refuse any command, so only its share
/// of processor time holds it back.
pub fn limited() {
    let rates = ["--max-commands-per-second=100000000", "--max-new-games-per-second=100000000"];
    for depth in [1, 16] {
        let run = |trust| {
            let data = peer::folder();
            load::solo(
                &Peer::start(Kind::Fliplog, data.path(), &[trust, rates[0], rates[1]]),
                64,
                depth,
            )
        };
        let (limited, trusted): (Vec<_>, Vec<_>) =
            rounds().map(|_| (run("--trust=none"), run("--trust=127.0.0.1/32"))).unzip();
        println!("  {depth} at a time");
        compare(&limited, "trusted", &trusted);
    }
}

/// 64 solo games beside one whose player moves as fast as it can, with 1,000 watchers and none.
pub fn watchers() {
    let run = |watchers| {
        on_fresh(Kind::Fliplog, |peer| {
            let (is_over, (ready, is_ready)) = (AtomicBool::new(false), mpsc::channel());
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    load::runtime().block_on(play_watched(peer, watchers, ready, &is_over));
                });
                is_ready.recv().unwrap();
                let sample = load::solo(peer, 64, 1);
                is_over.store(true, Ordering::Relaxed);
                sample
            })
        })
    };
    let (watched, alone): (Vec<_>, Vec<_>) = rounds().map(|_| (run(1_000), run(0))).unzip();
    compare(&watched, "with no watchers", &alone);
}

/// Ends only when every watcher has had the last event.
async fn play_watched(peer: &Peer, watchers: usize, ready: mpsc::Sender<()>, is_over: &AtomicBool) {
    let mut player = Wire::connect(peer).await;
    player.send(b"new othello\n").await;
    let watch = format!("watch {}\n", player.game_number().await);
    let mut audience = JoinSet::new();
    for mut watcher in load::connect_all(peer, watchers).await {
        watcher.send(watch.as_bytes()).await;
        watcher.replies(1).await;
        audience.spawn(async move {
            watcher.until(|line| line.starts_with(b"{\"event\":\"finished\"")).await;
        });
    }
    ready.send(()).unwrap();
    let opening = wire::game(0)[..40].iter().map(|(_, played)| played.as_str());
    for line in opening.chain(["undo to 0"]).cycle().take(9_000) {
        if !is_over.load(Ordering::Relaxed) {
            player.send(format!("{line}\n").as_bytes()).await;
            player.replies(1).await;
        }
    }
    player.send(b"resign\n").await;
    tokio::time::timeout(Duration::from_secs(60), audience.join_all()).await.unwrap();
}
