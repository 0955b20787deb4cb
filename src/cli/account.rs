//! `fliplog account`.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, anyhow};

use super::data::{Data, Writable};
use crate::club::AccountCommand;
use crate::game::Name;
use crate::hall::index::{Directory, Index};
use crate::hall::office::clerk::Clerk;
use crate::hall::office::passwords;
use crate::protocol::Password;
use crate::protocol::text::sentences;
use crate::session::fresh_key;

/// List accounts, reset a password, or ban an account, with the server running or not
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
    /// Set a new random password, and print it
    Reset { name: String },
    /// Refuse the account's logins, and the keys to its seats
    Ban { name: String },
    /// Lift a ban
    Unban { name: String },
}

impl Account {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let (name, command, done) = match &self.action {
            Action::List => return self.list(out).await,
            Action::Ban { name } => (name, AccountCommand::Ban, format!("{name} is banned.")),
            Action::Unban { name } => {
                (name, AccountCommand::Unban, format!("{name} is not banned."))
            }
            Action::Reset { name } => {
                let password = Password(fresh_key()?.reveal().to_owned());
                let digest = passwords::hash(&password).context("the system gives no entropy")?;
                let done = format!("The password of {name} is now {}", password.0);
                (name, AccountCommand::SetPassword(digest), done)
            }
        };
        let name = Name::new(name)?;
        // A mistyped folder must not become a new store.
        self.data.read().await?;
        match self.data.write().await? {
            Writable::Server(mut server) => server.rule(&name, &command).await?,
            Writable::Store(store) => {
                let changed =
                    Clerk::new(Arc::clone(&store)).change_account(name, None, command).await;
                store.close().await?;
                changed.map_err(|setback| anyhow!("{setback}"))?;
            }
        }
        Ok(writeln!(out, "{done}")?)
    }

    async fn list(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let index = Index::<Directory>::open(&*self.data.read().await?).await?;
        for account in index.fold.club.accounts.values() {
            let note = if account.is_banned { "  banned" } else { "" };
            writeln!(
                out,
                "{:20}  since {:.10}{note}",
                account.name,
                sentences::time(account.since)
            )?;
        }
        Ok(index.check_whole()?)
    }
}
