//! `/ws`, where a request becomes a WebSocket.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tracing::Instrument;

use super::visitor::HeldPermit;
use crate::transport::link::AnyLink;
use crate::transport::shared::{Shared, serve as serve_link};
use crate::transport::websocket::SocketLink;

/// A message may hold many lines.
const MOST_MESSAGE_BYTES: usize = 64 << 10;
const BUFFER_BYTES: usize = 4 << 10;

/// Browsers always say where the page came from. Other programs need not.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    text(header::ORIGIN).is_none_or(|origin| {
        let site = origin.split_once("://").map(|(_, site)| site);
        site.zip(text(header::HOST)).is_some_and(|(site, host)| site.eq_ignore_ascii_case(host))
    })
}

pub async fn upgrade(
    State(shared): State<Arc<Shared>>,
    Extension(held): Extension<HeldPermit>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    if !is_from_own_page(&headers) {
        return (StatusCode::FORBIDDEN, "A page from another origin may not connect.\n")
            .into_response();
    }
    let (span, connections) = (tracing::Span::current(), shared.connections.clone());
    let serve = move |socket| async move {
        let permit = held.lock().take();
        if let Some(permit) = permit {
            let link = SocketLink::new(socket, shared.stall_limit);
            serve_link(AnyLink::Web(Box::new(link)), permit, shared).await;
        }
    };
    request
        .max_message_size(MOST_MESSAGE_BYTES)
        .max_frame_size(MOST_MESSAGE_BYTES)
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(BUFFER_BYTES)
        .on_upgrade(move |socket| connections.track_future(serve(socket).instrument(span)))
}
