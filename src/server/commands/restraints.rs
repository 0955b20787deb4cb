//! What moderators' measures keep a connection from.
//!
//! A guest can come back as a new person. So a measure against anybody who has been at an address holds
//! for all the guests there, and never for a member who logs in.

use std::sync::atomic::Ordering;

use super::client::Client;
use crate::protocol::text::sentences;
use crate::protocol::{Code, Failure};
use crate::runtime::now;
use crate::server::projections::{Club, Restraint};

fn restraint(client: &Client, club: &Club) -> Restraint {
    let name = client.name();
    let own = name.addressees().map(|addressee| club.moderation.silenced_until(&addressee));
    let own = Restraint { silenced_until: own.max().unwrap_or(0), banned_until: 0 };
    if name.is_account() {
        return own;
    }
    let neighbours = client.permit.budget().map(|budget| budget.visitors.all()).unwrap_or_default();
    neighbours
        .into_iter()
        .chain(name.person())
        .map(|person| club.restraint_by(person))
        .fold(own, Restraint::or)
}

/// Refuses a speaker who is silenced, and lists any other, so that they can be answered and muted.
pub async fn check_may_speak(client: &Client) -> Result<(), Failure> {
    client.be_listed();
    let overview = client.services.overview.latest().await?;
    // A banned member's connections stay open until the next round of housekeeping.
    if overview.club.is_banned(&client.name()) {
        return Err(Failure::banned());
    }
    let Restraint { silenced_until, banned_until } = restraint(client, &overview.club);
    let until = silenced_until.max(banned_until);
    if until > now() {
        let until = sentences::time(until);
        return Err(Failure::not_allowed(format_args!(
            "A moderator has silenced you until {until} UTC."
        )));
    }
    Ok(())
}

/// Notes whether a ban shuts out a guest who has just connected, or has just become this guest.
pub fn look_for_ban(client: &Client) {
    let overview = client.services.overview.published();
    let is_banned =
        overview.is_some_and(|overview| restraint(client, &overview.club).banned_until > now());
    client.is_shut_out.store(is_banned, Ordering::Relaxed);
}

pub fn check_is_let_in(client: &Client) -> Result<(), Failure> {
    if client.is_shut_out.load(Ordering::Relaxed) {
        // The ban may have ended or been lifted, or the guest may have logged in.
        look_for_ban(client);
        if client.is_shut_out.load(Ordering::Relaxed) {
            let why = "A moderator has banned a guest at your address for now. Members can log in. Type: login NAME PASSWORD";
            return Err(Failure::new(Code::Banned, why));
        }
    }
    Ok(())
}
