//! Tournaments as tables.

use super::{listing, sentences};
use crate::domain::game::Name;
use crate::domain::tournament::{
    Board, Format, Pace, Score, Stage, Standings, TieBreak, Tournament,
};
use crate::protocol::Page;
use crate::rules::Kind;

const ANNOUNCEMENTS_SHOWN: usize = 3;

pub fn heading(tournament: &Tournament) -> String {
    let (plan, round) = (&tournament.plan, tournament.rounds.len());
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
    let name = plan.name.as_ref().map(|name| format!("{name}. ")).unwrap_or_default();
    let openings = if plan.has_opening { ", random openings" } else { "" };
    let timing = match (tournament.stage, plan.starts_at) {
        _ if tournament.pace == Pace::Held && !tournament.is_over() => {
            " The next round is held.".to_owned()
        }
        (Stage::Open, Some(at)) => format!(" It starts at {:.16} UTC.", sentences::time(at)),
        _ => String::new(),
    };
    format!(
        "Tournament {}: {name}{title}, {format}{stakes}{openings}. {stage}.{timing}\n",
        tournament.id
    )
}

fn invitations(tournament: &Tournament) -> String {
    if tournament.invited.is_empty() {
        return String::new();
    }
    let names: Vec<&str> = tournament.invited.iter().map(Name::as_str).collect();
    textwrap::fill(&format!("Invited, and yet to enter: {}", names.join(", ")), 80) + "\n"
}

pub(super) fn list(page: &Page<std::sync::Arc<Tournament>>) -> String {
    match page.entries.first() {
        None => "No tournaments are here. To open one, type: tournament new swiss othello\n".into(),
        Some(first) => {
            let rows: String =
                page.entries.iter().map(|it| heading(it) + &invitations(it)).collect();
            format!("{rows}Type \"standings {}\" to see one.{}\n", first.id, listing::more(page))
        }
    }
}

fn points(halves: u32) -> String {
    format!("{:.1}", f64::from(halves) / 2.0)
}

pub(super) fn table(standings: &Standings, reader: &Name, round: Option<u64>) -> String {
    let tournament = &standings.tournament;
    let name = |player: usize| &tournament.entrants[player].name;
    let has_discs = tournament.plan.variant.kind() == Kind::Othello;
    let is_brightwell = tournament.plan.tie_break == TieBreak::Brightwell;
    let (tie_break, width) = if is_brightwell { ("Brightwell", 11) } else { ("Buchholz", 9) };
    let line = |cells: [&str; 6]| {
        let [place, name, points, discs, buchholz, games] = cells;
        let discs = if has_discs { format!("{discs:>7}") } else { String::new() };
        format!("{place:>4}  {name:27} {points:>6}{discs} {buchholz:>width$} {games:>6}\n")
    };
    let mut out = heading(tournament);
    if let Some(at) = standings.break_ends {
        out += &format!("The next round starts at {} UTC.\n", sentences::time(at));
    }
    if !standings.rows.is_empty() {
        out += &line(["", "Name", "Points", "Discs", tie_break, "Games"]);
    }
    for row in &standings.rows {
        let left = if tournament.entrants[row.player].has_left { " (left)" } else { "" };
        let (place, player) = (row.place.to_string(), format!("{}{left}", name(row.player)));
        let own = points(row.halves);
        let opponents =
            if is_brightwell { row.brightwell.to_string() } else { points(row.opponents_halves) };
        out += &line([
            &place,
            &player,
            &own,
            &row.discs.to_string(),
            &opponents,
            &row.games.to_string(),
        ]);
    }
    let shown = round.map_or(tournament.rounds.len(), |round| round as usize);
    for (round, number) in tournament.rounds.iter().zip(1..) {
        // A correction changes the table, so it is shown whichever round it is in.
        let is_shown =
            |board: &&Board| number == shown || tournament.corrections.contains_key(&board.game);
        let games: String =
            round.boards.iter().filter(is_shown).map(|it| game(standings, it)).collect();
        if number == shown {
            out += &format!("Round {number}:\n{games}");
            out.extend(round.byes.iter().map(|&player| format!("  Bye: {}\n", name(player))));
        } else if !games.is_empty() {
            out += &format!("Corrected in round {number}:\n{games}");
        }
    }
    if shown > 1 {
        out += &format!("For an earlier round, type: standings {} round 1\n", tournament.id);
    }
    for (at, text) in tournament.announcements.iter().rev().take(ANNOUNCEMENTS_SHOWN).rev() {
        out += &format!("Announced at {:.16}: {text}\n", sentences::time(*at));
    }
    out + &invitations(tournament) + &next_step(tournament, reader)
}

fn game(
    Standings { tournament, scores, goes_on, .. }: &Standings,
    &Board { game, players }: &Board,
) -> String {
    let has_discs = tournament.plan.variant.kind() == Kind::Othello;
    let result = match scores.get(&game) {
        None if *goes_on == Some(game) => "in play, as the organiser's own rated game".to_owned(),
        None if tournament.stage == Stage::Cancelled => "cancelled".to_owned(),
        None => "in play".to_owned(),
        Some(Score { discs: [black, white], .. }) if has_discs => format!("{black}-{white}"),
        Some(Score { halves: [1, 1], .. }) => "draw".to_owned(),
        Some(Score { halves: [first, second], .. }) => format!("{}-{}", first / 2, second / 2),
    };
    let note = if tournament.corrections.contains_key(&game) { ", by the organiser" } else { "" };
    let [first, second] = players.map(|player| &tournament.entrants[player].name);
    format!("  Game {game}: {first} - {second}, {result}{note}\n")
}

fn next_step(tournament: &Tournament, reader: &Name) -> String {
    let (id, organiser) = (tournament.id, &tournament.organiser);
    let is_in = tournament.entrants.iter().any(|entrant| entrant.name.is_same(reader));
    match tournament.stage {
        _ if tournament.is_invited(reader) => format!(
            "{organiser} invites you. Type \"enter {id}\" to play, or \"tournament leave {id}\" to decline.\n"
        ),
        Stage::Open if organiser.is_same(reader) => {
            format!("Players type \"enter {id}\". When all are in, type: tournament start {id}\n")
        }
        Stage::Playing if organiser.is_same(reader) && tournament.pace == Pace::Held => {
            format!("To go on, type: tournament start {id}\n")
        }
        Stage::Open if is_in => {
            format!("You are in. You will be told when {organiser} starts it.\n")
        }
        Stage::Open => format!("{organiser} is the organiser. To play, type: enter {id}\n"),
        _ => String::new(),
    }
}
