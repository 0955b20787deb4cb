//! Every place where a tournament holds a name or its organiser's words, as they read now.

use super::{Tournament, TournamentEvent};
use crate::domain::game::Chat;
use crate::domain::revision::Revisions;

impl TournamentEvent {
    pub fn revise(&mut self, tournament: u64, revisions: &Revisions) {
        let is_hidden = |at| revisions.hides_tournament(tournament, at);
        match self {
            TournamentEvent::Opened { at, organiser, plan } => {
                revisions.revise(organiser, *at);
                plan.name.take_if(|_| is_hidden(*at));
            }
            TournamentEvent::Edited { at, edit } => {
                edit.name.take_if(|_| is_hidden(*at));
            }
            TournamentEvent::Invited { at, name }
            | TournamentEvent::Entered { at, name, .. }
            | TournamentEvent::Left { at, name, .. } => revisions.revise(name, *at),
            TournamentEvent::Announced { at, text } => {
                if is_hidden(*at) {
                    *text = Chat::hidden();
                }
            }
            TournamentEvent::Started { .. }
            | TournamentEvent::Paired { .. }
            | TournamentEvent::Corrected { .. }
            | TournamentEvent::Held { .. }
            | TournamentEvent::Called { .. }
            | TournamentEvent::Finished { .. }
            | TournamentEvent::Cancelled { .. } => {}
        }
    }
}

impl Tournament {
    /// Makes it what the fold of its revised events would be.
    pub fn revise(&mut self, revisions: &Revisions) {
        let entrants = self.entrants.iter_mut().map(|entrant| &mut entrant.name);
        let others = self.invited.iter_mut().chain(&mut self.withdrawn);
        // They are all accounts, whose names do not depend on a time.
        for name in entrants.chain(others).chain([&mut self.organiser]) {
            revisions.revise(name, 0);
        }
        self.plan.name.take_if(|_| revisions.hides_tournament(self.id, self.named_at));
        for (at, text) in &mut self.announcements {
            if revisions.hides_tournament(self.id, *at) {
                *text = Chat::hidden();
            }
        }
    }
}
