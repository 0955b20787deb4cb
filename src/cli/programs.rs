//! Names a file so that it can be run.

use std::path::{Path, PathBuf};

/// A bare name would be looked for on the PATH, and one with a dash in front taken for a flag.
pub fn as_program(file: &Path) -> PathBuf {
    if file.starts_with(".") { file.to_owned() } else { Path::new(".").join(file) }
}
