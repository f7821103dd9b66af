//! The modules of one run. The engine knows each as `#` and its index.

use super::compile::{Compiled, Compiler, Language};
use super::imports::{DSL, Project};
use crate::limits::SOURCE_BYTES;
use crate::origins::{Outline, Site, clipped};
use crate::protocol::{Request, Stop};
use flow_core::check::reading::{INVALID_IMPORT, MODULE_LIMIT};
use flow_core::document::Module;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Error, Exception};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub struct Modules {
    pub compiler: Compiler,
    pub entry: Arc<Module>,
    pub loaded: Vec<(PathBuf, Rc<Compiled>)>,
    /// The engine's name for what each module calls by a name.
    pub resolved: FxHashMap<(usize, String), String>,
    /// What our own code last refused. The module may yet catch the exception, which has the same message.
    pub refusal: Option<Stop>,
    pub last_throw: Option<Site>,
    pub logged_bytes: usize,
    project: Project,
    working_folder: PathBuf,
    source_bytes: usize,
}

impl Modules {
    pub fn starting_with(request: &Request, mut compiler: Compiler) -> Result<Self, Stop> {
        let (entry, given) = (request.module.clone(), Path::new(&request.path));
        if entry.text.len() > SOURCE_BYTES {
            return Err(Stop::at(&entry, 0, &MODULE_LIMIT, too_large()));
        }
        let working_folder = Path::new(".").canonicalize().unwrap_or_default();
        let path = given.canonicalize().unwrap_or_else(|_| working_folder.join(given));
        let language = Language::of(given).filter(|language| *language != Language::Json);
        let compiled = compiler.compile(entry.clone(), language.unwrap_or(Language::TypeScript))?;
        Ok(Self {
            project: Project::around(&path, &working_folder),
            source_bytes: entry.text.len(),
            loaded: vec![(path, compiled)],
            resolved: FxHashMap::default(),
            refusal: None,
            last_throw: None,
            logged_bytes: 0,
            compiler,
            entry,
            working_folder,
        })
    }

    pub fn outlines(&self) -> Vec<Arc<Outline>> {
        self.loaded.iter().map(|(_, compiled)| compiled.outline.clone()).collect()
    }

    pub fn named(&self, name: &str) -> Option<(usize, &Compiled)> {
        let index = name.strip_prefix('#')?.parse().ok()?;
        Some((index, &self.loaded.get::<usize>(index)?.1))
    }

    fn import(&mut self, importer: usize, name: &str) -> Result<String, Stop> {
        if name == DSL {
            return Ok(DSL.into());
        }
        let outline = self.loaded[importer].1.outline.clone();
        let refuse = |rule, why: String| {
            let written = outline.strings.iter().find(|(text, _)| text == clipped(name));
            let message = format!("`{name}` cannot be imported: {why}");
            Stop::at(&outline.module, written.map_or(0, |(_, start)| *start), rule, message)
        };
        let invalid = |why| refuse(&INVALID_IMPORT, why);
        let (path, language) = self.project.resolve(&self.loaded[importer].0, name).map_err(invalid)?;
        if let Some(index) = self.loaded.iter().position(|(loaded, _)| *loaded == path) {
            return Ok(format!("#{index}"));
        }
        let (mut bytes, room) = (Vec::new(), SOURCE_BYTES.saturating_sub(self.source_bytes));
        let read = File::open(&path).and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes));
        if read.map_err(|error| invalid(error.to_string()))? > room {
            return Err(refuse(&MODULE_LIMIT, too_large()));
        }
        self.source_bytes += bytes.len();
        let text = flow_core::syntax::text_of(&bytes).map_err(|error| invalid(error.message))?;
        let shown = path.strip_prefix(&self.working_folder).unwrap_or(&path).display().to_string();
        let module = Module { name: shown, text: text.trim_start_matches('\u{feff}').into() };
        let compiled = self.compiler.shared(&path, module, language)?;
        self.loaded.push((path, compiled));
        Ok(format!("#{}", self.loaded.len() - 1))
    }
}

fn too_large() -> String {
    format!("a module and all that it imports may hold at most {} MB", SOURCE_BYTES >> 20)
}

#[derive(Clone)]
pub struct Shared(pub Rc<RefCell<Modules>>);

impl Resolver for Shared {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        let mut modules = self.0.borrow_mut();
        let importer = modules.named(base).map_or(0, |(index, _)| index);
        match modules.import(importer, name) {
            Ok(found) => {
                modules.resolved.insert((importer, name.into()), found.clone());
                Ok(found)
            }
            Err(stop) => {
                let message = modules.refusal.insert(stop).message.clone();
                drop(modules);
                Err(Exception::throw_message(ctx, &message))
            }
        }
    }
}

impl Loader for Shared {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<rquickjs::Module<'js>> {
        // Declaring it loads its own imports, so nothing may stay borrowed.
        let code = self.0.borrow().named(name).map(|(_, compiled)| compiled.code.clone());
        rquickjs::Module::declare(ctx.clone(), name, code.ok_or_else(|| Error::new_loading(name))?)
    }
}
