//! The marks by which a game is known when it is imported again.

use sha2::{Digest, Sha256};

use crate::domain::game::{self, Game, Name, Verdict};
use crate::rules::Seat;

pub(super) fn mark(bytes: &[u8]) -> u64 {
    let digest = Sha256::digest(bytes);
    u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
}

/// The same for one game in any format and letter case. Stores keep it, so it must never change.
pub(super) fn fingerprint(game: &Game) -> u64 {
    let view = game.view();
    let provenance = game.setup().origin.provenance().cloned().unwrap_or_default();
    let date = provenance.date.map(|date| date.to_string()).unwrap_or_default();
    let event = provenance.event.as_ref().map_or("", Name::as_str);
    // Conversions of WTHOR add the year to the tournament's name.
    let event = event.strip_suffix(&format!(" - {date:.4}")).unwrap_or(event);
    let [black, white] = Seat::BOTH.map(|seat| view.name(seat).map_or("?", Name::as_str));
    let mut bytes = format!("{black}\n{white}\n{event}\n{date}\n").to_lowercase().into_bytes();
    game::codec::put_play(&mut bytes, game.setup().start, game.line().moves());
    // A game that was played out is known by its moves, whatever a correction made of its result.
    let outcome = if game.line().ending().is_some() { game.played_outcome() } else { view.outcome };
    if let Some(Verdict { winner, score, .. }) = outcome.and_then(|outcome| outcome.verdict()) {
        bytes.push(winner.map_or(0, |seat| seat.index() as u8 + 1));
        if let Some([black, white]) = score {
            // GGF holds only the margin.
            bytes.push(black.wrapping_sub(white));
        }
    }
    mark(&bytes)
}
