//! Recognises UTF-16, which Windows shells write, and turns it into UTF-8 piece by piece.

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

/// What the first bytes of an input say of its encoding.
#[derive(Default)]
pub enum Sniffed {
    /// The next byte could still change the answer.
    #[default]
    Undecided,
    Utf16(Box<Utf16>),
    Other,
}

/// Decides as soon as it can, so that nobody who types a line waits for more bytes.
pub fn sniff(start: &[u8]) -> Sniffed {
    let utf16 =
        |encoding: &'static Encoding| Sniffed::Utf16(Box::new(Utf16(encoding.new_decoder())));
    match start {
        // `ff fe` also begins a telnet command, but no client follows that with a zero.
        [0xff, 0xfe, _, 0, ..] | [b' '..=b'~', 0, ..] => utf16(UTF_16LE),
        [0xfe, 0xff, ..] | [0, b' '..=b'~', ..] => utf16(UTF_16BE),
        [] | [0 | 0xfe | 0xff | b' '..=b'~'] | [0xff, 0xfe] | [0xff, 0xfe, _] => Sniffed::Undecided,
        _ => Sniffed::Other,
    }
}

/// The same for a file, which holds no telnet command, from its first four bytes or all that it has.
pub fn sniff_whole(bytes: &[u8]) -> Sniffed {
    match sniff(bytes) {
        _ if bytes.starts_with(&[0xff, 0xfe]) => {
            Sniffed::Utf16(Box::new(Utf16(UTF_16LE.new_decoder())))
        }
        Sniffed::Undecided => Sniffed::Other,
        decided => decided,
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

/// A whole file as text, without its byte order mark.
pub fn decode_whole(bytes: &[u8]) -> String {
    match sniff_whole(bytes) {
        Sniffed::Utf16(mut utf16) => utf16.decode(bytes),
        _ => decode_line(bytes).trim_start_matches('\u{feff}').to_owned(),
    }
}

/// What is not UTF-8 is taken as Latin-1, as old records are.
pub fn decode_line(bytes: &[u8]) -> String {
    let text = str::from_utf8(bytes).map(Into::into);
    text.unwrap_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0)
        .into_owned()
}
