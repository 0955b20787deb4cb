//! `fliplog announce`.

use std::io::Write;

use super::data::Data;
use super::orders;
use crate::domain::game::Chat;
use crate::server::club::Order;

/// Send one line to everybody who is connected
///
/// Nobody who connects later sees it. For a notice that stays, use `serve --motd`.
#[derive(clap::Args)]
pub struct Announce {
    /// The line, of 500 characters at most
    #[arg(required = true)]
    text: Vec<String>,
    #[command(flatten)]
    data: Data,
}

impl Announce {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let order = Order::Announce(Chat::try_from(self.text.join(" "))?);
        Ok(writeln!(out, "{}", orders::carry_out(&self.data, order).await?)?)
    }
}
