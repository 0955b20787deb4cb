//! Other programs, and the little of HTTP that the tests need.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use socket2::{Domain, Socket, Type};

use super::{PATIENCE, eventually, postgres};

/// It is killed when it is dropped.
pub struct Program(Child);

impl Program {
    pub fn start(command: &mut Command) -> Program {
        Program(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    pub fn take_stdout(&mut self) -> ChildStdout {
        self.0.stdout.take().unwrap()
    }

    /// Waits for it to succeed.
    pub fn output(mut self) -> String {
        eventually("the program ends", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
        std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn open(address: &str) -> TcpStream {
    let socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket
}

/// Connects from another loopback address, which only Linux allows without setting up.
pub fn open_from(source: [u8; 4], address: &str) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from((source, 0)).into()).unwrap();
    socket.connect(&address.parse::<SocketAddr>().unwrap().into()).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.set_tcp_nodelay(true).unwrap();
    socket.into()
}

/// The status and the body.
pub fn get(address: &str, path: &str) -> (u16, String) {
    let (mut socket, mut response) = (open(address), String::new());
    let request = format!("GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n");
    socket.write_all(request.as_bytes()).unwrap();
    socket.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}

/// The URL of an empty database on the PostgreSQL that `FLIPLOG_TEST_POSTGRES` names.
pub fn new_database() -> String {
    let server = std::env::var("FLIPLOG_TEST_POSTGRES").expect("FLIPLOG_TEST_POSTGRES is not set");
    let name = format!("test_{}", getrandom::u64().unwrap());
    postgres::sql(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"));
    format!("{server}/{name}")
}

/// The paths of a self-signed certificate for 127.0.0.1, and of its key.
pub fn make_certificate(folder: &Path) -> [String; 2] {
    let [certificate, key] =
        ["cert.pem", "key.pem"].map(|it| folder.join(it).display().to_string());
    let made = Command::new("openssl")
        .args("req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(' '))
        .args("-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE".split(' '))
        .args(["-out", &certificate, "-keyout", &key])
        .output();
    assert!(made.unwrap().status.success());
    [certificate, key]
}

/// An SSH client's handler that trusts whichever server answers.
pub struct AnyHostKey;

impl russh::client::Handler for AnyHostKey {
    type Error = russh::Error;

    async fn check_server_key(
        &mut self,
        _: &russh::keys::PublicKeyOrCertificate,
    ) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

/// One value in the text of `/metrics`.
pub fn metric_in(metrics: &str, name: &str) -> u64 {
    let name = format!("{name} ");
    metrics.lines().find_map(|line| line.strip_prefix(&name)?.parse().ok()).unwrap()
}
