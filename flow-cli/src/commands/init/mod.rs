//! `turnwise init`.

mod git;
mod starter;

use crate::commands::exchange::flows_in;
use crate::failure::{Failure, Outcome, because, print};
use crate::files::output::make_folder;
use api_server::templates::{TEMPLATES, Template};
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
    /// The example to start from, even if the project has flows [default: the first in its format]
    #[arg(long, conflicts_with = "format", value_parser = PossibleValuesParser::new(TEMPLATES.iter().map(offer)))]
    template: Option<String>,
}

fn offer(template: &Template) -> PossibleValue {
    let format = dialect::by_id(template.dialect).map_or(template.dialect, |dialect| dialect.label());
    PossibleValue::new(template.id).help(format!("{} ({format})", template.summary.trim_end_matches('.')))
}

impl Init {
    pub fn run(self) -> Outcome {
        make_folder(&self.dir)?;
        let mut flows = flows_in(&[self.dir.join(FLOWS)]);
        flows.retain(|flow| !flow.is_named);
        let in_use =
            flows.iter().find_map(|flow| Some(Document::from_bytes(fs::read(&flow.path).ok()?).ok()?.dialect()));
        let chosen = self.template.as_deref().and_then(Template::by_id);
        let format = chosen.map(|template| template.dialect).or(self.format.as_deref());
        let dialect = format.and_then(dialect::by_id).or(in_use).unwrap_or(DIALECTS[0]);

        let template = chosen.or_else(|| Template::first_of(dialect.id()).filter(|_| flows.is_empty()));
        let mut files = template.map_or(Ok(Vec::new()), starter::example).map_err(Failure::Fault)?;
        // A flow of that name may be quite another one, which the example's tests would not suit.
        if files.first().is_some_and(|(flow, _)| self.dir.join(flow).exists()) {
            files.clear();
        }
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
