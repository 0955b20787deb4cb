//! `fliplog games`.

use std::io::Write;

use super::data::Data;
use super::filter::{self, FilterFlags};
use crate::formats::json::{SummaryJson, put};
use crate::protocol::text::listing;
use crate::server::projections::{Archive, Follower};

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
        let mut archive = Follower::<Archive>::open(&*store).await?;
        let filter = filter::look_up(filter.filter(), &mut archive, &*store).await?;
        if totals {
            let totals = archive.query(&*store, move |it| it.totals(&filter, None)).await?;
            let text = listing::totals(&totals);
            writeln!(out, "{}", if text.is_empty() { "No games match." } else { text.trim_end() })?;
            return Ok(archive.check_whole()?);
        } else if !json {
            out.write_all(listing::HEADER.as_bytes())?;
        }
        for number in archive.games.parts() {
            let filter = filter.clone();
            let part = archive.query(&*store, move |it| it.games.part(number, &filter)).await?;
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
        Ok(archive.check_whole()?)
    }
}
