//! `fliplog explore`.

use std::io::Write;

use super::data::Data;
use crate::formats::records::line_of;
use crate::projections::{Follower, Positions};
use crate::protocol::{Printer, Reply, Style, Viewer, text};
use crate::repository;
use crate::rules::Position;

/// Show the games in which an Othello position occurred, what was played next, and how it scored
///
/// Games that reach the position by other moves, or turned or mirrored, count too.
#[derive(clap::Args)]
pub struct Explore {
    /// The moves that lead to the position, such as f5d6c3. With none, the start is explored
    transcript: Vec<String>,
    /// Which 20 of the games to list, from the newest
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    page: u64,
    /// One JSON object, as in the reply to "explore"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

impl Explore {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let moves =
            line_of(&self.transcript.join(" ")).map_err(|fault| anyhow::anyhow!("{fault}"))?;
        let Position::Othello(position) = moves.position() else {
            anyhow::bail!("only Othello can be explored")
        };
        let store = self.data.read().await?;
        let mut positions = Follower::<Positions>::from_checkpoint(&*store).await;
        positions.catch_up_saving(&*store).await?;
        let stats = positions.query(&*store, move |it| it.explore(position, self.page)).await?;
        positions.checkpoint(&*store, Follower::is_checkpoint_due).await?;
        let found = repository::describe(&*store, stats).await?;
        if !self.json {
            out.write_all(text::exploration(&found).as_bytes())?;
            return Ok(positions.check_whole()?);
        }
        let mut printer = Printer { style: Style::Json, ..Printer::default() };
        printer.reply(&Reply::Explored(Box::new(found)), Viewer::default());
        out.write_all(&printer.out)?;
        Ok(positions.check_whole()?)
    }
}
