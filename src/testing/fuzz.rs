//! What the fuzzers in `fuzz/` run. Each takes any bytes, and panics only on a bug. A finding becomes
//! a test beside the code that was wrong.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a panic is how a finding is reported")]

use bytes::BytesMut;
use futures_util::FutureExt;
use tokio_util::codec::Decoder;

use crate::domain::game::{self, Game, GameId, Name, Replay, codec};
use crate::formats::lines::{FileLines, MAX_LINE_BYTES};
use crate::formats::records::{Format, RecordReader, export};
use crate::formats::uva::Judge;
use crate::protocol::{Printer, Reply, Viewer, is_http, parse, text};
use crate::rules::Seat;
use crate::screen::{self, Key};
use crate::server::connection::Input;
use crate::server::feed::FeedCursor;
use crate::store::file::Salvage;
use crate::store::file::fake::{FakeDisk, FakeStore};
use crate::store::repository;
use crate::store::{Append, Cursor, Records, Store, Stream, StreamKind};
use crate::transport::{Frame, LineCodec};

/// Each split costs a whole decoding, so a long input is split only among its first bytes.
const MOST_SPLITS: usize = 64;

/// The frames that the codec makes of these reads, and whether it would then send bare LF.
pub(crate) fn frames<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> (Vec<Frame>, bool) {
    let (mut codec, mut input, mut frames) = (LineCodec::default(), BytesMut::new(), Vec::new());
    let is_more = |frame: &Frame| *frame != Frame::Input(Input::End);
    for read in reads {
        input.extend_from_slice(read);
        frames.extend(std::iter::from_fn(|| codec.decode(&mut input).unwrap()).take_while(is_more));
    }
    frames.extend(std::iter::from_fn(|| codec.decode_eof(&mut input).unwrap()).take_while(is_more));
    (frames, codec.sends_line_feeds())
}

/// The last byte chooses the size of a read, so that the others can be a real file.
fn pieces(bytes: &[u8]) -> std::slice::Chunks<'_, u8> {
    bytes.chunks(1 + usize::from(bytes.last().copied().unwrap_or(0)))
}

fn assert_printable(text: &str) {
    assert!(text.chars().all(|mark| mark == '\n' || !mark.is_control()), "{text:?}");
}

/// Lines are bounded, and do not depend on how the bytes are split into reads.
pub fn codec(bytes: &[u8]) {
    let whole = frames([bytes]);
    assert_eq!(frames(pieces(bytes)), whole);
    for frame in whole.0 {
        if let Frame::Input(Input::Line(Ok(line))) = frame {
            assert!(line.len() <= MAX_LINE_BYTES && !line.contains(['\n', '\r', '\x1b']));
        }
    }
}

/// Letter case does not matter, and a refusal is one printable line, perhaps wrapped.
pub fn parser(bytes: &[u8]) {
    let line = String::from_utf8_lossy(bytes);
    is_http(&line);
    let parsed = parse(&line);
    assert_eq!(parse(&line.to_ascii_uppercase()).is_ok(), parsed.is_ok());
    if let Err(failure) = parsed {
        let mut printer = Printer::default();
        printer.reply(&Reply::Failed(failure), Viewer::default());
        let text = String::from_utf8(printer.out).unwrap();
        assert_printable(&text);
        assert!(text.lines().skip(1).all(|rest| rest.starts_with("  ")));
    }
}

/// Keys do not depend on where the bytes are split into reads, and nothing that a terminal sends can
/// leave the decoder deaf.
pub fn keys(bytes: &[u8]) {
    let decode = |reads: &mut dyn Iterator<Item = &[u8]>| {
        let mut decoder = screen::Decoder::new();
        let mut keys: Vec<Key> = reads.flat_map(|read| decoder.decode(read)).collect();
        keys.extend(decoder.settle());
        assert!(!decoder.is_in_doubt());
        keys
    };
    let whole = decode(&mut [bytes].into_iter());
    assert!(whole.len() <= bytes.len());
    assert_eq!(decode(&mut pieces(bytes)), whole);
    for at in 0..bytes.len().min(MOST_SPLITS) {
        let (before, after) = bytes.split_at(at);
        assert_eq!(decode(&mut [before, after].into_iter()), whole, "split at {at}");
    }
    // Three letters complete the longest report of a mouse. Then any paste ends, and Enter is pressed.
    let afterwards = decode(&mut [bytes, b"xxx\x1b[201~\r"].into_iter());
    assert_eq!(afterwards.last(), Some(&Key::Enter));
}

/// Any word is either refused or read as a cursor, and a cursor's word gives it back, in either
/// letter case. A word is refused if it is from another log, or has one wrong digit.
pub fn cursor(bytes: &[u8]) {
    const LOG: u64 = 7;
    // A fuzzer cannot find a checksum by chance, so the bytes are also given a right one.
    let checksum = crc32fast::hash(&[&LOG.to_le_bytes(), bytes].concat()).to_le_bytes();
    let digits: String = bytes.iter().chain(&checksum).map(|byte| format!("{byte:02x}")).collect();
    let words = [String::from_utf8_lossy(bytes).into(), format!("c{digits}"), format!("d{digits}")];
    for cursor in words.iter().filter_map(|word| FeedCursor::parse(word, LOG)) {
        let word = cursor.word(LOG);
        assert_eq!(FeedCursor::parse(&word, LOG).as_ref(), Some(&cursor));
        assert_eq!(FeedCursor::parse(&word.to_ascii_uppercase(), LOG), Some(cursor));
        assert_eq!(FeedCursor::parse(&word, LOG + 1), None);

        let at = 1 + usize::from(checksum[0]) % (word.len() - 1);
        let wrong_digit = if &word[at..=at] == "0" { "1" } else { "0" };
        let mistyped = [&word[..at], wrong_digit, &word[at + 1..]].concat();
        assert_eq!(FeedCursor::parse(&mistyped, LOG), None);
    }
}

/// The output is printable, and does not depend on how the file is read.
pub fn uva(bytes: &[u8]) {
    let judge = |pieces: &mut dyn Iterator<Item = &[u8]>| {
        let (mut splitter, mut judge, mut out) =
            (FileLines::default(), Judge::default(), String::new());
        let mut lines = pieces.chain([&[][..]]).flat_map(|piece| splitter.split(piece));
        let fed = lines.try_for_each(|line| judge.feed(&line, &mut out, drop));
        match fed.and_then(|()| judge.finish()) {
            Ok(()) => out,
            Err(fault) => format!("{out}{fault}"),
        }
    };
    let out = judge(&mut pieces(bytes));
    assert_eq!(out, judge(&mut bytes.chunks(usize::MAX)));
    assert_printable(&out);
}

/// The games of a record file, or why each is refused, and then any fault of the file.
pub(crate) fn read_records<'a>(
    pieces: impl Iterator<Item = &'a [u8]>,
) -> Vec<Result<Game, String>> {
    let (mut reader, mut found) = (RecordReader::default(), Vec::new());
    let fault = pieces.chain([&[][..]]).try_for_each(|piece| reader.push(piece, &mut found)).err();
    let games = found.into_iter().map(|found| {
        let events = found.replay(0).map_err(|fault| fault.to_string())?.events;
        Ok(repository::begin(GameId(1), &repository::game_append(GameId(1), 0, &events).records)
            .unwrap())
    });
    games.chain(fault.map(|fault| Err(fault.to_string()))).collect()
}

/// `opening` makes the file one of a certain format. Whatever is read can be stored, is printable,
/// and keeps its moves and names through every format that holds it.
pub fn records(opening: &[u8], bytes: &[u8]) {
    let file = [opening, bytes].concat();
    for read in read_records(pieces(&file)).into_iter().take(3) {
        let Ok(game) = read.inspect_err(|fault| assert_printable(fault)) else { continue };
        assert_printable(&text::scene(&Replay::new(game.clone(), true).scene(), false));
        for (_, format) in Format::ALL {
            let Ok(text) = export(&game, format, None) else { continue };
            let (before, after) = format.frame(game.kind(), 1);
            let again = read_records([(before + &text + after).as_bytes()].into_iter());
            let [Ok(again)] = &again[..] else { panic!("{text} gave {again:?}") };
            assert_eq!(again.line(), game.line());
            if !matches!(format, Format::Transcript | Format::Uva) {
                let name = |game: &Game, seat| {
                    game.view().name(seat).map_or("?".to_owned(), Name::to_string)
                };
                assert!(Seat::BOTH.into_iter().all(|seat| name(again, seat) == name(&game, seat)));
            }
        }
    }
}

/// The bytes are edits to the files of a real log, and also the records of a game. Whatever opens
/// gives only records that were written, in their order.
pub fn recovery(bytes: &[u8]) {
    let events = bytes.split(|&byte| byte == 0xfe).map_while(|bytes| codec::decode(bytes).ok());
    let _ = game::replay(GameId(1), events).map(|game| game.view());

    let Some((&shape, edits)) = bytes.split_first() else { return };
    let (disk, written) = written_log(shape);
    for edit in edits.chunks_exact(5).take(8) {
        spoil(&disk, [edit[0], edit[1], edit[2], edit[3], edit[4]]);
    }
    let is_written = |append: &Append| written.contains(append);
    if let Ok(mut salvage) = Salvage::of(disk.folder()) {
        assert!(salvage.step().appends.iter().all(is_written));
    }
    let Ok(store) = FakeStore::open(&disk, 1) else { return };
    for id in 1..=STREAMS {
        if let Ok(records) = finish(store.read(stream(id), 0)) {
            let own = written.iter().filter(|append| append.stream.id == id);
            assert!(
                own.flat_map(|append| append.records.iter())
                    .take(records.count() as usize)
                    .eq(records.iter())
            );
        }
    }
    if let Ok(changes) = finish(store.changes(&Cursor::default())) {
        assert!(written.starts_with(&changes.appends));
    }
}

const STREAMS: u64 = 3;

fn stream(id: u64) -> Stream {
    Stream { kind: StreamKind::GAME, id }
}

/// The fake store only ever yields, so polling again is all that it needs.
fn finish<T>(mut work: impl Future<Output = T> + Unpin) -> T {
    loop {
        if let Some(done) = (&mut work).now_or_never() {
            return done;
        }
    }
}

fn written_log(shape: u8) -> (FakeDisk, Vec<Append>) {
    let disk = FakeDisk::new(1);
    let store = FakeStore::open(&disk, 1).unwrap();
    let append = |count: u64| {
        let records: Records =
            [&[count as u8; 40][..1 + count as usize % 39]].into_iter().collect();
        Append::new(stream(1 + count % STREAMS), count / STREAMS, records)
    };
    let written: Vec<Append> = (0..u64::from(shape / 4)).map(append).collect();
    for batch in written.chunks(2) {
        finish(store.append(batch.iter().map(|append| [append.clone()].into()).collect()));
    }
    if shape % 2 == 1 {
        store.close().unwrap();
    }
    (disk, written)
}

fn spoil(disk: &FakeDisk, [file, how, high, low, value]: [u8; 5]) {
    let names = disk.folder().list().unwrap();
    let Some(name) = names.get(usize::from(file) % names.len().max(1)) else { return };
    let other = disk.folder().read_whole(&names[usize::from(value) % names.len()]).unwrap();
    if how % 8 == 7 {
        return disk.folder().remove(name).unwrap();
    }
    disk.tamper(name, |bytes| {
        let at = usize::from(u16::from_be_bytes([high, low])) % (bytes.len() + 1);
        let end = bytes.len().min(at + usize::from(value));
        match how % 8 {
            0 => {
                if let Some(byte) = bytes.get_mut(at) {
                    *byte ^= value;
                }
            }
            1 => bytes[at..end].fill(0),
            2 => bytes.truncate(at),
            3 => drop(bytes.drain(at..end)),
            4 => bytes.extend_from_within(at..end),
            5 => bytes.insert(at, value),
            _ => *bytes = other,
        }
    });
}

#[cfg(test)]
mod tests {
    const OPENINGS: [&[u8]; 7] = [
        b"f5",
        b"[Black \"",
        b"(;PB[",
        b"(;GM[2]",
        b"black,moves\n",
        b"{\"seq\":",
        &[20, 26, 1, 1],
    ];
    const MOVES: [&str; 20] = [
        "f5", "d6", "c3", "d3", "c", "4", "\n", "\n", " ", "2.", ",", "\"", "[", "]", ";B[", "AB[",
        "(", ")", "é", ":",
    ];

    #[test]
    fn seeded_noise_finds_nothing_in_keys_and_cursors() {
        let sequences = "\x1b \x1b[ \x1bO \x1b[200~ \x1b[201~ < M A ~ [ 1 ; \r \n \0 é";
        let sequences: Vec<&str> = sequences.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(141);
        for _ in 0..1_000 {
            let noise: Vec<u8> = (0..random.usize(..24)).map(|_| random.u8(..)).collect();
            let typed: String = (0..random.usize(..12))
                .filter_map(|_| random.choice(&sequences))
                .copied()
                .collect();
            // A cursor has counts in it, and only small ones fit so few bytes.
            let numbers: Vec<u8> = (0..random.usize(..16)).map(|_| random.u8(..3)).collect();
            for bytes in [&noise, typed.as_bytes(), &numbers] {
                super::keys(bytes);
                super::cursor(bytes);
            }
        }
    }

    #[test]
    #[ignore = "takes long"]
    fn heavy_seeded_noise_finds_nothing() {
        let mut random = fastrand::Rng::with_seed(141);
        let words = [
            "new ",
            "spot ",
            "2\n",
            "1 1 +\n",
            "--------\n",
            "B\n",
            "M3",
            "@",
            ": ",
            "\u{9b}",
            "\r",
            "\0",
        ];
        for _ in 0..1_500 {
            let noise: Vec<u8> = (0..random.usize(..24)).map(|_| random.u8(..)).collect();
            let text: String =
                (0..random.usize(..16)).filter_map(|_| random.choice(words)).collect();
            let moves: String =
                (0..random.usize(..24)).filter_map(|_| random.choice(MOVES)).collect();
            for opening in OPENINGS {
                super::records(opening, &noise);
                super::records(opening, moves.as_bytes());
            }
            for target in [super::codec, super::parser, super::uva, super::recovery] {
                target(&noise);
                target(text.as_bytes());
            }
        }
    }
}
