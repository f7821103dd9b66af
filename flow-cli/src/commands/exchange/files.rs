//! A flow's files in the checkout.

use super::link::{self, Link};
use super::{Attempt, Trouble};
use crate::files::by_lines;
use crate::files::input::{Input, read_bytes};
use crate::files::pairs::name_of;
use crate::files::replace::replace;
use crate::files::search::{STDIN, Search};
use crate::files::tests_file::TestsFile;
use api_server::checkout::Beside;
use atomic_write_file::AtomicWriteFile;
use flow_core::Document;
use flow_core::check::reading;
use flow_core::exchange::Checkout;
use flow_core::filenames::{is_layout_name, is_suite_name};
use flow_core::syntax::{ReadError, text_of};
use flow_core::testing::Suite;
use flow_core::tree::KeyMaker;
use flow_core::words::series;
use std::error::Error;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Where compilers write, whose files are not the flows' sources.
const BUILT: [&str; 2] = ["dist", "build"];

pub struct Found {
    pub path: PathBuf,
    /// Otherwise it was only in a folder.
    pub is_named: bool,
}

impl Found {
    pub fn is_linked(&self) -> bool {
        link::path_of(&self.path).exists()
    }

    pub fn is_computed(&self) -> bool {
        by_lines::computes(&Input::parse(&self.path))
    }

    fn may_be_flow(&self) -> bool {
        let input = Input::parse(&self.path);
        by_lines::computes(&input) || input.may_be_flow()
    }
}

/// The files that are named, and in the folders those that are linked or are sources of flows.
pub fn flows_in(paths: &[PathBuf]) -> Vec<Found> {
    let mut flows = Vec::new();
    for file in Search::of(paths, Path::new(STDIN)).files {
        let within = file.found_in.and_then(|folder| file.path.strip_prefix(folder).ok());
        let is_built = within.is_some_and(|path| path.iter().any(|part| BUILT.iter().any(|built| part == *built)));
        let (name, found) = (name_of(&file.path), Found { is_named: file.found_in.is_none(), path: file.path });
        // A shell's `flows/*` names these too.
        let is_beside = is_suite_name(&name) || is_layout_name(&name) || name.ends_with(".turnwise");
        if !is_beside && (found.is_named || found.is_linked() || !is_built && found.may_be_flow()) {
            flows.push(found);
        }
    }
    flows
}

/// A file as it was when it was read.
pub struct File {
    pub path: PathBuf,
    /// None if it does not exist.
    pub text: Option<String>,
    /// Another than `path`, if a flow of the same name reads that too.
    written_to: PathBuf,
    /// What is written when there is nothing to keep, if that is not to remove it.
    blank: Option<&'static str>,
}

impl File {
    fn read(path: PathBuf) -> Attempt<Self> {
        let text = match read_bytes(&path) {
            Ok(bytes) => Some(text_of(&bytes).map_err(|fault| unread(&path, &fault))?.to_owned()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(Trouble::File(format!("cannot read {}: {error}", name_of(&path)))),
        };
        Ok(Self { written_to: path.clone(), path, text, blank: None })
    }

    /// All at once. None removes it.
    pub fn save(&self, text: Option<&str>) -> Attempt<()> {
        let write = || -> Result<(), Box<dyn Error>> {
            let path = &self.written_to;
            match text.or(self.blank) {
                new if text == self.text.as_deref() || new == self.text.as_deref() => Ok(()),
                None => Ok(std::fs::remove_file(path)?),
                Some(text) if path.exists() => replace(path, text),
                Some(text) => {
                    std::fs::create_dir_all(path.with_file_name(""))?;
                    let mut file = AtomicWriteFile::open(path)?;
                    file.write_all(text.as_bytes())?;
                    Ok(file.commit()?)
                }
            }
        };
        write().map_err(|why| Trouble::File(format!("cannot write {}: {why}", name_of(&self.written_to))))
    }
}

fn unread(path: &Path, fault: &ReadError) -> Trouble {
    Trouble::File(match fault.code == reading::COMPUTED_MODULE.code {
        true => "it computes its flow, and a server never runs code. Only a module written as literals can be \
                 exchanged: `turnwise convert --to turing-ts` writes one"
            .into(),
        false => format!("line {} of {}: {}", fault.position.line, name_of(path), fault.message),
    })
}

pub struct Files {
    pub flow: File,
    pub tests: File,
    pub layout: File,
    pub link: File,
}

impl Files {
    pub fn read(flow: &Path) -> Attempt<Self> {
        if flow == Path::new(STDIN) {
            return Err(Trouble::File("standard input cannot be linked to a flow; name a file".into()));
        }
        let tests = TestsFile::beside(flow);
        let (written_to, blank) = (Beside::Layout.written_to(flow), Beside::no_layout(flow));
        Ok(Self {
            flow: File::read(flow.into())?,
            tests: File { written_to: tests.written, ..File::read(tests.read)? },
            layout: File { written_to, blank, ..File::read(Beside::Layout.read_from(flow))? },
            link: File::read(link::path_of(flow))?,
        })
    }

    pub fn link(&self) -> Attempt<Option<Link>> {
        let wrong = |why| Trouble::File(format!("{} cannot be used: {why}", name_of(&self.link.path)));
        self.link.text.as_deref().map(Link::read).transpose().map_err(wrong)
    }

    /// A file of tests or a layout that is not there counts as unchanged from `base`, and not as emptied.
    pub fn open(&self, base: Option<&Document>) -> Attempt<Document> {
        self.open_as(self.flow.text.as_deref().ok_or_else(|| Trouble::File("there is no such file".into()))?, base)
    }

    pub fn open_as(&self, flow: &str, base: Option<&Document>) -> Attempt<Document> {
        let mut document = Document::open(flow).map_err(|fault| unread(&self.flow.path, &fault))?;
        let suite = self.tests.text.as_deref().map(Suite::read).transpose();
        let suite = suite.map_err(|fault| unread(&self.tests.path, &fault))?.or_else(|| base.map(Document::suite));
        let layout = self.layout.text.clone().or_else(|| base?.layout_text());
        let keys = &mut KeyMaker::seeded(0);
        let mut edits = document.layout_edits(layout.as_deref(), keys).map_err(|it| unread(&self.layout.path, &it))?;
        edits.extend(document.suite_edits(&suite.unwrap_or_default(), keys));
        document.apply(&edits).map_err(|why| Trouble::File(format!("its tests or layout cannot be kept: {why}")))?;
        Ok(document)
    }

    /// The server may have taken a while, during which someone saved.
    pub fn require_unchanged(&self) -> Attempt<()> {
        for file in [&self.flow, &self.tests, &self.layout, &self.link] {
            if File::read(file.path.clone())?.text != file.text {
                return Err(Trouble::File(format!("{} changed meanwhile; try again", name_of(&file.path))));
            }
        }
        Ok(())
    }
}

/// Which of the three files differ, such as "flow and tests".
pub fn differing(one: &Checkout, other: &Checkout) -> String {
    let parts =
        [("flow", one.flow != other.flow), ("tests", one.tests != other.tests), ("layout", one.layout != other.layout)];
    let names: Vec<&str> = parts.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
    series(&names, "and")
}

/// A link may be ahead of a server whose database was put back to an older copy.
pub fn require_known(link: &Link, revision: flow_core::sync::Revision) -> Attempt<()> {
    if link.latest() <= revision {
        return Ok(());
    }
    let advice = "delete its .turnwise file, and link it again with `turnwise pull --draft --flow NAME FILE`";
    Err(Trouble::File(format!("the server's draft is older than the last exchange; {advice}")))
}
