//! Texts as the payloads of `NOTIFY`. A payload is converted to the database's encoding, so it is
//! kept to ASCII, which every encoding has. One that is too long would fail all that go with it.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// A payload has less than 8,000 bytes, with its heading.
const PART_BYTES: usize = 7_900;
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// The payloads for one transaction, each as `SENDER INDEX MORE PART`. Equal ones would be merged,
/// so they are numbered.
pub fn payloads(sender: i64, texts: &[String]) -> Vec<String> {
    let mut payloads = Vec::new();
    for text in texts {
        let escaped = utf8_percent_encode(text, ESCAPED).to_string();
        let mut rest = escaped.as_str();
        while !rest.is_empty() {
            let (part, later) = rest.split_at(rest.len().min(PART_BYTES));
            let more = if later.is_empty() { "last" } else { "more" };
            payloads.push(format!("{sender} {} {more} {part}", payloads.len()));
            rest = later;
        }
    }
    payloads
}

/// Puts texts together again. The payloads of one transaction arrive together and in order.
pub struct Inbox {
    own_id: String,
    unfinished: String,
}

impl Inbox {
    pub fn new(own_id: i64) -> Inbox {
        Inbox { own_id: own_id.to_string(), unfinished: String::new() }
    }

    /// Gives the text that this payload ends, if another server sent it.
    pub fn take(&mut self, payload: &str) -> Option<String> {
        let mut fields = payload.splitn(4, ' ');
        let sender = fields.next()?;
        let index = fields.next()?;
        let more = fields.next()?;
        let part = fields.next()?;
        if sender == self.own_id {
            return None;
        }
        if index == "0" {
            // A connection may have been lost in the middle of a text.
            self.unfinished.clear();
        }
        self.unfinished.push_str(part);
        if more == "more" {
            return None;
        }
        let escaped = std::mem::take(&mut self.unfinished);
        Some(percent_decode_str(&escaped).decode_utf8_lossy().into_owned())
    }
}

#[test]
fn any_text_crosses_in_short_ascii_payloads_and_does_not_come_back_to_its_sender() {
    let texts = ["it’s 😀 100%25 \0", "same", "same", &"é".repeat(5_000)].map(String::from);
    let sent = payloads(i64::MIN, &texts);
    assert!(sent.iter().all(|it| it.is_ascii() && !it.contains('\0') && it.len() < 8_000));
    let mut own = Inbox::new(i64::MIN);
    let mut other = Inbox::new(1);
    assert_eq!(other.take(&sent[3]), None);
    assert_eq!(Vec::from_iter(sent.iter().filter_map(|it| other.take(it))), texts);
    assert!(sent.iter().all(|it| own.take(it).is_none()));
}
