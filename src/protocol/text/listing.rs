//! Lists of games as a table.

use super::sentences;
use crate::domain::game::{Name, Reason, Source, Status, Summary};
use crate::protocol::{ExportedPage, Page, Tally, Totals};
use crate::rules::Kind;

pub const HEADER: &str = "  Game Kind    Began      Result       Players\n";

/// One game as a row of the table. With names of usual length it fits in 80 columns.
pub fn row(summary: &Summary) -> String {
    let [first, second] =
        summary.names.each_ref().map(|name| name.as_ref().map_or("?".to_owned(), Name::marked));
    let conditions = summary.conditions();
    let stakes = sentences::stakes(conditions.clock, conditions.is_rated);
    let players = match summary.status() {
        _ if summary.is_solo => format!("{first} (solo)"),
        Status::Waiting if let Some(rival) = conditions.challenged() => {
            format!("{first} - {second}{stakes}  (for {})", rival.marked())
        }
        Status::Waiting if conditions.is_private() => {
            format!("{first} - {second}{stakes}  (private)")
        }
        Status::Waiting => format!("{first} - {second}{stakes}  (type: join {})", summary.game),
        _ => format!("{first} - {second}{stakes}"),
    };
    let kind = match summary.kind {
        Kind::Othello => "Othello".to_owned(),
        Kind::Spot => format!("Spot {}", summary.size),
    };
    let time = sentences::time(summary.created_at);
    // A record that gives only a year is logged at its first moment.
    let year = time.strip_suffix("-01-01 00:00:00").filter(|_| summary.source == Source::Imported);
    format!(
        "{:6} {kind:7} {:10.10} {:12} {players}\n",
        summary.game,
        year.unwrap_or(&time),
        state(summary)
    )
}

pub fn state(summary: &Summary) -> String {
    let Some(outcome) = summary.outcome else {
        return if summary.status() == Status::Waiting { "open" } else { "in play" }.to_owned();
    };
    match (outcome.reason, outcome.score(), outcome.winner) {
        (reason, ..) if reason.is_aborted() => "cancelled".to_owned(),
        (Reason::Corrected { score }, ..) => format!("{} corr.", corrected(score, summary.kind)),
        (reason, ..) if reason.is_double_forfeit() => "forfeited".to_owned(),
        (Reason::Unfinished, ..) => "no result".to_owned(),
        (Reason::NoMoves | Reason::Recorded { .. }, Some([black, white]), _) => {
            format!("{black}-{white}")
        }
        (.., Some(winner)) => format!("{} won", winner.title(summary.kind)),
        (.., None) => "draw".to_owned(),
    }
}

/// A corrected score as a tournament writes it: discs, or in the Spot Game points.
fn corrected([first, second]: [u8; 2], kind: Kind) -> String {
    match kind {
        Kind::Othello => format!("{first}-{second}"),
        Kind::Spot if first == second && first > 0 => "draw".to_owned(),
        Kind::Spot => format!("{}-{}", u8::from(first > second), u8::from(second > first)),
    }
}

pub fn totals(Totals { all, players }: &Totals) -> String {
    if all.games == 0 {
        return String::new();
    }
    let [first, second] = all.wins;
    let games = sentences::count(all.games as usize, "game");
    let mut out = format!(
        "{games}. Won by the first to move: {first}. By the second: {second}. Drawn: {}.\n",
        all.draws
    );
    if !players.is_empty() {
        out += " Games   Won Drawn  Lost  Player\n";
    }
    for (name, Tally { games, wins: [won, lost], draws }) in players {
        out += &format!("{games:6} {won:5} {draws:5} {lost:5}  {}\n", name.marked());
    }
    out + "\n"
}

pub(super) fn page(page: &Page) -> String {
    match (page.entries.first(), page.number) {
        (None, 1) => "No games match. To open one, type: new othello vs anyone\n".to_owned(),
        (None, number) => format!("There is no page {number}.\n"),
        (Some(first), _) => {
            let rows: String = page.entries.iter().map(row).collect();
            let verb = if first.outcome.is_some() { "replay" } else { "watch" };
            format!("{HEADER}{rows}Type \"{verb} {}\" to see a game.{}\n", first.game, more(page))
        }
    }
}

pub(super) fn exported(ExportedPage { page, text, left_out }: &ExportedPage) -> String {
    if page.entries.is_empty() && left_out.is_empty() {
        return match page.number {
            1 => "No games match.\n".to_owned(),
            number => format!("There is no page {number}.\n"),
        };
    }
    let mut out = text.clone();
    for (game, why) in left_out {
        out += &format!("Game {game} is left out: {why}.\n");
    }
    if page.has_more {
        out += &format!("{}\n", more(page));
    }
    out
}

pub(super) fn more<T>(page: &Page<T>) -> String {
    if page.has_more {
        format!("\nFor more, add the page: {}", page.number + 1)
    } else {
        String::new()
    }
}
