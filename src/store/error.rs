//! Why a store cannot be opened or read.

use std::io;
use std::path::PathBuf;

/// Each message names the file or folder, and says what to do where something can be done.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "{file} is damaged at offset {offset}: {what}. Restore a backup, or copy what can be saved \
         with `fliplog salvage`"
    )]
    Damaged { file: PathBuf, offset: u64, what: &'static str },
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("{0} is in use by another fliplog process")]
    InUse(PathBuf),
    #[error("there is no fliplog data in {0}. Name the folder with --data")]
    NoData(PathBuf),
    #[error("{folder} is not a fliplog data folder: it holds {file:?} and no log")]
    NotOurs { folder: PathBuf, file: String },
    #[error("{folder} is not a fliplog data folder, but {inner} is")]
    Above { folder: PathBuf, inner: PathBuf },
    #[error("{0} is not empty")]
    NotEmpty(PathBuf),
    #[error("{0} is a copy that was never finished. Delete it and copy again")]
    Unfinished(PathBuf),
    #[error("{file} has format version {version}, which needs a newer release of fliplog")]
    Newer { file: PathBuf, version: u32 },
    #[error(
        "the database has lost what it had committed, as after a restore. Start the server again"
    )]
    Rewound,
    #[error("{place}: {cause}")]
    Database {
        place: String,
        cause: String,
        /// The fault may pass by itself, as a restart or a failover does.
        is_away: bool,
    },
    #[error("{0}")]
    Failed(&'static str),
}

impl StoreError {
    /// Whether it is worth waiting for the store.
    pub fn is_away(&self) -> bool {
        matches!(self, StoreError::Database { is_away: true, .. })
    }
}
