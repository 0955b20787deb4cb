//! One SSH connection, from its handshake to its close.

use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout_at};

use super::handler::Handler;
use super::host_key::HostKey;
use crate::server::limits::Permit;
use crate::transport::link::{AnyLink, Encrypted};
use crate::transport::paced::Paced;
use crate::transport::shared::{self, Shared};
use crate::transport::stream::StreamLink;

/// A person may have a fingerprint to confirm and a passphrase to type. OpenSSH allows the same.
const LOGIN_LIMIT: Duration = Duration::from_secs(120);

pub async fn serve(socket: Paced<TcpStream>, permit: Permit, key: HostKey, shared: Arc<Shared>) {
    let (permit, deadline) = (Arc::new(permit), Instant::now() + LOGIN_LIMIT);
    let (started, start) = oneshot::channel();
    let handler = Handler::new(Arc::clone(&shared.services), key.salt, started);
    let handshake = timeout_at(deadline, russh::server::start_stream(key.config, socket, handler));
    let Some(Ok(Ok((handle, protocol)))) = shared.stop.run_until_cancelled(handshake).await else {
        return tracing::debug!("it does not speak SSH");
    };
    let conversation = async {
        let start = shared.stop.run_until_cancelled(timeout_at(deadline, start));
        let Some(Ok(Ok((channel, session)))) = start.await else {
            return tracing::debug!("it opened no SSH session");
        };
        let id = channel.id();
        let stream: Box<dyn Encrypted> =
            Box::new(Paced::new(channel.into_stream(), permit.budget()));
        let mut link =
            AnyLink::Encrypted(Box::new(StreamLink::over_ssh(stream, shared.stall_limit, session)));
        if shared::converse(&mut link, Arc::clone(&permit), &shared, &tracing::Span::current())
            .await
        {
            // The client closes when it has passed on all that it was sent.
            let farewell = async {
                let _ = handle.exit_status_request(id, link.exit_status()).await;
                drop(link);
                std::future::pending::<()>().await;
            };
            tokio::select! {
                () = farewell => {}
                () = sleep(shared.stall_limit) => {}
            }
        }
    };
    tokio::select! {
        ended = protocol => tracing::debug!("the SSH connection ended: {ended:?}"),
        () = conversation => {}
    }
}
