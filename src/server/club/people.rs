//! Logs what a person keeps: whom they mute, which results they have seen, and what they practise.

use std::sync::Arc;

use super::writer::{ClubWriter, Subject};
use crate::domain::game::{GameId, Person};
use crate::domain::people::{PeopleEvent, PersonChange};
use crate::protocol::Failure;
use crate::runtime::now;
use crate::server::projections::Club;
use crate::store::repository::{PEOPLE, club_append};

pub struct People {
    pub writer: Arc<ClubWriter>,
}

impl People {
    /// When it returns, every connection to this server acts on the change.
    pub async fn change(&self, person: Person, change: PersonChange) -> Result<(), Failure> {
        let decide = |club: &Club| {
            let is_news = club.people.decide(person, &change).map_err(Failure::not_allowed)?;
            let event = PeopleEvent { at: now(), person, change: change.clone() };
            Ok((is_news.then(|| club_append(PEOPLE.kind, PEOPLE.id, club.people.seq, &event)), ()))
        };
        self.writer.change(Subject::People, decide).await?;
        let _ = self.writer.overview.latest().await;
        Ok(())
    }

    /// Takes those of the games off the person's agenda that are on it.
    pub async fn see_results(&self, person: Person, mut games: Vec<GameId>) -> Result<(), Failure> {
        let overview = self.writer.overview.latest().await?;
        games.retain(|&game| overview.missed.has(person, game));
        if games.is_empty() {
            Ok(())
        } else {
            self.change(person, PersonChange::ResultsSeen { games }).await
        }
    }
}
