//! Builds an index from what a damaged log still holds.
//!
//! A game or a tournament that has lost an event is left out whole, since its earlier events alone
//! would tell something untrue. The club's other streams must go on, so each of their lost events
//! has a stand-in that keeps the count right.

use std::collections::BTreeMap;

use super::{Fold, Index};
use crate::club::{AccountEvent, Beat, Digest, Entry};
use crate::game::GameId;
use crate::hall::archive::ArchiveError;
use crate::store::file::Salvage;
use crate::store::{Changes, Damage, Loss, Stream, StreamKind};

/// None if the stream is left out.
fn stand_in(Stream { kind, id }: Stream, loss: Loss) -> Option<Entry> {
    match kind {
        // It may have been a new password or a ban, so nobody logs in until a reset.
        StreamKind::ACCOUNT if loss.kept > 0 => {
            Some(Entry::Account(id, AccountEvent::PasswordSet { at: 0, password: Digest::LOST }))
        }
        StreamKind::TALK => Some(Entry::Talk(GameId(id))),
        StreamKind::PULSE => Some(Entry::Beat(Beat::default())),
        _ => None,
    }
}

impl<F: Fold> Index<F> {
    /// One pass finds the streams that are damaged, and a second folds.
    pub(super) fn around_damage(mut salvage: Salvage) -> Result<Index<F>, ArchiveError> {
        let Damage { gaps, losses, .. } = salvage.survey(|_| ());
        let mut index = Index::<F>::default();
        // Each with how many of its events have been folded.
        let mut continued = BTreeMap::new();
        for (&stream, &loss) in &losses {
            match stand_in(stream, loss) {
                Some(entry) => drop(continued.insert(stream, (entry, 0))),
                None => index.fold.leave_out(stream),
            }
        }
        loop {
            let Changes { appends, next, has_more } = salvage.step();
            for append in appends {
                if let Some((entry, folded)) = continued.get_mut(&append.stream) {
                    (*folded..append.after).for_each(|_| index.fold.evolve_club(entry));
                    *folded = append.last_seq();
                } else if losses.contains_key(&append.stream) {
                    continue;
                }
                index.apply(&[append])?;
            }
            if !has_more {
                index.cursor = next;
                break;
            }
        }
        for (stream, (entry, folded)) in &continued {
            (*folded..losses[stream].length).for_each(|_| index.fold.evolve_club(entry));
        }
        const MOST_NAMED: usize = 20;
        gaps.iter().take(MOST_NAMED).for_each(|gap| tracing::error!("{gap}"));
        losses.keys().take(MOST_NAMED).for_each(|stream| tracing::error!("{stream} is damaged"));
        tracing::error!(
            "the index {} holds all that is not damaged. `fliplog verify` names the rest",
            F::CACHE
        );
        index.is_around_damage = true;
        Ok(index)
    }
}
