//! The telnet options that the screen needs: character mode, the window's size and its type.

use super::telnet::{
    BEGIN_SUBNEGOTIATION, DO, DONT, END_SUBNEGOTIATION, Filtered, IAC, Telnet, WILL, WONT, refusal,
};
use crate::screen::Size;

const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;
const TERMINAL_TYPE: u8 = 24;
const WINDOW_SIZE: u8 = 31;
const IS: u8 = 0;
const SEND: u8 = 1;

pub const OFFER: [u8; 9] = [IAC, WILL, ECHO, IAC, WILL, SUPPRESS_GO_AHEAD, IAC, DO, WINDOW_SIZE];
/// Gives the client its own echo back.
pub const WITHDRAWAL: [u8; 3] = [IAC, WONT, ECHO];

/// What a telnet has sent, apart from its answers to the offer.
#[derive(Default)]
pub struct Received {
    pub keys: Vec<u8>,
    pub size: Option<Size>,
    pub terminal_type: Option<String>,
    /// To be sent back.
    pub answers: Vec<u8>,
}

#[derive(Default)]
pub struct TelnetOptions {
    telnet: Telnet,
    parameters: Vec<u8>,
    /// The answers to ECHO and to SUPPRESS-GO-AHEAD.
    agreed: [Option<bool>; 2],
    /// The client has given its size, or has said that it will not.
    is_size_settled: bool,
    /// The client has agreed to the offer, and so has been asked whether it will give its type.
    was_type_proposed: bool,
    was_type_asked: bool,
    /// The client has given its type, or has said that it will not.
    is_type_settled: bool,
}

impl TelnetOptions {
    pub fn has_agreed(&self) -> bool {
        self.agreed == [Some(true); 2]
    }

    /// Whether it is of no use to wait for more answers.
    pub fn is_settled(&self) -> bool {
        self.agreed.contains(&Some(false))
            || (self.has_agreed() && self.is_size_settled && self.is_type_settled)
    }

    pub fn receive(&mut self, bytes: &[u8], received: &mut Received) {
        for &byte in bytes {
            match self.telnet.filter(byte) {
                Filtered::Nothing => {}
                Filtered::Data(byte) => received.keys.push(byte),
                Filtered::Stray(byte) => {
                    self.parameters.clear();
                    received.keys.push(byte);
                }
                // These are Backspace, Ctrl-C and Ctrl-D.
                Filtered::EraseCharacter => received.keys.push(0x7f),
                Filtered::EraseLine => received.keys.push(0x03),
                Filtered::End => received.keys.push(0x04),
                Filtered::Negotiation(verb, option) => {
                    self.negotiate(verb, option, &mut received.answers);
                }
                Filtered::Parameter(byte) => self.parameters.push(byte),
                Filtered::EndOfParameters => match std::mem::take(&mut self.parameters)[..] {
                    [WINDOW_SIZE, a, b, c, d] => {
                        received.size =
                            Some(Size::new(u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])));
                        self.is_size_settled = true;
                    }
                    [TERMINAL_TYPE, IS, ref name @ ..] => {
                        received.terminal_type = Some(String::from_utf8_lossy(name).into_owned());
                        self.is_type_settled = true;
                    }
                    _ => {}
                },
            }
        }
        if self.has_agreed() && !std::mem::replace(&mut self.was_type_proposed, true) {
            received.answers.extend([IAC, DO, TERMINAL_TYPE]);
        }
    }

    fn negotiate(&mut self, verb: u8, option: u8, answers: &mut Vec<u8>) {
        match (verb, option) {
            (DO | DONT, ECHO) => self.agreed[0] = Some(verb == DO),
            (DO | DONT, SUPPRESS_GO_AHEAD) => self.agreed[1] = Some(verb == DO),
            (WILL | WONT, WINDOW_SIZE) => self.is_size_settled |= verb == WONT,
            (WILL, TERMINAL_TYPE) if !std::mem::replace(&mut self.was_type_asked, true) => answers
                .extend([IAC, BEGIN_SUBNEGOTIATION, TERMINAL_TYPE, SEND, IAC, END_SUBNEGOTIATION]),
            (WILL, TERMINAL_TYPE) => {}
            (WONT, TERMINAL_TYPE) => self.is_type_settled = true,
            _ => {
                if let Some(refusal) = refusal(verb, option) {
                    answers.extend(refusal);
                }
            }
        }
    }
}
