//! The server without its sockets: what stands between a client's line and the store.

// A module imports only from those above it.
pub mod limits;

pub mod projections;

pub mod jobs;

pub mod feed;

pub mod presence;

pub mod games;

mod cluster;

pub mod club;

pub mod commands;

pub mod connection;

mod start;

pub use start::start;
