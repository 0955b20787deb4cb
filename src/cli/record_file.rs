//! A record file on disk, read one game at a time.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use indicatif::ProgressBar;

use super::text_file;
use crate::formats::encoding::utf16_as_utf8;
use crate::formats::records::wthor::{MOST_NAME_FILE_BYTES, Names};
use crate::formats::records::{Found, RecordReader};

const PIECE_BYTES: u64 = 64 << 10;

pub struct RecordFile {
    input: Box<dyn Read + Send>,
    reader: RecordReader,
    found: VecDeque<Found>,

    lacks_names: bool,
    /// How the file ended. It is told after the games that came before.
    ending: Option<anyhow::Result<()>>,
}

/// The name file with this extension that stands beside `games`, in any letter case.
fn name_file(games: &Path, extension: &str) -> Option<Vec<u8>> {
    let is_wanted = |entry: &fs::DirEntry| {
        ["wthor", "wth"]
            .iter()
            .any(|stem| entry.file_name().eq_ignore_ascii_case(format!("{stem}.{extension}")))
    };
    let folder = std::path::absolute(games).ok()?.parent()?.to_owned();
    // Names are only ever added, so the longer of two files is the later.
    let entries = fs::read_dir(folder).ok()?.flatten().filter(is_wanted);
    let longest = entries.max_by_key(|entry| entry.metadata().map_or(0, |it| it.len()))?;
    let mut bytes = Vec::new();
    File::open(longest.path()).ok()?.take(MOST_NAME_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

impl RecordFile {
    /// "-" is standard input. A file that cannot be opened says so at `next_game`.
    /// `progress` advances by the bytes that are read.
    pub fn open(path: &Path, progress: &ProgressBar) -> RecordFile {
        let mut file = RecordFile {
            input: Box::new(io::empty()),
            reader: RecordReader::default(),
            found: VecDeque::new(),
            lacks_names: false,
            ending: None,
        };
        if let Err(error) = file.begin(path, progress) {
            file.ending = Some(Err(error));
        }
        file
    }

    fn begin(&mut self, path: &Path, progress: &ProgressBar) -> anyhow::Result<()> {
        let is_folder = !text_file::is_stdin(path) && path.is_dir();
        anyhow::ensure!(!is_folder, "it is a folder. Name one of its files");
        self.input = Box::new(utf16_as_utf8(progress.wrap_read(text_file::open(path)?)));
        let piece = self.read_piece()?;
        if RecordReader::needs_names(&piece) {
            let [players, tournaments] = ["jou", "trn"].map(|extension| name_file(path, extension));
            self.lacks_names = players.is_none() || tournaments.is_none();
            self.reader.names = Names {
                players: players.unwrap_or_default(),
                tournaments: tournaments.unwrap_or_default(),
            };
        }
        self.take_in(&piece)
    }

    fn read_piece(&mut self) -> io::Result<Vec<u8>> {
        let mut piece = Vec::new();
        (&mut self.input).take(PIECE_BYTES).read_to_end(&mut piece)?;
        Ok(piece)
    }

    fn take_in(&mut self, piece: &[u8]) -> anyhow::Result<()> {
        let mut found = Vec::new();
        let pushed = self.reader.push(piece, &mut found);
        self.found.extend(found);
        if piece.is_empty() {
            self.ending = Some(Ok(()));
        }
        Ok(pushed?)
    }

    fn read_on(&mut self) -> anyhow::Result<()> {
        let piece = self.read_piece()?;
        self.take_in(&piece)
    }

    pub fn warning(&self) -> Option<&'static str> {
        self.lacks_names
            .then_some("note: WTH.JOU or WTH.TRN is not beside it, so its games keep numbers for names, for good")
    }

    /// The games that the next piece of the file completes. There are none at its end.
    pub fn next_games(&mut self) -> anyhow::Result<Vec<Found>> {
        Ok(self.next_game()?.into_iter().chain(self.found.drain(..)).collect())
    }

    /// None at the end of the file.
    pub fn next_game(&mut self) -> anyhow::Result<Option<Found>> {
        loop {
            if let Some(found) = self.found.pop_front() {
                return Ok(Some(found));
            }
            if let Some(ending) = &mut self.ending {
                // An error is given only once.
                std::mem::replace(ending, Ok(()))?;
                return Ok(None);
            }
            if let Err(error) = self.read_on() {
                self.ending = Some(Err(error));
            }
        }
    }
}
