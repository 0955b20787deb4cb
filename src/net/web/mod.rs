//! HTTP: what an operator's tools ask.

mod health;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};

use super::Door;
use crate::session::Pass;

/// It also closes a connection that is kept open between requests.
const HEADER_LIMIT: Duration = Duration::from_secs(10);
const MOST_HEADER_BYTES: usize = 16 << 10;
/// No request takes long, so only a client that does not read is cut off by this.
const LONGEST_CONNECTION: Duration = Duration::from_secs(300);

pub fn routes(door: &Arc<Door>) -> Router {
    Router::new()
        .route("/healthz", get(health::alive))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(health::metrics))
        .with_state(Arc::clone(door))
}

pub async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    _pass: Pass,
    routes: Router,
    door: Arc<Door>,
) {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_LIMIT)
        .max_buf_size(MOST_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
        .with_upgrades();
    let _ =
        door.stop.run_until_cancelled(tokio::time::timeout(LONGEST_CONNECTION, connection)).await;
}
