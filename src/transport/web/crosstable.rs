//! A tournament's crosstable, for those who run no scripts.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};

use crate::game::Name;
use crate::protocol::{Code, Crosstable};
use crate::tournament::Standings;
use crate::transport::Shared;

/// Its style is in the document, so that a saved copy keeps it. Browsers ask for an icon unbidden.
const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";

type Refusal = (StatusCode, &'static str);

async fn standings(shared: &Shared, id: u64) -> Result<Standings, Refusal> {
    let found = shared.services.tournaments.standings(Some(id), &Name::guest()).await;
    found.map_err(|failure| match failure.code {
        Code::UnknownTournament => (StatusCode::NOT_FOUND, "There is no such tournament.\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "The tournaments cannot be read just now.\n"),
    })
}

pub async fn html(
    State(shared): State<Arc<Shared>>,
    Path(id): Path<u64>,
) -> Result<impl IntoResponse, Refusal> {
    let document = Crosstable(&standings(&shared, id).await?).html();
    Ok(([(header::CONTENT_SECURITY_POLICY, POLICY)], Html(document)))
}

/// Without the byte order mark, Excel would not read it as UTF-8.
pub async fn csv(
    State(shared): State<Arc<Shared>>,
    Path(id): Path<u64>,
) -> Result<impl IntoResponse, Refusal> {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"tournament-{id}.csv\"")),
    ];
    Ok((headers, format!("\u{feff}{}", Crosstable(&standings(&shared, id).await?).csv())))
}
