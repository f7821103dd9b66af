//! The format: lines of JSON, in gzip, whose checksum covers them all. Every later release must read it.

use super::{BackupError, Result};
use crate::store::schema;
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};

pub const FORMAT: u32 = 1;
/// How every format begins, so that a later one can be told from some other file.
const OPENING: &[u8] = br#"{"turnwise_backup":"#;
const GZIP: [u8; 2] = [0x1f, 0x8b];
/// More than either database takes in a value.
const LONGEST_LINE: u64 = 1 << 31;
const BUFFER: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
pub struct Header {
    #[serde(rename = "turnwise_backup")]
    pub format: u32,
    pub schema: i64,
    pub release: String,
    pub made_at: i64,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    Table { name: String, columns: Vec<String> },
    Row(Vec<Option<Cell>>),
    End { rows: u64 },
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    Integer(i64),
    /// Only those that are not UTF-8.
    Bytes(Vec<u8>),
}

pub struct Writer<W: Write>(BufWriter<GzEncoder<W>>);

impl<W: Write> Writer<W> {
    pub fn start(out: W, header: &Header) -> io::Result<Self> {
        let mut writer = Self(BufWriter::with_capacity(BUFFER, GzEncoder::new(out, Compression::new(2))));
        writer.put(header)?;
        Ok(writer)
    }

    pub fn put(&mut self, line: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, line)?;
        self.0.write_all(b"\n")
    }

    /// A backup that fails before this has no last line, though its gzip may be whole.
    pub fn finish(mut self, rows: u64) -> io::Result<()> {
        self.put(&Line::End { rows })?;
        self.0.into_inner()?.finish()?.flush()
    }
}

pub struct Reader<R> {
    unpacked: BufReader<MultiGzDecoder<io::Chain<&'static [u8], R>>>,
    line: Vec<u8>,
}

impl<R: Read> Reader<R> {
    pub fn start(mut input: R) -> Result<(Self, Header)> {
        expect(&mut input, &GZIP)?;
        let mut unpacked = BufReader::with_capacity(BUFFER, MultiGzDecoder::new(GZIP.as_slice().chain(input)));
        expect(&mut unpacked, OPENING)?;
        let mut reader = Self { unpacked, line: OPENING.into() };
        reader.read_line()?;
        let header: serde_json::Value = serde_json::from_slice(&reader.line).map_err(|_| BackupError::Damaged)?;
        if header["turnwise_backup"].as_u64() > Some(FORMAT.into()) || header["schema"].as_i64() > Some(schema::LATEST)
        {
            return Err(reader.explain(BackupError::Newer));
        }
        Ok((reader, Header::deserialize(header).map_err(|_| BackupError::Damaged)?))
    }

    fn read_line(&mut self) -> Result<()> {
        self.unpacked.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line).map_err(unreadable)?;
        if self.line.ends_with(b"\n") { Ok(()) } else { Err(BackupError::CutShort) }
    }

    /// With its length.
    pub fn next_line(&mut self) -> Result<(Line, usize)> {
        self.line.clear();
        self.read_line()?;
        Ok((serde_json::from_slice(&self.line).map_err(|_| BackupError::Damaged)?, self.line.len()))
    }

    /// Reads on to the checksum, and gives the number of bytes that were left.
    pub fn skip_rest(&mut self) -> Result<u64> {
        io::copy(&mut self.unpacked, &mut io::sink()).map_err(unreadable)
    }

    /// Damage shows for certain only at the end, and before that may pass for another fault.
    pub fn explain(&mut self, fault: BackupError) -> BackupError {
        match fault {
            BackupError::Newer | BackupError::Refused(..) => self.skip_rest().err().unwrap_or(fault),
            _ => fault,
        }
    }
}

fn expect(input: &mut impl Read, opening: &[u8]) -> Result<()> {
    let mut found = Vec::new();
    input.take(opening.len() as u64).read_to_end(&mut found).map_err(unreadable)?;
    match found {
        _ if found == opening => Ok(()),
        _ if opening.starts_with(&found) => Err(BackupError::CutShort),
        _ => Err(BackupError::NotABackup),
    }
}

fn unreadable(error: io::Error) -> BackupError {
    match error.kind() {
        ErrorKind::UnexpectedEof => BackupError::CutShort,
        ErrorKind::InvalidInput | ErrorKind::InvalidData => BackupError::Damaged,
        _ => error.into(),
    }
}
