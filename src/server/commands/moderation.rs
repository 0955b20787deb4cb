//! `moderate`.

use super::client::Client;
use crate::domain::moderation::Measure;
use crate::protocol::{ClubReply, Failure};

pub async fn moderate(client: &Client, measure: Option<Measure>) -> Result<ClubReply, Failure> {
    let (name, services) = (client.member("That")?, &client.services);
    Ok(ClubReply::Measures(match measure {
        Some(measure) => vec![services.moderators.order(&name, measure, &services.accounts).await?],
        None => services.moderators.latest(&name).await?,
    }))
}
