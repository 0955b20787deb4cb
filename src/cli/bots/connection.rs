//! One connection to a server, in `style json`.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;
use socket2::{SockRef, TcpKeepalive};

const KEEPALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(15)).with_interval(Duration::from_secs(5));
/// Above the longest log that a server with the usual limits can send.
const MOST_LINE_BYTES: u64 = 64 << 20;
const GREETING_LIMIT: Duration = Duration::from_secs(10);

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn granted(reply: Value) -> anyhow::Result<Value> {
    if reply["ok"] == true {
        return Ok(reply);
    }
    let message = text(&reply["message"]).replace(char::is_control, " ");
    anyhow::bail!("the server says: {message}")
}

pub struct Connection {
    reader: BufReader<TcpStream>,
    /// Events and notices that came before a reply.
    unread: VecDeque<Value>,
}

impl Connection {
    pub fn open(address: &str) -> io::Result<Connection> {
        let socket = TcpStream::connect(address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(GREETING_LIMIT))?;
        SockRef::from(&socket).set_tcp_keepalive(&KEEPALIVE)?;
        let mut connection = Connection { reader: BufReader::new(socket), unread: VecDeque::new() };
        if !connection.line()?.starts_with("fliplog 1 ") {
            return Err(io::Error::other("it does not greet as a fliplog server with room"));
        }
        connection.reader.get_ref().set_read_timeout(None)?;
        connection.ask("style json")?;
        Ok(connection)
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        (&mut self.reader).take(MOST_LINE_BYTES).read_line(&mut line)?;
        if line.ends_with('\n') { Ok(line) } else { Err(io::Error::other("the connection closed")) }
    }

    fn read(&mut self) -> io::Result<Value> {
        Ok(serde_json::from_str(&self.line()?)?)
    }

    /// The next event or notice.
    pub fn next_push(&mut self) -> io::Result<Value> {
        match self.unread.pop_front() {
            Some(push) => Ok(push),
            None => self.read(),
        }
    }

    pub fn forget_pushes(&mut self) {
        self.unread.clear();
    }

    /// Waits for an event or notice, but no longer than `patience`.
    pub fn has_push_within(&mut self, patience: Duration) -> io::Result<bool> {
        if !self.unread.is_empty() {
            return Ok(true);
        }
        self.reader.get_ref().set_read_timeout(Some(patience))?;
        let waited = self.reader.fill_buf().map(drop);
        self.reader.get_ref().set_read_timeout(None)?;
        match waited {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
            waited => waited.map(|()| true),
        }
    }

    /// Sends the line again for as long as the server says to try later.
    pub fn ask(&mut self, line: &str) -> io::Result<Value> {
        loop {
            self.reader.get_ref().write_all(format!("{line}\n").as_bytes())?;
            let reply = loop {
                match self.read()? {
                    reply if reply.get("ok").is_some() => break reply,
                    push => self.unread.push_back(push),
                }
            };
            match reply["retry_ms"].as_u64() {
                Some(wait) if reply["error"] != "not-abandoned" => {
                    std::thread::sleep(Duration::from_millis(wait));
                }
                _ => return Ok(reply),
            }
        }
    }
}
