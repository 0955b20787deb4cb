//! The Spot Game is a test of memory, so the levels differ in how much they remember.

use fastrand::Rng;

use super::values::{MoveValue, Values};
use super::{Judgement, Level, Progress};
use crate::rules::{Ending, Line, Move, Position};

/// How many of the latest patterns each level remembers.
const MEMORY: [usize; 5] = [0, 2, 4, usize::MAX, usize::MAX];
/// A large board always has a safe move, so looking further would find nothing.
const MOST_LINES: usize = 200_000;

/// Taking a spot off is where repeats lurk. It is tried first half of the time, as a person would.
fn candidates(line: &Line, random: &mut Rng) -> Vec<Move> {
    let Position::Spot(pattern) = line.position() else { return Vec::new() };
    let mut moves: Vec<_> = pattern.legal().collect();
    random.shuffle(&mut moves);
    if random.bool() {
        moves.sort_by_key(|played| played.put);
    }
    moves.into_iter().map(Move::Spot).collect()
}

pub fn choose(
    line: &Line,
    level: Level,
    random: &mut Rng,
    should_stop: &dyn Fn() -> bool,
) -> Option<Move> {
    let mut moves = candidates(line, random);
    let fallback = moves.first().copied();
    let is_remembered =
        |earlier: u8| line.moves().len() - usize::from(earlier) < level.pick(MEMORY);
    moves.retain(|&played| match line.preview(played).map(|preview| preview.ending) {
        Ok(Some(Ending::Repeat(repeat))) => !is_remembered(repeat.earlier),
        _ => true,
    });
    if level == Level::STRONGEST {
        let plies = plies(line);
        let mut line = line.clone();
        // The sort is stable, so equal moves stay shuffled.
        moves.sort_by_cached_key(|&played| -worth(&mut line, played, plies, should_stop));
    }
    moves.first().copied().or(fallback)
}

/// How many moves it looks beyond the next.
pub fn plies(line: &Line) -> u32 {
    MOST_LINES.ilog(usize::from(line.position().size()).pow(2)) - 1
}

/// Gives `values` every move, with what it is worth so many moves beyond it.
pub fn values(line: &Line, values: Values, plies: u32, should_stop: &dyn Fn() -> bool) -> Values {
    let Position::Spot(pattern) = line.position() else { return values };
    let mut scratch = line.clone();
    let mut moves = Vec::new();
    for played in pattern.legal().map(Move::Spot) {
        let repeats = match line.preview(played).map(|preview| preview.ending) {
            Ok(Some(Ending::Repeat(repeat))) => Some(repeat.earlier),
            _ => None,
        };
        moves.push(MoveValue {
            opening_name: None,
            played,
            lead: worth(&mut scratch, played, plies, should_stop),
            repeats,
        });
    }
    moves.sort_by_key(|value| (-value.lead, value.repeats.is_some()));
    let left = pattern.size().move_limit() - line.moves().len();
    let depth = left.min(1 + plies as usize);
    let is_exact = depth == left;
    let is_final = is_exact || plies == self::plies(line);
    Values { depth: depth as u8, is_exact, is_final, moves, ..values }
}

/// The judgements, from the first move. None if it was told to stop.
pub fn judge(line: &Line, progress: &Progress) -> Option<Vec<Judgement>> {
    let plies = plies(line);
    let mut earlier = line.clone();
    let mut judgements = Vec::new();
    for (before, &(seat, played)) in line.moves().iter().enumerate().rev() {
        earlier.keep_first(before);
        let Position::Spot(pattern) = earlier.position() else { return None };
        let mut value = |tried| worth(&mut earlier, tried, plies, &|| progress.is_stopped());
        let kept = value(played);
        let mut best = played;
        let mut lead = kept;
        for other in pattern.legal().map(Move::Spot) {
            let other_lead = value(other);
            if other_lead > lead {
                best = other;
                lead = other_lead;
            }
        }
        let sees_end = before + 1 + plies as usize >= pattern.size().move_limit();
        let loss = lead.abs_diff(kept);
        let is_exact = sees_end || (lead != 0 && kept != 0);
        judgements.push(Judgement {
            seat,
            played,
            best,
            lead,
            loss,
            is_exact,
            is_given: false,
            flaw: None,
        });
        progress.count_move();
        if progress.is_stopped() {
            return None;
        }
    }
    judgements.reverse();
    Some(judgements)
}

/// 1 if `played` forces a win within `plies` further moves, -1 if it allows one, and else 0.
fn worth(line: &mut Line, played: Move, plies: u32, should_stop: &dyn Fn() -> bool) -> i8 {
    match line.preview(played).map(|preview| preview.ending) {
        Ok(Some(Ending::Repeat(_))) | Err(_) => return -1,
        Ok(None) if plies > 0 && !should_stop() => {}
        Ok(_) => return 0,
    }
    let before = line.moves().len();
    let mut best_reply = -1;
    if line.play(played).is_ok()
        && let Position::Spot(pattern) = line.position()
    {
        for reply in pattern.legal() {
            best_reply = best_reply.max(worth(line, Move::Spot(reply), plies - 1, should_stop));
            if best_reply == 1 {
                break;
            }
        }
    }
    line.keep_first(before);
    -best_reply
}
