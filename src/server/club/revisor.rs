//! Logs revisions: new names, erasures, and words that are hidden all at once.

use std::sync::Arc;

use super::accounts::{Accounts, check_is_free};
use super::writer::{ClubWriter, Subject};
use crate::domain::account::{Account, AccountCommand};
use crate::domain::game::{Name, NameHash};
use crate::domain::revision::{Revision, RevisionEvent};
use crate::protocol::Failure;
use crate::runtime::now;
use crate::server::projections::Club;
use crate::store::repository::{REVISIONS, to_json};
use crate::store::{Append, Records, Stream, StreamKind, Transaction};

pub struct Revisor {
    pub writer: Arc<ClubWriter>,
}

fn find<'a>(club: &'a Club, name: &Name) -> Result<&'a Account, Failure> {
    club.account(name).ok_or_else(|| Failure::unknown_player(name))
}

fn is_erased(club: &Club, account: &Account) -> bool {
    club.revisions.is_account_erased(account.id)
}

fn renamed(account: &Account, to: &Name) -> Revision {
    Revision::Renamed { former: NameHash::of(account.name.as_str()), to: account.name.spelt_as(to) }
}

/// What a tournament says has no name beside it, so each is hidden by its number.
fn tournaments_hidden(club: &Club, organiser: &Name) -> Vec<Revision> {
    let own = club.tournaments.values().filter(|it| organiser.owns(&it.organiser));
    own.map(|it| Revision::TournamentHidden { tournament: it.id }).collect()
}

impl Revisor {
    pub async fn rename(&self, name: &Name, to: &Name) -> Result<(), Failure> {
        self.log(|club| {
            let account = find(club, name)?;
            if is_erased(club, account) {
                return Err(Failure::not_allowed("That account is erased."));
            }
            if club.holder(to, now()).is_none_or(|holder| holder.id != account.id) {
                check_is_free(club, to)?;
            }
            let is_news = account.name.as_str() != to.as_str();
            Ok(Vec::from_iter(is_news.then(|| renamed(account, to))))
        })
        .await
    }

    /// Closes the account first, so that it writes nothing more. Gives its neutral name.
    pub async fn erase(&self, name: &Name, accounts: &Accounts) -> Result<Name, Failure> {
        let account = accounts.change(name, None, AccountCommand::Close).await?;
        let to = account.name.spelt_as(&Name::of_erased_account(account.id));
        self.log(|club| {
            let account = club.own_account(&to).ok_or_else(|| Failure::unknown_player(name))?;
            if is_erased(club, account) {
                return Ok(Vec::new());
            }
            let mut revisions = tournaments_hidden(club, &account.name);
            let former = NameHash::of(account.name.as_str());
            revisions.push(Revision::Erased { account: account.id, former, to: to.clone() });
            Ok(revisions)
        })
        .await?;
        Ok(to)
    }

    /// Hides all that this account or guest has written until now.
    pub async fn hide_words(&self, name: &Name) -> Result<(), Failure> {
        let person = name.person().ok_or_else(|| Failure::not_online(name))?;
        self.log(|club| {
            let mut revisions = tournaments_hidden(club, name);
            revisions.push(Revision::WordsHidden { person });
            Ok(revisions)
        })
        .await
    }

    /// An account gets a neutral name, and a guest has none.
    pub async fn hide_name(&self, name: &Name) -> Result<(), Failure> {
        let person = name.person().ok_or_else(|| Failure::not_online(name))?;
        if name.is_anonymous() || name.is_given() {
            return Err(Failure::not_allowed(
                "The server gave that name, so there is nothing to hide.",
            ));
        }
        self.log(|club| {
            Ok(vec![match club.own_account(name) {
                Some(account) if is_erased(club, account) => return Ok(Vec::new()),
                Some(account) => renamed(account, &Name::of_nameless_account(account.id)),
                None => Revision::NameHidden { guest: person, former: NameHash::of(name.as_str()) },
            }])
        })
        .await
    }

    pub async fn hide_tournament(&self, tournament: u64) -> Result<(), Failure> {
        self.log(|_| Ok(vec![Revision::TournamentHidden { tournament }])).await
    }

    /// When it returns, every reader on this server has the revisions.
    async fn log(
        &self,
        decide: impl Fn(&Club) -> Result<Vec<Revision>, Failure>,
    ) -> Result<(), Failure> {
        let decide = |club: &Club| {
            let mut records = Records::default();
            for revision in decide(club)? {
                records.push(|out| out.extend(to_json(&RevisionEvent { at: now(), revision })));
            }
            if records.count() == 0 {
                return Ok((Transaction::new(), ()));
            }
            let append = Append::new(REVISIONS, club.revisions.seq(), records);
            let next_account = Stream { kind: StreamKind::ACCOUNT, id: club.next_account() };
            Ok((Transaction::from_iter([append, Append::check(next_account, 0)]), ()))
        };
        self.writer.change_together(Subject::Revisions, decide).await?;
        let _ = self.writer.overview.latest().await;
        Ok(())
    }
}
