//! A tournament with a row for each player and a column for each round: as text, CSV or HTML.

use std::fmt::Write;

use super::text::standings::heading;
use crate::domain::game::GameId;
use crate::domain::tournament::{BYE_DISCS, Row, Score, Standings, TieBreak};
use crate::formats::csv_text;
use crate::formats::html::escape;
use crate::rules::{Kind, Seat};

const KEY: &str = "A round shows the opponent's number, the colour, and + for a win, = for a draw or - for a loss";
const STYLE: &str = "html{background:Canvas}body{font:16px/1.4 system-ui,sans-serif;margin:1em}\
    table{border-collapse:collapse}\
    th,td{padding:.3em .4em;border-bottom:1px solid #8886;text-align:right;white-space:nowrap}\
    tr>:nth-child(2){text-align:left;white-space:normal;overflow-wrap:anywhere;min-width:4em}\
    th{font-size:.8em}td a{display:inline-block;padding:.2em 0}div{overflow-x:auto}";

/// What a player did in one round.
enum Participation {
    Absent,
    Bye,
    /// The opponent is a row's number.
    Played {
        game: GameId,
        opponent: usize,
        seat: Seat,
        score: Option<Score>,
        is_corrected: bool,
    },
}

/// One cell of the table.
struct TableCell {
    text: String,
    /// The game that the cell stands for.
    game: Option<GameId>,
}

impl TableCell {
    fn plain(text: impl Into<String>) -> TableCell {
        TableCell { text: text.into(), game: None }
    }
}

pub struct Crosstable<'a>(pub &'a Standings);

fn points(halves: u32) -> String {
    (f64::from(halves) / 2.0).to_string()
}

impl Crosstable<'_> {
    fn has_discs(&self) -> bool {
        self.0.tournament.plan.variant.kind() == Kind::Othello
    }

    fn entries(&self, player: usize) -> impl Iterator<Item = Participation> {
        let Standings { tournament, rows, scores, .. } = self.0;
        tournament.rounds.iter().map(move |round| {
            let Some(board) = round.boards.iter().find(|board| board.players.contains(&player))
            else {
                return if round.byes.contains(&player) {
                    Participation::Bye
                } else {
                    Participation::Absent
                };
            };
            let game = board.game;
            let seat = if board.players[1] == player { Seat::Second } else { Seat::First };
            let opponent =
                rows.iter().position(|row| row.player == board.players[seat.other().index()]);
            let score = scores.get(&game).copied();
            let is_corrected = tournament.corrections.contains_key(&game);
            Participation::Played {
                game,
                opponent: opponent.unwrap_or(0) + 1,
                seat,
                score,
                is_corrected,
            }
        })
    }

    /// A player's points and tie-breaks, each with its title, in the order in which they decide.
    fn totals(&self, row: &Row) -> Vec<(&'static str, String)> {
        let mut totals = vec![("Points", points(row.halves))];
        let tie_break = self.0.tournament.plan.tie_break;
        if tie_break == TieBreak::Brightwell {
            totals.push(("Brightwell", row.brightwell.to_string()));
        }
        if self.has_discs() {
            totals.push(("Discs", row.discs.to_string()));
        }
        if tie_break == TieBreak::Discs {
            totals.push(("Buchholz", points(row.opponents_halves)));
        }
        totals
    }

    fn bye_discs(&self) -> String {
        if self.has_discs() { BYE_DISCS.to_string() } else { String::new() }
    }

    /// One round of one player, such as `3b+40`.
    fn cell(&self, entry: &Participation) -> String {
        let &Participation::Played { opponent, seat, score, is_corrected, .. } = entry else {
            return match entry {
                Participation::Bye => format!("bye+{}", self.bye_discs()),
                _ => ".".to_owned(),
            };
        };
        let colour = if self.has_discs() { ["b", "w"] } else { ["f", "s"] }[seat.index()];
        let sign =
            score.map_or("?", |it| ["-", "=", "+"][usize::from(it.halves[seat.index()].min(2))]);
        let discs = score.filter(|_| self.has_discs()).map(|it| it.discs[seat.index()].to_string());
        format!(
            "{opponent}{colour}{sign}{}{}",
            discs.unwrap_or_default(),
            if is_corrected { "*" } else { "" }
        )
    }

    /// The titles, and then a row for each player.
    fn cells(&self) -> Vec<Vec<TableCell>> {
        let mut titles = vec![TableCell::plain("No."), TableCell::plain("Name")];
        for round in 1..=self.0.tournament.rounds.len() {
            titles.push(TableCell::plain(format!("Round {round}")));
        }
        for (title, _) in self.totals(&Row::default()) {
            titles.push(TableCell::plain(title));
        }
        let mut rows = vec![titles];
        for (row, number) in self.0.rows.iter().zip(1..) {
            rows.push(self.cells_of(row, number));
        }
        rows
    }

    fn cells_of(&self, row: &Row, number: usize) -> Vec<TableCell> {
        let entrant = &self.0.tournament.entrants[row.player];
        let name = format!("{}{}", entrant.name, if entrant.has_left { " (left)" } else { "" });
        let mut cells = vec![TableCell::plain(number.to_string()), TableCell::plain(name)];
        for entry in self.entries(row.player) {
            let game =
                if let Participation::Played { game, .. } = entry { Some(game) } else { None };
            cells.push(TableCell { text: self.cell(&entry), game });
        }
        for (_, total) in self.totals(row) {
            cells.push(TableCell::plain(total));
        }
        cells
    }

    fn key(&self) -> String {
        let rest = if self.has_discs() {
            ", with the discs"
        } else {
            ". The colours are f for first and s for second"
        };
        format!("{KEY}{rest}. A ? has no result, and a * marks the organiser's.")
    }

    pub fn text(&self) -> String {
        let cells = self.cells();
        let mut out = heading(&self.0.tournament);
        let width =
            |column: usize| cells.iter().map(|row| row[column].text.len()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..cells[0].len()).map(width).collect();
        for row in &cells {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                let cell = &cell.text;
                let _ = if column == 1 {
                    write!(out, "  {cell:width$}")
                } else {
                    write!(out, "  {cell:>width$}")
                };
            }
            out.push('\n');
        }
        out + &textwrap::fill(&self.key(), 80) + "\n"
    }

    pub fn csv(&self) -> String {
        let tournament = &self.0.tournament;
        let kind = tournament.plan.variant.kind();
        let mut titles =
            Vec::from(["Tournament", "No.", "Place", "Name", "Left"].map(String::from));
        titles.extend(self.totals(&Row::default()).into_iter().map(|(title, _)| title.to_owned()));
        for round in 1..=tournament.rounds.len() {
            titles.extend(
                ["opponent", "seat", "points", "discs", "game"]
                    .map(|it| format!("Round {round} {it}")),
            );
        }
        let mut out = titles.join(",") + "\n";
        for (row, number) in self.0.rows.iter().zip(1..) {
            let entrant = &tournament.entrants[row.player];
            let (title, name) = (csv_text(&tournament.title()), csv_text(entrant.name.as_str()));
            let _ = write!(
                out,
                "{title},{number},{},{name},{}",
                row.place,
                if entrant.has_left { "yes" } else { "no" }
            );
            for (_, total) in self.totals(row) {
                let _ = write!(out, ",{total}");
            }
            for entry in self.entries(row.player) {
                out += &match entry {
                    Participation::Absent => ",,,,,".to_owned(),
                    Participation::Bye => format!(",bye,,1,{},", self.bye_discs()),
                    Participation::Played { game, opponent, seat, score, .. } => {
                        let won = score.map(|it| points(it.halves[seat.index()].into()));
                        let discs = score
                            .filter(|_| self.has_discs())
                            .map(|it| it.discs[seat.index()].to_string());
                        format!(
                            ",{opponent},{},{},{},{game}",
                            seat.name(kind),
                            won.unwrap_or_default(),
                            discs.unwrap_or_default()
                        )
                    }
                };
            }
            out.push('\n');
        }
        out
    }

    /// A whole document, which needs no script and no other file. The totals come before the rounds, so
    /// that a phone shows them.
    pub fn html(&self) -> String {
        let mut rows = String::new();
        for (index, mut row) in self.cells().into_iter().enumerate() {
            row[2..].rotate_left(self.0.tournament.rounds.len());
            let tag = if index == 0 { "th" } else { "td" };
            let cell = |TableCell { text, game }: &TableCell| match game {
                Some(game) => format!("<td><a href=\"/games/{game}\">{}</a></td>", escape(text)),
                None => format!("<{tag}>{}</{tag}>", escape(text)),
            };
            let _ = writeln!(rows, "<tr>{}</tr>", row.iter().map(cell).collect::<String>());
        }
        let (title, about) =
            (escape(&self.0.tournament.title()), escape(&heading(&self.0.tournament)));
        let id = self.0.tournament.id;
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta name=\"color-scheme\" content=\"light dark\">\n\
             <title>{title}</title>\n<style>{STYLE}</style>\n<main>\n\
             <p><a href=\"/tournaments/{id}\">Back to the tournament</a></p>\n\
             <h1>{title}</h1>\n<p>{about}</p>\n\
             <div tabindex=\"0\"><table>\n{rows}</table></div>\n<p>{}</p>\n</main>\n</html>\n",
            self.key()
        )
    }
}
