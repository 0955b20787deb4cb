//! Tournaments as tables.

use super::{listing, sentences};
use crate::club::{Board, Format, Score, Stage, Standings, Tournament};
use crate::game::Name;
use crate::protocol::Page;
use crate::rules::Kind;

fn heading(tournament: &Tournament) -> String {
    let (plan, round) = (tournament.plan, tournament.rounds.len());
    let format = if plan.format == Format::Swiss { "Swiss" } else { "round robin" };
    let stage = match tournament.stage {
        Stage::Open => {
            format!("Open, with {}", sentences::count(tournament.entrants.len(), "player"))
        }
        Stage::Playing => format!("Round {round} of {}", tournament.rounds_in_all.unwrap_or(0)),
        Stage::Finished => format!("Finished after {}", sentences::count(round, "round")),
        Stage::Cancelled => "Cancelled".to_owned(),
    };
    let (title, stakes) =
        (sentences::title(plan.variant), sentences::stakes(plan.clock, plan.is_rated));
    format!("Tournament {}: {title}, {format}{stakes}. {stage}.\n", tournament.id)
}

pub(super) fn list(page: &Page<Tournament>) -> String {
    match page.entries.first() {
        None => "No tournaments are here. To open one, type: tournament new swiss othello\n".into(),
        Some(first) => {
            let rows: String = page.entries.iter().map(heading).collect();
            format!("{rows}Type \"standings {}\" to see one.{}\n", first.id, listing::more(page))
        }
    }
}

fn points(halves: u32) -> String {
    format!("{:.1}", f64::from(halves) / 2.0)
}

pub(super) fn table(standings: &Standings, reader: &Name) -> String {
    let tournament = &standings.tournament;
    let name = |player: usize| &tournament.entrants[player].name;
    let has_discs = tournament.plan.variant.kind() == Kind::Othello;
    let line = |cells: [&str; 6]| {
        let [place, name, points, discs, buchholz, games] = cells;
        let discs = if has_discs { format!("{discs:>7}") } else { String::new() };
        format!("{place:>4}  {name:27} {points:>6}{discs} {buchholz:>9} {games:>6}\n")
    };
    let mut out = heading(tournament);
    if !standings.rows.is_empty() {
        out += &line(["", "Name", "Points", "Discs", "Buchholz", "Games"]);
    }
    for row in &standings.rows {
        let left = if tournament.entrants[row.player].has_left { " (left)" } else { "" };
        let (place, player) = (row.place.to_string(), format!("{}{left}", name(row.player)));
        let [own, opponents] = [row.halves, row.opponents_halves].map(points);
        out += &line([
            &place,
            &player,
            &own,
            &row.discs.to_string(),
            &opponents,
            &row.games.to_string(),
        ]);
    }
    if let Some(round) = tournament.rounds.last() {
        out += &format!("Round {}:\n", tournament.rounds.len());
        for &Board { game, players: [first, second] } in &round.boards {
            let result = match standings.scores.get(&game) {
                None => "in play".to_owned(),
                Some(Score { discs: [black, white], .. }) if has_discs => {
                    format!("{black}-{white}")
                }
                Some(Score { halves: [1, 1], .. }) => "draw".to_owned(),
                Some(Score { halves: [first, second], .. }) => {
                    format!("{}-{}", first / 2, second / 2)
                }
            };
            let note =
                if tournament.corrections.contains_key(&game) { ", by the organiser" } else { "" };
            out += &format!("  Game {game}: {} - {}, {result}{note}\n", name(first), name(second));
        }
        out.extend(round.byes.iter().map(|&player| format!("  Bye: {}\n", name(player))));
    }
    out + &next_step(tournament, reader)
}

fn next_step(tournament: &Tournament, reader: &Name) -> String {
    let (id, organiser) = (tournament.id, &tournament.organiser);
    let is_in = tournament.entrants.iter().any(|entrant| entrant.name.is_same(reader));
    match tournament.stage {
        Stage::Open if organiser.is_same(reader) => {
            format!("Players type \"enter {id}\". When all are in, type: tournament start {id}\n")
        }
        Stage::Open if is_in => {
            format!("You are in. You will be told when {organiser} starts it.\n")
        }
        Stage::Open => format!("{organiser} is the organiser. To play, type: enter {id}\n"),
        _ => String::new(),
    }
}
