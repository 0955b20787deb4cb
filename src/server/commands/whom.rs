//! Which person a typed name means. An account's name is its own, but many guests can have one name.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::client::Client;
use crate::domain::game::Name;
use crate::protocol::{Code, Failure, Handle, Unavailable};
use crate::server::projections::Club;

const MOST_OFFERED: usize = 5;

/// Those whom the handle may mean, each once and the likeliest first: an account, or else the guests
/// whom this connection has heard, and then those who are connected.
pub async fn candidates(client: &Client, handle: &Handle) -> Result<Vec<Name>, Unavailable> {
    let overview = client.services.overview.latest().await?;
    if let Some(account) = overview.club.account(&handle.name).filter(|_| handle.tag.is_none()) {
        return Ok(vec![account.name.clone()]);
    }
    // A guest may only just have taken the name on another server.
    client.services.presence.exchange().await;
    Ok(guests(client, handle, &overview.club))
}

fn guests(client: &Client, Handle { name, tag }: &Handle, club: &Club) -> Vec<Name> {
    let is_meant = |known: &Name| match tag {
        Some(tag) => known.person().is_some_and(|person| tag.fits(person)),
        None => known.is_same(name),
    };
    let mut found: Vec<Name> =
        client.session().heard.iter().filter(|known| is_meant(known)).cloned().collect();
    // "guest" alone would mean everybody who has no name.
    if tag.is_some() || !name.is_anonymous() {
        found.extend(
            client.services.presence.people.lock().called(name).into_iter().filter(is_meant),
        );
    }
    if let Some(person) = tag.as_ref().and_then(|tag| tag.person()) {
        found.push(name.with_person(Some(person)));
    }
    let mut people = BTreeSet::new();
    found.retain(|known| people.insert(known.person()));
    // A guest who was heard may have registered since.
    let as_now = |known: Name| match known.person().and_then(|person| club.account_of(person)) {
        Some(account) => account.name.clone(),
        None => known,
    };
    found.into_iter().map(as_now).collect()
}

/// The candidates who are connected.
pub async fn present(client: &Client, handle: &Handle) -> Result<Vec<Name>, Unavailable> {
    let mut found = candidates(client, handle).await?;
    let presence = &client.services.presence;
    if !found.iter().all(|name| presence.is_here(name)) {
        presence.exchange().await;
    }
    found.retain(|name| presence.is_here(name));
    Ok(found)
}

/// The refusal of a command that must not hit the wrong one of several guests.
pub fn several(typed: &Name, found: &[Name]) -> Failure {
    let mut tagged: Vec<String> = found.iter().take(MOST_OFFERED).map(Name::tagged).collect();
    // Short tags can be made to collide.
    if tagged.iter().collect::<BTreeSet<_>>().len() < tagged.len() {
        let whole = |name: &Name| Some(format!("{name}#{}", name.person()?));
        tagged = found.iter().take(MOST_OFFERED).filter_map(whole).collect();
    }
    Failure::new(
        Code::BadArgument,
        format!("Several guests are called {typed}. Name one of: {}", tagged.join(" ")),
    )
}

/// The name of an account or of somebody here that `typed` may be a slip for.
pub async fn nearest(client: &Client, typed: &Name) -> Result<Option<Name>, Unavailable> {
    let overview = client.services.overview.latest().await?;
    let services = Arc::clone(&client.services);
    let own = client.name();
    let typed = typed.folded();
    let search = move || {
        let here: Vec<Name> = services.presence.people.lock().all_names().cloned().collect();
        let accounts =
            overview.club.accounts.values().filter(|it| !it.is_banned).map(|it| &it.name);
        let others =
            here.iter().chain(accounts).filter(|name| !name.is_anonymous() && !own.is_same(name));
        let slips = others.map(|name| (strsim::osa_distance(&name.folded(), &typed), name));
        let near = slips.filter(|&(slips, _)| slips <= (typed.len() / 3).clamp(1, 2));
        near.min_by_key(|&(slips, _)| slips).map(|(_, name)| name.clone())
    };
    client.search(search).await
}
