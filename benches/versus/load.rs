//! Closed-loop load: each connection waits for its replies before it sends again.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::task::JoinSet;

use crate::peer::Peer;
use crate::wire::{self, Script, Wire};

const WARM_UP: Duration = Duration::from_millis(500);
const MEASURED: Duration = Duration::from_millis(2_500);

pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// The round trips that ended between the warm-up and the end.
pub struct Sample {
    from: Instant,
    moves: usize,
    /// With those of the warm-up and the tail.
    pub all_moves: usize,
    round_trips: Vec<Duration>,
    /// The server's processor time for each of `all_moves`, by the name of the thread.
    pub thread_micros: BTreeMap<String, f64>,
}

impl Sample {
    fn from(from: Instant) -> Sample {
        Sample {
            from,
            moves: 0,
            all_moves: 0,
            round_trips: Vec::new(),
            thread_micros: BTreeMap::new(),
        }
    }

    /// False once the time is up.
    fn record(&mut self, sent: Instant, moves: usize) -> bool {
        let now = Instant::now();
        self.all_moves += moves;
        if (self.from..self.from + MEASURED).contains(&now) && moves > 0 {
            self.moves += moves;
            self.round_trips.push(now - sent);
        }
        now < self.from + MEASURED
    }

    /// The tasks have not run yet.
    async fn gather(peer: &Peer, from: Instant, tasks: JoinSet<Sample>) -> Sample {
        let (mut all, before) = (Sample::from(from), peer.thread_seconds());
        for part in tasks.join_all().await {
            all.moves += part.moves;
            all.all_moves += part.all_moves;
            all.round_trips.extend(part.round_trips);
        }
        for (name, seconds) in peer.thread_seconds() {
            let spent = seconds - before.get(&name).unwrap_or(&0.0);
            all.thread_micros.insert(name, 1e6 * spent / all.all_moves as f64);
        }
        all.round_trips.sort_unstable();
        all
    }

    pub fn moves_a_second(&self) -> f64 {
        self.moves as f64 / MEASURED.as_secs_f64()
    }

    pub fn percentile_ms(&self, percent: usize) -> f64 {
        self.round_trips[self.round_trips.len() * percent / 100].as_secs_f64() * 1e3
    }
}

pub async fn connect_all(peer: &Peer, connections: usize) -> Vec<Wire> {
    let mut wires = Vec::new();
    for _ in 0..connections {
        wires.push(Wire::connect(peer).await);
    }
    wires
}

/// Solo games, `depth` commands at a time.
pub fn solo(peer: &Peer, connections: usize, depth: usize) -> Sample {
    runtime().block_on(async {
        let wires = connect_all(peer, connections).await;
        let (from, mut tasks) = (Instant::now() + WARM_UP, JoinSet::new());
        for (index, mut wire) in wires.into_iter().enumerate() {
            let mut script = Script::new(peer.kind, index);
            tasks.spawn(async move {
                let (mut sample, mut burst) = (Sample::from(from), Vec::new());
                loop {
                    burst.clear();
                    let moves = (0..depth).filter(|_| script.write_next(&mut burst)).count();
                    let sent = Instant::now();
                    wire.send(&burst).await;
                    wire.replies(depth).await;
                    if !sample.record(sent, moves) {
                        return sample;
                    }
                }
            });
        }
        Sample::gather(peer, from, tasks).await
    })
}

/// Two-player games. A move counts when the mover has its reply and the opponent its event.
pub fn pairs(peer: &Peer, connections: usize) -> Sample {
    runtime().block_on(async {
        let mut wires = connect_all(peer, connections).await.into_iter();
        let (from, mut tasks) = (Instant::now() + WARM_UP, JoinSet::new());
        while let Some((black, white)) = wires.next().zip(wires.next()) {
            tasks.spawn(play_pair([black, white], tasks.len() * 100_000, Sample::from(from)));
        }
        Sample::gather(peer, from, tasks).await
    })
}

async fn play_pair(mut players: [Wire; 2], mut game: usize, mut sample: Sample) -> Sample {
    loop {
        players[0].send(b"new othello vs anyone\n").await;
        let join = format!("join {}\n", players[0].game_number().await);
        players[1].send(join.as_bytes()).await;
        players[1].replies(1).await;
        for (seat, played) in wire::game(game) {
            let (mover, sent) = (*seat as usize, Instant::now());
            players[mover].send(format!("{played}\n").as_bytes()).await;
            players[mover].replies(1).await;
            players[1 - mover].until(|line| line.starts_with(b"{\"event\":\"moved\"")).await;
            if !sample.record(sent, 1) {
                return sample;
            }
        }
        game += 1;
    }
}
