//! A tournament's crosstable, for those who run no scripts.

use hyper::{StatusCode, header};

use super::response::{self, Response, with_header};
use crate::domain::game::Name;
use crate::protocol::{Code, Crosstable};
use crate::server::limits::payer;
use crate::transport::Shared;

/// The crosstable's content security policy. Its style is in the document, so that a saved copy
/// keeps it. Browsers ask for an icon unbidden.
const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";

const NO_SUCH_TOURNAMENT: (StatusCode, &str) =
    (StatusCode::NOT_FOUND, "There is no such tournament.\n");

const UNREADABLE: (StatusCode, &str) =
    (StatusCode::SERVICE_UNAVAILABLE, "The tournaments cannot be read just now.\n");
const TOO_MUCH_UNREAD: (StatusCode, &str) =
    (StatusCode::TOO_MANY_REQUESTS, "Your address has too much to read already. Try again soon.\n");

/// The tournament's table, as `write` makes it.
async fn table(
    shared: &Shared,
    id: &str,
    write: fn(&Crosstable<'_>) -> String,
) -> Result<String, (StatusCode, &'static str)> {
    let id = id.parse().or(Err(NO_SUCH_TOURNAMENT))?;
    let services = &shared.services;
    let found = services.tournaments.standings(Some(id), &Name::guest()).await;
    let standings = found.map_err(|failure| match failure.code {
        Code::UnknownTournament => NO_SUCH_TOURNAMENT,
        _ => UNREADABLE,
    })?;
    let written = services.searches.run(move |_| write(&Crosstable(&standings))).await;
    if let Some(budget) = payer() {
        budget.check_memory().or(Err(TOO_MUCH_UNREAD))?;
    }
    written.or(Err(UNREADABLE))
}

pub async fn html(shared: &Shared, id: &str) -> Response {
    match table(shared, id, |table| table.html()).await {
        Ok(table) => {
            let document = response::html(table);
            with_header(document, header::CONTENT_SECURITY_POLICY, POLICY)
        }
        Err((status, why)) => response::text(status, why),
    }
}

/// Without the byte order mark, Excel would not read it as UTF-8.
pub async fn csv(shared: &Shared, id: &str) -> Response {
    match table(shared, id, |table| format!("\u{feff}{}", table.csv())).await {
        Ok(table) => {
            let saved_as = format!("attachment; filename=\"tournament-{id}.csv\"");
            let file = response::typed("text/csv; charset=utf-8", table);
            with_header(file, header::CONTENT_DISPOSITION, &saved_as)
        }
        Err((status, why)) => response::text(status, why),
    }
}
