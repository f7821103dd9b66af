//! Overwriting a user's file.

use atomic_write_file::AtomicWriteFile;
use std::error::Error;
use std::io::Write;
use std::path::Path;

/// All at once, with its mode and owner, and through any link to it.
pub fn replace(path: &Path, text: &str) -> Result<(), Box<dyn Error>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err("this is read-only, or not an ordinary file".into());
    }
    let mut file = AtomicWriteFile::open(path.canonicalize()?)?;
    file.write_all(text.as_bytes())?;
    Ok(file.commit()?)
}
