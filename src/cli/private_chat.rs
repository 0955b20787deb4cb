//! The option with which an operator reads the chat of private games.

use crate::domain::reader::Reader;

/// What a subcommand prints is often published, so by default it shows what a stranger would see.
#[derive(clap::Args)]
pub struct PrivateChat {
    /// Show the chat of private games too
    #[arg(long)]
    private_chat: bool,
}

impl PrivateChat {
    pub fn reader(&self) -> Reader {
        Reader { reads_all_private_chat: self.private_chat, ..Reader::default() }
    }
}
