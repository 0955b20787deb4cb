//! The page's files, which are built into the program.

use std::sync::LazyLock;

use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, StatusCode};

use super::response::{self, Response, with_header, with_status};
use crate::formats::html;
use crate::transport::Shared;

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../../web/page/", $path)))),*]
    };
}

const INDEX: &str = include_str!("../../../web/page/index.html");
#[rustfmt::skip]
const FILES: &[(&str, &str)] = files![
    "icon.svg", "css/base.css", "css/board.css", "css/learning.css", "css/screens.css",
    "css/views.css", "js/account.js", "js/address.js", "js/agenda.js", "js/analysis.js",
    "js/board.js", "js/career.js", "js/chat.js", "js/club.js", "js/connection.js", "js/countdown.js",
    "js/dialog.js", "js/dom.js", "js/download.js", "js/ending.js", "js/exercise.js",
    "js/explorer.js", "js/gallery.js", "js/game.js", "js/graph.js", "js/hero.js", "js/hint.js",
    "js/home.js", "js/identity.js", "js/inbox.js", "js/invitation.js", "js/keys.js", "js/learn.js",
    "js/lists.js", "js/live-moves.js", "js/live.js", "js/lobby-chat.js", "js/lobby.js",
    "js/main.js", "js/messages.js", "js/moderation.js", "js/move-list.js", "js/mutes.js",
    "js/name-menu.js", "js/notifications.js", "js/observable.js", "js/organiser.js", "js/outbox.js",
    "js/own-games.js", "js/pace.js", "js/paging.js", "js/paste.js", "js/people.js", "js/players.js",
    "js/presses.js", "js/problem.js", "js/profile.js", "js/progress.js", "js/refusals.js",
    "js/remarks.js", "js/repetition.js", "js/replay.js", "js/review.js", "js/rules.js", "js/say.js",
    "js/scenes.js", "js/search.js", "js/seating.js", "js/sound.js", "js/storage.js", "js/study.js",
    "js/table.js", "js/terms.js", "js/toasts.js", "js/tournament.js", "js/tournaments.js",
    "js/transport.js", "js/tree.js", "js/types.js", "js/values.js", "js/variations.js",
    "js/waiting-items.js", "js/waiting.js", "js/words.js",
];

/// The document asks for its files in this folder, which changes with any of them. So a browser can
/// keep them, and a reload on a slow link does not ask after each one.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut sum = crc32fast::Hasher::new();
    for (_, text) in FILES {
        sum.update(text.as_bytes());
    }
    format!("v{:08x}", sum.finalize())
});

/// With trusted types required and none allowed, no string can become markup or a script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// Every view is this one document, whose script reads the address.
pub fn index(shared: &Shared) -> Response {
    let face = shared.services.face.load();
    let port = |port: Option<u16>| port.map(|it| it.to_string()).unwrap_or_default();
    let text = INDEX
        .replace("/page/", &format!("/page/{}/", *VERSION))
        .replace("SSH_PORT", &port(shared.ssh_port))
        .replace("TELNET_PORT", &port(shared.telnet_port))
        .replace("REGISTRATION", if face.is_registration_closed { "closed" } else { "open" })
        .replace("CLUB_NAME", &html::escape(face.title()));
    response::html(text)
}

pub fn file(path: &str, request: &HeaderMap) -> Response {
    let versioned = path.split_once('/').filter(|(folder, _)| folder.starts_with('v'));
    let (version, path) = versioned.unwrap_or(("", path));
    let Some(&(_, text)) = FILES.iter().find(|(name, _)| *name == path) else {
        return response::text(StatusCode::NOT_FOUND, "There is no such file.\n");
    };
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    let tag = format!("\"{:08x}\"", crc32fast::hash(text.as_bytes()));
    let is_known = request.get_all(header::IF_NONE_MATCH).iter().any(|list| names(list, &tag));
    // During an upgrade, another server of a cluster may have sent the document.
    let life = if version == *VERSION { "max-age=31536000, immutable" } else { "no-cache" };
    let response = if is_known {
        with_status(Response::default(), StatusCode::NOT_MODIFIED)
    } else {
        response::typed(kind, text)
    };
    with_header(with_header(response, header::ETAG, &tag), header::CACHE_CONTROL, life)
}

/// The weak comparison of RFC 9110. A proxy that compresses a file marks its tag as weak.
fn names(list: &HeaderValue, tag: &str) -> bool {
    let mut tags = list.to_str().unwrap_or_default().split(',').map(str::trim);
    tags.any(|it| it == "*" || it.strip_prefix("W/").unwrap_or(it) == tag)
}

pub fn add_guards(mut response: Response) -> Response {
    let guards = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // After an upgrade, old and new modules must not be mixed.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    for (name, value) in guards {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
