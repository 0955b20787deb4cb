//! Takes telnet's commands out of the input.

pub const IAC: u8 = 0xff;
pub const DONT: u8 = 0xfe;
pub const DO: u8 = 0xfd;
pub const WONT: u8 = 0xfc;
pub const WILL: u8 = 0xfb;
pub const BEGIN_SUBNEGOTIATION: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const INTERRUPT: u8 = 0xf4;
pub const END_SUBNEGOTIATION: u8 = 0xf0;
const END_OF_FILE: u8 = 0xec;

const MOST_SUBNEGOTIATION_BYTES: u16 = 512;

/// What a byte comes to.
#[derive(Debug, PartialEq, Eq)]
pub enum Filtered {
    Nothing,
    Data(u8),
    /// An `ff` that began no command, as netcat sends it, and then this byte of data.
    Stray(u8),
    /// A verb and an option.
    Negotiation(u8, u8),
    /// A byte of a subnegotiation, the first being its option.
    Parameter(u8),
    EndOfParameters,
    EraseCharacter,
    EraseLine,
    End,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ParserState {
    #[default]
    Data,
    Command,
    Option {
        verb: u8,
    },
    Subnegotiation {
        length: u16,
        is_after_iac: bool,
    },
}

#[derive(Default)]
pub struct Telnet {
    state: ParserState,
    /// The client has sent a command, so it is a telnet.
    pub is_spoken: bool,
}

impl Telnet {
    pub fn filter(&mut self, byte: u8) -> Filtered {
        match (std::mem::take(&mut self.state), byte) {
            (ParserState::Data, IAC) => self.expect(ParserState::Command),
            (ParserState::Data, _) | (ParserState::Command, IAC) => Filtered::Data(byte),
            // The options numbered as CR and LF are long obsolete, and a line's end matters more.
            (ParserState::Command, ..END_OF_FILE) | (ParserState::Option { .. }, b'\r' | b'\n') => {
                Filtered::Stray(byte)
            }
            (ParserState::Command, WILL..=DONT) => self.expect(ParserState::Option { verb: byte }),
            (ParserState::Command, BEGIN_SUBNEGOTIATION) => {
                self.expect(ParserState::Subnegotiation { length: 0, is_after_iac: false })
            }
            (ParserState::Command, END_OF_FILE) => self.command(Filtered::End),
            (ParserState::Command, ERASE_CHARACTER) => self.command(Filtered::EraseCharacter),
            (ParserState::Command, ERASE_LINE | INTERRUPT) => self.command(Filtered::EraseLine),
            (ParserState::Option { verb }, _) => self.command(Filtered::Negotiation(verb, byte)),
            (ParserState::Command, _) => self.command(Filtered::Nothing),
            (ParserState::Subnegotiation { is_after_iac: true, .. }, END_SUBNEGOTIATION) => {
                self.command(Filtered::EndOfParameters)
            }
            (ParserState::Subnegotiation { length: MOST_SUBNEGOTIATION_BYTES, .. }, _) => {
                Filtered::Stray(byte)
            }
            (ParserState::Subnegotiation { length, is_after_iac }, _) => {
                let is_after_iac = byte == IAC && !is_after_iac;
                self.state = ParserState::Subnegotiation { length: length + 1, is_after_iac };
                if is_after_iac { Filtered::Nothing } else { Filtered::Parameter(byte) }
            }
        }
    }

    fn expect(&mut self, state: ParserState) -> Filtered {
        self.state = state;
        Filtered::Nothing
    }

    fn command(&mut self, effect: Filtered) -> Filtered {
        self.is_spoken = true;
        effect
    }
}

/// The answer that turns a request down, if it is one. It must be sent at once: after Ctrl-C, telnet
/// drops all output until it is.
pub fn refusal(verb: u8, option: u8) -> Option<[u8; 3]> {
    match verb {
        DO => Some([IAC, WONT, option]),
        WILL => Some([IAC, DONT, option]),
        _ => None,
    }
}
