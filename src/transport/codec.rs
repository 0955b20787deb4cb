//! The line codec: telnet, editing keys and line endings in, and the client's own ending out.

use std::io;

use bytes::{Buf, BufMut, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use super::telnet::{Filtered, Telnet, refusal};
use crate::formats::encoding::{self, Sniffed};
use crate::formats::lines::{LineSplitter, TextLine};
use crate::server::connection::Input;

const END_OF_TRANSMISSION: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const KILL_LINE: u8 = 0x15;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Input(Input),
    /// To be sent back before any other output.
    TelnetAnswer([u8; 3]),
}

/// How far into an escape sequence, such as an arrow key's, the input is.
#[derive(Clone, Copy, Default)]
enum Escape {
    #[default]
    Outside,
    Begun,
    Parameters,
}

#[derive(Default)]
pub struct LineCodec {
    encoding: Sniffed,
    /// UTF-16 input, as UTF-8.
    transcoded: BytesMut,
    telnet: Telnet,
    escape: Escape,
    splitter: LineSplitter,
    /// None until the first line has ended.
    first_ending: Option<u8>,
    must_use_line_feeds: bool,
    has_ended: bool,
}

impl LineCodec {
    pub fn use_line_feeds(&mut self) {
        self.must_use_line_feeds = true;
    }

    /// Whether output goes out as it is, with no CR before each LF.
    pub fn sends_line_feeds(&self) -> bool {
        self.must_use_line_feeds || (self.first_ending == Some(b'\n') && !self.telnet.is_spoken)
    }

    fn scan(&mut self, input: &mut BytesMut) -> Option<Frame> {
        let mut bytes = input.iter();
        let frame = bytes.find_map(|&byte| self.receive(byte));
        input.advance(input.len() - bytes.len());
        frame
    }

    fn receive(&mut self, byte: u8) -> Option<Frame> {
        let line = match self.telnet.filter(byte) {
            Filtered::Data(END_OF_TRANSMISSION) | Filtered::End => return Some(self.end()),
            Filtered::Negotiation(verb, option) => {
                return refusal(verb, option).map(Frame::TelnetAnswer);
            }
            Filtered::Data(byte) => self.edit(byte),
            // The `ff` spoils the line, so that it is refused rather than run in part.
            Filtered::Stray(byte) => self.splitter.push(0xff).or(self.edit(byte)),
            Filtered::EraseCharacter => self.edit(DELETE),
            Filtered::EraseLine => self.edit(KILL_LINE),
            Filtered::Nothing | Filtered::Parameter(_) | Filtered::EndOfParameters => None,
        };
        line.map(Input::Line).map(Frame::Input)
    }

    fn edit(&mut self, byte: u8) -> Option<TextLine> {
        match (std::mem::take(&mut self.escape), byte) {
            (_, ESCAPE) => self.escape = Escape::Begun,
            (_, BACKSPACE | DELETE) => self.splitter.erase_character(),
            (_, KILL_LINE) => self.splitter.erase_line(),
            (Escape::Begun, b'[' | b'O') | (Escape::Parameters, b' '..=b'?') => {
                self.escape = Escape::Parameters;
            }
            (Escape::Begun | Escape::Parameters, b' '..=b'~') => {}
            (_, b'\r' | b'\n') => {
                self.first_ending.get_or_insert(byte);
                return self.splitter.push(byte);
            }
            _ => return self.splitter.push(byte),
        }
        None
    }

    /// Gives a last line that has no ending, and from then on the end.
    fn end(&mut self) -> Frame {
        self.has_ended = true;
        Frame::Input(self.splitter.finish().map_or(Input::End, Input::Line))
    }
}

impl Decoder for LineCodec {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        if self.has_ended {
            return Ok(Some(self.end()));
        } else if matches!(self.encoding, Sniffed::Undecided) {
            self.encoding = encoding::sniff(input);
        }
        Ok(match &mut self.encoding {
            Sniffed::Undecided => None,
            Sniffed::Other => self.scan(input),
            Sniffed::Utf16(utf16) => {
                let mut text = std::mem::take(&mut self.transcoded);
                text.put_slice(utf16.decode(&input.split()).as_bytes());
                let frame = self.scan(&mut text);
                self.transcoded = text;
                frame
            }
        })
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        if matches!(self.encoding, Sniffed::Undecided) {
            self.encoding = match encoding::sniff(input) {
                Sniffed::Undecided => Sniffed::Other,
                decided => decided,
            };
        }
        Ok(self.decode(input)?.or_else(|| Some(self.end())))
    }
}

impl Encoder<&[u8]> for LineCodec {
    type Error = io::Error;

    fn encode(&mut self, text: &[u8], out: &mut BytesMut) -> io::Result<()> {
        if self.sends_line_feeds() {
            out.put_slice(text);
            return Ok(());
        }
        for part in text.split_inclusive(|&byte| byte == b'\n') {
            match part.strip_suffix(b"\n") {
                Some(line) => {
                    out.put_slice(line);
                    out.put_slice(b"\r\n");
                }
                None => out.put_slice(part),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
