//! A review in words, and its graph of the lead.

use super::sentences::{self, count};
use crate::domain::game::View;
use crate::engine::{Flaw, Grade, Judgement, Review};
use crate::protocol::{Reviewed, Viewer};
use crate::rules::{Kind, Seat};

/// The graph has a row for each of these leads, on either side of its axis.
const TALL: &[i32] = &[1, 6, 12, 24];
pub const SHORT: &[i32] = &[1, 10];
/// The lead in front of each row takes this many columns.
pub const LABEL_WIDTH: usize = 4;
const MOST_COLUMNS: usize = 61;

/// The lead by move, in a game of Othello.
pub struct Graph {
    leads: Vec<i32>,
    turning_points: Vec<usize>,
    pub columns: usize,
}

impl Graph {
    pub fn of(review: &Review, most_columns: usize) -> Option<Graph> {
        let leads = review.leads();
        let columns = leads.len().min(most_columns);
        if review.kind != Kind::Othello || columns < 2 {
            return None;
        }
        let turning_points =
            Seat::BOTH.into_iter().flat_map(|seat| review.turning_points(seat)).collect();
        Some(Graph { leads, turning_points, columns })
    }

    /// After how many moves a column shows the lead.
    pub fn moves_at(&self, column: usize) -> usize {
        column * (self.leads.len() - 1) / (self.columns - 1)
    }

    /// Black's lead rises as `B`, and White's hangs as `W`. The axis has `!` at a turning point, and
    /// `^` after so many moves.
    pub fn rows(&self, levels: &[i32], moves: Option<usize>) -> Vec<String> {
        let bars = |level: i32, mark: char| {
            let reaches =
                |column| self.leads[self.moves_at(column)] * level.signum() >= level.abs();
            let bars = (0..self.columns).map(|column| if reaches(column) { mark } else { ' ' });
            format!("{level:+3} {}", bars.collect::<String>()).trim_end().to_owned()
        };
        let mut axis = vec!['-'; self.columns];
        let mut put_mark = |moves: usize, mark: char| {
            if let Some(column) = (0..self.columns).find(|&column| self.moves_at(column) >= moves) {
                axis[column] = mark;
            }
        };
        for &turning_point in &self.turning_points {
            put_mark(turning_point, '!');
        }
        if let Some(moves) = moves {
            put_mark(moves, '^');
        }
        let above = levels.iter().rev().map(|&level| bars(level, 'B'));
        let below = levels.iter().map(|&level| bars(-level, 'W'));
        above.chain([format!("  0 {}", String::from_iter(axis))]).chain(below).collect()
    }
}

fn graph(review: &Review, levels: &[i32], moves: Option<usize>) -> String {
    let rows = Graph::of(review, MOST_COLUMNS).map(|graph| graph.rows(levels, moves));
    rows.into_iter().flatten().map(|row| row + "\n").collect()
}

fn about(judgement: &Judgement) -> &'static str {
    if judgement.is_exact { "" } else { "about " }
}

/// Why the move was worse than the best, if something plain shows it.
pub fn reason(judgement: &Judgement) -> Option<String> {
    let Judgement { seat, best, .. } = *judgement;
    let [side, other] = [seat, seat.other()].map(|seat| seat.title(Kind::Othello));
    Some(match judgement.flaw.filter(|_| !judgement.is_given)? {
        Flaw::GivesCorner(corner) => format!("It lets {other} take the corner {corner}."),
        Flaw::MissesCorner => format!("It passes up the corner {best}."),
        Flaw::NextToCorner(corner) => format!("It is next to the empty corner {corner}."),
        Flaw::GivesLastMove(last) => {
            format!("It gives {other} the last move in that region, {last}.")
        }
        Flaw::MissesLastMove => format!("It passes up the last move in a region, {best}."),
        Flaw::GivesMoves { replies, instead_of } => {
            format!("It gives {other} {replies} moves, and {best} only {instead_of}.")
        }
        Flaw::LosesMoves { left, instead_of } => format!(
            "It leaves {side} {} in hand, and {best} leaves {instead_of}.",
            count(left.into(), "move")
        ),
    })
}

/// What a move cost, and what was better.
fn verdict(kind: Kind, judgement: &Judgement) -> String {
    let Judgement { played, best, loss, .. } = *judgement;
    match kind {
        _ if judgement.is_given => format!("{played} was given, and is nobody's move."),
        _ if loss == 0 => format!("{played} was best."),
        Kind::Spot if judgement.kept() < 0 => format!("{played} lost. Safe was {best}"),
        Kind::Spot => format!("{played} missed a win with {best}"),
        Kind::Othello => {
            let turned = if judgement.is_turning_point() { ", and turned the game" } else { "" };
            let mark = judgement.grade().map_or("", Grade::mark);
            let why = reason(judgement).map(|why| format!(" {why}")).unwrap_or_default();
            format!(
                "{played}{mark} cost {}{}{turned}.{why} Best was {best}.",
                about(judgement),
                count(loss.into(), "disc")
            )
        }
    }
}

/// A line on the move that led to the position after so many moves. Unless that names a better move, one
/// follows on what is best there.
pub fn remarks(review: &Review, moves: usize) -> Vec<String> {
    let mut remarks = Vec::new();
    let last = moves.checked_sub(1).and_then(|last| review.judgements.get(last));
    if let Some(last) = last
        && (review.kind == Kind::Othello || last.own_loss() > 0)
    {
        remarks.push(verdict(review.kind, last));
    }
    if let Some(next) = review.judgements.get(moves)
        && last.is_none_or(|last| last.own_loss() == 0)
    {
        let side = next.seat.title(review.kind);
        let best = next.best;
        remarks.push(match review.kind {
            Kind::Othello => {
                format!("{side}'s best is {best}, for {}{:+}.", about(next), next.lead)
            }
            Kind::Spot if next.lead < 0 => {
                format!("{side} loses against best play, with any move.")
            }
            Kind::Spot if next.lead > 0 => format!("{side} can force a win with {best}"),
            Kind::Spot => format!("{side} is safe with {best}"),
        });
    }
    remarks
}

/// What a replay adds to the position after so many moves.
pub(super) fn at_step(review: &Review, moves: usize) -> String {
    let remarks = remarks(review, moves).into_iter().map(|line| line + "\n");
    graph(review, SHORT, Some(moves)) + &remarks.collect::<String>()
}

/// One side's total and turning points.
pub fn side(review: &Review, seat: Seat) -> String {
    let turns: Vec<String> = review.turning_points(seat).map(|it| it.to_string()).collect();
    let turns = match &turns[..] {
        [] => "no turning point".to_owned(),
        [only] => format!("a turning point at move {only}"),
        all => format!("turning points at moves {}", all.join(", ")),
    };
    match (review.kind, review.total_loss(seat) as usize) {
        (Kind::Othello, loss) => {
            format!("{} gave up {}, with {turns}.", seat.title(review.kind), count(loss, "disc"))
        }
        (Kind::Spot, _) => format!("{} had {turns}.", seat.title(review.kind)),
    }
}

/// A line for each slip and blunder.
pub fn costly_moves(review: &Review) -> String {
    let costly = (1..).zip(&review.judgements);
    let costly = costly.filter(|(_, it)| it.grade().is_some());
    let row = |(number, it): (usize, &Judgement)| {
        format!("{number:3}. {}: {}\n", it.seat.title(review.kind), verdict(review.kind, it))
    };
    costly.map(row).collect()
}

/// The review of the whole game. It names no command, since a subcommand prints it too.
pub fn report(view: &View, review: &Review) -> String {
    let heading = sentences::heading(view, Viewer::default());
    let mut graph = graph(review, TALL, None);
    if !graph.is_empty() {
        let key = "The lead in discs with best play, move by move. ! is a turning point.\n";
        graph.insert_str(0, key);
    }
    let sides = Seat::BOTH.map(|seat| side(review, seat) + "\n").concat();
    if review.judgements.is_empty() {
        format!("{heading}\nNo move was made.\n")
    } else {
        format!("{heading}\n{graph}{}{sides}", costly_moves(review))
    }
}

/// The report, and what can be typed next.
pub(super) fn reply(reviewed: &Reviewed) -> String {
    let Reviewed { view, review, seat } = reviewed;
    let game = view.game;
    let guide = match reviewed.worst_move() {
        None => format!("Type \"replay {game}\" to step through it.\n"),
        Some(worst) => {
            let side = reviewed.side_to_teach().title(review.kind);
            let whose = if seat.is_some() { "Your".to_owned() } else { format!("{side}'s") };
            format!(
                "{whose} worst was move {worst}. Type \"analyse {game} {}\" to see what was better,\n\
                 \"replay {game}\" to step through the game, or \"fork {game} mistake\" to try again.\n",
                worst - 1
            )
        }
    };
    report(view, review) + &guide
}
