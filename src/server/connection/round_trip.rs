//! Asks Linux for a TCP connection's round trip, as `ss` does: through `sock_diag`, which finds a
//! connection by its two addresses.

use std::net::SocketAddr;
use std::time::Duration;

/// The shortest recent round trip. The kernel's smoothed one would count acknowledgements that were
/// delayed on purpose. None where the server may not ask the kernel. It never waits.
#[cfg(target_os = "linux")]
pub fn measure(local: SocketAddr, peer: SocketAddr) -> Option<Duration> {
    let micros = sock_diag::tcp_info(local, peer)?.min_rtt;
    let has_sample = micros != u32::MAX;
    has_sample.then(|| Duration::from_micros(micros.into()))
}

/// Other systems have no `sock_diag`.
#[cfg(not(target_os = "linux"))]
pub fn measure(_local: SocketAddr, _peer: SocketAddr) -> Option<Duration> {
    None
}

#[cfg(target_os = "linux")]
mod sock_diag {
    use std::io::{self, Read, Write};
    use std::net::SocketAddr;

    use netlink_packet_core::{NLM_F_REQUEST, NetlinkMessage, NetlinkPayload};
    use netlink_packet_sock_diag::inet::nlas::{Nla, TcpInfo};
    use netlink_packet_sock_diag::inet::{ExtensionFlags, InetRequest, SocketId, StateFlags};
    use netlink_packet_sock_diag::{AF_INET, AF_INET6, AF_NETLINK, IPPROTO_TCP, SockDiagMessage};
    use socket2::{Domain, Protocol, Socket, Type};

    const NETLINK_SOCK_DIAG: i32 = 4;
    const ANY_INTERFACE: u32 = 0;
    const NO_COOKIE: [u8; 8] = [0xff; 8];
    const MOST_REPLY_BYTES: usize = 1_024;

    pub fn tcp_info(local: SocketAddr, peer: SocketAddr) -> Option<TcpInfo> {
        let reply = ask_kernel(&request(local, peer)).ok()?;
        let payload = NetlinkMessage::deserialize(&reply).ok()?.payload;
        let NetlinkPayload::InnerMessage(SockDiagMessage::InetResponse(response)) = payload else {
            return None;
        };
        response.nlas.into_iter().find_map(|attribute| match attribute {
            Nla::TcpInfo(info) => Some(info),
            _ => None,
        })
    }

    fn request(local: SocketAddr, peer: SocketAddr) -> Vec<u8> {
        let mut message = NetlinkMessage::from(SockDiagMessage::InetRequest(InetRequest {
            family: if local.is_ipv4() { AF_INET } else { AF_INET6 },
            protocol: IPPROTO_TCP,
            extensions: ExtensionFlags::INFO,
            states: StateFlags::all(),
            socket_id: SocketId {
                source_port: local.port(),
                destination_port: peer.port(),
                source_address: local.ip(),
                destination_address: peer.ip(),
                interface_id: ANY_INTERFACE,
                cookie: NO_COOKIE,
            },
        }));
        message.header.flags = NLM_F_REQUEST;
        message.finalize();
        let mut bytes = vec![0; message.buffer_len()];
        message.serialize(&mut bytes);
        bytes
    }

    /// The kernel has queued its reply by the time that the write returns.
    fn ask_kernel(request: &[u8]) -> io::Result<Vec<u8>> {
        let domain = Domain::from(i32::from(AF_NETLINK));
        let protocol = Protocol::from(NETLINK_SOCK_DIAG);
        let mut kernel = Socket::new(domain, Type::DGRAM.nonblocking(), Some(protocol))?;
        kernel.write_all(request)?;
        let mut reply = vec![0; MOST_REPLY_BYTES];
        let length = kernel.read(&mut reply)?;
        reply.truncate(length);
        Ok(reply)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    #[test]
    fn the_kernel_knows_an_open_connection_and_no_other() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (socket, peer) = listener.accept().unwrap();
        let local = socket.local_addr().unwrap();
        assert!(super::measure(local, peer).is_some_and(|it| !it.is_zero()));
        assert_eq!(super::measure(peer, peer), None);
    }
}
