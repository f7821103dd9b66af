//! A new flow from a description.

use super::{Brief, Judged, Question, Task};
use crate::check::{Finding, Severity};
use crate::convert::{File, Format};
use crate::dialect::{DIALECTS, Dialect, describer};
use crate::document::Document;
use crate::filenames::safe_stem;
use crate::run::Message;
use crate::secrets::Secrets;
use crate::syntax::{self, Syntax};
use crate::tree::KeyMaker;
use serde_json::Value as Json;

const TASK: &str = "You design conversation flows for chat and voice agents. Write the flow that the user describes, \
as one JSON object and nothing else.
Use as few nodes as do the job: usually 4 to 15. Every node can be reached from the start, and leads on to an ending. \
Cover the unhappy cases too, such as a refusal or a failed check. Write all wording in the language of the \
description. Ids are short, unique and in lower case. Invent no addresses, tools, prices or passwords. A run of \
asterisks in the description is a secret that has been withheld: use a variable in its place.";
const FORM: &str = "In your answer, write every field of the example. For one that does not apply write \"\", [], \
false or null. Where the file has a map, write a list of objects that each have a `name`. An example:";

/// A flow without a title is named after so much of its description.
const NAMING_WORDS: usize = 5;

/// The dialect that writes the format of that id, and the format.
pub fn dialect_writing(id: &str) -> Option<(&'static dyn Dialect, &'static Format)> {
    DIALECTS.iter().find_map(|dialect| Some((*dialect, dialect.formats().iter().find(|format| format.id == id)?)))
}

pub struct Describing {
    dialect: &'static dyn Dialect,
    format: &'static Format,
    syntax: Syntax,
    description: String,
    secrets: Secrets,
}

pub struct Made {
    /// In the format that was asked for, unless errors stand in the way. Then it is as the model wrote it.
    pub file: File,
    /// The flow in `file`, or that from which it was compiled.
    pub document: Document,
    pub findings: Vec<Finding>,
    /// What converting it had to say.
    pub notes: Vec<String>,
}

impl Made {
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|found| found.severity == Severity::Error)
    }
}

impl Describing {
    /// `syntax` is one of the format's. Without one it is the usual.
    pub fn new(
        description: &str,
        (dialect, format): (&'static dyn Dialect, &'static Format),
        syntax: Option<Syntax>,
    ) -> Self {
        let secrets = Secrets::in_text(description);
        let syntax = syntax.or(format.syntaxes.first().copied()).unwrap_or(Syntax::Json);
        Self { dialect, format, syntax, description: secrets.mask(description.trim()), secrets }
    }

    fn brief(&self) -> &'static Brief {
        describer(self.dialect).brief()
    }

    fn settled(&self, mut data: Json) -> Json {
        (self.brief().mould)().settle(&mut data);
        (self.brief().complete)(&mut data);
        data
    }

    fn open(&self, data: &Json) -> Option<Document> {
        let syntax = if self.syntax == Syntax::TypeScript { Syntax::Json } else { self.syntax };
        Document::open(&syntax::print(data, syntax)).ok().filter(|it| it.dialect().id() == self.dialect.id())
    }

    fn made(&self, data: Json) -> Result<Made, Box<dyn std::error::Error>> {
        let mut written = self.open(&self.settled(data)).ok_or("it is not a flow")?;
        written.fix_all(&Default::default(), &mut KeyMaker::seeded(0))?;
        let text = written.export()?;
        let document = Document::open(&text)?;
        if document.view().flows().iter().all(|flow| flow.nodes().is_empty()) {
            return Err("its flow has no nodes".into());
        }
        let opening = || self.description.split_whitespace().take(NAMING_WORDS).collect::<Vec<_>>().join(" ");
        let stem = safe_stem(&self.dialect.title(document.root()).unwrap_or_else(opening)).to_lowercase();
        let file = File { name: format!("{stem}.{}", document.syntax().extension()), text };
        let made = Made { file, findings: document.lint()?, document, notes: Vec::new() };
        if made.errors().next().is_some() {
            return Ok(made);
        }
        let converted = made.document.convert(&made.file.name, self.format.id, Some(self.syntax))?;
        let [file] = <[File; 1]>::try_from(converted.files).map_err(|_| "it holds several flows, not one")?;
        if file.text == made.file.text {
            return Ok(Made { file, ..made });
        }
        // What is checked is what is written, unless that is no flow.
        Ok(match Document::open(&file.text) {
            Ok(document) => Made { file, findings: document.lint()?, document, notes: converted.notes },
            Err(_) => Made { file, notes: converted.notes, ..made },
        })
    }
}

impl Task for Describing {
    type Made = Made;
    const DOING: &'static str = "Writing the flow";

    fn question(&mut self) -> Question {
        let Brief { guide, example, mould, .. } = self.brief();
        let brief = Message::System(format!("{TASK}\n\n{guide}\n{FORM}\n{example}"));
        Question { messages: vec![brief, Message::Visitor(self.description.clone())], schema: mould().schema() }
    }

    fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    fn recognises(&self, data: &Json) -> bool {
        self.open(&self.settled(data.clone())).is_some()
    }

    fn judge(&mut self, data: Json) -> Judged<Made> {
        match self.made(data) {
            Ok(made) => {
                let findings = made.findings.clone();
                Judged::Made(made, findings)
            }
            Err(why) => Judged::Unusable(why.to_string()),
        }
    }
}
