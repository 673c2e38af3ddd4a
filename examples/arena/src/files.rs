//! Reading and writing files, with errors that name them.

use std::error::Error;
use std::fmt::Display;
use std::fs;
use std::path::Path;

pub fn read(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|error| blame(file, error))
}

/// Writes beside the file first, so that a failure cannot cost the earlier one.
pub fn replace(file: &Path, text: &str) -> Result<(), Box<dyn Error>> {
    let draft = file.with_extension("new");
    fs::write(&draft, text)?;
    Ok(fs::rename(draft, file)?)
}

pub fn blame(file: &Path, error: impl Display) -> String {
    format!("{}: {error}", file.display())
}
