//! What the program writes to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use tracing_subscriber::filter::{LevelFilter, Targets, filter_fn};
use tracing_subscriber::prelude::*;

static IS_JSON: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn start(format: Format) {
    IS_JSON.store(format == Format::Json, Ordering::Relaxed);
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(io::stderr)
        .log_internal_errors(false);
    let lines = match format {
        Format::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    // Libraries trace what passes through them, which can be a password or its hash.
    let ours = filter_fn(|metadata| metadata.target().starts_with("fliplog"));
    let wanted = std::env::var("RUST_LOG").ok().and_then(|levels| levels.parse().ok());
    let wanted = wanted.unwrap_or_else(|| Targets::new().with_default(LevelFilter::INFO));
    let _ = tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(lines).with(ours).with(wanted),
    );
}

/// A line for a person. Unlike `eprintln!`, it does not panic where stderr is closed.
pub fn say(line: impl std::fmt::Display) {
    if IS_JSON.load(Ordering::Relaxed) {
        tracing::info!("{line}");
    } else {
        // Stderr has no buffer, and would take a system call for each part of the line.
        let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
    }
}

pub fn fail(error: &anyhow::Error) {
    if IS_JSON.load(Ordering::Relaxed) {
        tracing::error!("{error:#}");
    } else {
        say(format_args!("error: {error:#}"));
    }
}
