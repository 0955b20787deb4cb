//! A follower that catches up, against Redis's `XRANGE` over as many entries.

use std::time::Instant;

use crate::harness::postgres::Postgres;
use crate::peer::{self, Kind, Peer};
use crate::speed::rounds;
use crate::wire::Wire;
use crate::{load, report, stored};

const MOVES: usize = 1_000_000;

fn follow(peer: &Peer) -> f64 {
    load::runtime().block_on(async {
        let (mut wire, mut events) = (Wire::connect(peer).await, 0);
        let start = Instant::now();
        wire.send(b"follow\n").await;
        wire.until(|line| {
            events += usize::from(line.starts_with(b"{\"event\""));
            line.ends_with(b"\"live\":true}")
        })
        .await;
        assert!(events > MOVES);
        events as f64 / start.elapsed().as_secs_f64()
    })
}

/// It asks for a thousand at a time, as the feed sends them.
fn read_range(redis: &Peer) -> f64 {
    load::runtime().block_on(async {
        let (mut wire, start) = (Wire::connect(redis).await, Instant::now());
        for first in (1..MOVES).step_by(1_000) {
            let mut entries = 0;
            wire.send(format!("XRANGE all {first} + COUNT 1000\r\n").as_bytes()).await;
            wire.until(|line| {
                entries += usize::from(line == b"f5\r");
                entries == 1_000
            })
            .await;
        }
        MOVES as f64 / start.elapsed().as_secs_f64()
    })
}

pub fn catch_up() {
    let (data, postgres) = ([peer::folder(), peer::folder()], Postgres::start());
    let redis = Peer::start(Kind::Redis, data[0].path(), &[]);
    redis.pipe(&String::from_iter(
        (1..=MOVES).map(|id| format!("XADD all {id} move f5\r\n")).chain(["QUIT\r\n".into()]),
    ));
    let stores = [
        ("a folder", Peer::start(Kind::Fliplog, data[1].path(), &[])),
        ("PostgreSQL", Peer::on_postgres(&postgres.url())),
    ];
    for (store, server) in &stores {
        stored::fill(server, MOVES);
        let (ours, theirs) = rounds().map(|_| (follow(server), read_range(&redis))).unzip();
        report::versus(&format!("events a second from {store}"), ours, "Redis", theirs);
    }
}
