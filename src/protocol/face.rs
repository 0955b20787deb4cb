//! How a club presents itself.

use crate::domain::game::Chat;

#[derive(Clone, Debug, Default)]
pub struct Face {
    pub name: Option<Chat>,
    /// The lines of the club's notice, which are safe to print.
    pub notice: Vec<String>,
    /// Only the operator makes accounts.
    pub is_registration_closed: bool,
}

impl Face {
    /// The first line of every connection. Programs check its first two words, and take the next
    /// line for a reply, so it only points to the notice.
    pub fn greeting(&self) -> String {
        let name = self.name.as_ref().map(|name| format!("{name}. ")).unwrap_or_default();
        let motd = if self.notice.is_empty() { "" } else { "motd | " };
        format!(
            "fliplog 1 {name}Type: {motd}screen | learn | new othello vs bot | play | join NUMBER | help\n"
        )
    }

    /// What the screen and the page are headed with.
    pub fn title(&self) -> &str {
        self.name.as_ref().map_or("fliplog", Chat::as_str)
    }
}
