//! `fliplog explore`.

use std::io::Write;

use super::data::Data;
use super::filter::{self, FilterFlags};
use crate::protocol::{Exploration, Filter, Printer, Reply, Style, Viewer, text};
use crate::server::projections::{Archive, Follower};
use crate::store::repository;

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
    #[command(flatten)]
    filter: FilterFlags,
}

impl Explore {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let position = filter::position(&self.transcript.join(" ")).map_err(anyhow::Error::msg)?;
        let store = self.data.read().await?;
        let filter = self.filter.filter();
        let page = self.page;
        let mut positions = filter::positions(&*store).await?;
        let mut by_seat = None;
        let stats = if filter == Filter::default() {
            positions.query(&*store, move |it| it.explore(position, page)).await?
        } else {
            let mut archive = Follower::<Archive>::open(&*store).await?;
            let filter = filter::look_up(filter.clone(), &mut archive, &*store).await?;
            let mut count = async |filter: Filter| {
                let among = archive.query(&*store, move |it| it.numbers(&filter, None)).await?;
                positions.query(&*store, move |it| it.explore_among(position, &among, page)).await
            };
            if let Some([black, white]) = filter.for_each_seat() {
                by_seat = Some([count(black).await?, count(white).await?]);
            }
            count(filter).await?
        };
        positions.checkpoint(&*store, Follower::is_checkpoint_due).await?;
        let page = repository::describe(&*store, &stats.games).await?;
        let found = Exploration { stats, page, filter, is_own: false, by_seat };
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
