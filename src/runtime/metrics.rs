//! What a server counts, in the form that Prometheus reads.

use std::sync::LazyLock;
use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::protocol::Code;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

pub struct Metrics {
    pub connections: Gauge,
    pub games_in_memory: Gauge,
    pub log_damaged: Gauge,
    pub games_created: Counter,
    pub moves: Counter,
    pub conflicts: Counter,
    commit_seconds: Histogram,
    batch_size: Histogram,
    refusals: Family<[(&'static str, String); 1], Counter>,
}

impl Metrics {
    fn new() -> Metrics {
        let (connections, games_in_memory, games_created, moves, conflicts, refusals) =
            Default::default();
        let commit_seconds = Histogram::new(exponential_buckets(0.000_125, 2.0, 17));
        let batch_size = Histogram::new(exponential_buckets(1.0, 2.0, 13));
        Metrics {
            connections,
            games_in_memory,
            log_damaged: Gauge::default(),
            games_created,
            moves,
            conflicts,
            commit_seconds,
            batch_size,
            refusals,
        }
    }

    /// One write to the store, of that many transactions.
    pub fn note_commit(&self, began: Instant, transactions: usize) {
        self.commit_seconds.observe(began.elapsed().as_secs_f64());
        self.batch_size.observe(transactions as f64);
    }

    pub fn note_refusal(&self, code: Code) {
        if let Ok(serde_json::Value::String(code)) = serde_json::to_value(code) {
            self.refusals.get_or_create(&[("error", code)]).inc();
        }
    }

    pub fn render(&self) -> String {
        let mut all = Registry::with_prefix("fliplog");
        all.register("connections", "Open connections", self.connections.clone());
        all.register("games_in_memory", "Games that are loaded", self.games_in_memory.clone());
        all.register("log_damaged", "1 once damage has been met", self.log_damaged.clone());
        all.register(
            "games",
            "Games begun with a command to this server",
            self.games_created.clone(),
        );
        all.register("moves", "Moves that this server stored", self.moves.clone());
        all.register(
            "commit_seconds",
            "The time of one write to the store",
            self.commit_seconds.clone(),
        );
        all.register(
            "batch_size",
            "Transactions in one write to the store",
            self.batch_size.clone(),
        );
        all.register(
            "conflicts",
            "Decisions made again because another came first",
            self.conflicts.clone(),
        );
        all.register("refusals", "Commands refused", self.refusals.clone());
        let mut text = String::new();
        // A String takes every write.
        let _ = prometheus_client::encoding::text::encode(&mut text, &all);
        text
    }
}
