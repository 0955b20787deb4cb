//! The club's commands. Each runs when all before it have been answered, so it sees what they did.

use super::dispatch::Plan;
use super::{Link, Session};
use crate::game::{Action, Filter, GameId, Name};
use crate::hall::index::Directory;
use crate::hall::now;
use crate::hall::office::clerk::{Setback, unknown_player};
use crate::protocol::{Code, Errand, Failure, Page, Profile, Reply, Report, Request};
use crate::rules::Kind;

impl<L: Link> Session<L> {
    pub(super) async fn run_errand(
        &mut self,
        game: Option<GameId>,
        errand: Errand,
    ) -> Result<Plan, Setback> {
        let before = self.name.clone();
        let report = match errand {
            Errand::Name(name) => return Ok(Plan::reply(self.take_name(name).await?)),
            Errand::Register(name, password) => self.register(name, password).await?,
            Errand::Login(name, credential) => self.log_in(name, credential).await?,
            Errand::Token => self.issue_token().await?,
            Errand::Password(password) => self.set_password(password).await?,
            Errand::Logout => self.log_out().await?,
            Errand::Play(seek, key) => return Ok(self.play(seek, key).await?),
            Errand::Rematch(key) => return Ok(self.rematch(game, key).await?),
            Errand::TurnDown => return Ok(self.turn_down(game).await?),
            Errand::Answer(is_yes) => return Ok(self.answer(game, is_yes).await?),
            Errand::JoinPlayer(name) => return Ok(self.join_player(name).await?),
            Errand::WatchPlayer(name) => return Ok(self.watch_player(name).await?),
            Errand::MoveAt(row, column) => {
                let view = self.look(game).await?;
                let act = |played| Request::Act { action: Action::Move(played), seen: None };
                let request = view.move_at(row, column).map_or(Request::OffBoard, act);
                return Ok(self.ask_game(view.game, request)?);
            }
            Errand::Say(text) => return self.say(game, text).await,
            Errand::Tell(name, text) => self.tell_person(name, text).await?,
            Errand::Talk => self.show_talk(game).await?,
            Errand::Mute(None) => Report::Muted(self.muted.iter().cloned().collect()),
            Errand::Mute(Some(name)) => self.set_muted(name, true).await?,
            Errand::Unmute(name) => self.set_muted(name, false).await?,
            Errand::Who { page } => self.who(page).await?,
            Errand::Top { kind, page } => self.hall.consult(move |it| top(it, kind, page)).await?,
            Errand::Profile(name) => self.profile(name).await?,
            Errand::Organise(plan) => {
                let name = self.member("A tournament")?;
                self.allow_new_game()?;
                Report::Standings(self.hall.organise(name.clone(), plan).await?, name, None)
            }
            Errand::Tournament(id, command) => {
                let name = self.member("A tournament")?;
                self.allow_chat()?;
                Report::Standings(
                    self.hall.change_tournament(id, name.clone(), command).await?,
                    name,
                    None,
                )
            }
            Errand::Tournaments { page } => {
                let list = move |it: &Directory| {
                    Page::cut(it.club.tournaments.values().rev(), page).map(Clone::clone)
                };
                Report::Tournaments(self.hall.consult(list).await?)
            }
            Errand::Standings { tournament, round } => {
                let standings = self.hall.standings(tournament, self.name.clone()).await?;
                let rounds = standings.tournament.rounds.len() as u64;
                if round.is_some_and(|round| !(1..=rounds).contains(&round)) {
                    let why = format!("There is no such round. So far there are {rounds}.");
                    return Err(Failure::new(Code::BadArgument, why).into());
                }
                Report::Standings(standings, self.name.clone(), round)
            }
        };
        if self.name != before {
            self.hall.house.call_roll().await;
        }
        Ok(Plan::report(report))
    }

    async fn who(&mut self, page: u64) -> Result<Report, Failure> {
        self.hall.house.call_roll().await;
        let (people, connections) = self.hall.house.lobby.who(page);
        let add_ratings = move |directory: &Directory| {
            people.map(|mut visitor| {
                let account =
                    directory.club.account(&visitor.name).filter(|_| visitor.name.is_account());
                let rating = account.map(|account| account.rating(Kind::Othello, now()));
                visitor.rating = rating.filter(|rating| rating.games() > 0);
                visitor
            })
        };
        Ok(Report::Who { people: self.hall.consult(add_ratings).await?, connections })
    }

    async fn profile(&mut self, name: Option<Name>) -> Result<Report, Failure> {
        let name = name.map_or_else(|| self.member("A profile of your own"), Ok)?;
        let is_online = self.hall.house.lobby.is_here(&name.registered());
        let find = move |Directory { catalog, club }: &Directory| {
            let account = club.account(&name).ok_or_else(|| unknown_player(&name))?;
            let filter = Filter::default();
            let games = catalog.games(&filter).rev();
            let games =
                games.filter(|game| game.names.iter().flatten().any(|it| *it == account.name));
            Ok(Report::Profile(Profile {
                name: account.name.clone(),
                since: account.since,
                is_online,
                is_banned: account.is_banned,
                ratings: Kind::ALL.map(|kind| (kind, account.rating(kind, now()))),
                games: Page::cut(games.take(10).cloned(), 1),
            }))
        };
        self.hall.consult(find).await?
    }
}

/// Ratings that have settled come before those that are still uncertain.
fn top(directory: &Directory, kind: Kind, page: u64) -> Report {
    let now = now();
    let accounts = directory.club.accounts.values().filter(|account| !account.is_banned);
    let mut rated: Vec<_> = accounts.map(|it| (it.name.clone(), it.rating(kind, now))).collect();
    rated.retain(|(_, rating)| rating.games() > 0);
    rated.sort_by_key(|(_, rating)| (rating.is_provisional(), -rating.rounded()));
    Report::Top(kind, Page::cut(rated.into_iter(), page))
}

impl Plan {
    pub fn report(report: Report) -> Plan {
        Plan::reply(Reply::Club(Box::new(report)))
    }
}
