//! HTTP: the page, its WebSocket, and what an operator's tools ask.

mod crosstable;
mod health;
mod page;
mod response;
mod routes;
mod upgrade;
mod visitor;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use response::{Request, Response};
use tracing::Instrument;

use super::Shared;
use super::link::MaybeTls;
use crate::server::limits::{Held, Peer, Permit, charged_to, payer};

pub use routes::Routes;
use visitor::HeldPermit;

/// How long a request's headers may take. This also closes a connection that is kept open between
/// requests.
const HEADER_LIMIT: Duration = Duration::from_secs(10);
const MOST_HEADER_BYTES: usize = 16 << 10;
/// No request takes long, so only a client that does not read is cut off by this.
const LONGEST_CONNECTION: Duration = Duration::from_secs(300);

pub async fn serve(
    stream: MaybeTls,
    peer: Peer,
    permit: Permit,
    routes: Routes,
    shared: Arc<Shared>,
) {
    let permit = HeldPermit::new(Some(permit).into());
    // The last response stays in memory until the client has taken it, which hyper does not tell.
    let held = Mutex::new(None);
    let service = service_fn(|request| async {
        let (response, charge) = respond(request, peer, &permit, routes, &shared).await;
        *held.lock() = charge;
        Ok::<_, Infallible>(page::add_guards(response))
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_LIMIT)
        .max_buf_size(MOST_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let _ =
        shared.stop.run_until_cancelled(tokio::time::timeout(LONGEST_CONNECTION, connection)).await;
}

/// Gives the response, and the charge for its memory.
async fn respond(
    request: Request,
    peer: Peer,
    permit: &HeldPermit,
    routes: Routes,
    shared: &Arc<Shared>,
) -> (Response, Option<Held>) {
    let (permit, span) = match visitor::admit(peer, request.headers(), &shared.services.admission) {
        Ok(None) => (Arc::clone(permit), tracing::Span::none()),
        Ok(Some((visitor, permit))) => {
            (permit, tracing::info_span!("forwarded", visitor = %visitor.address))
        }
        Err((status, why)) => return (response::text(status, why), None),
    };
    let budget = permit.lock().as_ref().and_then(|permit| permit.budget().cloned());
    let answer = async {
        if let Some(budget) = &budget {
            budget.wait_for_turn().await;
        }
        routes.answer(request, &permit, shared).instrument(span).await
    };
    // A visitor who has come straight here pays for the whole connection already.
    let response = charged_to(budget.clone().filter(|_| payer().is_none()), answer).await;
    let held = budget.map(|budget| budget.hold(response.body().len()));
    (response, held)
}
