//! `fliplog export`.

use std::io::Write;

use super::choice::choice;
use super::data::Data;
use super::diagnostics::say;
use super::filter::{self, FilterFlags};
use super::private_chat::PrivateChat;
use crate::domain::game::GameId;
use crate::formats::records::{Format, export};
use crate::rules::Kind;
use crate::server::projections::{Archive, Follower, Overview};
use crate::store::{Store, repository};

/// Write games to standard output as a record file
///
/// A transcript is one game a line, without passes. "uva" is a file that `fliplog judge` takes.
/// "jsonl" is the whole history, and the others hold the moves that stand. A game that the format
/// cannot hold is named and the rest are written, and the exit status is then 1.
#[derive(clap::Args)]
pub struct Export {
    /// The games' numbers
    #[arg(value_name = "GAME", required_unless_present_any = ["all", "FilterFlags"], conflicts_with_all = ["all", "FilterFlags"])]
    games: Vec<u64>,
    /// Every game, or with filters all that they keep
    #[arg(long)]
    all: bool,
    /// The format
    #[arg(long, value_name = "F", value_parser = choice(Format::ALL))]
    format: Format,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    private_chat: PrivateChat,
    #[command(flatten)]
    filter: FilterFlags,
}

impl Export {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = self.data.read().await?;
        let mut games: Vec<GameId> = self.games.into_iter().map(GameId).collect();
        let mut whole = Ok(());
        // It knows the names of tournaments, and their corrections.
        let mut overview = None;
        if games.is_empty() {
            let mut archive = Follower::<Archive>::open(&*store).await?;
            games = filter::numbers(self.filter.filter(), &mut archive, &*store).await?;
            whole = archive.check_whole();
        }
        // A UVa file holds one kind of game, and an Othello file begins with their number.
        let othello_games =
            if self.format == Format::Uva { count_othello(&*store, &games).await } else { 0 };
        let file_kind = if othello_games > 0 { Kind::Othello } else { Kind::Spot };
        let (before, after) = self.format.frame(file_kind, othello_games);
        out.write_all(before.as_bytes())?;
        let reader = self.private_chat.reader(Some(&*store));
        let mut left_out = 0;
        for game in games {
            let text = match repository::load(&*store, game).await {
                Ok(Some(game)) if self.format == Format::Uva && game.kind() != file_kind => {
                    Err("a UVa file of Othello games cannot hold a Spot game".to_owned())
                }
                Ok(Some(mut game)) => {
                    reader.filter_game(&mut game);
                    if overview.is_none() && game.setup().conditions.tournament().is_some() {
                        overview = Some(Follower::<Overview>::open(&*store).await?);
                    }
                    let game = match &overview {
                        Some(overview) => overview.club.as_corrected(game)?,
                        None => game,
                    };
                    let event = overview.as_ref().and_then(|it| it.club.event_of(&game));
                    export(&game, self.format, event).map_err(str::to_owned)
                }
                Ok(None) => Err("there is no such game".to_owned()),
                Err(error) => Err(error.to_string()),
            };
            match text {
                Ok(text) => out.write_all(text.as_bytes())?,
                Err(why) => {
                    left_out += 1;
                    say(format_args!("game {game}: {why}"));
                }
            }
        }
        out.write_all(after.as_bytes())?;
        anyhow::ensure!(left_out == 0, "not all could be written, as named above");
        Ok(whole?)
    }
}

async fn count_othello(store: &dyn Store, games: &[GameId]) -> usize {
    let mut count = 0;
    for &game in games {
        if let Ok(Some(game)) = repository::load(store, game).await
            && game.kind() == Kind::Othello
        {
            count += 1;
        }
    }
    count
}
