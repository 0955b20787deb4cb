//! rustls in the shape that the driver asks for.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_postgres::Socket;
use tokio_postgres::tls::{self, ChannelBinding, MakeTlsConnect, TlsConnect};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{self, AlertDescription, ClientConfig};

use super::certificate::end_point_digest;

const NOTHING_IN_COMMON: &str = "it has no key, cipher or version of TLS that fliplog can use. Its \
    key must be RSA of 2,048 to 8,192 bits, P-256, P-384 or Ed25519, so reissue a certificate that \
    has a P-521 or RSA-PSS key. To connect in clear text, set sslmode=disable";

/// A connector serves one attempt to connect. The default is for an attempt without TLS.
#[derive(Clone, Default)]
pub struct Connector {
    config: Option<Arc<ClientConfig>>,
    host: String,
    was_used: Arc<AtomicBool>,
}

impl Connector {
    pub fn new(config: ClientConfig) -> Connector {
        Connector { config: Some(Arc::new(config)), ..Connector::default() }
    }

    /// Whether the server offered TLS.
    pub fn was_used(&self) -> bool {
        self.was_used.load(Relaxed)
    }
}

impl MakeTlsConnect<Socket> for Connector {
    type Stream = TlsStream;
    type TlsConnect = Connector;
    type Error = Infallible;

    fn make_tls_connect(&mut self, host: &str) -> Result<Connector, Infallible> {
        Ok(Connector { host: host.to_owned(), ..self.clone() })
    }
}

impl TlsConnect<Socket> for Connector {
    type Stream = TlsStream;
    type Error = io::Error;
    type Future = BoxFuture<'static, io::Result<TlsStream>>;

    fn connect(self, socket: Socket) -> Self::Future {
        self.was_used.store(true, Relaxed);
        Box::pin(async move {
            let invalid = |why: &str| io::Error::new(io::ErrorKind::InvalidData, why);
            let config = self.config.ok_or_else(|| invalid("TLS was not asked for"))?;
            let name =
                ServerName::try_from(self.host).map_err(|_| invalid("the host is no DNS name"))?;
            let connected = TlsConnector::from(config).connect(name, socket).await;
            connected.map(TlsStream).map_err(|error| {
                match error.get_ref().and_then(|it| it.downcast_ref()) {
                    // rustls would call the verifier's own words unexpected.
                    Some(rustls::Error::General(why)) => invalid(why),
                    Some(rustls::Error::AlertReceived(
                        AlertDescription::HandshakeFailure | AlertDescription::ProtocolVersion,
                    )) => invalid(NOTHING_IN_COMMON),
                    _ => error,
                }
            })
        })
    }
}

pub struct TlsStream(tokio_rustls::client::TlsStream<Socket>);

impl tls::TlsStream for TlsStream {
    fn channel_binding(&self) -> ChannelBinding {
        let certificate = self.0.get_ref().1.peer_certificates().and_then(<[_]>::first);
        let digest = certificate.and_then(|der| end_point_digest(der));
        digest.map_or_else(ChannelBinding::none, ChannelBinding::tls_server_end_point)
    }
}

impl AsyncRead for TlsStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

impl AsyncWrite for TlsStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
