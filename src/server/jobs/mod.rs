//! Long work. It runs on threads of low priority, and addresses take turns at them.

mod engine_guard;
mod reviews;
mod workers;

pub use engine_guard::{EngineUse, rated_game_in_the_way};
pub use reviews::Reviews;
pub use workers::Workers;
