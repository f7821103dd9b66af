use crate::failure::{Outcome, because, print, printable, tell};
use clap::builder::{PossibleValue, PossibleValuesParser};
use flow_core::schema::schemas;
use std::fs;
use std::path::{PathBuf, is_separator};

#[derive(clap::Args)]
pub struct Schema {
    /// The format to describe [default: list them, or with -o write them all]
    #[arg(value_parser = PossibleValuesParser::new(schemas().map(|it| PossibleValue::new(it.id).help(it.help))))]
    format: Option<String>,
    /// Write to this file, or into this folder, instead of standard output
    #[arg(short, long, value_name = "OUT")]
    out: Option<PathBuf>,
}

impl Schema {
    pub fn run(self) -> Outcome {
        let out = self.out.filter(|out| out.as_os_str() != "-");
        for schema in schemas().filter(|schema| self.format.as_deref().is_none_or(|format| format == schema.id)) {
            let path = match (&out, &self.format) {
                (None, None) => {
                    print(format_args!("{:<12} {}\n", schema.id, schema.help))?;
                    continue;
                }
                (None, Some(_)) => return print((schema.write)()),
                (Some(out), Some(_)) if !out.is_dir() && !out.to_string_lossy().ends_with(is_separator) => out.clone(),
                (Some(folder), _) => folder.join(schema.filename),
            };
            let written = path.parent().map_or(Ok(()), fs::create_dir_all);
            let written = written.and_then(|()| fs::write(&path, (schema.write)()));
            written.map_err(because(format!("cannot write {}", path.display())))?;
            tell(format_args!("Wrote {}", printable(&path.to_string_lossy())));
        }
        Ok(())
    }
}
