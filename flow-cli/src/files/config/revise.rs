//! Writing one flow's waivers into `turnwise.toml`. Only the tables that name its file alone are touched.

use super::{Config, Globs};
use api_server::checkout::Granted;
use flow_core::check::settings::{Grant, Names, Naming, as_glob};
use flow_core::{Document, Key};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

const BOM: &str = "\u{feff}";

impl Config {
    pub fn granted(&self, file: &Path, document: &Document) -> Granted {
        let (glob, grants) = (self.glob_of(file), self.grants(file, document));
        let shared = grants.iter().filter(|grant| own_table(grant, &glob).is_none());
        let shared = shared.map(|grant| grant.waiver.clone()).collect();
        Granted { all: grants.into_iter().map(|grant| grant.waiver).collect(), shared }
    }

    /// `text` is what these settings were read from. A table follows its node or flow to a new id.
    pub fn revised(
        &self,
        text: &str,
        file: &Path,
        before: &Document,
        after: &Document,
    ) -> Result<String, Box<dyn Error>> {
        let mut settings: DocumentMut = text.trim_start_matches(BOM).parse()?;
        let mut tables = take_tables(&mut settings);
        let (glob, mut old_names, mut names) = (self.glob_of(file), Names::of(before), Names::of(after));
        let (mut homes, mut is_changed) = (BTreeMap::<Key, usize>::new(), false);
        let mut thinned = Vec::new();
        for grant in self.grants(file, before) {
            let Some(index) = own_table(&grant, &glob) else { continue };
            let Some((table, naming)) = tables.get_mut(index).zip(names.naming(grant.scope)) else { continue };
            homes.insert(grant.scope, index);
            if old_names.naming(grant.scope).as_ref() != Some(&naming) {
                name(table, naming)?;
                is_changed = true;
            }
            if !after.waivers().contains(&grant.waiver) {
                unlist(table, grant.waiver.listing());
                thinned.push(index);
                is_changed = true;
            }
        }
        for waiver in after.waivers().difference(before.waivers()) {
            let Some(naming) = names.naming(waiver.scope()) else { continue };
            let index = *homes.entry(waiver.scope()).or_insert(tables.len());
            if index == tables.len() {
                let mut table = Table::from_iter([("files", value(Array::from_iter([format!("./{glob}")])))]);
                name(&mut table, naming)?;
                tables.push(table);
            }
            let (list, item) = waiver.listing();
            tables[index]
                .entry(list)
                .or_insert(value(Array::new()))
                .as_array_mut()
                .into_iter()
                .for_each(|items| items.push(item));
            is_changed = true;
        }
        if !is_changed {
            return Ok(text.into());
        }
        let kept =
            tables.into_iter().enumerate().filter(|(index, table)| !thinned.contains(index) || says_something(table));
        settings["lint"]["within"] = Item::ArrayOfTables(kept.map(|(_, table)| table).collect());
        let new = settings.to_string().replace("\r\n", "\n");
        let new = if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
        Ok(if text.starts_with(BOM) { format!("{BOM}{new}") } else { new })
    }

    fn glob_of(&self, file: &Path) -> String {
        as_glob(&self.path_to(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

fn own_table(grant: &Grant<'_, Globs>, glob: &str) -> Option<usize> {
    let (index, files) = grant.table?;
    matches!(&files.written[..], [only] if only.trim_start_matches("./") == glob).then_some(index)
}

/// The `[[lint.within]]` tables, however they are written. It leaves `lint` as a table that can take them back.
fn take_tables(settings: &mut DocumentMut) -> Vec<Table> {
    let lint = &mut settings["lint"];
    let mut table = std::mem::take(lint).into_table().unwrap_or_else(|_| {
        let mut unwritten = Table::new();
        unwritten.set_implicit(true);
        unwritten
    });
    let within = table.remove("within").unwrap_or_default();
    *lint = Item::Table(table);
    within.into_array_of_tables().unwrap_or_else(|_| ArrayOfTables::new()).into_iter().collect()
}

fn name(table: &mut Table, naming: Naming) -> Result<(), toml_edit::TomlError> {
    for (key, written) in naming {
        let Some(mut new) = written.map(|text| text.parse::<Value>()).transpose()? else {
            table.remove(key);
            continue;
        };
        if let Some(old) = table.get(key).and_then(Item::as_value) {
            *new.decor_mut() = old.decor().clone();
        }
        table[key] = Item::Value(new);
    }
    Ok(())
}

fn unlist(table: &mut Table, (list, item): (&str, &str)) {
    let Some(items) = table.get_mut(list).and_then(Item::as_array_mut) else { return };
    items.retain(|other| other.as_str() != Some(item));
    if !items.to_string().contains('\n') {
        items.fmt();
    }
}

/// It has a waiver or a comment.
fn says_something(table: &Table) -> bool {
    let lists = ["silence", "supplied"].map(|list| table.get(list).and_then(Item::as_array));
    let around = [table.decor().prefix(), table.decor().suffix()].into_iter().flatten().filter_map(|it| it.as_str());
    let written = around.collect::<String>() + &table.to_string();
    lists.into_iter().flatten().any(|items| !items.is_empty()) || written.contains('#')
}
