//! Wakes watchers a few at a time, between other work. So a game with a crowd delays no other, and
//! on a busy server each watcher gets several events in one write.

use tokio::sync::mpsc;

use super::{Client, Mail};

const WOKEN_A_TURN: usize = 4;

/// Its queue holds a client once at most, and only while that client has mail.
pub struct Crier(mpsc::UnboundedSender<Client>);

impl Crier {
    /// Gives the crier and its work, which ends when it is dropped.
    pub fn new() -> (Crier, impl Future<Output = ()>) {
        let (crier, mut queue) = mpsc::unbounded_channel::<Client>();
        let work = async move {
            let mut clients = Vec::new();
            while queue.recv_many(&mut clients, WOKEN_A_TURN).await > 0 {
                clients.drain(..).for_each(|client| client.ring());
                tokio::task::yield_now().await;
            }
        };
        (Crier(crier), work)
    }

    pub fn post(&self, client: &Client, mail: Mail) {
        if client.post_quietly(mail) {
            let _ = self.0.send(client.clone());
        }
    }
}
