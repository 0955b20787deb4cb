//! The commands of organisers and entrants.

use super::client::Client;
use crate::limits::Spending;
use crate::protocol::{ClubReply, Code, Failure, Page};
use crate::tournament::{Plan, Tournament, TournamentCommand};

pub async fn organise(client: &Client, plan: Plan) -> Result<ClubReply, Failure> {
    let name = client.member("A tournament")?;
    client.permit.spend(Spending::NewGame)?;
    Ok(ClubReply::Standings(client.services.tournaments.organise(&name, plan).await?, name, None))
}

pub async fn change(
    client: &Client,
    id: u64,
    command: TournamentCommand,
) -> Result<ClubReply, Failure> {
    let name = client.member("A tournament")?;
    client.permit.spend(Spending::Message)?;
    Ok(ClubReply::Standings(
        client.services.tournaments.change(id, &name, command).await?,
        name,
        None,
    ))
}

pub async fn list(client: &Client, page: u64) -> Result<ClubReply, Failure> {
    let overview = client.services.overview.latest().await?;
    let page = Page::cut(overview.club.tournaments.values().rev(), page);
    Ok(ClubReply::Tournaments(page.map(|it| Tournament::clone(it))))
}

pub async fn standings(
    client: &Client,
    id: Option<u64>,
    round: Option<u64>,
) -> Result<ClubReply, Failure> {
    let name = client.name();
    let standings = client.services.tournaments.standings(id, &name).await?;
    let rounds = standings.tournament.rounds.len() as u64;
    if round.is_some_and(|round| !(1..=rounds).contains(&round)) {
        return Err(Failure::new(
            Code::BadArgument,
            format!("There is no such round. So far there are {rounds}."),
        ));
    }
    Ok(ClubReply::Standings(standings, name, round))
}
