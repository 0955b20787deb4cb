//! What the log records. Each kind of stream has its commands, its events, `decide` and `evolve`.

// A module imports only from those above it.
pub mod game;

pub mod revision;

pub mod account;

pub mod learner;

pub mod people;

pub mod tournament;

pub mod moderation;

pub mod reader;
