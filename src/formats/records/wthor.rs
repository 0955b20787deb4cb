//! WTHOR, the binary format of the French federation's archive of tournament games.

use bytes::Buf;
use encoding_rs::WINDOWS_1252;

use super::FileFault;
use super::fault::Unreadable;
use super::fingerprint::mark;
use super::found::Found;
use super::record::{GameRecord, Ply, known};
use crate::domain::game::{Date, Name, Verdict};
use crate::rules::{Move, Square};

pub(super) const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const PLAYER_BYTES: usize = 20;
const TOURNAMENT_BYTES: usize = 26;
/// A name's index has 16 bits, so a name file has no use for more.
pub const MOST_NAME_FILE_BYTES: u64 = (HEADER_BYTES + TOURNAMENT_BYTES * 65_536) as u64;

/// Every such file begins with the century, year, month and day on which it was made.
pub(super) fn is_header(bytes: &[u8]) -> bool {
    matches!(bytes, [19 | 20, 0..=199, 0..=12, 0..=31, ..]) && bytes.len() >= HEADER_BYTES
}

/// The contents of the two name files, either of which may be empty.
#[derive(Default)]
pub struct Names {
    pub players: Vec<u8>,
    pub tournaments: Vec<u8>,
}

fn look_up(file: &[u8], width: usize, index: u16, what: &str) -> Option<Name> {
    match file.get(HEADER_BYTES + usize::from(index) * width..).and_then(|rest| rest.get(..width)) {
        Some(entry) => {
            let text = entry.split(|&byte| byte == 0).next().unwrap_or_default();
            let (name, _has_errors) = WINDOWS_1252.decode_without_bom_handling(text);
            known(&name)
        }
        None => known(&format!("{what} {index}")),
    }
}

pub(super) struct Wthor {
    year: u16,
    /// What the header claims. Nothing is allocated by it.
    claimed: u32,
    read: u32,
    is_name_file: bool,
    pending: Vec<u8>,
}

impl Wthor {
    pub fn new(header: &[u8]) -> Result<Wthor, FileFault> {
        let mut fields = header.get(4..HEADER_BYTES).ok_or(FileFault::NotRecords)?;
        let claimed = fields.get_u32_le();
        let names = fields.get_u16_le();
        let year = fields.get_u16_le();
        let size = fields.get_u8();
        let has_solitaires = fields.get_u8() != 0;
        // A size of 0 stands for 8.
        if size != 0 && size != 8 {
            return Err(FileFault::BoardSize(size));
        }
        if has_solitaires {
            return Err(FileFault::Solitaires);
        }
        let is_name_file = claimed == 0 && names > 0;
        Ok(Wthor { year, claimed, read: 0, is_name_file, pending: Vec::new() })
    }

    pub fn is_name_file(&self) -> bool {
        self.is_name_file
    }

    pub fn push(&mut self, bytes: &[u8], names: &Names, found: &mut Vec<Found>) {
        if self.is_name_file {
            return;
        }
        self.pending.extend_from_slice(bytes);
        let games = self.pending.chunks_exact(GAME_BYTES);
        let count = games.len();
        found.extend(games.map(|game| self.game(game, names).found()));
        self.pending.drain(..count * GAME_BYTES);
        self.read = self.read.saturating_add(count as u32);
    }

    pub fn finish(&self) -> Result<(), FileFault> {
        // Old transfers pad a file with Ctrl-Z.
        let has_part = self.pending.iter().any(|&byte| byte != 0x1a && byte != 0);
        if self.read < self.claimed || has_part {
            return Err(FileFault::CutOff { claimed: self.claimed, read: self.read });
        }
        Ok(())
    }

    fn game(&self, bytes: &[u8], names: &Names) -> GameRecord {
        let mut fields = bytes;
        let tournament = fields.get_u16_le();
        let black = fields.get_u16_le();
        let white = fields.get_u16_le();
        let score = fields.get_u8();
        let _theoretical_score = fields.get_u8();
        let moves = fields;

        let player = |index| look_up(&names.players, PLAYER_BYTES, index, "player");
        let mut record =
            GameRecord { names: [player(black), player(white)], ..GameRecord::default() };
        record.provenance.event =
            look_up(&names.tournaments, TOURNAMENT_BYTES, tournament, "tournament");
        record.provenance.date = Date::from_parts(&[self.year]);
        match score {
            0..=64 => record.provenance.result = Some(Verdict::of_score([score, 64 - score])),
            _ => record.add_result(&score.to_string(), Err(Unreadable)),
        }
        // This mark outlasts a release that respells a name or solves an ending more deeply.
        let lasting = [&self.year.to_le_bytes(), &bytes[..7], moves].concat();
        record.provenance.marks.push(mark(&lasting));
        for &code in moves.iter().filter(|&&code| code != 0) {
            match Square::new(code / 10, code % 10) {
                Some(square) => record.push(Ply::of(Some(Move::Othello(square)))),
                None => record.refuse_move(format_args!("{code} is not a square")),
            }
        }
        record
    }
}
