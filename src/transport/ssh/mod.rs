//! SSH, which carries the screen or else lines. It offers no shell, files or forwarding.

mod handler;
mod host_key;
mod session;

pub use host_key::HostKey;
pub use session::serve;
