//! Has an operator's order carried out, by the server if one holds the folder.

use std::sync::Arc;
use std::time::Duration;

use super::data::{Data, Writable};
use crate::runtime::Supervisor;
use crate::server::club::{ClubWriter, Operator, Order};
use crate::server::projections::Projector;

/// A server looks at the log each second for what its connections must be told.
const SERVERS_CATCH_UP: Duration = Duration::from_secs(2);

/// Gives the sentence that says what was done.
pub async fn carry_out(data: &Data, order: Order) -> anyhow::Result<String> {
    // A mistyped folder must not become a new store.
    data.read().await?;
    let takes_from_readers =
        matches!(order, Order::Rename(..) | Order::Erase(_) | Order::BanAndHide(_));
    let (done, may_be_served) = match data.write().await? {
        Writable::Server(mut server) => (server.order(order).await?, true),
        Writable::Store(store)
            if matches!(order, Order::Announce(_)) && store.peers().is_none() =>
        {
            store.close().await?;
            anyhow::bail!("no server is running, so nobody would hear it");
        }
        Writable::Store(store) => {
            let mut tasks = Supervisor::default();
            let overview = Projector::start(Arc::clone(&store), &mut tasks);
            let operator = Operator::new(ClubWriter::new(Arc::clone(&store), overview));
            let done = operator.carry_out(order).await;
            store.close().await?;
            (done?, store.peers().is_some())
        }
    };
    if takes_from_readers && may_be_served {
        tokio::time::sleep(SERVERS_CATCH_UP).await;
    }
    Ok(done)
}
