//! Bytes into text, for files and sockets. Windows shells and editors write UTF-16.

use std::io::Read;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Turns a file that begins with UTF-16's byte order mark into UTF-8. Any other file passes
/// unchanged, so that its reader can name a bad line, or read a binary format.
pub fn utf16_as_utf8<R: Read>(file: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file)
}

/// A whole file in UTF-8 or UTF-16 as text, without its byte order mark.
pub fn decode_whole(bytes: &[u8]) -> String {
    let (text, _encoding, _has_errors) = UTF_8.decode(bytes);
    text.into_owned()
}

/// Files that were joined have a byte order mark at any line.
pub fn without_byte_order_mark(line: String) -> String {
    if line.starts_with('\u{feff}') { line.trim_start_matches('\u{feff}').to_owned() } else { line }
}

/// What the first bytes from a socket say of its encoding.
#[derive(Default)]
pub enum Sniffed {
    /// The next byte could still change the answer.
    #[default]
    Undecided,
    Utf16(Box<Utf16>),
    Other,
}

/// A socket cannot be treated as a file: UTF-16's byte order mark is also a telnet command, and
/// nobody who types a short line may be left waiting for more bytes.
pub fn sniff(start: &[u8]) -> Sniffed {
    let utf16 =
        |encoding: &'static Encoding| Sniffed::Utf16(Box::new(Utf16(encoding.new_decoder())));
    match start {
        // No telnet client follows `ff fe` and an option with a zero.
        [0xff, 0xfe, _, 0, ..] | [b' '..=b'~', 0, ..] => utf16(UTF_16LE),
        [0xfe, 0xff, ..] | [0, b' '..=b'~', ..] => utf16(UTF_16BE),
        [] | [0 | 0xfe | 0xff | b' '..=b'~'] | [0xff, 0xfe] | [0xff, 0xfe, _] => Sniffed::Undecided,
        _ => Sniffed::Other,
    }
}

/// A stream of UTF-16 that may be split anywhere.
pub struct Utf16(Decoder);

impl Utf16 {
    pub fn decode(&mut self, bytes: &[u8]) -> String {
        let room = self.0.max_utf8_buffer_length(bytes.len()).unwrap_or_default();
        let mut text = String::with_capacity(room);
        let _ = self.0.decode_to_string(bytes, &mut text, false);
        text
    }
}
