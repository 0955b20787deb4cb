//! Who a connection is: a guest with or without a name, or an account.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::join_all;

use super::client::Client;
use super::session::Login;
use super::{agenda, restraints};
use crate::domain::account::{Account, Digest};
use crate::domain::game::{Addressee, GameId, Key, Name, Person, View};
use crate::protocol::{
    Agenda, AgendaKind, ClubNotice, ClubReply, Code, Credential, Failure, Password, Reply,
};
use crate::runtime::{fresh_key, now};
use crate::server::limits::{Secret, Spending};
use crate::server::projections::{Follower, Overview};

/// A login lists no more of its games than this, from the newest.
const MOST_LISTED: usize = 50;

fn check_is_guest(client: &Client) -> Result<(), Failure> {
    match client.member("That") {
        Ok(name) => Err(Failure::not_allowed(format_args!(
            "You are logged in as {name}. Type \"logout\" first."
        ))),
        Err(_) => Ok(()),
    }
}

/// Makes final a name that has been checked, and tells the other servers of it.
async fn settle_name(client: &Client, login: Option<Login>) {
    client.session().login = login.map(Box::new);
    client.services.presence.exchange().await;
}

async fn check_guest_may_be_called(client: &Client, name: &Name) -> Result<(), Failure> {
    if name.is_anonymous() {
        return Ok(());
    }
    client.services.accounts.check_is_free(name).await?;
    if client.services.store.revisions().name(name, now()).is_some() {
        return Err(Failure::not_allowed("A moderator has hidden that name. Choose another."));
    }
    Ok(())
}

pub async fn take_name(client: &Client, name: Name) -> Result<Reply, Failure> {
    check_is_guest(client)?;
    // The name is listed first, so that whoever registers it meanwhile finds this guest.
    let before = client.name();
    client.rename(name.with_person(before.person()));
    let checked = check_guest_may_be_called(client, &client.name()).await;
    checked.inspect_err(|_| client.rename(before))?;
    settle_name(client, None).await;
    Ok(Reply::Named(name))
}

pub async fn register(
    client: &Client,
    name: Name,
    password: Password,
) -> Result<ClubReply, Failure> {
    check_is_guest(client)?;
    let accounts = &client.services.accounts;
    if client.services.face.load().is_registration_closed {
        return Err(Failure::not_allowed(
            "This club's operator makes the accounts, so ask for one. You can play as a guest.",
        ));
    }
    check_guest_may_be_called(client, &name.with_person(client.name().person())).await?;
    restraints::check_may_speak(client).await?;
    client.permit.spend(Spending::NewPassword)?;
    // The account is the same person, so the guest's games and mutes stay theirs.
    let name = name.with_person(Some(client.person()?)).registered();
    accounts.register(&name, accounts.hash(password).await?).await?;
    tracing::info!(address = %client.permit.visitor, account = %name, "registered");
    client.session().guest_token = None;
    client.rename(name.clone());
    settle_name(client, Some(Login { epoch: 0, is_by_password: true, token: None })).await;
    for addressee in [name.addressee(), Addressee::Called(name.folded())] {
        client.services.presence.tell_addressee(&addressee, ClubNotice::NameTaken(name.clone()));
    }
    // The account is stored, so this is no time for a refusal.
    let (games, agenda) = match client.services.overview.latest().await {
        Ok(overview) => own_games(client, &overview).await,
        Err(_) => (Vec::new(), Agenda::default()),
    };
    Ok(ClubReply::LoggedIn { name, is_new: true, is_moderator: false, games, agenda })
}

fn bad_login() -> Failure {
    Failure::new(Code::BadLogin, "That is not an account's name and its password or token.")
}

fn note_failed_login(client: &Client, account: Option<&Account>, why: &str) {
    if client.permit.spend(Spending::Diagnostic).is_ok() {
        let account = account.map(|account| tracing::field::display(&account.name));
        tracing::warn!(address = %client.permit.visitor, account, "failed login: {why}");
    }
}

pub async fn log_in(
    client: &Client,
    name: Name,
    credential: Credential,
) -> Result<ClubReply, Failure> {
    let own = client.name();
    if own.is_account() && own.folded() == name.folded() {
        return confirm_login(client, credential).await;
    }
    check_is_guest(client)?;
    match credential {
        Credential::GuestKey(person) => come_back(client, person, None).await,
        Credential::Token(token) if name.is_anonymous() => {
            come_back(client, Person::of_token(&token), Some(token)).await
        }
        credential => log_in_as_member(client, &name, credential).await,
    }
}

/// Checks the password of somebody who is logged in, perhaps only by a token or an SSH key.
async fn confirm_login(client: &Client, credential: Credential) -> Result<ClubReply, Failure> {
    if !matches!(credential, Credential::Password(_)) {
        check_is_guest(client)?;
    }
    let account = client.services.accounts.find(&client.name()).await?.ok_or_else(bad_login)?;
    check_credential(client, &account, credential).await?;
    let overview = check_is_unchanged(client, &account).await?;
    if let Some(login) = &mut client.session().login {
        login.is_by_password = true;
    }
    Ok(welcome(client, &overview, account.is_moderator).await)
}

async fn log_in_as_member(
    client: &Client,
    name: &Name,
    credential: Credential,
) -> Result<ClubReply, Failure> {
    let account = client.services.accounts.find(name).await?;
    let Some(account) = account.filter(|account| !account.is_closed) else {
        // What was typed is left out, as it may be a password.
        note_failed_login(client, None, "there is no such account");
        return Err(bad_login());
    };
    let login = check_credential(client, &account, credential).await?;
    // A ban or a new password from now on finds this connection, and this looks for one from before.
    let before = client.name();
    client.rename(account.name.clone());
    let overview =
        check_is_unchanged(client, &account).await.inspect_err(|_| client.rename(before))?;
    client.session().guest_token = None;
    settle_name(client, Some(login)).await;
    Ok(welcome(client, &overview, account.is_moderator).await)
}

/// Counts a wrong credential against the limits on guessing.
async fn check_credential(
    client: &Client,
    account: &Account,
    credential: Credential,
) -> Result<Login, Failure> {
    let is_by_password = matches!(credential, Credential::Password(_));
    let secret =
        if is_by_password { Secret::Password(account.id) } else { Secret::Token(account.id) };
    let guess = client.permit.guess(secret)?;
    let mut login = Login { epoch: account.epoch, is_by_password, token: None };
    let is_right = match credential {
        Credential::Password(password) => {
            client.services.accounts.is_password(password, account.password.clone()).await?
        }
        Credential::SshKey(fingerprint) => account.has_ssh_key(&fingerprint),
        Credential::Token(token) => {
            let digest = login.token.insert(Digest(token.digest()));
            account.tokens.contains(digest)
        }
        Credential::GuestKey(_) => false,
    };
    if !is_right {
        note_failed_login(client, Some(account), "the password, token or key is wrong");
        return Err(guess.wrong(bad_login()));
    }
    client.permit.forgive(guess);
    Ok(login)
}

/// Checks that the account is not banned, and that its logins have not been ended since it was read.
async fn check_is_unchanged(
    client: &Client,
    account: &Account,
) -> Result<Arc<Follower<Overview>>, Failure> {
    let overview = client.services.overview.latest().await?;
    match overview.club.account(&account.name) {
        Some(latest) if latest.is_banned => {
            note_failed_login(client, Some(account), "the account is banned");
            Err(Failure::banned())
        }
        Some(latest) if latest.epoch == account.epoch => Ok(overview),
        _ => Err(bad_login()),
    }
}

/// Becomes the guest whom a token or an SSH key stands for, under the name of their latest open game.
async fn come_back(
    client: &Client,
    mut person: Person,
    token: Option<Key>,
) -> Result<ClubReply, Failure> {
    let overview = client.services.overview.latest().await?;
    // What was a guest's secret must not stand for the account that they have registered since.
    while overview.club.account_of(person).is_some() {
        person = person.successor();
    }
    let mut name = client.name().with_person(Some(person));
    if name.is_anonymous() {
        name = latest_name(&overview, &name).unwrap_or(name);
    }
    client.session().guest_token = token;
    client.rename(name);
    restraints::look_for_ban(client);
    settle_name(client, None).await;
    Ok(welcome(client, &overview, false).await)
}

/// The name under which the guest last played a game that is still open or unseen, unless it is taken.
fn latest_name(overview: &Overview, guest: &Name) -> Option<Name> {
    let open = overview.open.played_by(guest).rev().map(|game| &game.summary);
    let games = open.chain(overview.missed.of(guest.person()?));
    let mut names = games.flat_map(|game| game.names.iter().flatten());
    let latest = names.find(|name| guest.owns(name) && !name.is_anonymous())?;
    overview.club.holder(latest, now()).is_none().then(|| latest.clone())
}

async fn welcome(client: &Client, overview: &Overview, is_moderator: bool) -> ClubReply {
    let (games, agenda) = own_games(client, overview).await;
    ClubReply::LoggedIn { name: client.name(), is_new: false, is_moderator, games, agenda }
}

/// What the reply to a login lists. The games that wait for a move are chosen first, then the person's
/// others, and challenges only where there is room.
async fn own_games(client: &Client, overview: &Overview) -> (Vec<View>, Agenda) {
    let name = client.name();
    let agenda = agenda::of(client, overview);
    let of_kind = |kind| agenda.of_kind(kind).map(|item| item.summary.game);
    let own = overview.open.played_by(&name).rev().map(|game| game.summary.game);
    let mut listed = BTreeSet::<GameId>::new();
    for game in of_kind(AgendaKind::Move).chain(own).chain(of_kind(AgendaKind::Challenge)) {
        listed.insert(game);
        if listed.len() == MOST_LISTED {
            break;
        }
    }
    let views =
        join_all(listed.into_iter().rev().map(|game| client.services.games.view(game))).await;
    let games: Vec<View> =
        views.into_iter().flatten().filter(|view| view.outcome.is_none()).collect();
    let in_play: Vec<&View> = games.iter().filter(|view| view.turn.is_some()).collect();
    if let [only] = in_play[..] {
        client.session().games.expected = Some(only.game);
    }
    (games, agenda)
}

pub(super) async fn become_guest(client: &Client) {
    let left = std::mem::take(&mut client.session().games);
    client.services.games.disconnect(&client.mailbox, left.all());
    become_new_guest(client);
    settle_name(client, None).await;
}

pub fn become_new_guest(client: &Client) {
    let token = fresh_key().ok();
    let name = Name::guest().with_person(token.as_ref().map(Person::of_token));
    {
        let mut session = client.session();
        session.guest_token = token;
        session.seen_results.clear();
    }
    client.rename(name);
    restraints::look_for_ban(client);
}
