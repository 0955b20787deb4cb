//! Sockets: accepting them, and turning what terminals really send into lines.

mod certificate;
mod codec;
mod control;
mod link;
mod listener;
mod paced;
mod proxy;
mod shared;
mod ssh;
mod stream;
mod tcp;
mod telnet;
mod telnet_options;
mod terminal;
mod web;
mod websocket;

pub use certificate::Certificate;
#[cfg(any(test, fuzzing))]
pub use codec::{Frame, LineCodec};
pub use control::{ControlClient, ControlListener};
pub use listener::{Listener, Service};
pub use shared::Shared;
pub use ssh::HostKey;
#[cfg(test)]
pub use stream::StreamLink;
