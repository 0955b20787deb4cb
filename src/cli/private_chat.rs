//! The option with which an operator reads the chat of private games.

use crate::domain::reader::Reader;
use crate::store::Store;

/// What a subcommand prints is often published, so by default it shows what a stranger would see.
#[derive(clap::Args)]
pub struct PrivateChat {
    /// Show the chat of private games too
    #[arg(long)]
    private_chat: bool,
}

impl PrivateChat {
    /// A game from a file has no store, and so no revisions.
    pub fn reader(&self, store: Option<&dyn Store>) -> Reader {
        Reader {
            reads_all_private_chat: self.private_chat,
            revisions: store.map(Store::revisions).unwrap_or_default(),
            ..Reader::default()
        }
    }
}
