//! The bytes that real telnets and netcats send.

use proptest::prelude::*;

use super::*;
use crate::formats::lines::{BadLine, MAX_LINE_BYTES};
use crate::testing::fuzz::frames as decode;
use crate::testing::seeded;

fn line(text: &str) -> Frame {
    Frame::Input(Input::Line(Ok(text.to_owned())))
}

fn bad(why: BadLine) -> Frame {
    Frame::Input(Input::Line(Err(why)))
}

fn frames(bytes: &[u8]) -> Vec<Frame> {
    decode([bytes]).0
}

#[test]
fn every_ending_ends_a_line_and_only_lf_from_a_netcat_is_answered_in_lf() {
    for (bytes, is_lf) in [
        (&b"a\nb\r\n"[..], true),
        (b"a\r\nb\n", false),
        (b"a\r\0b", false),
        (b"a\n\xff\xf1b", false),
    ] {
        assert_eq!(decode([bytes]), (vec![line("a"), line("b")], is_lf));
    }
}

#[test]
fn a_line_is_given_without_waiting_for_the_byte_after_cr() {
    let frame = LineCodec::default().decode(&mut BytesMut::from("L\r")).unwrap();
    assert_eq!(frame, Some(line("L")));
}

#[test]
fn offers_are_refused_and_refusals_and_subnegotiations_get_no_answer() {
    let opening =
        b"\xff\xfb\x1f\xff\xfd\x01\xff\xfe\x01\xff\xfc\x03\xff\xfa\x1f\0\n\xff\xff\xff\xf0ping\r\n";
    let answers =
        [Frame::TelnetAnswer([0xff, 0xfe, 0x1f]), Frame::TelnetAnswer([0xff, 0xfc, 0x01])];
    assert_eq!(frames(opening), answers.into_iter().chain([line("ping")]).collect::<Vec<_>>());
}

#[test]
fn an_endless_subnegotiation_is_given_up() {
    let bytes = [&b"\xff\xfa"[..], &[b'x'; 600], b"\nping\n"].concat();
    assert_eq!(frames(&bytes), [bad(BadLine::NotUtf8), line("ping")]);
}

#[test]
fn ctrl_c_is_answered_every_time() {
    let answer = || Frame::TelnetAnswer([0xff, 0xfc, 0x06]);
    assert_eq!(
        frames(b"ab\xff\xf4\xff\xfd\x06\xff\xed\xff\xfd\x06L\r\n"),
        [answer(), answer(), line("L")]
    );
}

#[test]
fn ctrl_d_ends_the_input() {
    assert_eq!(frames(b"L\x04ping\n"), [line("L")]);
    assert_eq!(frames(b"L\n\xff\xecping\n"), [line("L")]);
}

#[test]
fn erases_apply_and_escape_sequences_are_dropped() {
    assert_eq!(
        frames("fé\x7f6\x08\x1b[A\x1b[1;5C\x1bOB5\x1b\nx\x15L\n".as_bytes()),
        [line("f5"), line("L")]
    );
}

#[test]
fn a_stray_ff_spoils_one_line_and_keeps_its_end() {
    for bytes in
        [&b"a\xff\nping\n"[..], b"a\xff\xff\nping\n", b"a\xff\xfb\nping\n", b"\xe9\nping\n"]
    {
        assert_eq!(frames(bytes), [bad(BadLine::NotUtf8), line("ping")]);
    }
}

#[test]
fn a_line_past_the_limit_is_refused_once() {
    let longest = "x".repeat(MAX_LINE_BYTES);
    let bytes = format!("{longest}\r\n{longest}x\r\n{longest}{longest}{longest}\nping");
    assert_eq!(
        frames(bytes.as_bytes()),
        [line(&longest), bad(BadLine::TooLong), bad(BadLine::TooLong), line("ping")]
    );
}

#[test]
fn a_bom_and_utf16_give_the_same_lines() {
    for text in ["\u{feff}2\r\n1 1 +", "2\n1 1 +"] {
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(frames(bytes), [line("2"), line("1 1 +")]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn any_split_into_reads_gives_the_same_lines(
        pieces in prop::collection::vec(prop_oneof![
            6 => prop::sample::select(&b"\xff\xff\xff\xfe\xfd\xfb\xfa\xf0\r\r\n\n\0\x1b[A\x7f\xc3\xa9f5 "[..]).prop_map(|byte| vec![byte]),
            1 => any::<u8>().prop_map(|byte| vec![byte]),
            1 => (0..40usize).prop_map(|length| vec![b'x'; if length == 0 { 4_090 } else { 1 }]),
        ], 0..60),
        lengths in prop::collection::vec(1..6usize, 0..80),
    ) {
        let bytes = pieces.concat();
        let mut rest = bytes.as_slice();
        let mut reads: Vec<&[u8]> = lengths.iter().filter_map(|&length| rest.split_off(..length)).collect();
        reads.push(rest);
        prop_assert_eq!(decode(reads), decode([bytes.as_slice()]));
    }
}
