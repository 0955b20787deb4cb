//! Which handler answers which address.

use std::sync::Arc;

use hyper::{Method, StatusCode, header};

use super::response::{Request, Response, text, with_header, with_status};
use super::visitor::HeldPermit;
use super::{crosstable, health, page, upgrade};
use crate::transport::Shared;

/// What one port serves. Every port has `/healthz` and `/readyz`.
#[derive(Clone, Copy)]
pub struct Routes {
    pub has_page: bool,
    pub has_metrics: bool,
}

impl Routes {
    pub(super) async fn answer(
        self,
        request: Request,
        permit: &HeldPermit,
        shared: &Arc<Shared>,
    ) -> Response {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let refusal = text(StatusCode::METHOD_NOT_ALLOWED, "Only GET and HEAD are served.\n");
            return with_header(refusal, header::ALLOW, "GET, HEAD");
        }
        let path = request.uri().path().to_owned();
        let segments: Vec<&str> = path.split('/').skip(1).collect();
        match segments[..] {
            ["healthz"] => health::alive(),
            ["readyz"] => health::ready(shared).await,
            ["metrics"] if self.has_metrics => health::metrics(),
            _ if !self.has_page => text(StatusCode::NOT_FOUND, "There is no such page.\n"),
            ["" | "analysis" | "search" | "tournaments"] => page::index(shared),
            ["learn" | "puzzles" | "progress"] | ["learn", "othello" | "spot", _] => {
                page::index(shared)
            }
            ["games" | "tournaments" | "players" | "puzzles", which] if !which.is_empty() => {
                page::index(shared)
            }
            ["tournaments", id, "crosstable"] => crosstable::html(shared, id).await,
            ["tournaments", id, "crosstable.csv"] => crosstable::csv(shared, id).await,
            ["page", ..] => page::file(&segments[1..].join("/"), request.headers()),
            ["ws"] => upgrade::upgrade(request, Arc::clone(permit), Arc::clone(shared)),
            _ => with_status(page::index(shared), StatusCode::NOT_FOUND),
        }
    }
}
