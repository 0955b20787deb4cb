//! The tasks without which a server must not go on.

use std::collections::HashMap;

use futures_util::FutureExt;
use tokio::task::{Id, JoinSet};

/// Dropping the supervisor stops its tasks.
#[derive(Default)]
pub struct Supervisor {
    tasks: JoinSet<String>,
    names: HashMap<Id, &'static str>,
}

impl Supervisor {
    /// `task` should run for ever.
    pub fn spawn(&mut self, name: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        self.spawn_fallible(name, async move {
            task.await;
            format!("the {name} task ended")
        });
    }

    /// `task` ends only with an error.
    pub fn spawn_fallible(
        &mut self,
        name: &'static str,
        task: impl Future<Output = String> + Send + 'static,
    ) {
        let id = self.tasks.spawn(task.boxed()).id();
        self.names.insert(id, name);
    }

    /// Waits for the first task to end, and says why it did.
    pub async fn failure(&mut self) -> String {
        match self.tasks.join_next().await {
            Some(Ok(why)) => why,
            Some(Err(error)) => {
                let name = self.names.get(&error.id()).unwrap_or(&"");
                format!("the {name} task failed: {error}")
            }
            None => std::future::pending().await,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_or_ends_is_named() {
        let mut supervisor = Supervisor::default();
        supervisor.spawn("idle", std::future::pending());
        supervisor.spawn("shard", async { panic!("on purpose") });
        assert!(supervisor.failure().await.starts_with("the shard task failed"));
        supervisor.spawn("projector", async {});
        assert_eq!(supervisor.failure().await, "the projector task ended");
    }
}
