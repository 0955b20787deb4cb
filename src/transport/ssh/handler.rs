//! Answers an SSH client's requests: who it is, and the one session that it may open.
//!
//! Everybody is asked for a key, since a guest's key brings them back to their games. Whoever has none
//! is let in by the next method that their client tries. A client in batch mode tries no other, so the
//! user `guest` is let in at once.

use std::sync::Arc;

use russh::server::{
    self, Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{Channel, ChannelId, Error, Pty};
use tokio::sync::{oneshot, watch};

use crate::domain::account::{Account, SshKey};
use crate::domain::game::{Name, Person};
use crate::protocol::Credential;
use crate::screen::{Screen, Size};
use crate::server::commands::Services;
use crate::transport::stream::SshSession;
use crate::transport::terminal::{Terminal, TerminalProtocol};

/// A client that passes on its whole environment has a request refused for each variable.
const MOST_REFUSALS: u32 = 500;
const NO_FILES: &str = "fliplog has no files. Send its own commands as input.\r\n";
const NO_KEY: &str = "You have no key of the account of that name, so you are a guest.";
const HAS_REGISTERED: &str =
    "You have registered, so your games are your account's. Type: login NAME PASSWORD";
const NO_PASSWORD: &str =
    "SSH's password is not checked, so you are a guest. To log in, type: login NAME PASSWORD";

pub struct Handler {
    services: Arc<Services>,
    salt: [u8; 32],
    /// How many requests have been refused.
    refusals: u32,
    /// Hands over the session, when the client asks for a shell or to run a command.
    started: Option<oneshot::Sender<(Channel<Msg>, SshSession)>>,
    channel: Option<Channel<Msg>>,
    session: SshSession,
    size: watch::Sender<Size>,
    /// A warning for one who gave an account's name, and may think that they are logged in.
    why_guest: Option<&'static str>,
}

impl Handler {
    pub fn new(
        services: Arc<Services>,
        salt: [u8; 32],
        started: oneshot::Sender<(Channel<Msg>, SshSession)>,
    ) -> Handler {
        Handler {
            services,
            salt,
            refusals: 0,
            started: Some(started),
            channel: None,
            session: SshSession::default(),
            size: watch::Sender::default(),
            why_guest: None,
        }
    }

    /// While the accounts cannot be read, nobody can be told from a guest, so nobody is let in.
    async fn account(&self, user: &str) -> Result<Option<Account>, Error> {
        let Ok(name) = Name::new(user) else { return Ok(None) };
        Ok(self.services.accounts.find(&name).await.map_err(std::io::Error::other)?)
    }

    async fn account_with_keys(&self, user: &str) -> Result<Option<Account>, Error> {
        Ok(self.account(user).await?.filter(|account| !account.ssh_keys.is_empty()))
    }

    async fn holder(&self, user: &str, fingerprint: &str) -> Result<Option<Name>, Error> {
        let account = self.account_with_keys(user).await?;
        Ok(account.filter(|it| it.has_ssh_key(fingerprint)).map(|it| it.name))
    }

    /// Refuses a request. Each answer waits in memory while the client gives no room for it, so a
    /// client gets only so many.
    fn refuse(&mut self, channel: ChannelId, session: &mut Session) -> Result<(), Error> {
        self.refusals += 1;
        if self.refusals > MOST_REFUSALS {
            Err(Error::Disconnect)
        } else {
            session.channel_failure(channel)
        }
    }

    /// Hands the channel over to the conversation, which happens once.
    fn start(
        &mut self,
        channel: ChannelId,
        command: Option<&[u8]>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (Some(opened), Some(started)) = (self.channel.take(), self.started.take()) else {
            return self.refuse(channel, session);
        };
        session.channel_success(channel)?;
        match (self.why_guest, &mut self.session.terminal) {
            (Some(why), Some(terminal)) => terminal.screen.warn(why),
            (Some(why), None) => {
                session.extended_data(channel, 1, format!("{why}\r\n").into_bytes())?;
            }
            (None, _) => {}
        }
        self.session.command = command.map(<[u8]>::to_vec);
        let _ = started.send((opened, std::mem::take(&mut self.session)));
        Ok(())
    }
}

fn accept_if(is_accepted: bool) -> Auth {
    if is_accepted { Auth::Accept } else { Auth::reject() }
}

fn size(columns: u32, rows: u32) -> Size {
    let [width, height] = [columns, rows].map(|it| it.try_into().unwrap_or(u16::MAX));
    Size::new(width, height)
}

/// What is not here is refused by russh: certificates, forwarding and agents.
impl server::Handler for Handler {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        Ok(accept_if(user.eq_ignore_ascii_case("guest")))
    }

    async fn auth_publickey_offered(
        &mut self,
        user: &str,
        offer: PublicKeyOffer<'_>,
    ) -> Result<Auth, Error> {
        let account = self.account_with_keys(user).await?;
        Ok(accept_if(
            account.is_none_or(|it| it.has_ssh_key(&SshKey::fingerprint_of(offer.public_key))),
        ))
    }

    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Error> {
        let fingerprint = SshKey::fingerprint_of(key.public_key);
        let holder = self.holder(user, &fingerprint).await?;
        if let Some(name) = holder {
            self.session.login = Some((name, Credential::SshKey(fingerprint)));
            return Ok(Auth::Accept);
        }
        let guest = Person::of_ssh_key(&fingerprint, &self.salt);
        let overview = self.services.overview.latest().await.map_err(std::io::Error::other)?;
        if overview.club.account_of(guest).is_some_and(|account| !account.is_closed) {
            self.why_guest = Some(HAS_REGISTERED);
        }
        self.session.login = Some((Name::guest(), Credential::GuestKey(guest)));
        Ok(Auth::Accept)
    }

    /// Some clients offer nothing else, and must send one even as a guest.
    async fn auth_password(&mut self, user: &str, _: &str) -> Result<Auth, Error> {
        self.why_guest = self.account(user).await?.map(|_| NO_PASSWORD);
        Ok(Auth::Accept)
    }

    /// Somebody's name on their own machine may be another's here, so it asks nothing.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        response: Option<Response<'a>>,
    ) -> Result<Auth, Error> {
        if self.account_with_keys(user).await?.is_none() {
            return Ok(Auth::Accept);
        }
        self.why_guest = Some(NO_KEY);
        if response.is_some() {
            return Ok(Auth::Accept);
        }
        Ok(Auth::Partial {
            name: "".into(),
            instructions: NO_KEY.into(),
            prompts: Vec::new().into(),
        })
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        if self.started.is_some() && self.channel.is_none() {
            self.channel = Some(channel);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        terminal_type: &str,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        // Such a terminal cannot place its cursor. With no terminal of ours, it edits its own lines.
        if !Screen::can_be_drawn_on(terminal_type) || self.started.is_none() {
            return self.refuse(channel, session);
        }
        self.size.send_replace(size(columns, rows));
        let mut terminal = Box::new(Terminal::new(TerminalProtocol::Ssh(self.size.subscribe())));
        terminal.screen.set_terminal_type(terminal_type);
        self.session.terminal = Some(terminal);
        session.channel_success(channel)
    }

    async fn env_request(
        &mut self,
        channel: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        match &mut self.session.terminal {
            Some(terminal) if name == "NO_COLOR" && !value.is_empty() => {
                terminal.screen.do_without_colour();
            }
            _ => return self.refuse(channel, session),
        }
        session.channel_success(channel)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Result<(), Error> {
        self.size.send_replace(size(columns, rows));
        Ok(())
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.start(channel, None, session)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.start(channel, Some(command), session)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        // Clients show nothing of a refusal but that it failed, and may drop what follows it.
        session.extended_data(channel, 1, NO_FILES.as_bytes().to_vec())?;
        self.refuse(channel, session)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.refuse(channel, session)
    }
}
