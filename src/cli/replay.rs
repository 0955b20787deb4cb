//! `fliplog replay`.

use std::io::{self, IsTerminal, Write};

use super::any_game::AnyGame;
use super::private_chat::PrivateChat;
use super::{review, viewer};
use crate::domain::game;
use crate::protocol::text;

/// Show a game move by move
///
/// At a terminal, step with the arrow keys. Into a pipe, every position is printed. A record file
/// or a transcript needs no server and no data folder.
#[derive(clap::Args)]
pub struct Replay {
    #[command(flatten)]
    game: AnyGame,
    /// Show the moves that were taken back too, as they happened
    #[arg(long)]
    all: bool,
    /// Show what each move cost, and what was best
    #[arg(long)]
    review: bool,
    #[command(flatten)]
    private_chat: PrivateChat,
}

impl Replay {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut game = self.game.find().await?;
        self.private_chat.reader(self.game.store().await?.as_deref()).filter_game(&mut game);
        let mut replay = game::Replay::new(game, self.all);
        if self.review {
            replay.review = Some(review::make(&self.game, replay.game()).await?);
        }
        if io::stdout().is_terminal() && io::stdin().is_terminal() {
            return Ok(viewer::run(&mut replay, out).await?);
        }
        for step in 0..=replay.steps() {
            replay.go_to(step);
            out.write_all(text::scene(&replay.scene(), false).as_bytes())?;
        }
        if replay.scene().hides_undone {
            writeln!(out, "Moves were taken back. --all shows them too.")?;
        }
        Ok(())
    }
}
