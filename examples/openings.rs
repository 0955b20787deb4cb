//! Finds balanced openings among random ones, by the bot's own search. It is seeded.
//!
//! `cargo run --release --example openings` prints a list like `src/engine/openings.txt`. That file stays
//! as it is when the engine changes, since users name its lines by their numbers.

// The engine is no part of the library's public interface, so its source is included here.
#[allow(dead_code, unused_imports, reason = "only the search is used")]
#[path = "../src/engine/mod.rs"]
mod engine;
#[allow(dead_code, unused_imports, reason = "only the bitboards are used")]
#[path = "../src/rules/mod.rs"]
mod rules;

use std::collections::HashSet;

use engine::Table;
use engine::othello::alpha_beta::Question;
use engine::othello::board::Board;
use engine::othello::network::DISC;
use engine::othello::reach::Reach;
use engine::othello::search::Search;
use rules::{Square, Symmetry, othello};

const COUNT: usize = 1_000;
/// At each depth, by how many discs a side may lead. The shallow ones only save time.
const SIEVES: [(u8, i32); 3] = [(4, 4), (7, 3), (10, 2)];

/// It begins with f5, as players write all openings. None if a side would have to pass.
fn random_opening(random: &mut fastrand::Rng) -> Option<(othello::Position, String)> {
    let mut position = othello::Position::START;
    let mut transcript = String::new();
    for index in 0..engine::openings::MOVES {
        let square =
            if index == 0 { Square::named("f5") } else { random.choice(position.legal()) }?;
        position = position.play(square).ok()?;
        transcript += &square.to_string();
    }
    let can_reply = |square| position.play(square).is_ok_and(|next| !next.legal().is_empty());
    if position.legal().is_empty() || !position.legal().all(can_reply) {
        return None;
    }
    Some((position, transcript))
}

fn is_balanced(board: Board) -> bool {
    let table = Table::new(17);
    let mut search = Search::new(&table, &|| false);
    SIEVES.into_iter().all(|(depth, discs)| {
        let most = discs * DISC;
        let question = Question { board, reach: Reach::full(depth), alpha: -most, beta: most };
        search.score(question).is_some_and(|score| score.abs() < most)
    })
}

fn main() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen = HashSet::new();
    let mut found = 0;
    while found < COUNT {
        let Some((position, transcript)) = random_opening(&mut random) else { continue };
        let images = Symmetry::all().map(|symmetry| symmetry.position(&position).bits());
        let is_new = seen.insert(images.into_iter().min());
        if is_new && is_balanced(Board::of(&position)) {
            println!("{transcript}");
            found += 1;
        }
    }
}
