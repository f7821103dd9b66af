//! Flows that are written as code: knowing them by name, and running those that compute their nodes.

use crate::failure::{Outcome, because, printable, tell};
use crate::faults::Fault;
use crate::files::input::Input;
use flow_core::check::{Severity, reading};
use flow_core::filenames::{self, MODULE_ENDINGS};
use flow_core::secrets::mask;
use flow_script::{Evaluated, Sandbox, Stop};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

/// The hidden command that the sandbox's processes are started with.
pub const COMMAND: &str = "run-modules";

static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    let seconds = std::env::var("TURNWISE_MODULE_SECONDS").ok().and_then(|text| text.parse().ok());
    Sandbox::new(COMMAND, seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
});

pub fn serve() -> Outcome {
    flow_script::serve().map_err(because("cannot run modules"))
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|extension| among.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn is_code(path: &Path) -> bool {
    has_extension(path, &MODULE_ENDINGS)
}

/// `lead.flow.ts` and `lead.flow.json` give `lead`.
pub fn flow_stem(path: &Path) -> Option<&str> {
    let (stem, kind) = path.file_stem()?.to_str()?.rsplit_once('.')?;
    (kind.eq_ignore_ascii_case("flow") && (is_code(path) || has_extension(path, &["json"]))).then_some(stem)
}

pub fn is_flow_module(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    filenames::is_flow_module(name, |ending| path.with_extension(ending).is_file())
}

impl Input {
    /// Whether its document is the result of running the file, which so cannot be changed through it.
    pub fn is_computed(&self) -> bool {
        self.document.as_ref().is_ok_and(|document| document.is_computed())
    }

    /// Code that cannot be read as literals for some other reason is run too: the compiler knows more of the language.
    pub fn needs_running(&self, path: &Path) -> bool {
        let is_final = |code: &str| {
            let rules = [reading::UNREADABLE, reading::NOT_UTF8, reading::TOO_DEEP, reading::CONFLICT_MARKERS];
            rules.iter().any(|rule| rule.code == code) || flow_core::limits::Excess::is_of_whole_file(code)
        };
        self.document
            .as_ref()
            .is_err_and(|fault| fault.code == reading::COMPUTED_MODULE.code || is_code(path) && !is_final(&fault.code))
    }

    /// As `read`, with the other files on which the result depends, whether or not they are there.
    pub fn read_with_imports(path: &Path) -> (Self, Vec<PathBuf>) {
        let input = Self::parse(path);
        if !input.needs_running(path) {
            return (input, Vec::new());
        }
        let Evaluated { document, imports, log } = SANDBOX.evaluate(path, &input.text);
        if !log.is_empty() {
            tell(Vec::from_iter(log.iter().map(|line| printable(&mask(line)))).join("\n"));
        }
        (Self { document: document.map_err(Fault::from), ..input }, imports)
    }
}

impl From<Stop> for Fault {
    fn from(Stop { code, message, module, position }: Stop) -> Self {
        Self { position, module: Some(module), ..Self::of_file(&code, Severity::Error, mask(&message)) }
    }
}
