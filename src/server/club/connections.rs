//! Tells this server's connections what the club's log now says of them. It reads the log, so it makes
//! no difference which server or subcommand wrote it.

use crate::domain::game::Seq;
use crate::protocol::{ClubNotice, Notice};
use crate::runtime::now;
use crate::server::presence::{LoginsEnded, Mail, Presence, Push};
use crate::server::projections::Club;

/// How far the connections have been told.
#[derive(Default)]
pub struct Told {
    revocations: u64,
    revisions: Seq,
    /// None at first, since what was announced before the server started is not repeated.
    measures: Option<Seq>,
}

impl Told {
    pub fn catch_up(&mut self, club: &Club, presence: &Presence) {
        if std::mem::replace(&mut self.revocations, club.revocations) != club.revocations {
            end_void_logins(club, presence);
        }
        let revised = std::mem::replace(&mut self.revisions, club.revisions.seq());
        if revised != club.revisions.seq() {
            tell_new_names(club, presence);
        }
        let Some(measures) = self.measures.replace(club.moderation.seq) else { return };
        if club.revisions.hide_words_after(revised) {
            presence.tell_all_here(ClubNotice::WordsHidden);
        } else if revised != club.revisions.seq() {
            presence.tell_all_here(ClubNotice::Revised);
        }
        for (from, text) in club.moderation.announcements_after(measures) {
            presence
                .tell_all_here(ClubNotice::Announcement { from: from.clone(), text: text.clone() });
        }
    }
}

/// Tells each connection of an account how the account now stands.
fn end_void_logins(club: &Club, presence: &Presence) {
    for (name, mailbox) in presence.people.lock().all_here() {
        if let Some(account) = club.own_account(name).filter(|account| account.epoch > 0) {
            let ended = LoginsEnded {
                name: name.clone(),
                epoch: account.epoch,
                is_banned: account.is_banned && !account.is_closed,
            };
            mailbox.post(Mail::Push(Push::LoginsEnded(ended)));
        }
    }
}

fn tell_new_names(club: &Club, presence: &Presence) {
    for (name, mailbox) in presence.people.lock().all_here() {
        if let Some(renamed) = club.revisions.name(name, now()).filter(|it| !club.is_banned(it)) {
            let notice = Notice::Club(ClubNotice::Renamed(renamed));
            mailbox.post(Mail::Push(Push::Notice(notice.into())));
        }
    }
}
