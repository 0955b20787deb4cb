//! From a parsed command to its reply, with a file for each family. `dispatch` is the one way in.

mod accounts;
mod chat;
mod client;
mod dispatch;
mod follow;
mod history;
mod invitations;
mod joined_games;
mod lists;
mod moderation;
mod new_games;
mod play;
mod positions;
mod reading;
mod replay;
mod review;
mod searches;
mod seats;
mod session;
mod step;
mod tournaments;

pub use accounts::log_in;
pub use client::{Client, Services};
pub use dispatch::dispatch;
pub use reading::{filter_message, reader};
pub use replay::play_on;
pub use step::{Continuation, Handled, Step, Timing};
