//! `moderate`.

use super::client::Client;
use super::whom;
use crate::domain::game::{Name, Tag};
use crate::domain::moderation::Measure;
use crate::protocol::{ClubReply, Failure, Handle, text};
use crate::server::club::check_is_moderator;
use crate::server::limits::Spending;

pub async fn moderate(
    client: &Client,
    measure: Option<Measure>,
    tag: Option<Tag>,
) -> Result<ClubReply, Failure> {
    let name = client.member("That")?;
    let services = &client.services;
    let club = &services.overview.latest().await?.club;
    check_is_moderator(club, &name)?;
    let Some(mut measure) = measure else {
        return Ok(ClubReply::Measures(club.moderation.latest.iter().cloned().collect()));
    };
    if let Measure::Announce { .. } = measure {
        client.permit.spend(Spending::Message)?;
    }
    let is_lifting = matches!(measure, Measure::Unban { .. } | Measure::Silence { minutes: 0, .. });
    if let Some(target) = measure.name_mut() {
        let handle = Handle { name: target.clone(), tag };
        // The guest may have gone long ago, and others may have the name by now.
        let restrained = club.moderation.restrained_guest(&handle.name, handle.tag.as_ref());
        *target = match restrained.filter(|_| is_lifting && club.account(&handle.name).is_none()) {
            Some(guest) => guest.clone(),
            None => only_one(client, handle).await?,
        };
    }
    let ordered = services.moderators.order(&name, measure, &services.accounts).await?;
    let done = match ordered.measure {
        // No erasure reaches the diagnostics, so they hold nobody's words.
        Measure::Announce { .. } => "announced to all".to_owned(),
        ref measure => text::measure(measure),
    };
    tracing::info!(address = %client.permit.visitor, moderator = %name, "measure: {done}");
    Ok(ClubReply::Measures(vec![ordered]))
}

/// The one person whom the handle means. A name by which nobody is known stands for whoever takes it.
async fn only_one(client: &Client, handle: Handle) -> Result<Name, Failure> {
    match &whom::candidates(client, &handle).await?[..] {
        [only] => Ok(only.clone()),
        [] if handle.tag.is_some() => Err(Failure::not_online(&handle.name)),
        [] if handle.name.is_anonymous() => Err(Failure::not_allowed(
            "Every guest with no name is called that. Add the tag that their lines show, as in guest#3f2a9c.",
        )),
        [] => Ok(handle.name),
        several => Err(whom::several(&handle.name, several)),
    }
}
