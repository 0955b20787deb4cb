//! What a server counts, in the form that Prometheus reads.

use std::sync::LazyLock;
use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::protocol::Code;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

pub struct Metrics {
    pub connections: Gauge,
    pub games_in_memory: Gauge,
    pub log_damaged: Gauge,
    pub games_created: Counter,
    pub moves: Counter,
    pub conflicts: Counter,
    pub charged_microseconds: Counter,
    pub logged_bytes: Counter,
    pub charged_log_bytes: Counter,
    pub held_bytes: Gauge,
    commit_seconds: Histogram,
    batch_size: Histogram,
    refusals: Family<[(&'static str, String); 1], Counter>,
    registry: Registry,
}

/// Registers a metric, and gives back a handle that shares its value.
fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, metric: M, help: &str) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    fn new() -> Metrics {
        let mut registry = Registry::with_prefix("fliplog");
        let all = &mut registry;
        let seconds = Histogram::new(exponential_buckets(0.000_125, 2.0, 17));
        let sizes = Histogram::new(exponential_buckets(1.0, 2.0, 13));
        Metrics {
            connections: add(all, "connections", Gauge::default(), "Open connections"),
            games_in_memory: add(all, "games_in_memory", Gauge::default(), "Games that are loaded"),
            log_damaged: add(all, "log_damaged", Gauge::default(), "1 once damage has been met"),
            games_created: add(
                all,
                "games",
                Counter::default(),
                "Games begun with a command to this server",
            ),
            moves: add(all, "moves", Counter::default(), "Moves that this server stored"),
            commit_seconds: add(
                all,
                "commit_seconds",
                seconds,
                "The time of one write to the store",
            ),
            batch_size: add(all, "batch_size", sizes, "Transactions in one write to the store"),
            conflicts: add(
                all,
                "conflicts",
                Counter::default(),
                "Decisions made again because another came first",
            ),
            charged_microseconds: add(
                all,
                "charged_microseconds",
                Counter::default(),
                "Processor time that addresses were charged",
            ),
            logged_bytes: add(
                all,
                "logged_bytes",
                Counter::default(),
                "Bytes of events that were given to the store",
            ),
            charged_log_bytes: add(
                all,
                "charged_log_bytes",
                Counter::default(),
                "Logged bytes that addresses were charged",
            ),
            held_bytes: add(
                all,
                "held_bytes",
                Gauge::default(),
                "Memory that is charged to addresses now",
            ),
            refusals: add(all, "refusals", Family::default(), "Commands refused"),
            registry,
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
        let mut text = String::new();
        // A String takes every write.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
