//! The least that a durable server must do: the same reads, writes and syncs, with replies of the same
//! length, but no parsing, rules or events. It shows what the kernel, the disk and the client allow.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use tokio::io::AsyncReadExt;
use tokio::net::tcp::OwnedWriteHalf;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};

pub const FLAG: &str = "--serve-floor";

const MOVED: &str = "{\"event\":\"moved\",\"game\":1000,\"seq\":30,\"at\":1798192601000,\"seat\":\"black\",\"move\":\"f5\"}\n";
const TURN_BYTES: usize = 200;
const BYTES_A_MOVE: usize = 21;
/// It is written ahead, as the log is, and then written over and over.
const FILE_BYTES: u64 = 16 << 20;

/// How many lines to store, and whom to tell.
type Waiter = (usize, oneshot::Sender<()>);
type Socket = Arc<OwnedWriteHalf>;
/// By connection, which is also the number of its games.
type Opponents = Mutex<HashMap<u64, (Socket, Option<Socket>)>>;

pub fn serve(folder: &Path) {
    let file = File::create(folder.join("log")).unwrap();
    for at in (0..FILE_BYTES).step_by(4_096) {
        file.write_all_at(&[0; 4_096], at).unwrap();
    }
    file.sync_all().unwrap();
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.max_io_events_per_tick(32).event_interval(255).global_queue_interval(8);
    builder.enable_all().build().unwrap().block_on(async {
        let (to_store, asked) = mpsc::unbounded_channel();
        tokio::spawn(gather(asked, file));
        let (listener, opponents) = (listen(), Arc::<Opponents>::default());
        for number in 1.. {
            let (socket, _) = listener.accept().await.unwrap();
            tokio::spawn(converse(socket, number, Arc::clone(&opponents), to_store.clone()));
        }
    });
}

pub fn listen() -> TcpListener {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(4_096).unwrap();
    println!("listening on {}", listener.local_addr().unwrap());
    listener
}

/// Hands the writer all that has come in one turn of the event loop.
async fn gather(mut asked: mpsc::UnboundedReceiver<Waiter>, file: File) {
    let ((to_writer, batches), (synced, mut done)) =
        (std::sync::mpsc::channel::<Vec<Waiter>>(), mpsc::unbounded_channel());
    std::thread::spawn(move || {
        let mut at = 0;
        while let Ok(mut batch) = batches.recv() {
            batch.extend(batches.try_iter().flatten());
            let bytes = vec![1; BYTES_A_MOVE * batch.iter().map(|it| it.0).sum::<usize>()];
            file.write_all_at(&bytes, at).and_then(|()| file.sync_data()).unwrap();
            at = (at + bytes.len() as u64) % FILE_BYTES;
            synced.send(batch).unwrap();
        }
    });
    tokio::spawn(async move {
        while let Some(batch) = done.recv().await {
            for (_, waiter) in batch {
                let _ = waiter.send(());
            }
        }
    });
    loop {
        let mut batch = Vec::new();
        asked.recv_many(&mut batch, usize::MAX).await;
        to_writer.send(batch).unwrap();
    }
}

async fn converse(
    socket: TcpStream,
    number: u64,
    opponents: Arc<Opponents>,
    to_store: mpsc::UnboundedSender<Waiter>,
) {
    socket.set_nodelay(true).unwrap();
    let ((mut from, own), mut buffer) = (socket.into_split(), [0; 2_048]);
    let own = Arc::new(own);
    opponents.lock().unwrap().insert(number, (Arc::clone(&own), None));
    let replies = format!("{MOVED}{{\"ok\":true,\"game\":{number},\"seq\":30}}\n");
    let news = format!("{MOVED}{:TURN_BYTES$}\n", "");
    while let Ok(length @ 1..) = from.read(&mut buffer).await {
        let (lines, (stored, is_stored)) =
            (memchr::memchr_iter(b'\n', &buffer[..length]).count(), oneshot::channel());
        to_store.send((lines, stored)).unwrap();
        is_stored.await.unwrap();
        let mut opponents = opponents.lock().unwrap();
        // The load waits for its replies, so a socket always has room.
        let _ = own.try_write(replies.repeat(lines).as_bytes());
        if let Some(host) = buffer[..length].strip_prefix(b"join ") {
            let host = opponents.get_mut(&str::from_utf8(host).unwrap().trim().parse().unwrap());
            let (host, joiner) = host.unwrap();
            let host = Arc::clone(host);
            *joiner = Some(Arc::clone(&own));
            opponents.insert(number, (Arc::clone(&own), Some(host)));
        } else if let (Some(opponent), 3) = (&opponents[&number].1, length) {
            let _ = opponent.try_write(news.as_bytes());
        }
    }
}
