//! The agenda and the lobby's lists in words.

use super::{listing, sentences};
use crate::domain::game::{Name, Reason, Summary};
use crate::protocol::agenda::{Agenda, AgendaItem, AgendaKind, LobbyLists};

pub(super) fn list(agenda: &Agenda) -> String {
    if agenda.0.is_empty() {
        return "Nothing waits for you.\n".to_owned();
    }
    agenda.0.iter().map(line).collect()
}

/// What waits, and what to type.
pub(super) fn line(item: &AgendaItem) -> String {
    let game = item.summary.game;
    format!("Game {game}: {}. Type: {} {game}\n", what_waits(item), verb(item.kind))
}

/// The command that leads to such an item, when the game's number follows.
pub fn verb(kind: AgendaKind) -> &'static str {
    match kind {
        AgendaKind::Move | AgendaKind::Offer => "resume",
        AgendaKind::Challenge => "accept",
        AgendaKind::Result => "replay",
    }
}

pub fn what_waits(item: &AgendaItem) -> String {
    let rival = item.opponent().map_or_else(|| "nobody".to_owned(), Name::marked);
    let conditions = item.summary.conditions();
    match item.kind {
        AgendaKind::Move => {
            let until = item.deadline.map(|at| format!(", until {} UTC", sentences::time(at)));
            format!("It is your move against {rival}{}", until.unwrap_or_default())
        }
        AgendaKind::Offer => format!("{rival} has made you an offer"),
        AgendaKind::Challenge if conditions.rematch_of().is_some() => {
            format!("{rival} offers a rematch")
        }
        AgendaKind::Challenge => {
            let stakes = sentences::stakes(conditions.clock, conditions.is_rated);
            format!(
                "{rival} challenges you to {}{stakes}",
                sentences::title(item.summary.variant())
            )
        }
        AgendaKind::Result => result(item, &rival),
    }
}

fn result(item: &AgendaItem, rival: &str) -> String {
    let Some(outcome) = item.summary.outcome else { return "It is over".to_owned() };
    let how = match outcome.reason {
        Reason::Declined => return format!("{rival} declined your challenge"),
        Reason::Expired => return "It was cancelled, since the players did not meet".to_owned(),
        Reason::Cancelled => return "It was cancelled".to_owned(),
        reason if reason.is_double_forfeit() => {
            return format!("You and {rival} both lost by forfeit");
        }
        Reason::Time => " on time",
        Reason::Resigned => " by resignation",
        Reason::Abandoned => " by absence",
        _ => "",
    };
    match outcome.winner {
        None => format!("You drew with {rival}"),
        Some(winner) if winner == item.seat => format!("You won against {rival}{how}"),
        Some(_) => format!("You lost to {rival}{how}"),
    }
}

pub(super) fn lobby(lists: &LobbyLists) -> String {
    let games: Vec<&Summary> = lists.open.iter().chain(&lists.live).collect();
    if games.is_empty() {
        return "No game is open or in play. To open one, type: play othello\n".to_owned();
    }
    listing::HEADER.to_owned() + &games.into_iter().map(listing::row).collect::<String>()
}
