//! `turnwise init`.

mod git;
mod starter;

use crate::exchange::flows_in;
use crate::failure::{Failure, Outcome, because, print};
use clap::builder::{PossibleValue, PossibleValuesParser};
use flow_core::Document;
use flow_core::dialect::{self, DIALECTS};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

const FLOWS: &str = "flows";

#[derive(clap::Args)]
pub struct Init {
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The format of its flows [default: that of the flows it has, or else turing]
    #[arg(long, value_parser = PossibleValuesParser::new(DIALECTS.iter().map(|it| PossibleValue::new(it.id()).help(it.label()))))]
    format: Option<String>,
}

impl Init {
    pub fn run(self) -> Outcome {
        fs::create_dir_all(&self.dir).map_err(because(format!("cannot make the folder {}", self.dir.display())))?;
        let mut flows = flows_in(&[self.dir.join(FLOWS)]);
        flows.retain(|flow| !flow.is_named);
        let in_use =
            flows.iter().find_map(|flow| Some(Document::from_bytes(fs::read(&flow.path).ok()?).ok()?.dialect()));
        let dialect = self.format.as_deref().and_then(dialect::by_id).or(in_use).unwrap_or(DIALECTS[0]);

        let mut files = if flows.is_empty() { starter::example(dialect).map_err(Failure::Fault)? } else { Vec::new() };
        files.extend(starter::setup(dialect));
        let mut done = Vec::new();
        for (name, text) in files {
            let is_new = create(&self.dir.join(&name), &text).map_err(because(format!("cannot write {name}")))?;
            done.extend(is_new.then(|| format!("Created {name}")));
        }
        let configured = git::set_up(&self.dir, &mut done);
        print(done.iter().map(|line| format!("{line}\n")).collect::<String>())?;
        configured?;
        if done.is_empty() {
            return print("Everything is set up already.\n");
        }
        let place = if self.dir == Path::new(".") { String::new() } else { format!(", in {}", self.dir.display()) };
        print(format_args!("\nNext{place}:\n{}", starter::next_steps(dialect)))
    }
}

/// False if something of that name is there already.
fn create(path: &Path, text: &str) -> std::io::Result<bool> {
    fs::create_dir_all(path.with_file_name(""))?;
    match fs::File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()).map(|()| true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
