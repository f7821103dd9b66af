//! Finding the table in whatever a spreadsheet saved.

use super::{ADDRESS, CHECK, TEXT, cells};
use crate::form::line_breaks;
use csv::StringRecord;

pub struct Record {
    /// As a spreadsheet numbers it.
    pub row: usize,
    pub address: String,
    /// None if its cells are not under their headings.
    pub cells: Option<Cells>,
}

pub struct Cells {
    pub text: String,
    pub check: Option<String>,
}

/// The rows below the headings that have an address.
pub fn records(file: &str) -> Result<Vec<Record>, String> {
    if file.starts_with("PK\u{3}\u{4}") {
        return Err("This is a workbook, not a CSV file. In the spreadsheet, save it as “CSV UTF-8”.".into());
    }
    let file = line_breaks::normalise(file.trim_start_matches('\u{feff}'));
    // A spreadsheet obeys a `sep=` line, and does not show it as a row.
    let (named, table) = match file.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\n', ..] => (Some(*separator), &file[6..]),
        _ => (None, &*file),
    };
    named.into_iter().chain(*b",;\t").find_map(|separator| records_with(table, separator)).ok_or_else(|| {
        format!(
            "No row has the headings “{ADDRESS}” and “{TEXT}”. Start from an exported sheet, and keep its first row."
        )
    })
}

fn records_with(table: &str, separator: u8) -> Option<Vec<Record>> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(table.as_bytes());
    // The reader passes over empty lines, which are rows all the same.
    let mut rows = reader.into_records().map_while(Result::ok).scan(0, |row, record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        *row += 1 + table.as_bytes().get(start..)?.iter().take_while(|byte| **byte == b'\n').count();
        Some((*row, record))
    });
    let column = |record: &StringRecord, name| record.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
    let (address, text, check) =
        rows.find_map(|(_, record)| Some((column(&record, ADDRESS)?, column(&record, TEXT)?, column(&record, CHECK))))?;
    let cells_of = |record: &StringRecord| {
        let check = check.map_or(Some(""), |check| record.get(check))?.trim();
        let text = cells::unguarded(record.get(text)?).into();
        (check.is_empty() || cells::is_check(check))
            .then(|| Cells { text, check: (!check.is_empty()).then(|| check.into()) })
    };
    let record = |(row, record): (usize, StringRecord)| {
        let address = cells::unguarded(record.get(address)?);
        let is_data = !address.is_empty() && !address.eq_ignore_ascii_case(ADDRESS);
        is_data.then(|| Record { row, address: address.into(), cells: cells_of(&record) })
    };
    Some(rows.filter_map(record).collect())
}
