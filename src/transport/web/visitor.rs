//! Whose request this is, when a reverse proxy or a browser on this machine has brought it.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Once};

use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode, header};
use parking_lot::Mutex;

use crate::server::limits::{Admission, Peer, Permit};

/// The headers in which proxies name the addresses that a request has come by, the nearest last.
const FORWARDING_HEADERS: [&str; 3] = ["x-forwarded-for", "x-real-ip", "forwarded"];

/// The permit under which a request is served, which a WebSocket takes with it.
pub type HeldPermit = Arc<Mutex<Option<Permit>>>;

#[derive(Debug, PartialEq, thiserror::Error)]
enum BadForwarding {
    #[error("The {0} header does not name an IP address.\n")]
    NoAddress(&'static str),
    #[error("The X-Forwarded-For, X-Real-IP and Forwarded headers name different visitors.\n")]
    Disagreement,
}

/// The request's visitor, with a permit of their own. None if that is the connection's peer.
pub fn admit(
    peer: Peer,
    headers: &HeaderMap,
    admission: &Arc<Admission>,
) -> Result<Option<(Peer, HeldPermit)>, (StatusCode, String)> {
    let visitor = visitor(peer, headers, |address| admission.peer(address))
        .map_err(|bad| (StatusCode::BAD_REQUEST, bad.to_string()))?;
    if visitor == peer {
        return Ok(None);
    }
    if visitor.address == peer.address {
        warn_of_unnamed_visitors();
    }
    match admission.admit(visitor) {
        Ok(permit) => Ok(Some((visitor, Arc::new(Mutex::new(Some(permit)))))),
        Err(why) => Err((StatusCode::SERVICE_UNAVAILABLE, format!("error: {why}.\n"))),
    }
}

fn warn_of_unnamed_visitors() {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        tracing::warn!(
            "a request from this machine asks for another host, and names no other visitor. All such \
             requests share one address's limits and bans. A proxy should set X-Forwarded-For"
        );
    });
}

fn visitor(
    peer: Peer,
    headers: &HeaderMap,
    look_up: impl Fn(IpAddr) -> Peer,
) -> Result<Peer, BadForwarding> {
    if !peer.is_trusted {
        return Ok(peer);
    }
    // A proxy passes on the headers that it does not set, so any one of them may be the visitor's
    // own work. Such a header must neither win trust nor put the blame on another address.
    let mut visitor = peer;
    for name in FORWARDING_HEADERS {
        let Some(named) = named_by(name, headers, &look_up)? else { continue };
        if visitor.is_trusted {
            visitor = named;
        } else if !named.is_trusted && named != visitor {
            return Err(BadForwarding::Disagreement);
        }
    }
    // A page from elsewhere can reach loopback under its own host's name, by DNS rebinding.
    if visitor.address.is_loopback() && !asks_for_this_machine(headers) {
        visitor.is_trusted = false;
    }
    Ok(visitor)
}

/// The nearest address in that header that is not trusted, or else the farthest. What stands before
/// an address that is not trusted was written by that address.
fn named_by(
    name: &'static str,
    headers: &HeaderMap,
    look_up: impl Fn(IpAddr) -> Peer,
) -> Result<Option<Peer>, BadForwarding> {
    let values = headers.get_all(name).into_iter();
    let mut farthest = None;
    for entry in values.flat_map(|value| value.as_bytes().split(|&byte| byte == b',')).rev() {
        let address = str::from_utf8(entry).ok().and_then(address_in);
        let named = look_up(address.ok_or(BadForwarding::NoAddress(name))?);
        if !named.is_trusted {
            return Ok(Some(named));
        }
        farthest = Some(named);
    }
    Ok(farthest)
}

/// Reads `192.0.2.7`, `192.0.2.7:4711`, or RFC 7239's `proto=https;for="[2001:db8::7]"`.
fn address_in(entry: &str) -> Option<IpAddr> {
    let mut pairs = entry.split(';').filter_map(|pair| pair.trim().split_once('='));
    let text = match pairs.find(|(key, _)| key.eq_ignore_ascii_case("for")) {
        Some((_, value)) => value.trim_matches('"'),
        None => entry.trim(),
    };
    let with_port = text.parse::<SocketAddr>().ok().map(|it| it.ip());
    with_port.or_else(|| text.trim_matches(['[', ']']).parse().ok())
}

/// Browsers always send a `Host`. Other programs need not.
fn asks_for_this_machine(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST) else { return true };
    let Ok(authority) = Authority::try_from(host.as_bytes()) else { return false };
    let host = authority.host();
    host.eq_ignore_ascii_case("localhost") || address_in(host).is_some_and(|it| it.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Loopback and 10.0.0.0/8 are trusted.
    fn peer(address: IpAddr) -> Peer {
        let is_trusted = address.is_loopback() || address.to_string().starts_with("10.");
        Peer { address, is_trusted }
    }

    fn visitor_of(from: &str, lines: &'static str) -> Result<(String, bool), BadForwarding> {
        let mut headers = HeaderMap::new();
        for (name, value) in lines.lines().filter_map(|line| line.split_once(": ")) {
            headers.append(name, value.parse().unwrap());
        }
        let found = visitor(peer(from.parse().unwrap()), &headers, peer)?;
        Ok((found.address.to_string(), found.is_trusted))
    }

    #[test]
    fn a_trusted_proxy_names_the_visitor_and_the_visitor_cannot() {
        for lines in [
            "x-forwarded-for: 192.0.2.7",
            "x-forwarded-for: 192.0.2.7:4711",
            "x-forwarded-for: 127.0.0.1, 192.0.2.7",
            "x-forwarded-for: nonsense, 198.51.100.1,192.0.2.7, 10.0.0.1",
            "x-forwarded-for: 198.51.100.1\nx-forwarded-for: 192.0.2.7",
            "x-real-ip: 192.0.2.7",
            "x-real-ip: 192.0.2.7\nx-forwarded-for: 127.0.0.1",
            "x-real-ip: 10.0.0.1\nx-forwarded-for: 192.0.2.7, 10.0.0.1",
            "forwarded: for=\"127.0.0.1, proto=https;For=192.0.2.7",
        ] {
            assert_eq!(visitor_of("127.0.0.1", lines), Ok(("192.0.2.7".into(), false)), "{lines}");
            assert_eq!(visitor_of("203.0.113.9", lines), Ok(("203.0.113.9".into(), false)));
        }
        for lines in ["x-forwarded-for: 2001:db8::7", "forwarded: for=\"[2001:db8::7]:4711\""] {
            assert_eq!(visitor_of("::1", lines), Ok(("2001:db8::7".into(), false)), "{lines}");
        }
        let in_class = "host: club.example\nx-forwarded-for: 10.0.0.9";
        assert_eq!(visitor_of("127.0.0.1", in_class), Ok(("10.0.0.9".into(), true)));
    }

    #[test]
    fn headers_that_name_nobody_or_two_visitors_are_refused() {
        let two = "x-forwarded-for: 198.51.100.1\nx-real-ip: 192.0.2.7";
        assert_eq!(visitor_of("127.0.0.1", two), Err(BadForwarding::Disagreement));
        let nobody = visitor_of("127.0.0.1", "x-forwarded-for: 192.0.2.7, unknown");
        assert_eq!(nobody, Err(BadForwarding::NoAddress("x-forwarded-for")));
    }

    #[test]
    fn loopback_is_trusted_only_under_its_own_name() {
        for (lines, is_trusted) in [
            ("", true),
            ("host: LocalHost:8080", true),
            ("host: 127.0.0.1", true),
            ("host: [::1]:8080", true),
            ("host: other.example", false),
            ("host: 127.0.0.1.other.example:8080", false),
            ("host: 203.0.113.9", false),
            ("host: club.example\nx-forwarded-for: 127.0.0.1", false),
        ] {
            assert_eq!(visitor_of("127.0.0.1", lines), Ok(("127.0.0.1".into(), is_trusted)));
        }
    }
}
