//! Events as stored bytes. `docs/storage.md` has the layout, which every later release must read.

mod conditions;
mod events;
mod fields;
mod origin;
mod outcome;
mod progress;
mod summary;

pub use events::{decode, encode, has_name, has_words};
pub use fields::{BadRecord, put_play};
pub use progress::{progress, put_progress};
pub use summary::{put_summary, summary};
