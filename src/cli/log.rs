//! `fliplog log`.

use std::io::Write;

use super::data::Data;
use crate::protocol::{Printer, Style};

/// Print every event of a game, with the moves that were taken back
#[derive(clap::Args)]
pub struct Log {
    /// The game's number, as `fliplog games` lists it
    game: u64,
    #[command(flatten)]
    data: Data,
    /// One JSON object an event, exactly as on the wire
    #[arg(long)]
    json: bool,
}

impl Log {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let game = self.data.game(self.game).await?;
        let style = if self.json { Style::Json } else { Style::Text };
        let mut printer = Printer { style, ..Printer::default() };
        printer.backlog(&game.view(), 0, game.log());
        Ok(out.write_all(&printer.out)?)
    }
}
