//! The stores: numbered streams of opaque records, appended on condition.

mod append;
mod committer;
mod contract;
mod copy;
mod damage;
mod error;
pub mod file;
mod peers;
pub mod postgres;
mod records;
pub mod repository;
mod revised;
mod scrubber;
mod stream;
#[cfg(test)]
mod tests;
pub mod varint;
mod volume_files;

pub use append::{Append, Changes, Commit, Cursor, Transaction, WriteFailure};
pub use contract::Store;
pub use copy::{Copied, copy};
pub use damage::{Damage, Gap, Loss};
pub use error::StoreError;
pub use peers::{Lock, Peers};
pub use records::Records;
pub use revised::{RevisedStore, revise};
pub use scrubber::Scrubber;
pub use stream::{Stream, StreamKind};
pub use volume_files::VolumeFiles;
