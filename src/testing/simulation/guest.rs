//! A guest who comes back as the same person, by a token.

use super::connection::{Connection, Mishap};
use crate::domain::game::{Key, Person};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guest {
    /// Other guests may have the same one.
    pub name: &'static str,
    /// The token is made of this letter, which no other guest has.
    pub letter: char,
}

impl Guest {
    fn token(self) -> String {
        self.letter.to_string().repeat(20)
    }

    pub fn person(self) -> Person {
        Person::of_token(&Key::new(&self.token()).unwrap())
    }

    /// What is typed to mean this guest and no namesake.
    pub fn handle(self) -> String {
        format!("{}#{}", self.name, self.person())
    }

    pub fn login_line(self) -> String {
        format!("relogin guest {}", self.token())
    }

    /// False for a guest who is banned, and so is refused the name.
    pub async fn come_back(self, connection: &mut Connection<'_>) -> Result<bool, Mishap> {
        connection.request(&self.login_line(), &[]).await?.ok_or(Mishap::Disconnected)?;
        connection
            .request(&format!("name {}", self.name), &["banned"])
            .await
            .map(|reply| reply.is_some())
    }
}
