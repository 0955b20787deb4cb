//! `fliplog log`.

use std::io::Write;
use std::time::Duration;

use super::data::{Data, wait_for_database};
use super::private_chat::PrivateChat;
use crate::protocol::{Printer, Style};
use crate::server::feed::Feed;

const POLL: Duration = Duration::from_millis(100);

/// Print every event of a game, or of all games
///
/// The moves that were taken back are among them.
#[derive(clap::Args)]
#[command(
    override_usage = "fliplog log [OPTIONS] <GAME>\n       fliplog log --all [--follow] [OPTIONS]"
)]
pub struct Log {
    /// The game's number, as `fliplog games` lists it
    #[arg(required_unless_present = "all", conflicts_with_all = ["all", "follow", "cursors", "after"])]
    game: Option<u64>,
    #[command(flatten)]
    data: Data,
    /// One JSON object an event, exactly as on the wire
    #[arg(long)]
    json: bool,
    /// The events of all games as they were stored, always as JSON
    #[arg(long)]
    all: bool,
    /// With --all, go on to print each new event
    #[arg(long, short)]
    follow: bool,
    /// With --all, print the cursor notices too
    #[arg(long)]
    cursors: bool,
    /// With --all, leave out what came before this cursor
    #[arg(long, value_name = "CURSOR")]
    after: Option<String>,
    #[command(flatten)]
    private_chat: PrivateChat,
}

impl Log {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let Some(number) = self.game else { return self.print_feed(out).await };
        let mut game = self.data.game(number).await?;
        self.private_chat.reader(Some(&*self.data.read().await?)).filter_game(&mut game);
        let style = if self.json { Style::Json } else { Style::Text };
        let mut printer = Printer { style, ..Printer::default() };
        printer.backlog(&game.view(), 0, game.log());
        Ok(out.write_all(&printer.out)?)
    }

    /// Only a follower waits for a database that is away.
    async fn attempt<T>(
        &self,
        mut read: impl AsyncFnMut() -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        if self.follow { wait_for_database(read).await } else { read().await }
    }

    async fn print_feed(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = self.attempt(async || self.data.read().await).await?;
        let mut feed = Feed::new(store.clone(), self.after.as_deref())?;
        let mut was_live = false;
        loop {
            let stretch = self.attempt(async || Ok(feed.next().await?)).await?;
            let is_live = stretch.is_live;
            if !stretch.is_empty() || (is_live && !was_live) {
                was_live = is_live;
                let reader = self.private_chat.reader(Some(&*store));
                let lines = if self.cursors {
                    stretch.lines_and_cursor(&reader)
                } else {
                    stretch.lines(&reader)
                };
                out.write_all(&lines)?;
                out.flush()?;
            }
            if is_live && !self.follow {
                return Ok(());
            } else if is_live {
                tokio::time::sleep(POLL).await;
                store.refresh()?;
            }
        }
    }
}
