//! The accounts, their tokens, and the operator who bans one.

use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use super::connection::{Connection, Mishap};
use super::life::Life;
use super::scenario::Surroundings;
use super::tally::Seen;
use crate::domain::account::{AccountCommand, AccountEvent, Digest};
use crate::domain::game::{Key, Name, Person};
use crate::store::repository::{club_append, to_json};
use crate::store::{Append, Commit, Store, Stream, StreamKind};

const NAMES: [&str; 7] = ["north", "east", "south", "west", "organiser", "moderator", "talker"];
pub const LASTING_TOKEN: &str = "lastinglastinglasting";
/// A client logs out with this one, which ends it.
const SPARE_TOKEN: &str = "sparesparesparespare";
/// Argon2 is far too slow, so nobody has a password that works.
const NO_HASH: &str = "no hash";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member(pub usize);

fn digest(token: &str) -> Digest {
    Digest(Key::new(token).unwrap().digest())
}

pub async fn register_all(store: &dyn Store) {
    let tokens = [LASTING_TOKEN, SPARE_TOKEN]
        .map(|token| to_json(&AccountEvent::TokenIssued { at: 0, token: digest(token) }));
    let register = |member: Member| -> Append {
        let (name, password) = (member.name(), Digest(NO_HASH.to_owned()));
        let first = AccountEvent::Registered { at: 0, name, password };
        let mut append = club_append(StreamKind::ACCOUNT, member.stream().id, 0, &first);
        for token in &tokens {
            append.records.push(|out| out.extend(token));
        }
        if member == Member::MODERATOR {
            append.records.push(|out| out.extend(to_json(&AccountEvent::Appointed { at: 0 })));
        }
        append
    };
    let all = (0..NAMES.len()).map(Member).map(register).collect();
    assert_eq!(store.commit(all).await, Commit::Durable);
}

impl Member {
    pub const ORGANISER: Member = Member(4);
    pub const MODERATOR: Member = Member(5);
    pub const TALKER: Member = Member(6);

    pub fn name(self) -> Name {
        Name::new(NAMES[self.0]).unwrap().registered()
    }

    pub fn stream(self) -> Stream {
        Stream { kind: StreamKind::ACCOUNT, id: self.0 as u64 + 1 }
    }

    pub fn person(self) -> Person {
        self.name().person().unwrap()
    }

    pub fn login_line(self) -> String {
        format!("relogin {} {LASTING_TOKEN}", NAMES[self.0])
    }

    /// A ban ends an account's tokens. This gives the lasting one back, in place of a login by password.
    pub async fn log_in_after_any_ban(
        self,
        connection: &mut Connection<'_>,
        life: &Life,
    ) -> Result<(), Mishap> {
        if connection.request(&self.login_line(), &["bad-login", "banned"]).await?.is_some() {
            return Ok(());
        }
        let issue = AccountCommand::IssueToken(digest(LASTING_TOKEN));
        let _ = life.services.accounts.change(&self.name(), None, issue).await;
        Err(Mishap::Disconnected)
    }

    /// One who is banned stays a guest.
    pub async fn log_in(self, connection: &mut Connection<'_>) -> Result<(), Mishap> {
        let was_banned = connection.oracle.borrow().is_promised(self.stream(), "banned");
        let line = self.login_line();
        let reply = connection.ask(&line).await?;
        let may_be_banned = connection.oracle.borrow().to_be_banned == Some(self);
        match reply["error"].as_str() {
            None if !was_banned => connection.account = Some(self.stream()),
            Some("bad-login" | "banned") if may_be_banned => connection.note(Seen::BannedLogin),
            Some("rate-limited") => return Err(Mishap::Disconnected),
            _ => return Err(Mishap::unexpected(&line, &reply)),
        }
        Ok(())
    }

    /// Logs in and out with the spare token, which must never work again.
    pub async fn use_spare_token(self, connection: &mut Connection<'_>) -> Result<(), Mishap> {
        let has_ended = connection.oracle.borrow().is_promised(self.stream(), "token-ended");
        let line = format!("relogin {} {SPARE_TOKEN}", NAMES[self.0]);
        match connection.request(&line, &["bad-login", "banned"]).await? {
            Some(reply) if has_ended => return Err(Mishap::unexpected(&line, &reply)),
            Some(_) => {
                connection
                    .request("logout", &["not-logged-in"])
                    .await?
                    .ok_or(Mishap::Disconnected)?;
                let ended = json!({"event": "token-ended", "token": digest(SPARE_TOKEN)});
                connection.oracle.borrow_mut().promise(self.stream(), ended);
            }
            None if has_ended => connection.note(Seen::EndedToken),
            None => {}
        }
        Ok(())
    }

    /// Does what the owner's socket would, at some time or in a later life.
    pub async fn ban(self, random: &mut Rng, Surroundings { life, oracle, .. }: Surroundings<'_>) {
        while !oracle.borrow().is_promised(self.stream(), "banned") {
            tokio::time::sleep(Duration::from_millis(random.u64(..2_000))).await;
            oracle.borrow_mut().to_be_banned = Some(self);
            if life.services.accounts.change(&self.name(), None, AccountCommand::Ban).await.is_ok()
            {
                oracle.borrow_mut().promise(self.stream(), json!({"event": "banned"}));
            }
        }
    }
}
