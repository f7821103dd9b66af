//! Reading and replacing files, never through a link.

use atomic_write_file::AtomicWriteFile;
use flow_core::limits::MAX_FILE_BYTES;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;

/// What is at a path.
#[derive(Clone, PartialEq)]
pub enum Found {
    Nothing,
    Bytes(Arc<[u8]>),
    Unreadable(String),
}

impl Found {
    pub fn at(path: &Path) -> Self {
        match read(path) {
            Ok(bytes) => Self::Bytes(bytes.into()),
            Err(error) if error.kind() == ErrorKind::NotFound => Self::Nothing,
            Err(error) => Self::Unreadable(error.to_string()),
        }
    }

    pub fn of(text: Option<&str>) -> Self {
        text.map_or(Self::Nothing, |text| Self::Bytes(text.as_bytes().into()))
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let is_plain = path.symlink_metadata()?.is_file();
    if !is_plain || path.parent().map(Path::canonicalize).transpose()?.as_deref() != path.parent() {
        return Err(io::Error::other("it is not an ordinary file, and links are not followed"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A change that is ready on the disk, so that very little time passes between the last look and making it.
pub enum Staged<'p> {
    Replacing(AtomicWriteFile),
    Removing(&'p Path),
}

impl<'p> Staged<'p> {
    /// No text removes the file.
    pub fn new(path: &'p Path, text: Option<&str>) -> io::Result<Self> {
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let Some(text) = text else { return Ok(Self::Removing(path)) };
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(Self::Replacing(file))
    }

    pub fn carry_out(self) -> io::Result<()> {
        match self {
            Self::Replacing(file) => file.commit(),
            Self::Removing(path) => std::fs::remove_file(path),
        }
    }
}
