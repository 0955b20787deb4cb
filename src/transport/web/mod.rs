//! HTTP: the page, its WebSocket, and what an operator's tools ask.

mod crosstable;
mod health;
mod page;
mod upgrade;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Extension, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tower_layer::Layer;

use super::Shared;
use crate::limits::{Peer, Permit};
use visitor::HeldPermit;

/// It also closes a connection that is kept open between requests.
const HEADER_LIMIT: Duration = Duration::from_secs(10);
const MOST_HEADER_BYTES: usize = 16 << 10;
/// No request takes long, so only a client that does not read is cut off by this.
const LONGEST_CONNECTION: Duration = Duration::from_secs(300);

pub fn operator_routes(has_metrics: bool) -> Router<Arc<Shared>> {
    let routes =
        Router::new().route("/healthz", get(health::alive)).route("/readyz", get(health::ready));
    if has_metrics { routes.route("/metrics", get(health::metrics)) } else { routes }
}

pub fn routes(shared: &Arc<Shared>, has_metrics: bool) -> Router {
    let views = [
        "/",
        "/search",
        "/games/{game}",
        "/tournaments",
        "/tournaments/{tournament}",
        "/players/{name}",
    ];
    views
        .into_iter()
        .fold(operator_routes(has_metrics), |routes, path| routes.route(path, get(page::index)))
        .route("/tournaments/{tournament}/crosstable", get(crosstable::html))
        .route("/tournaments/{tournament}/crosstable.csv", get(crosstable::csv))
        .route("/page/{*path}", get(page::file))
        .route("/ws", get(upgrade::upgrade))
        .fallback(page::missing)
        .layer(middleware::from_fn_with_state(Arc::clone(shared), visitor::admit))
        .layer(middleware::map_response(page::add_guards))
        .with_state(Arc::clone(shared))
}

pub async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    peer: Peer,
    permit: Permit,
    routes: Router,
    shared: Arc<Shared>,
) {
    let service = (Extension(peer), Extension(HeldPermit::new(Some(permit).into()))).layer(routes);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_LIMIT)
        .max_buf_size(MOST_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(service))
        .with_upgrades();
    let _ =
        shared.stop.run_until_cancelled(tokio::time::timeout(LONGEST_CONNECTION, connection)).await;
}
