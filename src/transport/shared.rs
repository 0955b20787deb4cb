//! What every connection shares, whatever its transport.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Span;

use super::link::AnyLink;
use crate::server::commands::Services;
use crate::server::connection::{self, Dropped};
use crate::server::limits::Permit;

pub struct Shared {
    pub services: Arc<Services>,

    pub stall_limit: Duration,
    /// Each connection begins with a PROXY header.
    pub is_behind_proxy: bool,
    /// For the page to tell its visitors.
    pub telnet_port: Option<u16>,
    pub ssh_port: Option<u16>,
    pub stop: CancellationToken,
    pub connections: TaskTracker,
}

/// Serves one connection. The span is given and not entered, since entering it at every poll would
/// slow each move.
pub(super) async fn serve(mut link: AnyLink, permit: Permit, shared: Arc<Shared>, span: Span) {
    converse(&mut link, Arc::new(permit), &shared, &span).await;
}

/// Talks to a client until the end. Gives false if the link has failed, or the client has stopped
/// reading.
pub(super) async fn converse(
    link: &mut AnyLink,
    permit: Arc<Permit>,
    shared: &Shared,
    span: &Span,
) -> bool {
    tracing::debug!(parent: span, "opened");
    let ended = connection::serve(link, Arc::clone(&shared.services), permit, &shared.stop).await;
    match &ended {
        Ok(()) => tracing::debug!(parent: span, "closed"),
        Err(Dropped::Link(cause)) if cause.kind() != io::ErrorKind::TimedOut => {
            tracing::debug!(parent: span, "lost: {cause}");
        }
        Err(why) => tracing::info!(parent: span, "dropped, because {why}"),
    }
    !matches!(ended, Err(Dropped::Link(_)))
}
