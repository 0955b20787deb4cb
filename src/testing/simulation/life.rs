//! One run of the server's process, and the way in to it.

use std::cell::RefCell;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::DuplexStream;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::Checked;
use crate::domain::game::{Conditions, TimeControl};
use crate::runtime::Supervisor;
use crate::server::commands::Services;
use crate::server::games::GameLimits;
use crate::server::limits::{Admission, Limits};
use crate::server::{self, connection};
use crate::store::Store;
use crate::transport::StreamLink;

const FOREVER: Duration = Duration::from_secs(1_000_000);
pub const LIMITS: GameLimits =
    GameLimits { max_events: 10_000, expire_after_ms: 2_000, abandon_after_ms: 150 };

/// Whether these are the terms of a slow game in which no flag falls, and no wait ends, during a run.
pub fn outlasts_run(conditions: &Conditions) -> bool {
    conditions.clock.and_then(TimeControl::days).is_some_and(|days| days > 1.0)
}

pub struct Life {
    pub services: Arc<Services>,
    admission: Arc<Admission>,
    connections: RefCell<JoinSet<()>>,
}

impl Life {
    pub async fn begin(store: Arc<dyn Store>, shards: usize) -> (Life, Supervisor) {
        let admission = Admission::new(Limits::generous());
        let (services, tasks) =
            server::start(store, admission.clone(), LIMITS, shards).await.unwrap();
        (Life { services, admission, connections: RefCell::default() }, tasks)
    }

    /// A connection from the address that most clients share.
    pub fn connect(&self) -> DuplexStream {
        self.connect_from(Ipv4Addr::LOCALHOST)
    }

    /// The address is only a label, since the connection is in memory.
    pub fn connect_from(&self, address: Ipv4Addr) -> DuplexStream {
        let (near, far) = tokio::io::duplex(4_096);
        let permit = self.admission.admit(self.admission.peer(address.into())).unwrap();
        let (mut link, services) = (StreamLink::new(far, FOREVER), Arc::clone(&self.services));
        self.connections.borrow_mut().spawn(async move {
            _ = connection::serve(&mut link, services, permit.into(), &CancellationToken::new())
                .await;
        });
        near
    }

    /// To its client, a connection's panic looks like any other hang-up.
    pub fn check_no_panic(&self) -> Checked {
        std::iter::from_fn(|| self.connections.borrow_mut().try_join_next())
            .try_for_each(|ended| ended.map_err(|why| format!("a connection failed: {why}")))
    }
}
