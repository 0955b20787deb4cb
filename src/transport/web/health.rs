//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use tokio::time::timeout;

use crate::runtime::METRICS;
use crate::transport::Shared;

const PATIENCE: Duration = Duration::from_secs(2);

pub async fn alive() -> &'static str {
    "ok\n"
}

/// Damage to some games leaves a server ready, since it serves all the others.
pub async fn ready(State(shared): State<Arc<Shared>>) -> (StatusCode, &'static str) {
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
            return (StatusCode::OK, "ok, but part of the log is damaged\n");
        }
        _ => return (StatusCode::OK, "ok\n"),
    };
    (StatusCode::SERVICE_UNAVAILABLE, fault)
}

pub async fn metrics() -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], METRICS.render())
}
