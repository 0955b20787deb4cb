//! `fliplog games`.

use std::io::Write;

use super::data::Data;
use crate::game::object::Json;
use crate::hall::catalog::Catalog;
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
            let mut line = Vec::new();
            match self.json {
                true => {
                    summary.put(&mut line);
                    line.push(b'\n');
                }
                false => line = listing::row(summary).into_bytes(),
            }
            out.write_all(&line)?;
        }
        Ok(())
    }
}
