use crate::failure::{Outcome, print};
use crate::files::output::{names_folder, on_disk, save};
use clap::builder::{PossibleValue, PossibleValuesParser};
use flow_core::schema::schemas;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Schema {
    /// The format to describe [default: list them, or with -o write them all]
    #[arg(value_parser = PossibleValuesParser::new(schemas().map(|it| PossibleValue::new(it.id).help(it.help))))]
    format: Option<String>,
    /// Write to this file, or into this folder, instead of standard output
    #[arg(short, long, alias = "output", value_name = "OUT")]
    out: Option<PathBuf>,
}

impl Schema {
    pub fn run(self) -> Outcome {
        let out = on_disk(self.out.as_deref());
        for schema in schemas().filter(|schema| self.format.as_deref().is_none_or(|format| format == schema.id)) {
            let path = match (out, &self.format) {
                (None, None) => {
                    print(format_args!("{:<12} {}\n", schema.id, schema.help))?;
                    continue;
                }
                (None, Some(_)) => return print((schema.write)()),
                (Some(out), Some(_)) if !names_folder(out) => out.into(),
                (Some(folder), _) => folder.join(schema.filename),
            };
            save(&path, &(schema.write)())?;
        }
        Ok(())
    }
}
