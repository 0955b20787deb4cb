//! From a parsed command to its reply, with a file for each family. `handle` is the one way in.

mod accounts;
mod agenda;
mod analysis;
mod board_input;
mod chat;
mod client;
mod dispatch;
mod exercise;
mod follow;
mod history;
mod in_view;
mod invitations;
mod job;
mod joined_games;
mod learning;
mod lists;
mod moderation;
mod new_games;
mod own_account;
mod play;
mod positions;
mod progress;
mod reading;
mod replay;
mod restraints;
mod review;
mod searches;
mod seats;
mod services;
mod session;
mod step;
mod tournaments;
mod whom;

pub use accounts::{become_new_guest, log_in};
pub use agenda::changed as agenda_notice;
pub use analysis::takes_values;
pub use client::Client;
pub use dispatch::handle;
pub use job::{stop_for_game, stop_jobs};
pub use reading::{filter_message, reader};
pub use replay::play_on;
pub use restraints::{check_is_let_in, look_for_ban};
pub use review::take_review;
pub use services::Services;
pub use step::{Continuation, Handled, Step, Timing};

#[cfg(test)]
mod tests;
