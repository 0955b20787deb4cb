//! A tournament's crosstable, for those who run no scripts.

use hyper::{StatusCode, header};

use super::response::{self, Response, with_header};
use crate::domain::game::Name;
use crate::domain::tournament::Standings;
use crate::protocol::{Code, Crosstable};
use crate::transport::Shared;

/// Its style is in the document, so that a saved copy keeps it. Browsers ask for an icon unbidden.
const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";

const NO_SUCH_TOURNAMENT: (StatusCode, &str) =
    (StatusCode::NOT_FOUND, "There is no such tournament.\n");

async fn standings(shared: &Shared, id: &str) -> Result<Standings, (StatusCode, &'static str)> {
    let id = id.parse().or(Err(NO_SUCH_TOURNAMENT))?;
    let found = shared.services.tournaments.standings(Some(id), &Name::guest()).await;
    found.map_err(|failure| match failure.code {
        Code::UnknownTournament => NO_SUCH_TOURNAMENT,
        _ => (StatusCode::SERVICE_UNAVAILABLE, "The tournaments cannot be read just now.\n"),
    })
}

pub async fn html(shared: &Shared, id: &str) -> Response {
    match standings(shared, id).await {
        Ok(standings) => {
            let document = response::html(Crosstable(&standings).html());
            with_header(document, header::CONTENT_SECURITY_POLICY, POLICY)
        }
        Err((status, why)) => response::text(status, why),
    }
}

/// Without the byte order mark, Excel would not read it as UTF-8.
pub async fn csv(shared: &Shared, id: &str) -> Response {
    match standings(shared, id).await {
        Ok(standings) => {
            let table = format!("\u{feff}{}", Crosstable(&standings).csv());
            let saved_as = format!("attachment; filename=\"tournament-{id}.csv\"");
            let file = response::typed("text/csv; charset=utf-8", table);
            with_header(file, header::CONTENT_DISPOSITION, &saved_as)
        }
        Err((status, why)) => response::text(status, why),
    }
}
