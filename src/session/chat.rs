//! Speaking at a game or to one person, and not listening.

use std::sync::Arc;

use tokio::time::Instant;

use super::dispatch::Plan;
use super::pending::Purpose;
use super::{Link, Session};
use crate::club::{Account, AccountCommand, Remark};
use crate::game::{Chat, Event, Fact, GameId, Name, Status};
use crate::hall::office::clerk::Setback;
use crate::hall::{Hearers, Op, now};
use crate::protocol::{Code, Failure, FormerNames, Report, Style, Update, Word};

impl<L: Link> Session<L> {
    pub(super) fn allow_chat(&self) -> Result<(), Failure> {
        self.pass.allow_chat(Instant::now()).map_err(|wait| Failure::rate_limited("messages", wait))
    }

    pub(super) async fn say(&mut self, game: Option<GameId>, text: Chat) -> Result<Plan, Setback> {
        let game = game.or(self.visits.current).ok_or_else(Failure::no_game)?;
        self.allow_chat()?;
        if self.visits.sides(game).is_some() || !self.visits.includes(game) {
            return Ok(Plan::Ask(
                game,
                Op::Say(text, self.former_names.clone()),
                Purpose::Act { is_move: false },
            ));
        }
        let (view, house) = (self.look(Some(game)).await?, &self.hall.house);
        let remark = Remark { at: now(), name: self.name.clone(), text: text.clone() };
        house.clerk.add_talk(game, remark, house.rules.max_events).await?;
        let with_players = view.status == Status::Finished;
        let hearers = Hearers::Watchers { with_players, but: Some(self.client.id()) };
        self.hall.tell_at(
            game,
            hearers,
            Word::Talk { game, from: self.name.clone(), formerly: self.former_names.clone(), text },
        );
        Ok(Plan::report(Report::Talked(Box::new(view))))
    }

    pub(super) async fn show_talk(&mut self, game: Option<GameId>) -> Result<Report, Failure> {
        let view = self.look(game).await?;
        let is_own = |seat| self.login.is_some() && view.name(seat) == Some(&self.name);
        let is_player = self.visits.sides(view.game).is_some()
            || crate::rules::Seat::BOTH.into_iter().any(is_own);
        if is_player && view.status != Status::Finished {
            return Err(
                Failure::not_allowed("You can read the watchers' talk after your game.").at(&view)
            );
        }
        let mut remarks = self.hall.house.clerk.latest_talk(view.game).await?;
        remarks.retain(|remark| !self.has_muted(&remark.name));
        Ok(Report::Talk(Box::new(view), remarks))
    }

    pub(super) async fn tell_person(&mut self, name: Name, text: Chat) -> Result<Report, Failure> {
        self.allow_chat()?;
        let name = self.identify(name).await?;
        if !self.hall.house.lobby.is_here(&name) {
            self.hall.house.call_roll().await;
        }
        if !self.hall.house.lobby.is_here(&name) {
            return Err(Failure::new(
                Code::NotOnline,
                format!("{name} is not here. Type \"who\" for a list."),
            ));
        }
        self.hall.house.tell(
            &name,
            Word::Told { from: self.name.clone(), formerly: self.former_names.clone(), text },
        );
        Ok(Report::Told(name))
    }

    /// An account's list lasts, and a guest's lasts as long as the connection.
    pub(super) async fn set_muted(
        &mut self,
        name: Name,
        is_muted: bool,
    ) -> Result<Report, Setback> {
        if self.login.is_some() {
            self.allow_chat()?;
            let command = if is_muted { AccountCommand::Mute } else { AccountCommand::Unmute };
            self.muted = self.change_account(command(name)).await?.muted;
        } else if is_muted {
            Account::check_room_to_mute(&self.muted).map_err(Failure::not_allowed)?;
            self.muted.insert(name.folded());
        } else {
            self.muted.remove(&name.folded());
        }
        Ok(Report::Muted(self.muted.iter().cloned().collect()))
    }

    pub(super) fn has_muted(&self, name: &Name) -> bool {
        self.muted.contains(&name.folded())
    }

    /// A program gets every event, so only text leaves out what a muted player said.
    pub(super) fn without_muted(&self, update: Arc<Update>) -> Option<Arc<Update>> {
        if self.muted.is_empty() || self.printer.style == Style::Json {
            return Some(update);
        }
        let is_heard = |event: &&Event| match event.fact {
            Fact::Said { .. } if update.former_names.include_one_of(&self.muted) => false,
            Fact::Said { seat, .. } => update.view.name(seat).is_none_or(|it| !self.has_muted(it)),
            _ => true,
        };
        let events = update.events.iter().filter(is_heard).cloned().collect();
        Some(Arc::new(Update {
            events,
            view: update.view.clone(),
            former_names: FormerNames::default(),
        }))
        .filter(|it| !it.events.is_empty())
    }
}
