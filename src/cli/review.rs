//! `fliplog review`.

use std::io::Write;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use indicatif::ProgressBar;

use super::any_game::AnyGame;
use crate::domain::game::Game;
use crate::engine::{self, Progress};
use crate::protocol::{Printer, Reply, Reviewed, Style, Viewer, text};

/// Judge every move of a finished game
///
/// It gives each move's best alternative and its cost in discs, exactly from 22 empty squares, and
/// each side's total and turning points. A record file or a transcript needs no data folder.
#[derive(clap::Args)]
pub struct Review {
    #[command(flatten)]
    game: AnyGame,
    /// Every move, in one JSON object, exactly as the reply on the wire
    #[arg(long)]
    json: bool,
}

impl Review {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let game = self.game.find().await?;
        let review = make(&self.game, &game).await?;
        if !self.json {
            return Ok(out.write_all(text::review::report(&game.view(), &review).as_bytes())?);
        }
        let mut printer = Printer { style: Style::Json, ..Printer::default() };
        let reviewed = Reviewed { view: game.view(), review, seat: None };
        printer.reply(&Reply::Reviewed(Box::new(reviewed)), Viewer::default());
        Ok(out.write_all(&printer.out)?)
    }
}

/// At a terminal it shows how far it is.
pub async fn make(source: &AnyGame, game: &Game) -> anyhow::Result<Arc<engine::Review>> {
    ensure!(game.outcome().is_some(), "game {} can be reviewed when it is over", game.id());
    let (reviews, progress) = (source.reviews().await?, Arc::<Progress>::default());
    let bar = ProgressBar::new(game.line().moves().len() as u64);
    let mut review = pin!(reviews.make(game, Arc::clone(&progress)));
    loop {
        match tokio::time::timeout(Duration::from_millis(200), &mut review).await {
            Ok(made) => {
                bar.finish_and_clear();
                return Ok(made?);
            }
            Err(_) => bar.set_position(progress.moves() as u64),
        }
    }
}
