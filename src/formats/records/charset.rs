//! The charset of a record file's lines that are not UTF-8: the one that it declares, or else a guess.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::formats::encoding::without_byte_order_mark;

/// So much of a file is held back to guess from, beginning at the first line that needs it.
const SAMPLE_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(super) struct Charset {
    known: Option<&'static Encoding>,
    held: Vec<Vec<u8>>,
    held_bytes: usize,
}

/// As in SGF's `CA[Shift_JIS]`. It must be found before the line is read, since a character's
/// second byte may look like `\` or `]`.
fn declared(line: &[u8]) -> Option<&'static Encoding> {
    let mut properties = line.split(|&byte| byte == b']');
    let label = properties.find_map(|property| {
        let (name, value) = property.split_at(property.iter().position(|&byte| byte == b'[')?);
        matches!(name, [.., b'C' | b'c', b'A' | b'a']).then(|| &value[1..])
    })?;
    // A line that is not UTF-8 is not in UTF-16 either by now, whatever the file says.
    Encoding::for_label_no_replacement(label).filter(|it| it.output_encoding() != UTF_8)
}

/// The likeliest charset of those lines that are not UTF-8.
fn guess(lines: &[Vec<u8>]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines.iter().filter(|line| str::from_utf8(line).is_err()) {
        detector.feed(line, false);
        detector.feed(b"\n", false);
    }
    // A few names are little to go by, so it is told to lean to Latin-1, as for a French site.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

/// UTF-8 is tried first, since editors and `cat` put it into files that declare something else.
fn decode(bytes: Vec<u8>, charset: &'static Encoding) -> String {
    match String::from_utf8(bytes) {
        Ok(text) => without_byte_order_mark(text),
        Err(other) => charset.decode_without_bom_handling(other.as_bytes()).0.into_owned(),
    }
}

impl Charset {
    /// Adds to `text` the lines that can be read by now.
    pub fn push(&mut self, line: Vec<u8>, text: &mut Vec<String>) {
        self.known = declared(&line).or(self.known);
        if self.held.is_empty() && str::from_utf8(&line).is_ok() {
            text.push(decode(line, UTF_8));
            return;
        }
        self.held_bytes += line.len() + 1;
        self.held.push(line);
        if self.known.is_some() || self.held_bytes > SAMPLE_BYTES {
            self.flush(text);
        }
    }

    pub fn flush(&mut self, text: &mut Vec<String>) {
        if !self.held.is_empty() {
            let charset = *self.known.get_or_insert_with(|| guess(&self.held));
            text.extend(self.held.drain(..).map(|line| decode(line, charset)));
            self.held_bytes = 0;
        }
    }
}
