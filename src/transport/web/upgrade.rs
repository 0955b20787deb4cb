//! `/ws`, where a request becomes a WebSocket.

use std::sync::Arc;

use futures_util::FutureExt;
use hyper::{HeaderMap, StatusCode, header};
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tracing::Span;

use super::response::{Request, Response, text};
use super::visitor::HeldPermit;
use crate::server::limits::{charged_to, payer};
use crate::transport::link::AnyLink;
use crate::transport::paced::Paced;
use crate::transport::shared::{Shared, serve as serve_link};
use crate::transport::websocket::SocketLink;

/// A message may hold many lines.
const MOST_MESSAGE_BYTES: usize = 64 << 10;
const BUFFER_BYTES: usize = 4 << 10;

/// Browsers always say where the page came from. Other programs need not.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(header::ORIGIN) else { return true };
    let Some((_, site)) = origin.split_once("://") else { return false };
    text(header::HOST).is_some_and(|host| site.eq_ignore_ascii_case(host))
}

pub fn upgrade(request: Request, held: HeldPermit, shared: Arc<Shared>) -> Response {
    if !is_from_own_page(request.headers()) {
        return text(StatusCode::FORBIDDEN, "A page from another origin may not connect.\n");
    }
    match create_response_with_body(&request, String::new) {
        Ok(response) => {
            let connections = shared.connections.clone();
            connections
                .spawn(charged_to(payer(), serve(request, held, shared, Span::current()).boxed()));
            response
        }
        Err(why) => text(StatusCode::BAD_REQUEST, format!("{why}\n")),
    }
}

async fn serve(request: Request, held: HeldPermit, shared: Arc<Shared>, span: Span) {
    let Ok(upgraded) = hyper::upgrade::on(request).await else { return };
    let Some(permit) = held.lock().take() else { return };
    let config = WebSocketConfig::default()
        .max_message_size(Some(MOST_MESSAGE_BYTES))
        .max_frame_size(Some(MOST_MESSAGE_BYTES))
        .read_buffer_size(BUFFER_BYTES)
        .write_buffer_size(BUFFER_BYTES);
    // Behind a proxy, the socket itself goes at the proxy's pace and not the visitor's.
    let stream = Paced::new(TokioIo::new(upgraded), permit.budget());
    let socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await;
    let link = SocketLink::new(socket, shared.stall_limit);
    serve_link(AnyLink::Web(Box::new(link)), permit, shared, span).await;
}
