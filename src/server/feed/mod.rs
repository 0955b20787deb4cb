//! Every game's events as lines of JSON, from any cursor on. A follower reads the store at its own
//! pace, so nothing is queued for one that is behind.

mod cursor;
mod reader;
mod stretch;

#[cfg(any(test, fuzzing))]
pub use cursor::FeedCursor;
pub use reader::{Feed, FeedError};
pub use stretch::Stretch;
