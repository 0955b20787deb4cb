//! The arguments that name one game, wherever it is.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use indicatif::ProgressBar;

use super::data::Data;
use super::diagnostics::say;
use super::record_file::RecordFile;
use super::text_file;
use crate::domain::game::{self, Game, GameId, Start, unlogged};
use crate::formats::obf;
use crate::formats::records::{FileFault, Found, pasted, transcript};
use crate::server::jobs::Reviews;
use crate::store::Store;

#[derive(clap::Args)]
pub struct AnyGame {
    /// A logged game's number, a record file, or a transcript such as f5d6c3
    // A board starts with hyphens where its first squares are empty.
    #[arg(allow_hyphen_values = true)]
    game: String,
    /// Which game of a record file
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    nth: u64,
    #[command(flatten)]
    data: Data,
}

impl AnyGame {
    /// None unless the game is a logged one.
    pub async fn store(&self) -> anyhow::Result<Option<Arc<dyn Store>>> {
        Ok(match self.game.parse::<u64>() {
            Ok(_) => Some(self.data.read().await?),
            Err(_) => None,
        })
    }

    /// The reviews of a logged game are kept with its store.
    pub async fn reviews(&self) -> anyhow::Result<Reviews> {
        Ok(Reviews::new(self.store().await?.map(|store| store.volume_files())))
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

    /// The same as `find`, but it also takes a position, or a file of them, as a game with no moves.
    pub async fn find_game_or_position(&self) -> anyhow::Result<Game> {
        let set_up =
            |position| unlogged(Start::Othello(position), &[]).context("it cannot be set up");
        if let Ok(Some(position)) = obf::position(&self.game) {
            return set_up(position);
        }
        let path = Path::new(&self.game);
        let lines = if text_file::is_stdin(path) {
            // It can be read only once, so what it holds is told from its lines.
            let lines = text_file::lines(path)?;
            if obf::positions(lines.clone()).is_err() {
                let text: Vec<String> = lines.into_iter().collect::<Result<_, _>>()?;
                return Ok(game::replay(GameId::UNLOGGED, pasted(text.join("\n").trim())?)?);
            }
            lines
        } else {
            match self.find().await {
                Err(error) if error.downcast_ref() == Some(&FileFault::Positions) => {
                    text_file::lines(path)?
                }
                found => return found,
            }
        };
        let positions = obf::positions(lines).map_err(anyhow::Error::msg)?;
        if self.nth == 1 && positions.len() > 1 {
            say("This is the file's first position. --nth chooses another.");
        }
        let chosen = usize::try_from(self.nth - 1).ok().and_then(|index| positions.get(index));
        set_up(chosen.with_context(|| format!("it has no position {}", self.nth))?.1)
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
