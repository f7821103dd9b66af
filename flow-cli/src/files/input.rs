//! A flow file, as read from the disk.

use crate::faults::{Fault, unreadable};
use flow_core::Document;
use flow_core::check::reading;
use flow_core::limits::MAX_FILE_BYTES;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

pub struct Input {
    pub name: String,
    /// As far as it can be shown.
    pub text: Arc<str>,
    pub document: Result<Document, Fault>,
}

impl Input {
    /// `-` is standard input. A module that computes its flow is run.
    pub fn read(path: &Path) -> Self {
        Self::read_with_imports(path).0
    }

    /// As `read`, but runs nothing.
    pub fn parse(path: &Path) -> Self {
        let read = read_bytes(path);
        let lossy = || String::from_utf8_lossy(read.as_deref().unwrap_or_default());
        let document = match &read {
            Err(error) => Err(unreadable(plainly(error))),
            Ok(bytes) => Document::from_bytes(bytes).map_err(Fault::from),
        };
        let text = document.as_ref().map_or_else(|_| lossy().into(), |document| document.source().text.clone());
        Self { name: path.display().to_string(), text, document }
    }

    /// A file that cannot be parsed may be a broken flow, or a neighbour such as a Helm template.
    pub fn may_be_flow(&self) -> bool {
        match &self.document {
            Ok(_) => true,
            Err(fault) if fault.code == reading::NOT_A_FLOW.code => false,
            Err(fault) => fault.code == reading::UNREADABLE.code || flow_core::dialect::resembles_flow(&self.text),
        }
    }
}

/// The usual slips, with what to do about them.
pub fn plainly(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".into(),
        ErrorKind::IsADirectory => "it is a folder, so name a file in it".into(),
        _ => error.to_string(),
    }
}

/// At most one byte more than a file may have.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let size = path.metadata().map_or(0, |file| file.len().min(MAX_FILE_BYTES as u64));
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let mut read = |source: &mut dyn Read| source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    match path == Path::new("-") {
        true => read(&mut io::stdin()),
        false => read(&mut std::fs::File::open(path)?),
    }?;
    Ok(bytes)
}
