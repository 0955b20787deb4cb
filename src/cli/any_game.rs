//! The arguments that name one game, wherever it is.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use indicatif::ProgressBar;

use super::data::Data;
use super::diagnostics::say;
use super::record_file::RecordFile;
use crate::domain::game::{self, Game, GameId};
use crate::formats::records::{Found, transcript};
use crate::server::jobs::Reviews;

#[derive(clap::Args)]
pub struct AnyGame {
    /// A logged game's number, a record file, or a transcript such as f5d6c3
    game: String,
    /// Which game of a record file
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    nth: u64,
    #[command(flatten)]
    data: Data,
}

impl AnyGame {
    /// The reviews of a logged game are kept with its store.
    pub async fn reviews(&self) -> anyhow::Result<Reviews> {
        Ok(Reviews::new(match self.game.parse::<u64>() {
            Ok(_) => Some(self.data.read().await?.volume_files()),
            Err(_) => None,
        }))
    }

    pub async fn find(&self) -> anyhow::Result<Game> {
        if let Ok(number) = self.game.parse() {
            return self.data.game(number).await;
        }
        let path = Path::new(&self.game);
        let found = if path.exists() || self.game == "-" {
            self.find_in_file(path).context(self.game.clone())?
        } else if path.extension().is_some_and(|it| it.len() > 2) && !self.game.contains(' ') {
            bail!("{}: there is no such file", self.game)
        } else {
            transcript(&self.game)
        };
        let what = if path.exists() {
            format!("game {}", self.nth)
        } else {
            "it is no file, and as a transcript".to_owned()
        };
        let read = found.replay(0).map_err(|fault| anyhow!("{}: {what}: {fault}", self.game))?;
        Ok(game::replay(GameId(self.nth), read.events)?)
    }

    fn find_in_file(&self, path: &Path) -> anyhow::Result<Found> {
        let mut file = RecordFile::open(path, &ProgressBar::hidden());
        let mut number = 0;
        while let Some(game) = file.next_game()? {
            number += 1;
            if number == self.nth {
                if number == 1 && matches!(file.next_game(), Ok(Some(_))) {
                    say("This is the file's first game. --nth chooses another.");
                }
                return Ok(game);
            }
        }
        bail!("it has no game {}", self.nth)
    }
}
