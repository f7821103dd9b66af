//! Which files beside a flow hold its layout and its tests.
//!
//! `a.json` and `a.yaml` both read `a.layout.json`. Neither may write over what the other reads, so the first to change
//! it gets a file of its own, `a.json.layout.json`.

use flow_core::dialect::resembles_flow;
use flow_core::filenames::{LAYOUT_ENDING, SUITE_ENDINGS, bare_stem, is_data_name, is_flow_module};
use flow_core::limits::MAX_FILE_BYTES;
use flow_core::testing::Suite;
use std::path::{Path, PathBuf};

const NO_LAYOUT: &str = "{\n  \"flows\": {}\n}\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Beside {
    Layout,
    Tests,
}

impl Beside {
    /// It need not exist.
    pub fn read_from(self, flow: &Path) -> PathBuf {
        let (own, usual) = (self.own(flow), self.usual(flow));
        let is_anothers = || self.owner(&usual).is_some_and(|owner| owner.file_name() != flow.file_name());
        if own.exists() || is_anothers() { own } else { usual }
    }

    pub fn written_to(self, flow: &Path) -> PathBuf {
        let read = self.read_from(flow);
        let may_read_it = |namesake: &PathBuf| !read.exists() || self.read_from(namesake) == read;
        if namesakes(flow).iter().any(may_read_it) { self.own(flow) } else { read }
    }

    /// The flow has a file of its own, and leaves the usual one to a namesake.
    pub fn has_left(self, flow: &Path, usual: &Path) -> bool {
        usual.file_name() == self.usual(flow).file_name() && self.own(flow).exists() && !namesakes(flow).is_empty()
    }

    /// What stands for no layout. None is no file, which would not do where another flow's would then be read.
    pub fn no_layout(flow: &Path) -> Option<&'static str> {
        let usual = Self::Layout.usual(flow);
        (Self::Layout.written_to(flow) != usual && usual.exists()).then_some(NO_LAYOUT)
    }

    /// Every path that may be read.
    pub(super) fn candidates(flow: &Path) -> impl Iterator<Item = PathBuf> {
        let name = name_of(flow);
        let both = move |kind: Self| [&name, bare_stem(&name)].map(|stem| kind.paths(flow, stem).collect::<Vec<_>>());
        [Self::Layout, Self::Tests].into_iter().flat_map(both).flatten()
    }

    fn own(self, flow: &Path) -> PathBuf {
        self.named(flow, &name_of(flow))
    }

    fn usual(self, flow: &Path) -> PathBuf {
        self.named(flow, bare_stem(&name_of(flow)))
    }

    fn named(self, flow: &Path, stem: &str) -> PathBuf {
        let paths = || self.paths(flow, stem);
        paths().find(|path| path.exists()).or_else(|| paths().next()).unwrap_or_default()
    }

    fn paths(self, flow: &Path, stem: &str) -> impl Iterator<Item = PathBuf> {
        let endings: &[&str] = match self {
            Self::Layout => &[LAYOUT_ENDING],
            Self::Tests => &SUITE_ENDINGS,
        };
        endings.iter().map(move |ending| flow.with_file_name(format!("{stem}{ending}")))
    }

    /// The flow file that a file of tests names with `file:`, if it is there.
    fn owner(self, file: &Path) -> Option<PathBuf> {
        let text = (self == Self::Tests).then(|| text_of(file))?.filter(|text| text.contains("file"))?;
        Some(file.with_file_name(Suite::read(&text).ok()?.file?)).filter(|owner| owner.exists())
    }
}

/// The other flow files whose usual layout and tests are this one's.
fn namesakes(flow: &Path) -> Vec<PathBuf> {
    let name = name_of(flow);
    let entries = std::fs::read_dir(flow.with_file_name(".")).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let alike = names.filter(|other| *other != name && bare_stem(other) == bare_stem(&name));
    alike.map(|other| flow.with_file_name(other)).filter(|other| is_flow(other)).collect()
}

fn is_flow(file: &Path) -> bool {
    let name = name_of(file);
    is_data_name(&name) && text_of(file).is_some_and(|text| resembles_flow(&text))
        || is_flow_module(&name, |ending| file.with_extension(ending).exists())
}

/// None for a link, since the editor follows none.
fn text_of(file: &Path) -> Option<String> {
    file.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_FILE_BYTES as u64)?;
    std::fs::read_to_string(file).ok()
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
