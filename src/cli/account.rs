//! `fliplog account`.

use std::io::Write;

use super::data::Data;
use super::orders;
use crate::domain::account::{AccountCommand, Digest};
use crate::domain::game::Name;
use crate::protocol::Password;
use crate::protocol::text::sentences;
use crate::runtime::fresh_key;
use crate::server::club::{Order, hash_password};
use crate::server::projections::{Follower, Overview};

/// List, add or change accounts, with the server running or not
///
/// A reset or a ban closes the account's connections within a second or two.
#[derive(clap::Args)]
pub struct Account {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    data: Data,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the accounts, from the oldest
    List,
    /// Make an account with a random password, and print that
    Add {
        /// The account's name
        name: String,
    },
    /// Set a new random password, and print it
    Reset {
        /// The account's name
        name: String,
    },
    /// Give the account a new name, in its old games too. The old one is held for 90 days
    Rename {
        /// The account's name
        name: String,
        /// The name that it is to have
        new_name: String,
    },
    /// Refuse the account's logins and the keys to its seats, and close what it has left open
    Ban {
        /// The account's name
        name: String,
        /// Hide all that it has written, too. That cannot be undone
        #[arg(long)]
        hide: bool,
    },
    /// Lift a ban
    Unban {
        /// The account's name
        name: String,
    },
    /// Make the account a moderator
    Appoint {
        /// The account's name
        name: String,
    },
    /// Make a moderator an ordinary account again
    Dismiss {
        /// The account's name
        name: String,
    },
    /// Close the account for good. Its name and words stay
    Close {
        /// The account's name
        name: String,
    },
    /// Close the account for good, and take its name and words from every reader and from later backups
    ///
    /// Its games stay, under a neutral name, so that its opponents' records and ratings stand.
    Erase {
        /// The account's name
        name: String,
        /// Do it, though it cannot be undone
        #[arg(long)]
        yes: bool,
    },
}

fn random_password() -> anyhow::Result<(String, Digest)> {
    let password = Password(fresh_key()?.reveal().to_owned());
    let digest = hash_password(&password)?;
    Ok((password.0, digest))
}

impl Account {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let change = |name, command| anyhow::Ok(Order::Change(Name::new(name)?, command));
        let order = match &self.action {
            Action::List => return self.list(out).await,
            Action::Add { name } => {
                let (password, digest) = random_password()?;
                orders::carry_out(&self.data, Order::Add(Name::new(name)?, digest)).await?;
                return Ok(writeln!(out, "{name} is registered, with the password {password}")?);
            }
            Action::Reset { name } => {
                let (password, digest) = random_password()?;
                let order = change(name, AccountCommand::SetPassword(digest))?;
                orders::carry_out(&self.data, order).await?;
                return Ok(writeln!(out, "The password of {name} is now {password}")?);
            }
            Action::Rename { name, new_name } => {
                Order::Rename(Name::new(name)?, Name::new(new_name)?)
            }
            Action::Ban { name, hide: true } => Order::BanAndHide(Name::new(name)?),
            Action::Ban { name, hide: false } => change(name, AccountCommand::Ban)?,
            Action::Unban { name } => change(name, AccountCommand::Unban)?,
            Action::Appoint { name } => change(name, AccountCommand::SetModerator(true))?,
            Action::Dismiss { name } => change(name, AccountCommand::SetModerator(false))?,
            Action::Close { name } => change(name, AccountCommand::Close)?,
            Action::Erase { name, yes: true } => Order::Erase(Name::new(name)?),
            Action::Erase { name, yes: false } => {
                anyhow::bail!("erasing {name} cannot be undone. To do it, add --yes")
            }
        };
        Ok(writeln!(out, "{}", orders::carry_out(&self.data, order).await?)?)
    }

    async fn list(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let overview = Follower::<Overview>::open(&*self.data.read().await?).await?;
        for account in overview.club.accounts.values() {
            let note = if overview.club.revisions.is_account_erased(account.id) {
                "  erased"
            } else if account.is_closed {
                "  closed"
            } else if account.is_banned {
                "  banned"
            } else if account.is_moderator {
                "  moderator"
            } else {
                ""
            };
            writeln!(
                out,
                "{:20}  since {:.10}{note}",
                account.name,
                sentences::time(account.since)
            )?;
        }
        Ok(overview.check_whole()?)
    }
}
