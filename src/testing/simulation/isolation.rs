//! What must go on while every thread for searches is taken. The threads are real here, and the
//! test itself keeps them busy, so it does not matter how quick a search is.

use std::sync::{Arc, RwLock};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines};
use tokio::time::timeout;

use super::life::Life;
use super::member::{self, LASTING_TOKEN};
use crate::store::file::fake::{FakeDisk, FakeStore};

/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// More than the searches have threads.
const BLOCKING_JOBS: usize = 16;

struct Peer(Lines<BufReader<DuplexStream>>);

impl Peer {
    async fn connect(life: &Life) -> Peer {
        let mut peer = Peer(BufReader::new(life.connect()).lines());
        peer.ok("style json").await;
        peer
    }

    async fn send(&mut self, line: &str) {
        self.0.get_mut().write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    async fn reply(&mut self) -> Value {
        loop {
            let line = self.0.next_line().await.unwrap().unwrap();
            if line.starts_with(r#"{"ok":"#) {
                return serde_json::from_str(&line).unwrap();
            }
        }
    }

    async fn ok(&mut self, line: &str) -> Value {
        self.send(line).await;
        let reply = timeout(PATIENCE, self.reply()).await.expect(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }
}

#[tokio::test]
#[expect(clippy::await_holding_lock, reason = "only the searches' threads wait for the gate")]
async fn logins_matchmaking_and_ratings_do_not_queue_behind_searches() {
    let store = Arc::new(FakeStore::open(&FakeDisk::new(0), 0).unwrap());
    member::register_all(&*store).await;
    let (life, _tasks) = Life::begin(store, 1).await;
    let gate = Arc::new(RwLock::new(()));
    let closed = gate.write().unwrap();
    for _ in 0..BLOCKING_JOBS {
        let (services, gate) = (Arc::clone(&life.services), Arc::clone(&gate));
        tokio::spawn(async move { services.searches.run(move |_| drop(gate.read())).await });
    }
    let mut searcher = Peer::connect(&life).await;
    searcher.send("games player north").await;

    let (mut north, mut east) = (Peer::connect(&life).await, Peer::connect(&life).await);
    north.ok(&format!("relogin north {LASTING_TOKEN}")).await;
    east.ok(&format!("relogin east {LASTING_TOKEN}")).await;
    north.ok("play othello rated").await;
    east.ok("play othello rated").await;
    north.ok("f5").await;
    east.ok("d6").await;
    east.ok("resign").await;
    assert_eq!(searcher.reply().now_or_never(), None);

    drop(closed);
    assert_eq!(timeout(PATIENCE, searcher.reply()).await.unwrap()["ok"], true);
    assert_eq!(north.ok("top").await["players"][0]["wins"], 1);
}
