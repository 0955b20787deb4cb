//! Lists of games as a table.

use super::sentences;
use crate::game::{Reason, Source, Status, Summary};
use crate::protocol::Page;

pub const HEADER: &str = " Game  Kind        Began (UTC)       Players                 Result\n";

pub fn row(summary: &Summary) -> String {
    let [first, second] =
        summary.names.each_ref().map(|name| name.as_ref().map_or("?", |it| it.as_str()));
    let players =
        if summary.is_solo { format!("{first} (solo)") } else { format!("{first} - {second}") };
    let kind = sentences::kind_title(summary.kind, summary.size);
    let time = sentences::time(summary.created_at);
    // A record that gives only a year or a day is logged at its first moment.
    let vague = time.strip_suffix("-01-01 00:00:00").or(time.strip_suffix(" 00:00:00"));
    let began = vague.filter(|_| summary.source == Source::Imported).unwrap_or(&time);
    format!("{:5}  {kind:10}  {began:16.16}  {players:22}  {}\n", summary.game, state(summary))
}

fn state(summary: &Summary) -> String {
    let Some(outcome) = summary.outcome else {
        return match summary.status() {
            Status::Waiting => format!("open: join {}", summary.game),
            _ => "in play".to_owned(),
        };
    };
    let verdict = match outcome.winner {
        Some(winner) => format!("{} won", winner.title(summary.kind)),
        None => "draw".to_owned(),
    };
    match (outcome.reason, outcome.discs) {
        (Reason::Cancelled | Reason::Expired, _) => "cancelled".to_owned(),
        (Reason::Unfinished, _) => "no result".to_owned(),
        (Reason::NoMoves, Some([black, white]))
        | (Reason::Recorded { score: Some([black, white]) }, _) => {
            format!("{verdict} {black}-{white}")
        }
        _ => verdict,
    }
}

pub(super) fn page(page: &Page) -> String {
    match (page.games.first(), page.number) {
        (None, 1) => "No such games yet. To open one, type: new othello vs anyone\n".to_owned(),
        (None, _) => "There are no more games.\n".to_owned(),
        (Some(first), _) => {
            let rows: String = page.games.iter().map(row).collect();
            let more = if page.has_more {
                format!(" For more, add the page: {}", page.number + 1)
            } else {
                String::new()
            };
            format!(
                "{HEADER}{rows}Type \"watch {0}\" or \"replay {0}\" to see a game.{more}\n",
                first.game
            )
        }
    }
}
