//! The filters that `games`, `explore` and `export` share.

use super::choice::choice;
use super::diagnostics::say;
use crate::domain::game::{Date, GameId, Source, Status};
use crate::formats::records::line_of;
use crate::protocol::Filter;
use crate::rules::{Kind, Position, Seat, othello};
use crate::server::projections::{Archive, Follower, Overview, Positions};
use crate::store::Store;

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterFlags {
    /// Only those of this player: a whole name or whole words of one, in any order and letter case. With
    /// a star, as in "marc*", only that account's
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// That is the player's whole name, as lists show it
    #[arg(long, requires = "player")]
    whole_name: bool,
    /// Take no word of that name for a similar one, even if no game has it
    #[arg(long, requires = "player")]
    exact: bool,
    /// Only those in which the player had this colour
    #[arg(long = "as", value_name = "COLOUR", requires = "player", value_parser = choice(Seat::BOTH.map(|seat| (seat.name(Kind::Othello), seat))))]
    seat: Option<Seat>,
    /// Only those against this player
    #[arg(long = "vs", value_name = "NAME", requires = "player")]
    opponent: Option<String>,
    /// Only those of an event, or a tournament here, with these words in its name
    #[arg(long, value_name = "WORDS")]
    event: Option<String>,
    /// Only those of the tournament with this number
    #[arg(long, value_name = "N")]
    tournament: Option<u64>,
    /// Only those that came by the position after these moves, such as f5d6c3
    #[arg(long, value_name = "MOVES", value_parser = position)]
    opening: Option<othello::Position>,
    /// Only those of this kind
    #[arg(long, value_parser = choice(Kind::ALL.map(|kind| (kind.name(), kind))))]
    kind: Option<Kind>,
    /// Only those with this status
    #[arg(long, value_parser = choice(Status::ALL.map(|status| (status.name(), status))))]
    status: Option<Status>,
    /// Only those from this source
    #[arg(long, value_parser = choice(Source::ALL.map(|source| (source.name(), source))))]
    source: Option<Source>,
    /// Only those against the bot
    #[arg(long, conflicts_with = "nobots")]
    bots: bool,
    /// None of those against the bot
    #[arg(long)]
    nobots: bool,
    /// Only those that began in or after this year, month or day, such as 1985 or 2026-12-25
    #[arg(long, value_name = "DATE", value_parser = date)]
    since: Option<Date>,
    /// Only those that began in or before it
    #[arg(long, value_name = "DATE", value_parser = date)]
    until: Option<Date>,
}

fn date(text: &str) -> Result<Date, &'static str> {
    Date::parse_exact(text).ok_or("expected a date such as 1985, 2026-12 or 2026-12-25")
}

pub fn position(transcript: &str) -> Result<othello::Position, String> {
    match line_of(transcript).map_err(|fault| fault.to_string())?.position() {
        Position::Othello(position) => Ok(position),
        Position::Spot(_) => Err("only Othello can be explored".to_owned()),
    }
}

pub async fn positions(store: &dyn Store) -> anyhow::Result<Follower<Positions>> {
    let mut positions = Follower::<Positions>::from_checkpoint(store).await;
    positions.catch_up_saving(store).await?;
    positions.checkpoint(store, Follower::is_checkpoint_due).await?;
    Ok(positions)
}

impl FilterFlags {
    pub fn filter(self) -> Filter {
        Filter {
            player: self.player,
            is_exact: self.exact,
            is_whole_name: self.whole_name,
            seat: self.seat,
            opponent: self.opponent,
            event: self.event,
            tournament: self.tournament,
            opening: self.opening,
            kind: self.kind,
            status: self.status,
            source: self.source,
            has_bot: if self.bots || self.nobots { Some(self.bots) } else { None },
            since: self.since,
            until: self.until,
            ..Filter::default()
        }
    }
}

/// Adds what the indexes know, and says which words were taken for others.
pub async fn look_up(
    mut filter: Filter,
    archive: &mut Follower<Archive>,
    store: &dyn Store,
) -> anyhow::Result<Filter> {
    if let Some(opening) = filter.opening {
        filter.lookups.games =
            Some(positions(store).await?.query(store, move |it| it.reaching(opening)).await?);
    }
    // Only a search for an event needs the names of the club's tournaments.
    let mut overview = None;
    if filter.event.is_some() {
        overview = Some(Follower::<Overview>::open(store).await?);
    }
    let filter =
        archive.query(store, move |it| it.look_up(filter.clone(), overview.as_deref())).await?;
    for (word, spellings) in filter.lookups.spellings.iter().filter(|(_, it)| !it.is_empty()) {
        say(format_args!("No game has \"{word}\", so it is taken for: {}", spellings.join(", ")));
    }
    Ok(filter)
}

/// The numbers of the games that the filter keeps, from the lowest.
pub async fn numbers(
    filter: Filter,
    archive: &mut Follower<Archive>,
    store: &dyn Store,
) -> anyhow::Result<Vec<GameId>> {
    let filter = look_up(filter, archive, store).await?;
    Ok(archive.query(store, move |it| it.numbers(&filter, None)).await?)
}
