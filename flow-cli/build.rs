//! Builds the editor for the browser and embeds it, with the files under `assets/`.

use brotli::enc::BrotliEncoderParams;
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;
use wasm_split_cli_support::{Options, transform};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const TARGET: &str = "wasm32-unknown-unknown";
/// The script that fetches what is cut from the program.
const LOADER: &str = "loader.js";
const SKIP: &str = "TURNWISE_SKIP_EDITOR";
/// Gives a debug build the editor of a release, which is what the browser tests should see.
const OPTIMISE: &str = "TURNWISE_RELEASE_EDITOR";
const INPUTS: [&str; 7] = [
    ".cargo",
    "assets",
    "editor-ui/Cargo.toml",
    "editor-ui/src",
    "flow-core/Cargo.toml",
    "flow-core/assets",
    "flow-core/src",
];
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
    is_optimised: bool,
    is_compressed: bool,
}

/// The files of a program in pieces that each page needs, beyond those that `index.html` names.
#[derive(Default)]
struct Needs {
    editor: Vec<String>,
    home: Vec<String>,
}

impl Build {
    fn from_environment() -> Result<Self> {
        let is_release = env::var("PROFILE")? == "release";
        Ok(Self {
            workspace: Path::new(&env::var("CARGO_MANIFEST_DIR")?).parent().ok_or("there is no workspace")?.into(),
            out: env::var("OUT_DIR")?.into(),
            is_optimised: is_release || env::var_os(OPTIMISE).is_some(),
            is_compressed: is_release,
        })
    }

    fn run(&self) -> Result<()> {
        println!("cargo::rerun-if-env-changed={SKIP}");
        println!("cargo::rerun-if-env-changed={OPTIMISE}");
        for input in INPUTS.iter().chain(&["Cargo.toml", "Cargo.lock"]) {
            println!("cargo::rerun-if-changed={}", self.workspace.join(input).display());
        }
        let mut files = self.page_files()?;
        let mut needs = Needs::default();
        if !cfg!(clippy) && env::var_os(SKIP).is_none() {
            let (program, bound) = (self.compile()?, self.out.join(self.profile()));
            if self.is_optimised {
                needs = self.split(&program, &bound)?;
            } else if modified(&bound.join("editor.js")) <= modified(&program) {
                binder(&program)?.generate(&bound)?;
            }
            files.extend(files_in(&bound)?);
        }
        files.push(self.page("index.html", &needs.editor)?);
        files.push(self.page("home.html", &needs.home)?);
        let entries: Result<Vec<String>> = files.par_iter().map(|(name, file)| self.embed(name, file)).collect();
        Ok(fs::write(self.out.join("assets.rs"), format!("&[{}]", entries?.join(",\n")))?)
    }

    fn profile(&self) -> &'static str {
        if self.is_optimised { "wasm" } else { "wasm-dev" }
    }

    /// Runs cargo for the browser, and returns the program.
    fn compile(&self) -> Result<PathBuf> {
        add_target()?;
        // Beside the outer build's folders and not in OUT_DIR, whose name changes with cargo's flags.
        let target_dir = self.out.ancestors().nth(4).unwrap_or(&self.out).join("editor");
        let profile = self.profile();
        let mut cargo = Command::new(env::var("CARGO")?);
        cargo.args(["rustc", "--package", "editor-ui", "--bin", "editor", "--target", TARGET, "--profile", profile]);
        if self.is_optimised {
            cargo.args(["--features", "split", "--", "-Clink-arg=--emit-relocs"]);
        }
        cargo
            .current_dir(&self.workspace)
            .env("CARGO_TARGET_DIR", &target_dir)
            .env("CARGO_BUILD_BUILD_DIR", &target_dir);
        for meant_for_this_machine in ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
            cargo.env_remove(meant_for_this_machine);
        }
        cargo.status()?.success().then_some(()).ok_or("cargo failed, as it says above")?;
        Ok(target_dir.join(TARGET).join(profile).join("editor.wasm"))
    }

    /// Cuts the program where `editor-ui/src/later/split.rs` says, and gives it its JavaScript.
    fn split(&self, program: &Path, bound: &Path) -> Result<Needs> {
        if bound.exists() {
            fs::remove_dir_all(bound)?;
        }
        let (whole, first, loader) = (fs::read(program)?, self.out.join("editor.wasm"), format!("./{LOADER}"));
        let mut options = Options::new(&whole);
        (options.output_dir, options.main_out_path) = (bound, &first);
        (options.link_name, options.main_module) = (&loader, "./editor.js");
        let pieces = transform(options)?.prefetch_map.remove("home").ok_or("the home pages were not cut off")?;
        binder(&first)?.keep_lld_exports(true).demangle(false).remove_name_section(true).generate(bound)?;
        let editor = vec![LOADER.to_owned()];
        let home = editor.iter().cloned().chain(pieces.iter().map(|piece| format!("{piece}.wasm"))).collect();
        Ok(Needs { editor, home })
    }

    /// `index.html`, asking at once for files that it would otherwise learn of one after another.
    fn page(&self, name: &str, needs: &[String]) -> Result<(String, PathBuf)> {
        let link = |file: &String| match file.ends_with(".js") {
            true => format!("  <link rel=\"modulepreload\" href=\"/assets/{file}\" />\n  "),
            false => format!("  <link rel=\"preload\" href=\"/assets/{file}\" as=\"fetch\" crossorigin />\n  "),
        };
        let end_of_head: String = needs.iter().map(link).chain(["</head>".into()]).collect();
        let (page, file) = (fs::read_to_string(self.workspace.join("assets/index.html"))?, self.out.join(name));
        fs::write(&file, page.replace("</head>", &end_of_head))?;
        Ok((name.into(), file))
    }

    /// What both `assets/` folders hold, with the stylesheets made into one so that the page waits for one request.
    fn page_files(&self) -> Result<Vec<(String, PathBuf)>> {
        let assets = self.workspace.join("assets");
        let mut files = files_in(&assets)?;
        files.extend(files_in(&self.workspace.join("flow-core/assets"))?);
        let is_rewritten = |name: &str| name.ends_with(".css") || name == "index.html";
        files.retain(|(name, _)| !UNSERVED.iter().any(|folder| name.starts_with(folder)) && !is_rewritten(name));
        let styles = self.out.join("app.css");
        fs::write(&styles, with_imports(&assets.join("styles/app.css"))?)?;
        files.push(("styles/app.css".into(), styles));
        Ok(files)
    }

    /// The Rust expression for one `Asset`.
    fn embed(&self, name: &str, file: &Path) -> Result<String> {
        let bytes = fs::read(file)?;
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        let mut packed = String::new();
        if self.is_compressed && !name.ends_with(".woff2") {
            // Browsers take Brotli only over HTTPS or from their own machine.
            for (coding, bytes) in [("br", brotli(name, &bytes)?), ("gzip", gzip(&bytes)?)] {
                let copy = self.out.join(format!("{}.{coding}", name.replace('/', "-")));
                fs::write(&copy, bytes)?;
                packed += &format!("({coding:?}, include_bytes!({copy:?})),");
            }
        }
        let version = format!("{:x}", hasher.finish());
        Ok(format!(
            "Asset {{ path: {name:?}, bytes: include_bytes!({file:?}), packed: &[{packed}], version: {version:?} }}"
        ))
    }
}

fn binder(program: &Path) -> Result<Bindgen> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).web(true)?.typescript(false).omit_default_module_path(false);
    Ok(bindgen)
}

fn brotli(name: &str, mut bytes: &[u8]) -> Result<Vec<u8>> {
    // The best quality takes twenty times as long, so it is not spent on what is fetched in the background.
    let is_piece = name.ends_with(".wasm") && name != "editor_bg.wasm";
    let settings = BrotliEncoderParams { quality: if is_piece { 9 } else { 11 }, ..Default::default() };
    let mut packed = Vec::new();
    brotli::BrotliCompress(&mut bytes, &mut packed, &settings)?;
    Ok(packed)
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn modified(file: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(file).and_then(|about| about.modified()).ok()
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

fn with_imports(sheet: &Path) -> Result<String> {
    let text = fs::read_to_string(sheet).map_err(|error| format!("{}: {error}", sheet.display()))?;
    let inline = |line: &str| match line.strip_prefix("@import \"").and_then(|rest| rest.strip_suffix("\";")) {
        Some(name) => with_imports(&sheet.with_file_name(name)),
        None => Ok(format!("{line}\n")),
    };
    text.lines().map(inline).collect()
}
