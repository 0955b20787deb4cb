//! The socket in the data folder, through which a writing subcommand reaches a running server.
//! Only the folder's owner can use it, and TCP offers nothing like it.
//!
//! Each message has a 32-bit length. The server sends its version, and the client its requests,
//! each answered with a value or an error. Both are JSON, but an import goes on with batches of
//! games as they are stored, and ends with an empty message.

mod client;
mod listener;
mod wire;

pub use client::ControlClient;
pub use listener::ControlListener;
