//! Who a connection is: a guest with or without a name, or an account.

use futures_util::future::join_all;
use tokio::time::Instant;

use super::dispatch::fresh_key;
use super::gate::Secret;
use super::{Farewell, Link, Phase, Session};
use crate::club::{Account, AccountCommand, Digest};
use crate::game::Name;
use crate::hall::Op;
use crate::hall::office::clerk::Setback;
use crate::protocol::{Code, Credential, Failure, Password, Reply, Report, Word};

/// A login lists no more of its games than this, from the newest.
const MOST_LISTED: usize = 50;

pub struct Login {
    epoch: u64,
    /// Whoever has only a token cannot change the password, or get another token.
    is_by_password: bool,
    /// The token that `logout` ends.
    token: Option<Digest>,
}

impl<L: Link> Session<L> {
    /// The account's name, for something that `what` says needs one.
    pub(super) fn member(&self, what: &str) -> Result<Name, Failure> {
        self.login.as_ref().map(|_| self.name.clone()).ok_or_else(|| Failure::not_logged_in(what))
    }

    pub(super) fn rename(&mut self, name: Name) {
        self.hall.house.lobby.rename(&self.client, &self.name, &name);
        self.name = name;
    }

    fn check_is_guest(&self) -> Result<(), Failure> {
        let why = format!("You are logged in as {}. Type \"logout\" first.", self.name);
        self.login.as_ref().map_or(Ok(()), |_| Err(Failure::not_allowed(why)))
    }

    pub(super) async fn take_name(&mut self, name: Name) -> Result<Reply, Failure> {
        self.check_is_guest()?;
        // The name is listed first, so that whoever registers it meanwhile finds this guest.
        let before = self.name.clone();
        self.rename(name.clone());
        let found = self.hall.house.clerk.account(&name).await;
        if matches!(found, Ok(None)) {
            self.former_names.add(&name);
            self.hall.house.call_roll().await;
            return Ok(Reply::Named(name));
        }
        self.rename(before);
        Err(found.map_or_else(Failure::from, |_| Failure::name_taken(&name)))
    }

    pub(super) async fn register(
        &mut self,
        name: Name,
        password: Password,
    ) -> Result<Report, Setback> {
        self.check_is_guest()?;
        if name.is_anonymous() || self.hall.house.clerk.account(&name).await?.is_some() {
            return Err(Failure::name_taken(&name).into());
        }
        self.allow_hashing()?;
        let password = self.hall.house.passwords.hash(password).await?;
        self.hall.house.clerk.register(name.clone(), password).await?;
        self.rename(name.registered());
        self.former_names.add(&name);
        self.login = Some(Box::new(Login { epoch: 0, is_by_password: true, token: None }));
        for muted in self.muted.clone().iter().filter_map(|muted| Name::new(muted).ok()) {
            // The account exists now, whatever becomes of these.
            let _ = self.change_account(AccountCommand::Mute(muted)).await;
        }
        self.hall.house.tell(&name, Word::NameTaken(name.clone()));
        Ok(Report::LoggedIn { name: name.registered(), is_new: true, games: Vec::new() })
    }

    fn allow_hashing(&self) -> Result<(), Failure> {
        let allowed = self.pass.allow_new_password(Instant::now());
        allowed.map_err(|wait| Failure::rate_limited("new passwords", wait))
    }

    pub(super) async fn log_in(
        &mut self,
        name: Name,
        credential: Credential,
    ) -> Result<Report, Failure> {
        self.check_is_guest()?;
        let wrong = || {
            Failure::new(Code::BadLogin, "That is not an account's name and its password or token.")
        };
        let account = self.hall.house.clerk.account(&name).await?.ok_or_else(wrong)?;
        let secret = match credential {
            Credential::Password(_) => Secret::Password(account.id),
            Credential::Token(_) => Secret::Token(account.id),
        };
        let allowed = self.pass.allow_guess(secret, Instant::now());
        allowed.map_err(|wait| Failure::rate_limited("wrong passwords", wait))?;
        let (is_right, token) = match credential {
            Credential::Password(password) => {
                (self.hall.house.passwords.matches(password, account.password.clone()).await?, None)
            }
            Credential::Token(token) => {
                let token = Digest(token.digest());
                (account.tokens.contains(&token), Some(token))
            }
        };
        is_right.then_some(()).ok_or_else(|| match self.pass.guess_debt() {
            Some(wait) => Failure::rate_limited("wrong passwords", wait),
            None => wrong(),
        })?;
        self.pass.forgive_guess(secret);

        // A ruling made from now on finds this connection, and this looks for one made before.
        let (before, epoch) = (self.name.clone(), account.epoch);
        self.rename(account.name.clone());
        let found = self.hall.consult(move |directory| {
            let account = directory.club.account(&name).cloned();
            let games: Vec<_> = directory.catalog.unfinished_of(&name).take(MOST_LISTED).collect();
            match account {
                Some(account) if account.is_banned => Err(Failure::banned()),
                Some(account) if account.epoch == epoch => Ok((account.muted, games)),
                _ => Err(wrong()),
            }
        });
        let found = found.await.map_err(Failure::from).and_then(|found| found);
        let (muted, games) = found.inspect_err(|_| self.rename(before))?;
        self.login = Some(Box::new(Login { epoch, is_by_password: token.is_none(), token }));
        self.muted = muted;
        self.former_names.add(&self.name);
        let looks = games.into_iter().map(|game| self.hall.ask(game, Op::Look { moves: None }));
        let games = join_all(looks).await.into_iter().flatten().map(|it| it.update.view.clone());
        let games: Vec<_> = games.filter(|view| view.outcome.is_none()).collect();
        if let [only] = games.iter().filter(|view| view.turn.is_some()).collect::<Vec<_>>()[..] {
            self.visits.expected = Some(only.game);
        }
        Ok(Report::LoggedIn { name: self.name.clone(), is_new: false, games })
    }

    pub(super) async fn change_account(
        &mut self,
        command: AccountCommand,
    ) -> Result<Account, Setback> {
        let epoch = self.login.as_ref().map(|login| login.epoch);
        let epoch = epoch.ok_or_else(|| Failure::not_logged_in("That"))?;
        self.hall.house.clerk.change_account(self.name.clone(), Some(epoch), command).await
    }

    fn check_has_password(&self) -> Result<(), Failure> {
        match &self.login {
            Some(login) if login.is_by_password => Ok(()),
            Some(_) => {
                Err(Failure::not_allowed("For that, log in with your password and not a token."))
            }
            None => Err(Failure::not_logged_in("That")),
        }
    }

    pub(super) async fn issue_token(&mut self) -> Result<Report, Setback> {
        self.check_has_password()?;
        self.allow_chat()?;
        let token = fresh_key()?;
        self.change_account(AccountCommand::IssueToken(Digest(token.digest()))).await?;
        self.login.iter_mut().for_each(|login| login.token = Some(Digest(token.digest())));
        Ok(Report::Token(self.name.clone(), token))
    }

    pub(super) async fn set_password(&mut self, password: Password) -> Result<Report, Setback> {
        self.check_has_password()?;
        self.allow_hashing()?;
        let password = self.hall.house.passwords.hash(password).await?;
        let Account { epoch, .. } =
            self.change_account(AccountCommand::SetPassword(password)).await?;
        self.login = Some(Box::new(Login { epoch, is_by_password: true, token: None }));
        Ok(Report::PasswordSet)
    }

    pub(super) async fn log_out(&mut self) -> Result<Report, Setback> {
        let login =
            self.login.as_ref().ok_or(Failure::new(Code::NotLoggedIn, "You are not logged in."))?;
        if let Some(token) = login.token.clone() {
            self.change_account(AccountCommand::EndToken(token)).await?;
        }
        let left = std::mem::take(&mut self.visits);
        left.games().for_each(|game| self.vanish_from(game));
        (self.login, self.muted) = Default::default();
        self.rename(Name::guest());
        Ok(Report::LoggedOut)
    }

    /// Closes the connection if its login is from before `epoch`.
    pub(super) fn obey_ruling(&mut self, name: &Name, epoch: u64, is_banned: bool) {
        if *name == self.name && self.login.as_ref().is_some_and(|login| login.epoch < epoch) {
            self.phase = Phase::Closing(Some(Farewell::LoggedOut { is_banned }));
        }
    }
}
