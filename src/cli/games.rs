//! `fliplog games`.

use std::io::Write;

use super::data::Data;
use crate::hall::catalog::Catalog;
use crate::protocol::json::SummaryJson;
use crate::protocol::text::listing;

/// List the logged games, from the oldest
#[derive(clap::Args)]
pub struct Games {
    #[command(flatten)]
    data: Data,
    /// One JSON object a game, as in the reply to "games"
    #[arg(long)]
    json: bool,
}

impl Games {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = self.data.read()?;
        let mut catalog = Catalog::open(&store).await;
        catalog.catch_up(&store).await?;
        if !self.json {
            out.write_all(listing::HEADER.as_bytes())?;
        }
        for summary in catalog.games() {
            match self.json {
                true => writeln!(out, "{}", serde_json::to_string(&SummaryJson::from(summary))?)?,
                false => out.write_all(listing::row(summary).as_bytes())?,
            }
        }
        Ok(())
    }
}
