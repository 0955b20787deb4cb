//! Asks Linux for a TCP connection's round trip, as `ss` does. The socket's own `TCP_INFO` would
//! need `unsafe`. The layouts are those of `linux/inet_diag.h` and `linux/tcp.h`.

use std::io::{Read, Write};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use bytes::{Buf, BufMut};
use socket2::{Domain, Protocol, Socket, Type};

const AF_NETLINK: i32 = 16;
const NETLINK_SOCK_DIAG: i32 = 4;
const SOCK_DIAG_BY_FAMILY: u16 = 20;
const NLM_F_REQUEST: u16 = 1;
const IPPROTO_TCP: u8 = 6;
const INET_DIAG_INFO: u16 = 2;
const REQUEST_BYTES: u32 = 16 + 56;
const ATTRIBUTES_OFFSET: usize = 16 + 72;
/// The least of late, since the smoothed one counts acknowledgements that were delayed on purpose.
const MIN_RTT_OFFSET: usize = 148;

fn request(local: SocketAddr, peer: SocketAddr) -> Vec<u8> {
    let mut out = Vec::new();
    out.put_u32_ne(REQUEST_BYTES);
    [SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST].into_iter().for_each(|field| out.put_u16_ne(field));
    out.put_u64(0);
    let family = i32::from(Domain::for_address(local)) as u8;
    out.put_slice(&[family, IPPROTO_TCP, 1 << (INET_DIAG_INFO - 1), 0]);
    // In any state.
    out.put_u32(u32::MAX);
    [local, peer].into_iter().for_each(|end| out.put_u16(end.port()));
    for end in [local, peer] {
        out.put_u128(match end.ip() {
            IpAddr::V4(ip) => u128::from(ip.to_bits()) << 96,
            IpAddr::V6(ip) => ip.to_bits(),
        });
    }
    // On any interface, and with no cookie.
    out.put_u32(0);
    out.put_u64(u64::MAX);
    out
}

/// None on other systems, and where the server may not ask. It never waits.
pub fn measure(local: SocketAddr, peer: SocketAddr) -> Option<Duration> {
    cfg!(target_os = "linux").then_some(())?;
    let protocol = Some(Protocol::from(NETLINK_SOCK_DIAG));
    let mut kernel = Socket::new(Domain::from(AF_NETLINK), Type::DGRAM, protocol).ok()?;
    kernel.set_nonblocking(true).and_then(|()| kernel.write_all(&request(local, peer))).ok()?;
    let mut reply = [0; 1_024];
    let length = kernel.read(&mut reply).ok()?;
    let mut attributes = reply.get(ATTRIBUTES_OFFSET..length)?;
    loop {
        let (length, kind) = (attributes.try_get_u16_ne().ok()?, attributes.try_get_u16_ne().ok()?);
        let value =
            attributes.split_off(..usize::from(length).next_multiple_of(4).checked_sub(4)?)?;
        if kind == INET_DIAG_INFO {
            let micros = value.get(MIN_RTT_OFFSET..)?.try_get_u32_ne().ok()?;
            return (micros < u32::MAX).then(|| Duration::from_micros(micros.into()));
        }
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
        let (local, nowhere) = (socket.local_addr().unwrap(), "127.0.0.1:1".parse().unwrap());
        assert!(super::measure(local, peer).is_some_and(|it| !it.is_zero()));
        assert_eq!(super::measure(nowhere, peer), None);
    }
}
