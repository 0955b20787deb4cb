//! Gives the values of analysis boards their threads.

use std::sync::Arc;

use super::stop::StopOnDrop;
use super::workers::Workers;
use crate::engine::{Progress, Values, analysis};
use crate::protocol::Unavailable;
use crate::rules::Line;
use crate::runtime::WorkerPool;
use crate::server::limits::Lane;

/// Each analysis in progress takes about 4 MB.
const MOST_AT_ONCE: usize = 16;

pub struct Analyses(Workers);

impl Analyses {
    pub fn new() -> Analyses {
        Analyses(Workers::new(Lane::Analysis, WorkerPool::in_idle_time("analyses", MOST_AT_ONCE)))
    }

    /// Reports ever deeper values than the `first`, until the final ones or until this is dropped.
    pub async fn deepen(
        &self,
        line: Line,
        first: Values,
        report: impl FnMut(&Values) + Send + 'static,
    ) -> Result<(), Unavailable> {
        let progress = Arc::<Progress>::default();
        let _stop = StopOnDrop(Arc::clone(&progress));
        self.0
            .run(move |_| analysis::for_board(&line, first, &|| progress.is_stopped(), report))
            .await
    }
}
