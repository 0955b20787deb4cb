//! What the operator orders with a subcommand. It is carried out alike by a running server and by the
//! subcommand itself.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::accounts::Accounts;
use super::moderators::log_measure;
use super::revisor::Revisor;
use super::writer::ClubWriter;
use crate::domain::account::{AccountCommand, Digest};
use crate::domain::game::{Chat, Name, Person};
use crate::domain::moderation::Measure;
use crate::protocol::Failure;
use crate::runtime::fresh_key;

#[derive(Serialize, Deserialize)]
pub enum Order {
    Add(Name, Digest),
    Change(Name, AccountCommand),
    BanAndHide(Name),
    Rename(Name, Name),
    Erase(Name),
    Announce(Chat),
}

pub struct Operator {
    writer: Arc<ClubWriter>,
    accounts: Accounts,
    revisor: Revisor,
}

impl Operator {
    pub fn new(writer: Arc<ClubWriter>) -> Operator {
        let revisor = Revisor { writer: Arc::clone(&writer) };
        Operator { accounts: Accounts::new(Arc::clone(&writer)), revisor, writer }
    }

    /// Gives a sentence that says what was done. It holds no secret, and no name that was erased.
    pub async fn carry_out(&self, order: Order) -> Result<String, Failure> {
        Ok(match order {
            Order::Add(name, password) => {
                if let Some(account) = self.accounts.find(&name).await? {
                    return Err(Failure::not_allowed(format_args!(
                        "That name is taken, by the account {}.",
                        account.name
                    )));
                }
                let name = name.with_person(Some(Person::of_token(&fresh_key()?)));
                self.accounts.register(&name, password).await?;
                format!("{name} is registered.")
            }
            Order::Change(name, command) => {
                let name = self.accounts.change(&name, None, command.clone()).await?.name;
                changed(&name, &command)
            }
            Order::BanAndHide(name) => {
                let name = self.accounts.change(&name, None, AccountCommand::Ban).await?.name;
                self.revisor.hide_words(&name).await?;
                format!("{name} is banned, and all that they have written is hidden.")
            }
            Order::Rename(name, to) => {
                self.revisor.rename(&name, &to).await?;
                format!("{name} is now called {to}.")
            }
            Order::Erase(name) => {
                let neutral = self.revisor.erase(&name, &self.accounts).await?;
                format!("The account is erased. Its games stay, under the name {neutral}.")
            }
            Order::Announce(text) => {
                log_measure(&self.writer, &Name::operator(), Measure::Announce { text }).await?;
                "It is announced to all who are connected.".to_owned()
            }
        })
    }
}

fn changed(name: &Name, command: &AccountCommand) -> String {
    match command {
        AccountCommand::Ban => format!("{name} is banned."),
        AccountCommand::Unban => format!("{name} is not banned."),
        AccountCommand::SetModerator(true) => format!("{name} is a moderator."),
        AccountCommand::SetModerator(false) => format!("{name} is no moderator."),
        AccountCommand::Close => format!("The account of {name} is closed."),
        AccountCommand::SetPassword(_) => format!("The password of {name} is reset."),
        _ => format!("The account of {name} is changed."),
    }
}
