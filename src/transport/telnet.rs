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
enum State {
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
    state: State,
    /// The client has sent a command, so it is a telnet.
    pub is_spoken: bool,
}

impl Telnet {
    pub fn filter(&mut self, byte: u8) -> Filtered {
        match (std::mem::take(&mut self.state), byte) {
            (State::Data, IAC) => self.expect(State::Command),
            (State::Data, _) | (State::Command, IAC) => Filtered::Data(byte),
            // The options numbered as CR and LF are long obsolete, and a line's end matters more.
            (State::Command, ..END_OF_FILE) | (State::Option { .. }, b'\r' | b'\n') => {
                Filtered::Stray(byte)
            }
            (State::Command, WILL..=DONT) => self.expect(State::Option { verb: byte }),
            (State::Command, BEGIN_SUBNEGOTIATION) => {
                self.expect(State::Subnegotiation { length: 0, is_after_iac: false })
            }
            (State::Command, END_OF_FILE) => self.command(Filtered::End),
            (State::Command, ERASE_CHARACTER) => self.command(Filtered::EraseCharacter),
            (State::Command, ERASE_LINE | INTERRUPT) => self.command(Filtered::EraseLine),
            (State::Option { verb }, _) => self.command(Filtered::Negotiation(verb, byte)),
            (State::Command, _) => self.command(Filtered::Nothing),
            (State::Subnegotiation { is_after_iac: true, .. }, END_SUBNEGOTIATION) => {
                self.command(Filtered::EndOfParameters)
            }
            (State::Subnegotiation { length: MOST_SUBNEGOTIATION_BYTES, .. }, _) => {
                Filtered::Stray(byte)
            }
            (State::Subnegotiation { length, is_after_iac }, _) => {
                let is_after_iac = byte == IAC && !is_after_iac;
                self.state = State::Subnegotiation { length: length + 1, is_after_iac };
                if is_after_iac { Filtered::Nothing } else { Filtered::Parameter(byte) }
            }
        }
    }

    fn expect(&mut self, state: State) -> Filtered {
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
