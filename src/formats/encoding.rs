//! Bytes into text: UTF-16, which Windows shells write, and the charsets from before UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
    match (Encoding::for_bom(bytes), sniff(bytes)) {
        (Some((encoding, _)), _) if encoding != UTF_8 => {
            Sniffed::Utf16(Box::new(Utf16(encoding.new_decoder())))
        }
        (_, Sniffed::Undecided) => Sniffed::Other,
        (_, decided) => decided,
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
        _ => decode(bytes.to_vec(), WINDOWS_1252),
    }
}

/// UTF-8 is tried first, since editors and `cat` put it into files that declare something else.
pub fn decode(bytes: Vec<u8>, charset: &'static Encoding) -> String {
    match String::from_utf8(bytes) {
        Ok(text) => without_byte_order_mark(text),
        Err(other) => charset.decode_without_bom_handling(other.as_bytes()).0.into_owned(),
    }
}

/// Files that were joined have a byte order mark at any line.
pub fn without_byte_order_mark(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    }
    text
}

/// The likeliest charset of lines that are not UTF-8.
pub fn guess<'a>(lines: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines {
        detector.feed(line, false);
        detector.feed(b"\n", false);
    }
    // A few names are little to go by, so it is told to lean to Latin-1, as for a French site.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}
