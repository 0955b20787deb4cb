//! `fliplog games`.

use std::io::Write;

use super::data::Data;
use super::filter::{self, FilterFlags};
use crate::formats::json::{SummaryJson, put};
use crate::protocol::text::listing;
use crate::server::projections::{Follower, Overview};

/// List the logged games, from the oldest
#[derive(clap::Args)]
pub struct Games {
    /// One JSON object a game, as in the reply to "games"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
    /// Add them up instead, with each player who matches
    #[arg(long, conflicts_with = "json")]
    totals: bool,
    #[command(flatten)]
    filter: FilterFlags,
}

impl Games {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let Games { json, data, totals, filter } = self;
        let store = data.read().await?;
        let mut overview = Follower::<Overview>::open(&*store).await?;
        let filter = filter::look_up(filter.filter(), &mut overview, &*store).await?;
        if totals {
            let totals = overview.query(&*store, move |it| it.totals(&filter, None)).await?;
            let text = listing::totals(&totals);
            writeln!(out, "{}", if text.is_empty() { "No games match." } else { text.trim_end() })?;
            return Ok(overview.check_whole()?);
        } else if !json {
            out.write_all(listing::HEADER.as_bytes())?;
        }
        for number in overview.games.parts() {
            let filter = filter.clone();
            let part = overview.query(&*store, move |it| it.games.part(number, &filter)).await?;
            for summary in &part {
                let mut line = Vec::new();
                if json {
                    put(&mut line, &SummaryJson::new(summary));
                    line.push(b'\n');
                } else {
                    line = listing::row(summary).into_bytes();
                }
                out.write_all(&line)?;
            }
        }
        Ok(overview.check_whole()?)
    }
}
