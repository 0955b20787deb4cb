//! `fliplog games`.

use std::io::Write;

use super::choice::choice;
use super::data::Data;
use crate::formats::json::Json;
use crate::game::{Date, Source, Status};
use crate::projections::{Follower, Overview};
use crate::protocol::Filter;
use crate::protocol::text::listing;
use crate::rules::Kind;

/// List the logged games, from the oldest
#[derive(clap::Args)]
pub struct Games {
    /// Only those of this player: a whole name or whole words of one, in any order and letter case
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only those of this kind
    #[arg(long, value_parser = choice(Kind::ALL.map(|kind| (kind.name(), kind))))]
    kind: Option<Kind>,
    /// Only those with this status
    #[arg(long, value_parser = choice(Status::ALL.map(|status| (status.name(), status))))]
    status: Option<Status>,
    /// Only those from this source
    #[arg(long, value_parser = choice(Source::ALL.map(|source| (source.name(), source))))]
    source: Option<Source>,
    /// Only those that began in or after this year, month or day, such as 1985 or 2026-12-25
    #[arg(long, value_name = "DATE", value_parser = date)]
    since: Option<Date>,
    /// Only those that began in or before it
    #[arg(long, value_name = "DATE", value_parser = date)]
    until: Option<Date>,
    /// One JSON object a game, as in the reply to "games"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

fn date(text: &str) -> Result<Date, &'static str> {
    Date::parse_exact(text).ok_or("expected a date such as 1985, 2026-12 or 2026-12-25")
}

impl Games {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let Games { player, kind, status, source, since, until, json, data } = self;
        let store = data.read().await?;
        let mut overview = Follower::<Overview>::open(&*store).await?;
        if !json {
            out.write_all(listing::HEADER.as_bytes())?;
        }
        let filter = Filter { player, kind, status, source, since, until };
        for number in overview.games.parts() {
            let filter = filter.clone();
            let part = overview.query(&*store, move |it| it.games.part(number, &filter)).await?;
            for summary in &part {
                let mut line = Vec::new();
                if json {
                    summary.put(&mut line);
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
