//! Builds the editor for the browser and embeds it, with the files under `assets/`.

use flate2::{Compression, write::GzEncoder};
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, thread};
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const TARGET: &str = "wasm32-unknown-unknown";
const PROGRAMS: [&str; 3] = ["editor", "home", "worker"];
const SKIP: &str = "TURNWISE_SKIP_EDITOR";
const INPUTS: [&str; 6] =
    ["assets", "editor-ui/Cargo.toml", "editor-ui/src", "flow-core/Cargo.toml", "flow-core/assets", "flow-core/src"];
/// Files under `assets/` that are not served.
const UNSERVED: [&str; 1] = ["templates"];

fn main() -> ExitCode {
    let outcome = Build::from_environment().and_then(|build| build.run());
    outcome
        .map_err(|error| eprintln!("The editor could not be built: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

struct Build {
    workspace: PathBuf,
    out: PathBuf,
    is_release: bool,
}

impl Build {
    fn from_environment() -> Result<Self> {
        Ok(Self {
            workspace: Path::new(&env::var("CARGO_MANIFEST_DIR")?).parent().ok_or("there is no workspace")?.into(),
            out: env::var("OUT_DIR")?.into(),
            is_release: env::var("PROFILE")? == "release",
        })
    }

    fn run(&self) -> Result<()> {
        println!("cargo::rerun-if-env-changed={SKIP}");
        for input in INPUTS.iter().chain(&["Cargo.toml", "Cargo.lock"]) {
            println!("cargo::rerun-if-changed={}", self.workspace.join(input).display());
        }
        let mut files = self.page_files()?;
        if !cfg!(clippy) && env::var_os(SKIP).is_none() {
            files.extend(self.bind(&self.compile()?)?);
        }
        let entries: Result<Vec<String>> = files.iter().map(|(name, file)| self.embed(name, file)).collect();
        Ok(fs::write(self.out.join("assets.rs"), format!("&[{}]", entries?.join(",\n")))?)
    }

    /// Runs cargo for the browser, and returns the folder of its results.
    fn compile(&self) -> Result<PathBuf> {
        add_target()?;
        // Beside the outer build's folders and not in OUT_DIR, whose name changes with cargo's flags.
        let target_dir = self.out.ancestors().nth(4).unwrap_or(&self.out).join("editor");
        let profile = if self.is_release { "wasm" } else { "wasm-dev" };
        let mut cargo = Command::new(env::var("CARGO")?);
        cargo.args(["build", "--package", "editor-ui", "--bins", "--target", TARGET, "--profile", profile]);
        cargo
            .current_dir(&self.workspace)
            .env("CARGO_TARGET_DIR", &target_dir)
            .env("CARGO_BUILD_BUILD_DIR", &target_dir);
        for meant_for_this_machine in ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
            cargo.env_remove(meant_for_this_machine);
        }
        cargo.status()?.success().then_some(()).ok_or("cargo failed, as it says above")?;
        Ok(target_dir.join(TARGET).join(profile))
    }

    /// Gives each program its JavaScript.
    fn bind(&self, compiled: &Path) -> Result<Vec<(String, PathBuf)>> {
        let bound = self.out.join("bound");
        let modified = |file: &Path| fs::metadata(file).and_then(|about| about.modified()).ok();
        let bind_one = |program: &str| -> Result<()> {
            let wasm = compiled.join(format!("{program}.wasm"));
            if modified(&bound.join(format!("{program}.js"))) <= modified(&wasm) {
                let mut bindgen = Bindgen::new();
                bindgen.input_path(wasm).web(true)?.typescript(false).omit_default_module_path(false);
                bindgen.remove_name_section(self.is_release).generate(&bound)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let jobs = PROGRAMS.map(|program| scope.spawn(move || bind_one(program)));
            jobs.into_iter().try_for_each(|job| job.join().map_err(|_| "wasm-bindgen failed")?)
        })?;
        files_in(&bound)
    }

    /// What both `assets/` folders hold, with the stylesheets made into one so that the page waits for one request.
    fn page_files(&self) -> Result<Vec<(String, PathBuf)>> {
        let assets = self.workspace.join("assets");
        let mut files = files_in(&assets)?;
        files.extend(files_in(&self.workspace.join("flow-core/assets"))?);
        files.retain(|(name, _)| !UNSERVED.iter().any(|folder| name.starts_with(folder)) && !name.ends_with(".css"));
        let styles = self.out.join("app.css");
        fs::write(&styles, with_imports(&assets.join("styles/app.css"))?)?;
        files.push(("styles/app.css".into(), styles));
        let home = self.out.join("home.html");
        fs::write(&home, home_page(&fs::read_to_string(assets.join("index.html"))?))?;
        files.push(("home.html".into(), home));
        Ok(files)
    }

    /// The Rust expression for one `Asset`.
    fn embed(&self, name: &str, file: &Path) -> Result<String> {
        let bytes = fs::read(file)?;
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        let mut gzipped = "None".to_owned();
        if self.is_release && !name.ends_with(".woff2") {
            let packed = self.out.join(format!("{}.gz", name.replace('/', "-")));
            let mut encoder = GzEncoder::new(fs::File::create(&packed)?, Compression::default());
            encoder.write_all(&bytes)?;
            encoder.finish()?;
            gzipped = format!("Some(include_bytes!({packed:?}))");
        }
        let version = format!("{:x}", hasher.finish());
        Ok(format!(
            "Asset {{ path: {name:?}, bytes: include_bytes!({file:?}), gzipped: {gzipped}, version: {version:?} }}"
        ))
    }
}

fn add_target() -> Result<()> {
    let libraries = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    let is_there = Path::new(String::from_utf8(libraries.stdout)?.trim()).is_dir()
        || Command::new("rustup").args(["target", "add", TARGET]).status().is_ok_and(|status| status.success());
    let advice = format!(
        "it needs Rust's {TARGET} target, and `rustup target add {TARGET}` did not work. \
         Install that target from wherever your Rust came from, then build again."
    );
    Ok(is_there.then_some(()).ok_or(advice)?)
}

/// Each file below `folder`, with its path in a URL.
fn files_in(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with('.') {
            files.push((entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/"), entry.into_path()));
        }
    }
    Ok(files)
}

/// The editor's page, loading the program of the pages that have no canvas.
fn home_page(editor: &str) -> String {
    editor.replace("/assets/editor", "/assets/home").replace("/assets/boot.js", "/assets/home-boot.js")
}

fn with_imports(sheet: &Path) -> Result<String> {
    let text = fs::read_to_string(sheet).map_err(|error| format!("{}: {error}", sheet.display()))?;
    let inline = |line: &str| match line.strip_prefix("@import \"").and_then(|rest| rest.strip_suffix("\";")) {
        Some(name) => with_imports(&sheet.with_file_name(name)),
        None => Ok(format!("{line}\n")),
    };
    text.lines().map(inline).collect()
}
