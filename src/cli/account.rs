//! `fliplog account`.

use std::io::Write;
use std::sync::Arc;

use super::data::{Data, Writable};
use crate::domain::account::AccountCommand;
use crate::domain::game::Name;
use crate::protocol::Password;
use crate::protocol::text::sentences;
use crate::runtime::{Supervisor, fresh_key};
use crate::server::club::{Accounts, ClubWriter, hash_password};
use crate::server::projections::{Follower, Overview, Projector};

/// List accounts, or reset, ban, close or appoint one, with the server running or not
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
    /// Make the account a moderator
    Appoint { name: String },
    /// Make it an ordinary account again
    Dismiss { name: String },
    /// Close it for good. The log keeps all that it has stored
    Close { name: String },
}

impl Account {
    pub async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let (name, command, done) = match &self.action {
            Action::List => return self.list(out).await,
            Action::Ban { name } => (name, AccountCommand::Ban, format!("{name} is banned.")),
            Action::Unban { name } => {
                (name, AccountCommand::Unban, format!("{name} is not banned."))
            }
            Action::Appoint { name } => {
                (name, AccountCommand::SetModerator(true), format!("{name} is a moderator."))
            }
            Action::Dismiss { name } => {
                (name, AccountCommand::SetModerator(false), format!("{name} is no moderator."))
            }
            Action::Close { name } => {
                (name, AccountCommand::Close, format!("The account of {name} is closed."))
            }
            Action::Reset { name } => {
                let password = Password(fresh_key()?.reveal().to_owned());
                let digest = hash_password(&password)?;
                let done = format!("The password of {name} is now {}", password.0);
                (name, AccountCommand::SetPassword(digest), done)
            }
        };
        let name = Name::new(name)?;
        // A mistyped folder must not become a new store.
        self.data.read().await?;
        match self.data.write().await? {
            Writable::Server(mut server) => server.change_account(&name, &command).await?,
            Writable::Store(store) => {
                let mut tasks = Supervisor::default();
                let writer = ClubWriter::new(
                    Arc::clone(&store),
                    Projector::start(Arc::clone(&store), &mut tasks),
                );
                let changed = Accounts::new(writer).change(&name, None, command).await;
                store.close().await?;
                changed?;
            }
        }
        Ok(writeln!(out, "{done}")?)
    }

    async fn list(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let overview = Follower::<Overview>::open(&*self.data.read().await?).await?;
        for account in overview.club.accounts.values() {
            let note = if account.is_closed {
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
