//! Carries out what moderators order, and logs who ordered it.

use std::sync::Arc;

use super::accounts::Accounts;
use super::revisor::Revisor;
use super::tournaments::{self, Tournaments};
use super::writer::{ClubWriter, Subject};
use crate::domain::account::AccountCommand;
use crate::domain::game::{Command, GameId, Name, Seq, Status};
use crate::domain::moderation::{Measure, ModerationEvent, Room, SHORT_BAN_MS};
use crate::protocol::{ClubNotice, Code, Failure};
use crate::runtime::now;
use crate::server::games::Router;
use crate::server::presence::{Audience, Presence};
use crate::server::projections::Club;
use crate::store::repository::{MODERATION, club_append};

pub struct Moderators {
    pub writer: Arc<ClubWriter>,
    pub games: Arc<Router>,
    pub presence: Arc<Presence>,
    pub tournaments: Arc<Tournaments>,
    pub revisor: Revisor,
}

pub(super) async fn log_measure(
    writer: &ClubWriter,
    by: &Name,
    measure: Measure,
) -> Result<ModerationEvent, Failure> {
    let event = ModerationEvent { at: now(), by: by.clone(), measure };
    let append = |club: &Club| {
        Ok((Some(club_append(MODERATION.kind, MODERATION.id, club.moderation.seq, &event)), ()))
    };
    writer.change(Subject::Moderation, append).await?;
    // Whoever is told of the measure then finds it in the published club.
    let _ = writer.overview.latest().await;
    Ok(event)
}

pub fn check_is_moderator(club: &Club, name: &Name) -> Result<(), Failure> {
    if club.is_moderator(name) {
        Ok(())
    } else {
        Err(Failure::not_allowed("Only a moderator can do that."))
    }
}

impl Moderators {
    /// Carries out a measure and logs it. Its name must be the account's own, or have the guest's
    /// person if any is known.
    pub async fn order(
        &self,
        by: &Name,
        mut measure: Measure,
        accounts: &Accounts,
    ) -> Result<ModerationEvent, Failure> {
        let club = &self.writer.overview.latest().await?.club;
        check_is_moderator(club, by)?;
        if let Some(name) = measure.name_mut() {
            check_is_no_moderator(club, name)?;
        }
        self.carry_out(club, &measure, accounts).await?;
        let event = log_measure(&self.writer, by, measure).await?;
        self.announce(&event);
        Ok(event)
    }

    /// Does the part of a measure that its own event does not.
    async fn carry_out(
        &self,
        club: &Club,
        measure: &Measure,
        accounts: &Accounts,
    ) -> Result<(), Failure> {
        match *measure {
            Measure::Ban { ref name, hides } => {
                if name.is_account() {
                    accounts.change(name, None, AccountCommand::Ban).await?;
                } else if name.person().is_none() {
                    return Err(Failure::not_online(name));
                }
                if hides {
                    self.revisor.hide_words(name).await?;
                }
            }
            Measure::Unban { ref name } if name.is_account() => {
                accounts.change(name, None, AccountCommand::Unban).await?;
            }
            Measure::Unban { ref name } if name.person().is_none() => {
                return Err(Failure::unknown_player(name));
            }
            Measure::Kick { ref name } => {
                self.presence.exchange().await;
                if !self.presence.is_here(name) {
                    return Err(Failure::not_online(name));
                }
            }
            Measure::Hide { room, line } => self.prepare_to_hide(club, room, line).await?,
            Measure::HideName { ref name } => self.revisor.hide_name(name).await?,
            Measure::HideTournament { tournament } => {
                tournaments::find(club, tournament)?;
                self.revisor.hide_tournament(tournament).await?;
            }
            Measure::CancelTournament { tournament } => {
                self.tournaments.cancel(tournaments::find(club, tournament)?).await?;
            }
            Measure::CancelGame { game } => self.cancel_game(game).await?,
            Measure::Silence { .. } | Measure::Unban { .. } | Measure::Announce { .. } => {}
        }
        Ok(())
    }

    async fn cancel_game(&self, game: GameId) -> Result<(), Failure> {
        let view = self.games.view(game).await?;
        if view.status != Status::Waiting {
            let why = "Only a game that waits for a player can be cancelled.";
            return Err(Failure::not_allowed(why).at(&view));
        }
        self.games.apply(game, Command::Expire).await.map(drop)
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
                self.presence
                    .tell(name, ClubNotice::Silenced { until: event.until().unwrap_or(0) });
            }
            Measure::Kick { ref name } => {
                self.presence.tell(name, ClubNotice::Kicked { banned_until: None });
            }
            Measure::Ban { ref name, .. } if !name.is_account() => self
                .presence
                .tell(name, ClubNotice::Kicked { banned_until: Some(event.at + SHORT_BAN_MS) }),
            Measure::Hide { room: Room::Lobby, line } => {
                self.presence.tell_lobby(ClubNotice::Hidden { game: None, line }, None);
            }
            Measure::Hide { room: Room::Talk(game), line } => {
                let audience = Audience::Watchers { with_players: true, but: None };
                self.games.tell(game, audience, ClubNotice::Hidden { game: Some(game), line });
            }
            // Otherwise the name could be used for a moment longer.
            Measure::HideName { ref name } => {
                if let Some(renamed) = self.writer.store.revisions().name(name, event.at) {
                    self.presence.tell(name, ClubNotice::Renamed(renamed));
                }
            }
            // Each server tells its own connections of the rest, when it finds them in the log.
            _ => {}
        }
    }
}

fn check_is_no_moderator(club: &Club, name: &Name) -> Result<(), Failure> {
    if club.is_moderator(name) {
        Err(Failure::not_allowed("That is a moderator. Ask the operator."))
    } else {
        Ok(())
    }
}
