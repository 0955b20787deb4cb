//! What a member does with their own account: tokens, the password, SSH keys, leaving and closing it.

use super::accounts::become_guest;
use super::client::Client;
use super::session::Login;
use crate::domain::account::{Account, AccountCommand, Digest};
use crate::domain::game::Summary;
use crate::protocol::{ClubReply, Code, Failure, Password, SshKeyChange};
use crate::runtime::fresh_key;
use crate::server::limits::{Secret, Spending};

async fn change(client: &Client, command: AccountCommand) -> Result<Account, Failure> {
    let epoch = client.session().login.as_ref().map(|login| login.epoch);
    let epoch = epoch.ok_or_else(|| Failure::not_logged_in("That"))?;
    client.services.accounts.change(&client.name(), Some(epoch), command).await
}

fn check_has_password(client: &Client) -> Result<(), Failure> {
    match &client.session().login {
        Some(login) if login.is_by_password => Ok(()),
        Some(_) => {
            Err(Failure::not_allowed("For that, log in with your password, not a token or a key."))
        }
        None => Err(Failure::not_logged_in("That")),
    }
}

pub async fn issue_token(client: &Client) -> Result<ClubReply, Failure> {
    if !client.name().is_account() {
        let token = client.session().guest_token.clone();
        let token = token.ok_or_else(|| {
            Failure::not_allowed(
                "Your SSH key brings you back as this guest, so you need no token.",
            )
        })?;
        client.be_listed();
        return Ok(ClubReply::Token(client.name(), token));
    }
    check_has_password(client)?;
    client.permit.spend(Spending::Message)?;
    let token = fresh_key()?;
    change(client, AccountCommand::IssueToken(Digest(token.digest()))).await?;
    if let Some(login) = &mut client.session().login {
        login.token = Some(Digest(token.digest()));
    }
    Ok(ClubReply::Token(client.name(), token))
}

pub async fn set_password(client: &Client, password: Password) -> Result<ClubReply, Failure> {
    check_has_password(client)?;
    client.permit.spend(Spending::NewPassword)?;
    let password = client.services.accounts.hash(password).await?;
    let before = client.services.accounts.find(&client.name()).await?;
    let Account { epoch, .. } = change(client, AccountCommand::SetPassword(password)).await?;
    client.session().login = Some(Box::new(Login { epoch, is_by_password: true, token: None }));
    Ok(ClubReply::PasswordSet(before.is_some_and(|account| !account.ssh_keys.is_empty())))
}

pub async fn ssh_keys(client: &Client, wanted: Option<SshKeyChange>) -> Result<ClubReply, Failure> {
    let name = client.member("An SSH key")?;
    let account = client.services.accounts.find(&name).await?;
    let keys = account.ok_or_else(|| Failure::unknown_player(&name))?.ssh_keys;
    let command = match wanted {
        None => return Ok(ClubReply::SshKeys(name, keys)),
        Some(SshKeyChange::Add(key)) => AccountCommand::AddSshKey(*key),
        Some(SshKeyChange::Remove(which)) => {
            let by_place =
                which.parse::<usize>().ok().and_then(|place| keys.get(place.checked_sub(1)?));
            let key = by_place.or_else(|| keys.iter().find(|key| key.fingerprint == which));
            let none = || Failure::new(Code::BadArgument, "You have no such key. Type: sshkey");
            AccountCommand::RemoveSshKey(key.ok_or_else(none)?.fingerprint.clone())
        }
    };
    check_has_password(client)?;
    client.permit.spend(Spending::Message)?;
    Ok(ClubReply::SshKeys(name, change(client, command).await?.ssh_keys))
}

pub async fn log_out(client: &Client) -> Result<ClubReply, Failure> {
    let token = match &client.session().login {
        Some(login) => login.token.clone(),
        None => return Err(Failure::new(Code::NotLoggedIn, "You are not logged in.")),
    };
    if let Some(token) = token {
        change(client, AccountCommand::EndToken(token)).await?;
    }
    become_guest(client).await;
    Ok(ClubReply::LoggedOut)
}

/// Closes the account, and if it `erases` also takes its name and words from every reader.
pub async fn unregister(
    client: &Client,
    password: Password,
    erases: bool,
) -> Result<ClubReply, Failure> {
    let name = client.member("That")?;
    let services = &client.services;
    let overview = services.overview.latest().await?;
    let account = overview.club.account(&name).ok_or_else(|| Failure::unknown_player(&name))?;
    let address = client.permit.visitor;
    let guess = client.permit.guess(Secret::Password(account.id))?;
    if !services.accounts.is_password(password, account.password.clone()).await? {
        tracing::warn!(%address, account = %name, "failed closure: the password is wrong");
        let wrong = if erases {
            "That is not your password. To erase your account for good, type: erase PASSWORD"
        } else {
            "That is not your password. To close your account for good, type: unregister PASSWORD"
        };
        return Err(guess.wrong(Failure::new(Code::BadLogin, wrong)));
    }
    client.permit.forgive(guess);
    let is_own = |game: &&Summary| {
        game.names.contains(&Some(name.clone())) && game.conditions().bot_level().is_none()
    };
    if let Some(own) = overview.open.played_by(&name).map(|game| &game.summary).find(is_own) {
        return Err(Failure::not_allowed(format_args!(
            "First finish or end your game {0}. To end it, type \"resume {0}\" and then \"resign\".",
            own.game
        )));
    }
    let mut tournaments = overview.club.tournaments.values();
    if let Some(own) = tournaments.find(|it| !it.is_over() && it.organiser == name) {
        return Err(Failure::not_allowed(format_args!(
            "First finish or end your tournament {}.",
            own.id
        )));
    }
    change(client, AccountCommand::Close).await?;
    become_guest(client).await;
    if !erases {
        tracing::info!(%address, account = %name, "closed by its owner");
        return Ok(ClubReply::Unregistered { erased_as: None });
    }
    let neutral = services.revisor.erase(&name, &services.accounts).await?;
    tracing::info!(%address, account = %neutral, "erased by its owner");
    Ok(ClubReply::Unregistered { erased_as: Some(neutral) })
}
