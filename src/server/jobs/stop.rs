//! Stops the engine when nobody waits for it any more.

use std::sync::Arc;

use crate::engine::Progress;

pub struct StopOnDrop(pub Arc<Progress>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
