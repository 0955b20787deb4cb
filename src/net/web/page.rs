//! The page's files, which are built into the program.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

use crate::net::Door;

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../../web/page/", $path)))),*]
    };
}

const INDEX: &str = include_str!("../../../web/page/index.html");
#[rustfmt::skip]
const FILES: &[(&str, &str)] = files![
    "icon.svg", "css/base.css", "css/board.css", "css/views.css",
    "js/account.js", "js/board.js", "js/chat.js", "js/club.js", "js/connection.js", "js/dom.js",
    "js/game.js", "js/graph.js", "js/home.js", "js/identity.js", "js/lists.js", "js/live.js",
    "js/main.js", "js/notices.js", "js/players.js", "js/repetition.js", "js/replay.js",
    "js/study.js", "js/table.js", "js/toasts.js", "js/tree.js", "js/words.js",
];

/// With trusted types required and none allowed, no string can become markup or a script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// Every view is this one document, whose script reads the address.
pub async fn index(State(door): State<Arc<Door>>) -> Html<String> {
    Html(INDEX.replace("TELNET_PORT", &door.telnet_port.to_string()))
}

pub async fn missing(door: State<Arc<Door>>) -> impl IntoResponse {
    (StatusCode::NOT_FOUND, index(door).await)
}

pub async fn file(Path(path): Path<String>, request: HeaderMap) -> Response {
    let Some(&(_, text)) = FILES.iter().find(|(name, _)| *name == path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    let tag = format!("\"{:08x}\"", crc32fast::hash(text.as_bytes()));
    let is_known = request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == *tag);
    let headers = [(header::CONTENT_TYPE, kind), (header::ETAG, &tag)];
    match is_known {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, text).into_response(),
    }
}

pub async fn add_guards(mut response: Response) -> Response {
    let guards = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // After an upgrade, old and new modules must not be mixed.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    response
        .headers_mut()
        .extend(guards.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
