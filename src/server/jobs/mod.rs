//! Long work. It runs on threads of low priority, and addresses take turns at them.

mod analyses;
mod engine_guard;
mod reviews;
mod stop;
mod workers;

pub use analyses::Analyses;
pub use engine_guard::{EngineUse, rated_game_in_the_way};
pub use reviews::Reviews;
pub use workers::Workers;
