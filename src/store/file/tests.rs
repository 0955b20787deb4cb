//! The contract and the table of recovery cases, on the fake disk.

use smallvec::smallvec;

use super::fake::{FakeDisk, Faults, TINY};
use super::*;
use crate::store::{Append, Gap, Loss};

const FIRST_SEGMENT: &str = "00000001.log";

fn stream(id: u64) -> Stream {
    Stream { kind: StreamKind::GAME, id }
}

fn append(id: u64, after: u64, records: &[&str]) -> Append {
    Append::new(stream(id), after, records.iter().map(|it| it.as_bytes()).collect())
}

fn open(disk: &FakeDisk) -> Result<Writer, StoreError> {
    Writer::open(disk.folder(), LogId(42), TINY)
}

fn commit(writer: &mut Writer, append: Append) -> Commit {
    writer.commit(&[smallvec![append]])[0]
}

fn texts(writer: &Writer, id: u64, after: u64) -> Vec<String> {
    let records = writer.log().read(stream(id), after).unwrap();
    records.iter().map(|record| String::from_utf8(record.to_vec()).unwrap()).collect()
}

/// A log of `batches` batches, each of one record of stream 1.
fn filled(batches: u64) -> (FakeDisk, Writer) {
    let disk = FakeDisk::new(1);
    let mut writer = open(&disk).unwrap();
    for after in 0..batches {
        assert_eq!(commit(&mut writer, append(1, after, &["record"])), Commit::Durable);
    }
    (disk, writer)
}

fn end_offset(writer: &Writer) -> usize {
    writer.log().latest().tip.end.offset() as usize
}

fn damage(disk: &FakeDisk) -> String {
    match open(disk) {
        Err(error @ StoreError::Damaged { .. }) => error.to_string(),
        Err(other) => panic!("{other}"),
        Ok(_) => panic!("the log opened"),
    }
}

#[test]
fn a_transaction_is_stored_whole_or_not_at_all_and_fails_no_other() {
    let (_, mut writer) = filled(0);
    let commits = writer.commit(&[
        smallvec![append(1, 0, &["a", "b"]), append(2, 0, &["x"])],
        smallvec![append(3, 0, &["lost"]), append(1, 1, &["lost"])],
        smallvec![append(1, 2, &["c"])],
    ]);
    assert_eq!(commits, [Commit::Durable, Commit::Conflict, Commit::Durable]);
    assert_eq!(texts(&writer, 1, 0), ["a", "b", "c"]);
    assert_eq!(texts(&writer, 1, 1), ["b", "c"]);
    assert!(texts(&writer, 1, 9).is_empty() && texts(&writer, 3, 0).is_empty());
    assert_eq!(writer.log().allot(StreamKind::GAME), 3);
}

#[test]
fn streams_and_changes_cross_segments_and_restarts() {
    let (disk, writer) = filled(100);
    let cursor = writer.log().changes(&Cursor::default()).unwrap().next;
    writer.seal().unwrap();
    assert!(disk.list().unwrap().contains(&segments::name(3)));

    let mut writer = open(&disk).unwrap();
    let long = "x".repeat(2_000);
    commit(&mut writer, append(1, 100, &[&long]));
    assert_eq!(texts(&writer, 1, 0).len(), 101);
    assert_eq!(writer.log().changes(&cursor).unwrap().appends, [append(1, 100, &[&long])]);
}

#[test]
fn a_torn_last_batch_is_cut_and_kept_aside() {
    let (disk, writer) = filled(3);
    let end = end_offset(&writer);
    // Its first sector never arrived, and a later one did.
    disk.tamper(FIRST_SEGMENT, |bytes| bytes[end + 40..end + 44].copy_from_slice(b"torn"));
    let mut writer = open(&disk).unwrap();
    assert_eq!(commit(&mut writer, append(1, 3, &["next"])), Commit::Durable);
    let side_file =
        disk.list().unwrap().into_iter().find(|name| name.starts_with("torn-")).unwrap();
    assert!(disk.folder().read_whole(&side_file).unwrap().ends_with(b"torn"));
}

#[test]
fn damage_before_a_later_batch_is_never_cut_even_with_no_end_mark() {
    let (disk, _) = filled(3);
    disk.remove(END_MARK).unwrap();
    disk.tamper(FIRST_SEGMENT, |bytes| bytes[50] ^= 1);
    assert!(damage(&disk).contains("00000001.log is damaged at offset 48"));
}

#[test]
fn damage_to_the_last_acknowledged_batch_is_not_taken_for_a_tear() {
    let (disk, writer) = filled(3);
    let end = end_offset(&writer);
    disk.tamper(FIRST_SEGMENT, |bytes| bytes[end - 1] ^= 1);
    assert!(damage(&disk).contains("fails its checksum"));
}

#[test]
fn a_missing_or_shortened_file_is_named() {
    for segment in 1..=3 {
        let (disk, _) = filled(60);
        disk.remove(&segments::name(segment)).unwrap();
        assert!(damage(&disk).contains(&segments::name(segment)));
    }
    let (disk, _) = filled(3);
    disk.tamper(FIRST_SEGMENT, |bytes| bytes.truncate(63));
    assert!(damage(&disk).contains("offset 63"));
}

#[test]
fn changes_do_not_step_over_an_emptied_segment_that_the_index_covers() {
    let (disk, writer) = filled(60);
    writer.seal().unwrap();
    disk.tamper("00000002.log", |bytes| bytes.truncate(segments::HEADER_BYTES));
    let error = open(&disk).unwrap().log().changes(&Cursor::default()).unwrap_err();
    assert!(error.to_string().contains("a batch is missing"));
}

#[test]
#[ignore = "takes long"]
fn heavy_no_flipped_bit_of_a_sealed_log_passes_a_scan() {
    let (disk, writer) = filled(40);
    writer.seal().unwrap();
    disk.remove(&checkpoint::cache_file(INDEX)).unwrap();
    for name in [FIRST_SEGMENT, "00000002.log"] {
        for bit in 0..disk.folder().read_whole(name).unwrap().len() * 8 {
            let flip = |bytes: &mut Vec<u8>| bytes[bit / 8] ^= 1 << (bit % 8);
            disk.tamper(name, flip);
            assert!(damage(&disk).contains(name), "bit {bit}");
            disk.tamper(name, flip);
        }
    }
}

#[test]
fn the_seal_in_the_log_guards_the_last_batch_when_the_mark_is_spoiled() {
    let (disk, writer) = filled(3);
    let end = end_offset(&writer);
    writer.seal().unwrap();
    disk.tamper(END_MARK, |bytes| bytes[20] ^= 1);
    disk.tamper(FIRST_SEGMENT, |bytes| bytes[end - 1] ^= 1);
    assert!(damage(&disk).contains("an append fails its checksum"));
}

#[test]
fn an_index_of_another_history_is_ignored() {
    let (disk, writer) = filled(3);
    writer.seal().unwrap();
    let (other, mut writer) = filled(0);
    for after in 0..9 {
        assert_eq!(commit(&mut writer, append(2, after, &["others"])), Commit::Durable);
    }
    let name = checkpoint::cache_file(INDEX);
    other.folder().write_whole(&name, &disk.folder().read_whole(&name).unwrap()).unwrap();
    let writer = open(&other).unwrap();
    assert_eq!((texts(&writer, 1, 0).len(), texts(&writer, 2, 0).len()), (0, 9));
}

#[test]
fn an_index_of_another_layout_is_rebuilt() {
    let (disk, writer) = filled(3);
    writer.seal().unwrap();
    let folder = disk.folder();
    let mut index = Checkpoint::load(&*folder, &checkpoint::cache_file(INDEX)).unwrap();
    index.payload = vec![8, 1, 0];
    index.save_cache(&*folder, INDEX);
    assert_eq!(texts(&open(&disk).unwrap(), 1, 0).len(), 3);
}

#[test]
fn a_full_disk_refuses_cleanly_and_writes_go_on_when_there_is_room() {
    let (disk, mut writer) = filled(1);
    disk.set_free_bytes(Some(0));
    let mut stored = 1;
    while commit(&mut writer, append(1, stored, &["record"])) == Commit::Durable {
        stored += 1;
    }
    assert_eq!(
        commit(&mut writer, append(1, stored, &["record"])),
        Commit::Refused(WriteFailure::Full)
    );
    assert_eq!(texts(&writer, 1, 0).len() as u64, stored);
    disk.set_free_bytes(None);
    assert_eq!(commit(&mut writer, append(1, stored, &["record"])), Commit::Durable);
}

#[test]
fn a_failed_sync_stops_writes_and_the_next_start_makes_its_batch_durable() {
    for seed in 0..20 {
        let disk = FakeDisk::new(seed);
        let mut writer = open(&disk).unwrap();
        commit(&mut writer, append(1, 0, &["first"]));
        disk.restart(Faults { sync_error_odds: Some(1), ..Faults::default() });
        assert_eq!(commit(&mut writer, append(1, 1, &["doubtful"])), Commit::Unknown);
        disk.restart(Faults::default());
        assert_eq!(
            commit(&mut writer, append(2, 0, &["no"])),
            Commit::Refused(WriteFailure::Stopped)
        );
        assert_eq!(texts(&writer, 1, 0), ["first"]);
        assert!(writer.seal().is_err());

        assert_eq!(texts(&open(&disk).unwrap(), 1, 0), ["first", "doubtful"]);
        disk.lose_power();
        assert_eq!(texts(&open(&disk).unwrap(), 1, 0), ["first", "doubtful"]);
    }
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    let (disk, _) = filled(1);
    disk.tamper(FIRST_SEGMENT, |bytes| {
        bytes[8] = 2;
        let checksum = crc32fast::hash(&bytes[..12]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    });
    assert!(matches!(open(&disk), Err(StoreError::Newer { version: 2, .. })));
}

#[test]
fn an_append_that_is_moved_and_has_a_flipped_bit_does_not_pass() {
    let log = LogId(42);
    let at = frame::Position::new(1, 1 << 20);
    let mut bytes = Vec::new();
    frame::put_append(&mut bytes, log, at, None, &append(1, 0, &["record"]));
    for (distance, bit) in (0..20).flat_map(|power| (0..64).map(move |bit| (1 << power, bit))) {
        let mut spoiled = bytes.clone();
        spoiled[bit / 8] ^= 1 << (bit % 8);
        assert!(frame::StoredAppend::decode(log, at.plus(distance), &spoiled).is_none());
    }
}

#[test]
fn salvage_finds_every_append_but_the_damaged_one() {
    let (disk, _) = filled(60);
    disk.tamper(FIRST_SEGMENT, |bytes| bytes[17] ^= 1);
    disk.tamper("00000002.log", |bytes| bytes[55] ^= 1);
    let mut salvage = Salvage::of(disk.folder()).unwrap();
    assert_eq!(salvage.step().appends.len(), 59);
    assert!(matches!(salvage.finish().gaps[..], [Gap { offset: 48, bytes: Some(_), .. }]));
}

#[test]
fn salvage_notices_a_middle_segment_that_is_cut_at_any_byte() {
    let (disk, writer) = filled(60);
    writer.seal().unwrap();
    disk.remove(&checkpoint::cache_file(INDEX)).unwrap();
    let survey = || Salvage::of(disk.folder()).unwrap().survey(|_| ());
    assert!(survey().gaps.is_empty() && !survey().may_hide_losses);
    for size in (0..disk.folder().read_whole("00000002.log").unwrap().len()).rev() {
        disk.tamper("00000002.log", |bytes| bytes.truncate(size));
        let damage = survey();
        assert!(damage.gaps[0].file.ends_with("00000002.log") && damage.may_hide_losses, "{size}");
    }
}

#[test]
fn the_salvage_of_an_open_log_knows_every_loss_and_ends_where_changes_go_on() {
    let (disk, mut writer) = filled(3);
    let end = end_offset(&writer);
    commit(&mut writer, append(2, 0, &["whole"]));
    disk.tamper(FIRST_SEGMENT, |bytes| bytes[end - 1] ^= 1);
    let mut salvage = Salvage::of_snapshot(writer.log().latest().clone());
    commit(&mut writer, append(2, 1, &["later"]));

    let damage = salvage.survey(|_| ());
    assert!(!damage.may_hide_losses);
    assert_eq!(Vec::from_iter(damage.losses), [(stream(1), Loss { kept: 2, length: 3 })]);
    let Changes { appends, next, .. } = salvage.step();
    assert_eq!(appends.len(), 3);
    assert_eq!(writer.log().changes(&next).unwrap().appends, [append(2, 1, &["later"])]);
}
