//! A client's end of each way in to the server.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use russh::client;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::harness::AnyHostKey;
use crate::peer::{Kind, Peer};

const READ_BYTES: usize = 4_096;

pub trait Duplex: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Duplex for S {}

#[derive(Clone, Copy)]
pub enum Transport {
    Tcp,
    Tls,
    WebSocket,
    Ssh,
}

pub enum Socket {
    Plain(TcpStream),
    Tls(Box<dyn Duplex>),
    Web(Box<WebSocketStream<TcpStream>>),
    Ssh { channel: Box<dyn Duplex>, _session: client::Handle<AnyHostKey> },
}

/// A server on `data` whose clients come in by that transport.
pub fn start_server(transport: Transport, data: &Path) -> Peer {
    let [certificate, key, games] =
        ["cert.pem", "key.pem", "games"].map(|name| data.join(name).display().to_string());
    let any_port = "127.0.0.1:0";
    let flags = match transport {
        Transport::Tcp => vec![],
        Transport::Tls => {
            make_certificate(&certificate, &key);
            vec!["--tls-listen", any_port, "--tls-cert", &certificate, "--tls-key", &key]
        }
        Transport::WebSocket => vec!["--http", any_port],
        Transport::Ssh => vec!["--ssh", any_port],
    };
    let mut peer = Peer::start(Kind::Fliplog, games.as_ref(), &flags);
    peer.transport = transport;
    peer.certificate = certificate;
    peer
}

fn make_certificate(certificate: &str, key: &str) {
    let made = Command::new("openssl")
        .args("req -x509 -newkey ed25519 -nodes -subj /CN=localhost".split(' '))
        .args("-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE".split(' '))
        .args(["-out", certificate, "-keyout", key])
        .output();
    assert!(made.expect("openssl is not installed").status.success());
}

impl Socket {
    pub async fn connect(peer: &Peer) -> Socket {
        let address = match peer.transport {
            Transport::Tcp => Some(peer.address),
            Transport::Tls => peer.tls,
            Transport::WebSocket => peer.http,
            Transport::Ssh => peer.ssh,
        };
        let socket = TcpStream::connect(address.unwrap()).await.unwrap();
        socket.set_nodelay(true).unwrap();
        match peer.transport {
            Transport::Tcp => Socket::Plain(socket),
            Transport::Tls => {
                let mut roots = RootCertStore::empty();
                roots.add(CertificateDer::from_pem_file(&peer.certificate).unwrap()).unwrap();
                #[allow(deprecated, reason = "there is only one provider, the server's own")]
                let config =
                    ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
                let connector = TlsConnector::from(Arc::new(config));
                let stream = connector.connect("localhost".try_into().unwrap(), socket).await;
                Socket::Tls(Box::new(stream.unwrap()))
            }
            Transport::WebSocket => {
                let config = Some(WebSocketConfig::default().read_buffer_size(READ_BYTES));
                let opened = tokio_tungstenite::client_async_with_config(
                    "ws://localhost/ws",
                    socket,
                    config,
                );
                Socket::Web(Box::new(opened.await.unwrap().0))
            }
            Transport::Ssh => {
                let mut session =
                    client::connect_stream(Arc::default(), socket, AnyHostKey).await.unwrap();
                assert!(session.authenticate_none("guest").await.unwrap().success());
                let channel = session.channel_open_session().await.unwrap();
                channel.request_shell(false).await.unwrap();
                Socket::Ssh { channel: Box::new(channel.into_stream()), _session: session }
            }
        }
    }

    pub async fn send(&mut self, bytes: &[u8]) {
        match self {
            Socket::Plain(socket) => socket.write_all(bytes).await.unwrap(),
            Socket::Tls(stream) | Socket::Ssh { channel: stream, .. } => {
                stream.write_all(bytes).await.unwrap();
                stream.flush().await.unwrap();
            }
            Socket::Web(socket) => {
                socket.send(str::from_utf8(bytes).unwrap().into()).await.unwrap();
            }
        }
    }

    /// Adds what comes next to `lines`.
    pub async fn receive(&mut self, lines: &mut Vec<u8>) {
        lines.reserve(READ_BYTES);
        let length = match self {
            Socket::Plain(socket) => socket.read_buf(lines).await.unwrap(),
            Socket::Tls(stream) | Socket::Ssh { channel: stream, .. } => {
                stream.read_buf(lines).await.unwrap()
            }
            Socket::Web(socket) => {
                let line = socket.next().await.expect("the server closed").unwrap().into_data();
                lines.extend_from_slice(&line);
                lines.push(b'\n');
                line.len() + 1
            }
        };
        assert!(length > 0, "the server closed");
    }
}
