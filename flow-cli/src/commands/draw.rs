use crate::failure::{Failure, Outcome, note, print, tell};
use crate::faults::render;
use crate::files::input::Input;
use crate::files::output::{self, is_same_file, make_folder_of, names_folder, on_disk};
use flow_core::draw::{Drawing, Notation, Theme};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Draw {
    /// The flow file, or - for standard input
    file: PathBuf,
    /// What to write [default: as OUT's extension says, or mermaid]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Draw only the flow with this id or name [default: every flow of the file]
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    /// The colours
    #[arg(long, ignore_case = true, default_value = "light")]
    theme: Colours,
    /// Write to this file, or into this folder, instead of standard output
    #[arg(short, long, alias = "output", value_name = "OUT")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A flowchart as text, for Markdown pages and wikis
    Mermaid,
    /// A picture of the canvas
    Svg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Colours {
    Light,
    Dark,
}

impl Draw {
    pub fn run(self) -> Outcome {
        let out = on_disk(self.out.as_deref());
        let extension = out.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
        let notation = match (self.format, &*extension) {
            (_, "png" | "jpg" | "jpeg" | "pdf") => {
                let message = format!(
                    "this writes Mermaid or SVG, not .{extension}: name a .svg file. The editor's Export makes a PNG"
                );
                return Err(Failure::Usage(message));
            }
            (Some(Format::Svg), _) | (None, "svg") => Notation::Svg,
            (Some(Format::Mermaid) | None, _) => Notation::Mermaid,
        };
        let theme = match self.theme {
            Colours::Light => Theme::Light,
            Colours::Dark => Theme::Dark,
        };
        let Input { name, text, document } = Input::read(&self.file);
        let document = document.map_err(|fault| {
            tell(render(&name, &text, &[fault], &std::io::stderr()) + "Nothing was drawn.");
            Failure::Reported
        })?;
        let flow = self.flow.as_ref().map(|id| document.flow_called(id)).transpose();
        let flow = flow.map_err(|error| Failure::Usage(error.to_string()))?;
        let diagram = document.draw(&Drawing { notation, theme, filename: name, flow, on_canvas: None });
        let file = diagram.file;
        match out {
            None => print(&file.text)?,
            Some(out) if names_folder(out) => {
                self.save(&out.join(&file.name), &file.text)?;
            }
            Some(out) if extension == "md" && notation == Notation::Mermaid => {
                self.save(out, &format!("```mermaid\n{}```\n", file.text))?;
            }
            Some(out) => self.save(out, &file.text)?,
        }
        diagram.notes.iter().for_each(note);
        Ok(())
    }

    fn save(&self, target: &Path, text: &str) -> Outcome {
        // First, since a path through a missing folder cannot be compared with the input.
        make_folder_of(target)?;
        if is_same_file(target, &self.file) {
            return Err(Failure::Usage(format!("this would replace {}, the input: write elsewhere", target.display())));
        }
        output::save(target, text)
    }
}
