//! `/healthz`, `/readyz` and `/metrics`.

use std::time::Duration;

use hyper::StatusCode;
use tokio::time::timeout;

use super::response::{Response, text, typed};
use crate::runtime::METRICS;
use crate::transport::Shared;

const PATIENCE: Duration = Duration::from_secs(2);

pub fn alive() -> Response {
    text(StatusCode::OK, "ok\n")
}

/// Damage to some games leaves a server ready, since it serves all the others.
pub async fn ready(shared: &Shared) -> Response {
    let services = &shared.services;
    let (writes, reads, games) = tokio::join!(
        timeout(PATIENCE, services.store.can_write()),
        timeout(PATIENCE, services.overview.latest()),
        timeout(PATIENCE, services.games.is_alive()),
    );
    let fault = match (writes, reads) {
        _ if games != Ok(true) => "the games do not answer\n",
        (Ok(false) | Err(_), _) => "the store takes no writes\n",
        (_, Ok(Err(_))) => "the games and accounts cannot be read\n",
        (_, Err(_)) => "the games and accounts are still being read\n",
        _ if METRICS.log_damaged.get() > 0 => {
            return text(StatusCode::OK, "ok, but part of the log is damaged\n");
        }
        _ => return text(StatusCode::OK, "ok\n"),
    };
    text(StatusCode::SERVICE_UNAVAILABLE, fault)
}

pub fn metrics() -> Response {
    typed("application/openmetrics-text; version=1.0.0; charset=utf-8", METRICS.render())
}
