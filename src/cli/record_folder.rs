//! Finds the record files in a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::formats::records::FileFault;

const RECORD_ENDINGS: [&str; 7] = ["wtb", "pgn", "ggf", "sgf", "jsonl", "csv", "tsv"];
/// These are often something else.
const TEXT_ENDINGS: [&str; 5] = ["txt", "in", "gam", "json", ""];
/// Prose that mentions some moves would be read as a game.
const PROSE_NAMES: [&str; 4] = ["readme", "license", "licence", "copying"];

/// Whether a path is to be imported, or why it is not.
pub enum FileKind {
    Records,
    /// A file in a folder that is read only if it turns out to hold records.
    Text,
    /// A file in a folder that is no record file by its name.
    Other,
    Unreadable(io::Error),
}

impl FileKind {
    /// Whether the fault only shows that the file was not meant to be imported.
    pub fn excuses(&self, fault: &anyhow::Error) -> bool {
        use FileFault::{Binary, Empty, NotRecords, Positions};
        matches!(self, FileKind::Text)
            && matches!(fault.downcast_ref(), Some(NotRecords | Empty | Positions | Binary))
    }
}

/// The file itself, or all that is in a folder and its folders, in the order of their names.
pub fn entries(path: &Path) -> Vec<(PathBuf, FileKind)> {
    if path.as_os_str() == "-" || !path.is_dir() {
        return vec![(path.to_owned(), FileKind::Records)];
    }
    let mut entries = Vec::new();
    list(path, &mut entries);
    if entries.iter().all(|(_, kind)| matches!(kind, FileKind::Other)) {
        let cause = io::Error::other("the folder holds no record file");
        entries.push((path.to_owned(), FileKind::Unreadable(cause)));
    }
    entries
}

fn list(folder: &Path, entries: &mut Vec<(PathBuf, FileKind)>) {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> = match listed {
        Ok(paths) => paths,
        Err(error) => {
            entries.push((folder.to_owned(), FileKind::Unreadable(error)));
            return;
        }
    };
    paths.sort();
    for path in paths {
        let [stem, ending] = [path.file_stem(), path.extension()]
            .map(|part| part.unwrap_or_default().to_string_lossy().to_lowercase());
        // WTHOR's name files are read with its games.
        if stem.starts_with('.') || ["jou", "trn"].contains(&ending.as_str()) {
            continue;
        }
        // A link to a folder could lead in a circle, and a pipe could wait for ever.
        if path.is_dir() && !path.is_symlink() {
            list(&path, entries);
            continue;
        }
        let kind = match ending.as_str() {
            _ if !path.is_file() || PROSE_NAMES.contains(&stem.as_str()) => FileKind::Other,
            ending if RECORD_ENDINGS.contains(&ending) => FileKind::Records,
            ending if TEXT_ENDINGS.contains(&ending) => FileKind::Text,
            _ => FileKind::Other,
        };
        entries.push((path, kind));
    }
}
