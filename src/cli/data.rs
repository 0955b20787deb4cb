//! The `--data` flag, which most subcommands share.

use std::path::PathBuf;

use anyhow::Context;

use crate::game::{Game, GameId};
use crate::hall::archive;
use crate::store::file::FileStore;

#[derive(clap::Args)]
pub struct Data {
    /// The data folder
    #[arg(long = "data", value_name = "DIR", default_value = "./fliplog-data")]
    pub folder: PathBuf,
}

impl Data {
    pub fn read(&self) -> anyhow::Result<FileStore> {
        Ok(FileStore::read_only(&self.folder)?)
    }

    pub async fn game(&self, number: u64) -> anyhow::Result<Game> {
        let game = archive::load(&self.read()?, GameId(number)).await?;
        game.with_context(|| {
            format!(
                "there is no game {number} in {}. `fliplog games` lists them",
                self.folder.display()
            )
        })
    }
}
