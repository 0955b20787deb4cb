//! A person's progress in words.

use super::sentences::count;
use crate::domain::game::Millis;
use crate::domain::learner::{Learner, LessonId};
use crate::protocol::{Career, Losses, OwnProgress};
use crate::rules::Kind;

const GRAPH_ROWS: i32 = 5;
const GRAPH_COLUMNS: usize = 60;
const MOST_UNREVIEWED_NAMED: usize = 3;

pub fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::Othello => "Othello",
        Kind::Spot => "Spot",
    }
}

pub(super) fn own(progress: &OwnProgress) -> String {
    let learner = &progress.learner;
    let mut out: String = Kind::ALL.map(|kind| lessons(learner, kind)).concat();
    out += &format!(
        "Puzzles: {} solved and {} missed. You are at level {}. Type: puzzle\n",
        learner.solved,
        learner.missed,
        learner.level()
    );
    for kind in Kind::ALL {
        let played = progress.career(kind);
        if kind == Kind::Othello || played.games() > 0 {
            let game = if kind == Kind::Spot { "spot 5" } else { "othello" };
            out += &career(kind, played);
            out += &format!("  Next, try: new {game} vs bot {}\n", played.next_level().get());
        }
    }
    out + &losses(&progress.losses)
}

fn lessons(learner: &Learner, kind: Kind) -> String {
    let all = LessonId::all_of(kind).count();
    let done = LessonId::all_of(kind).filter(|it| learner.lessons.contains(it)).count();
    let next = if done < all { format!(" Type: learn {}", kind.name()) } else { String::new() };
    format!("{} lessons: {done} of {all}.{next}\n", title(kind))
}

pub(super) fn career(kind: Kind, career: &Career) -> String {
    if career.games() == 0 {
        return format!("{}: no finished games.\n", title(kind));
    }
    let [losses, draws, wins] = career.tally;
    let games = count(career.games() as usize, "game");
    let mut out = format!("{}: {games}. Won {wins}, drawn {draws}, lost {losses}.\n", title(kind));
    if !career.beaten.is_empty() {
        let levels: Vec<_> = career.beaten.iter().map(|level| level.get().to_string()).collect();
        out += &format!("  Levels of the bot beaten: {}.\n", levels.join(", "));
    }
    out + &graph(&career.ratings)
}

/// A column for each of the latest ratings. One alone makes no graph.
fn graph(ratings: &[(Millis, i32)]) -> String {
    let latest = &ratings[ratings.len().saturating_sub(GRAPH_COLUMNS)..];
    let values = latest.iter().map(|&(_, rating)| rating);
    let (Some(lowest), Some(highest)) = (values.clone().min(), values.clone().max()) else {
        return String::new();
    };
    if lowest == highest {
        return String::new();
    }
    let height = |rating: i32| (rating - lowest) * (GRAPH_ROWS - 1) / (highest - lowest);
    let mut out = "  Rating, game by game:\n".to_owned();
    for row in (0..GRAPH_ROWS).rev() {
        let label = match row {
            0 => lowest.to_string(),
            _ if row == GRAPH_ROWS - 1 => highest.to_string(),
            _ => String::new(),
        };
        let marks: String =
            values.clone().map(|it| if height(it) == row { '*' } else { ' ' }).collect();
        out += &format!("{label:>7} |{}\n", marks.trim_end());
    }
    out
}

fn losses(losses: &Losses) -> String {
    let mut out = String::new();
    if let Some([opening, middle, end]) = losses.per_game() {
        out += &format!(
            "Discs lost a game, in {}: opening {opening:.1}, middle {middle:.1}, end {end:.1}.\n",
            count(losses.reviewed as usize, "reviewed game")
        );
    }
    let named = losses.unreviewed.iter().take(MOST_UNREVIEWED_NAMED);
    let reviews: Vec<_> = named.map(|game| format!("review {game}")).collect();
    if !reviews.is_empty() {
        out += &format!("To see where you lose discs, type: {}\n", reviews.join(" | "));
    }
    out
}
