//! From a line to a command. `table` has every command, with the function that reads its arguments.

mod club;
mod guess;
mod learning;
mod line;
mod logged_games;
mod new;
mod play;
mod search;
mod secret;
mod shorthand;
mod study;
mod table;
#[cfg(test)]
mod tests;
mod tournament;
mod words;

pub use line::{is_http, parse};
pub use secret::secret_start;
