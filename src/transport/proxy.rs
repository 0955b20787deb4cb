//! The PROXY protocol, versions 1 and 2, by which a balancer names the real client.

use std::io;
use std::net::IpAddr;

use ppp::{v1, v2};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const LONGEST_TEXT_HEADER: usize = 107;
const BINARY_PREFIX_BYTES: usize = 16;
const LONGEST_BINARY_HEADER: usize = 4_096;
/// Version 2, and the command by which a balancer speaks for itself.
const LOCAL: u8 = 0x20;

/// Whether the first bytes can only be a header. No method of HTTP/1.1 begins so.
pub async fn begins_with_header(socket: &TcpStream) -> io::Result<bool> {
    let mut first = [0; 2];
    socket.peek(&mut first).await?;
    Ok(matches!(&first, b"PR" | [b'\r', _]))
}

/// Reads the header and no byte more. None if it names no client, as in a health check.
pub async fn read_header(socket: &mut TcpStream) -> io::Result<Option<IpAddr>> {
    let missing = || io::Error::other("it sent no PROXY header");
    let mut header = vec![0; 5];
    socket.read_exact(&mut header).await?;
    if header == b"PROXY" {
        while !header.ends_with(b"\n") && header.len() < LONGEST_TEXT_HEADER {
            header.push(socket.read_u8().await?);
        }
        return Ok(match v1::Header::try_from(&header[..]).map_err(|_| missing())?.addresses {
            v1::Addresses::Tcp4(both) => Some(both.source_address.into()),
            v1::Addresses::Tcp6(both) => Some(both.source_address.into()),
            v1::Addresses::Unknown => None,
        });
    } else if !v2::PROTOCOL_PREFIX.starts_with(&header) {
        return Err(missing());
    }
    header.resize(BINARY_PREFIX_BYTES, 0);
    socket.read_exact(&mut header[5..]).await?;
    let length = BINARY_PREFIX_BYTES + usize::from(u16::from_be_bytes([header[14], header[15]]));
    if length > LONGEST_BINARY_HEADER {
        return Err(missing());
    }
    header.resize(length, 0);
    socket.read_exact(&mut header[BINARY_PREFIX_BYTES..]).await?;
    // The rest of such a header is to be ignored, and need not hold the addresses that it names.
    if header.strip_prefix(v2::PROTOCOL_PREFIX).is_some_and(|rest| rest.starts_with(&[LOCAL])) {
        return Ok(None);
    }
    let header = v2::Header::try_from(&header[..]).map_err(|_| missing())?;
    Ok(match (header.command, header.addresses) {
        (v2::Command::Proxy, v2::Addresses::IPv4(both)) => Some(both.source_address.into()),
        (v2::Command::Proxy, v2::Addresses::IPv6(both)) => Some(both.source_address.into()),
        _ => None,
    })
}
