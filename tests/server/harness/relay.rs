//! Stands between a server and its database, and loses what it is told to.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

#[derive(Default)]
pub struct Mischief {
    /// The next time that a write is acknowledged, the connection is cut instead.
    pub cuts_a_commit: AtomicBool,
    pub drops_notifications: AtomicBool,
    pub dropped: AtomicUsize,
}

/// Gives the port to connect to. It reads the database's messages, so there must be no TLS.
pub fn relay(database_port: u16, mischief: &Arc<Mischief>) -> u16 {
    let (listener, mischief) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::clone(mischief));
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let database = TcpStream::connect(("127.0.0.1", database_port)).unwrap();
            for socket in [&client, &database] {
                socket.set_nodelay(true).unwrap();
            }
            let (mut from, mut to) = (client.try_clone().unwrap(), database.try_clone().unwrap());
            let (is_writer, mischief) = (Arc::new(AtomicBool::new(false)), Arc::clone(&mischief));
            let has_inserted = Arc::clone(&is_writer);
            std::thread::spawn(move || {
                let mut bytes = [0; 65_536];
                while let Ok(length @ 1..) = from.read(&mut bytes) {
                    if memchr::memmem::find(&bytes[..length], b"INSERT INTO fliplog.appends")
                        .is_some()
                    {
                        is_writer.store(true, Ordering::SeqCst);
                    }
                    let _ = to.write_all(&bytes[..length]);
                }
                to.shutdown(Shutdown::Both)
            });
            std::thread::spawn(move || {
                let _ = pass_answers(&database, &client, &has_inserted, &mischief);
                client.shutdown(Shutdown::Both)
            });
        }
    });
    port
}

fn pass_answers(
    mut database: &TcpStream,
    mut client: &TcpStream,
    is_writer: &AtomicBool,
    mischief: &Mischief,
) -> std::io::Result<()> {
    loop {
        let mut message = vec![0; 5];
        database.read_exact(&mut message)?;
        message.resize(1 + u32::from_be_bytes(message[1..].try_into().unwrap()) as usize, 0);
        database.read_exact(&mut message[5..])?;
        match message[0] {
            b'A' if mischief.drops_notifications.load(Ordering::SeqCst) => {
                mischief.dropped.fetch_add(1, Ordering::SeqCst);
            }
            b'Z' if is_writer.load(Ordering::SeqCst)
                && mischief.cuts_a_commit.swap(false, Ordering::SeqCst) =>
            {
                return Ok(());
            }
            _ => client.write_all(&message)?,
        }
    }
}
