//! The analysis board in words, with a value on each legal square.

use super::board;
use super::sentences::{self, count};
use crate::domain::game::View;
use crate::engine::{MoveValue, Values};
use crate::protocol::{AnalysisPosition, DeeperValues, Viewer};
use crate::rules::{Kind, Move};

/// A list of Spot moves is cut after so many.
const MOST_LISTED: usize = 12;

pub(super) fn position(shown: &AnalysisPosition, colour: bool) -> String {
    let mut out = format!("Analysis. {}\n", place(shown));
    out += &with_values(&shown.view, &shown.values, colour);
    if let Some(tried) = tried(shown) {
        out += &format!("{tried}\n");
    }
    let to_main = if shown.branches_after.is_some() { " | goto main" } else { "" };
    let invitation = if shown.values.mover.is_some() { "Type a move, or" } else { "Type" };
    out += &format!("{invitation}: back | next | goto N{to_main} | explore | review | fork | Q\n");
    let to_resume = shown.game_to_resume.map(|game| format!("resume {game}"));
    if let Some(way) = to_resume.or(shown.game_in_play.map(|game| format!("game {game}"))) {
        out += &format!("Nothing is played here. To move in your game, first type: {way}\n");
    }
    out
}

/// A person at a terminal is shown only the last values, so that the board stays in sight.
pub(super) fn deeper(DeeperValues { of, values }: &DeeperValues, colour: bool) -> String {
    let is_news =
        values.moves != of.values.moves || (values.is_exact && of.view.kind() == Kind::Othello);
    if values.is_final && is_news { with_values(&of.view, values, colour) } else { String::new() }
}

/// The board, how the game stands, and what the values say.
pub fn with_values(view: &View, values: &Values, colour: bool) -> String {
    let drawn = board::draw_with_values(view, Some(values), colour);
    if values.mover.is_none() {
        return format!("\n{drawn}\n{}", sentences::standing(view, Viewer::default()));
    }
    format!("\n{drawn}\n{}\n", summary(values))
}

/// Where the position is among the variations.
pub fn place(shown: &AnalysisPosition) -> String {
    let moves = shown.view.moves;
    let mut out = match shown.view.last {
        Some((_, last)) if moves == shown.moves.len() => format!("After move {moves}, {last}"),
        Some((_, last)) => format!("After move {moves} of {}, {last}", shown.moves.len()),
        None => "The start".to_owned(),
    };
    if let Some((seat, _)) = shown.view.last.filter(|&(seat, _)| shown.values.mover == Some(seat)) {
        out += &format!(" and {}'s pass", seat.other().title(Kind::Othello));
    }
    if let Some(shared) = shown.branches_after.filter(|&shared| shared < moves) {
        out += &format!(", in a variation from move {}", shared + 1);
    }
    match shown.opening_name {
        Some(name) => format!("{out}. Opening: {name}."),
        None => out + ".",
    }
}

/// The moves that have been tried from here, if there is a choice among them.
pub fn tried(shown: &AnalysisPosition) -> Option<String> {
    let moves: Vec<String> = shown.tried.iter().map(Move::to_string).collect();
    (moves.len() > 1).then(|| format!("Tried here: {}", moves.join(", ")))
}

/// Who is to move, and what their moves are worth.
pub fn summary(values: &Values) -> String {
    let Some(mover) = values.mover else { return "The game ends here.".to_owned() };
    let kind = values.position.kind();
    let side = mover.title(kind);
    if kind == Kind::Spot {
        return format!("{side} to move. {}", spot_summary(values));
    }
    let moves = values.moves.iter().map(|value| format!("{} {:+}", value.played, value.lead));
    format!("{side}'s lead, {}: {}", certainty(values), moves.collect::<Vec<_>>().join(", "))
}

pub fn certainty(values: &Values) -> String {
    if values.is_exact {
        "exact".to_owned()
    } else {
        let more = if values.is_final { "" } else { " so far" };
        format!("{} deep{more}", count(values.depth.into(), "move"))
    }
}

fn spot_summary(values: &Values) -> String {
    let listed = |label: &str, is_listed: fn(&&MoveValue) -> bool| {
        let moves: Vec<_> =
            values.moves.iter().filter(is_listed).map(|it| it.played.to_string()).collect();
        let rest = if moves.len() > MOST_LISTED { " and more" } else { "" };
        let first = moves[..moves.len().min(MOST_LISTED)].join(", ");
        (!moves.is_empty()).then(|| format!("{label}: {first}{rest}"))
    };
    let lists = [
        listed("Would repeat", |value| value.repeats.is_some()),
        listed("Loses later", |value| value.lead < 0 && value.repeats.is_none()),
        listed("Wins", |value| value.lead > 0),
    ];
    let lists: Vec<String> = lists.into_iter().flatten().collect();
    if lists.is_empty() { "No move would repeat.".to_owned() } else { lists.join("\n") }
}
