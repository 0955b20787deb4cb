//! Carries out what moderators order, and logs who ordered it.

use std::sync::Arc;

use super::Accounts;
use super::writer::{ClubWriter, Subject};
use crate::domain::account::AccountCommand;
use crate::domain::game::{Command, Millis, Name, Seq};
use crate::domain::moderation::{Measure, ModerationEvent, Room};
use crate::protocol::{ClubNotice, Code, Failure};
use crate::runtime::now;
use crate::server::games::Router;
use crate::server::presence::{Audience, Presence};
use crate::server::projections::Club;
use crate::store::repository::{MODERATION, club_append};

/// Addresses change hands, so a guest's ban is short.
const GUEST_BAN_MS: Millis = 24 * 60 * 60_000;

pub struct Moderators {
    pub writer: Arc<ClubWriter>,
    pub games: Arc<Router>,
    pub presence: Arc<Presence>,
}

fn check_is_moderator(club: &Club, name: &Name) -> Result<(), Failure> {
    if club.is_moderator(name) {
        Ok(())
    } else {
        Err(Failure::not_allowed("Only a moderator can do that."))
    }
}

impl Moderators {
    pub async fn latest(&self, reader: &Name) -> Result<Vec<ModerationEvent>, Failure> {
        let club = &self.writer.overview.latest().await?.club;
        check_is_moderator(club, reader).map(|()| club.moderation.latest.iter().cloned().collect())
    }

    pub async fn order(
        &self,
        by: &Name,
        mut measure: Measure,
        accounts: &Accounts,
    ) -> Result<ModerationEvent, Failure> {
        let club = &self.writer.overview.latest().await?.club;
        check_is_moderator(club, by)?;
        match &mut measure {
            Measure::Silence { name, .. } => *name = target(club, name)?,
            Measure::Ban { name } if club.account(name).is_some() => {
                *name = accounts.change(&target(club, name)?, None, AccountCommand::Ban).await?.name
            }
            Measure::Unban { name } => {
                *name =
                    accounts.change(&target(club, name)?, None, AccountCommand::Unban).await?.name
            }
            Measure::Kick { name } | Measure::Ban { name } => {
                *name = target(club, name)?;
                self.presence.exchange().await;
                self.presence
                    .is_here(name)
                    .then_some(())
                    .ok_or_else(|| Failure::not_online(name))?;
            }
            &mut Measure::Hide { room, line } => self.prepare_to_hide(club, room, line).await?,
        }
        let event = ModerationEvent { at: now(), by: by.clone(), measure };
        let append = |club: &Club| {
            Ok((Some(club_append(MODERATION.kind, MODERATION.id, club.moderation.seq, &event)), ()))
        };
        self.writer.change(Subject::Moderation, append).await?;
        self.announce(&event);
        Ok(event)
    }

    async fn prepare_to_hide(&self, club: &Club, room: Room, line: Seq) -> Result<(), Failure> {
        match room {
            Room::Log(game) => self.games.apply(game, Command::Hide(line)).await.map(drop),
            _ if (1..=club.talk_length(room)).contains(&line) => Ok(()),
            _ => Err(Failure::new(Code::BadArgument, "There is no line with that number.")),
        }
    }

    fn announce(&self, event: &ModerationEvent) {
        match event.measure {
            Measure::Silence { ref name, .. } => {
                self.presence.tell(name, ClubNotice::Silenced { until: event.until().unwrap_or(0) })
            }
            Measure::Kick { ref name } => {
                self.presence.tell(name, ClubNotice::Kicked { banned_until: None })
            }
            Measure::Ban { ref name } if !name.is_account() => self
                .presence
                .tell(name, ClubNotice::Kicked { banned_until: Some(event.at + GUEST_BAN_MS) }),
            Measure::Hide { room: Room::Lobby, line } => {
                self.presence.tell_lobby(ClubNotice::Hidden { game: None, line }, None)
            }
            Measure::Hide { room: Room::Talk(game), line } => {
                let audience = Audience::Watchers { with_players: true, but: None };
                self.games.tell(game, audience, ClubNotice::Hidden { game: Some(game), line })
            }
            Measure::Ban { .. } | Measure::Unban { .. } | Measure::Hide { .. } => {}
        }
    }
}

/// The account of that name, or else any guest who uses it.
fn target(club: &Club, name: &Name) -> Result<Name, Failure> {
    match club.account(name) {
        Some(account) if account.is_moderator => {
            Err(Failure::not_allowed("That is a moderator. Ask the operator."))
        }
        Some(account) => Ok(account.name.clone()),
        None if name.is_anonymous() => {
            Err(Failure::not_allowed("Every guest with no name is called that."))
        }
        None => Ok(name.clone()),
    }
}
