//! From TypeScript, JavaScript or JSON to the JavaScript that is run.

use super::imports::DSL;
use super::instrument::{Import, Instrument};
use crate::origins::{Outline, Site, clipped};
use crate::protocol::Stop;
use flow_core::check::reading::{INVALID_JSON, INVALID_MODULE, MODULE_FAILED, TOO_DEEP};
use flow_core::document::Module;
use flow_core::limits::MAX_DEPTH;
use flow_core::syntax::Position;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use swc_common::sync::Lrc;
use swc_common::{BytePos, DUMMY_SP, FileName, GLOBALS, Globals, LineCol, Mark, SourceFile, SourceMap, Spanned};
use swc_ecma_ast::{self as ast, EsVersion, Program};
use swc_ecma_codegen::Emitter;
use swc_ecma_codegen::text_writer::JsWriter;
use swc_ecma_parser::error::SyntaxError;
use swc_ecma_parser::{EsSyntax, Syntax, TsSyntax, parse_file_as_expr, parse_file_as_module};
use swc_ecma_transforms_base::{fixer::fixer, hygiene::hygiene, resolver};
use swc_ecma_transforms_typescript::typescript::strip;
use swc_ecma_visit::VisitMutWith;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    TypeScript,
    JavaScript,
    Json,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ts" | "mts" => Some(Self::TypeScript),
            "js" | "mjs" => Some(Self::JavaScript),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

pub struct Compiled {
    pub outline: Arc<Outline>,
    pub code: String,
    pub imports: Vec<Import>,
    /// Places in the source, and where they are in `code`, in the order of `code`.
    marks: Vec<(BytePos, LineCol)>,
}

impl Compiled {
    /// The offset in the source of a place in `code`.
    pub fn offset(&self, Position { line, column }: Position) -> u32 {
        let (line, column) = (line.saturating_sub(1), column.saturating_sub(1));
        let on_line = || self.marks.iter().filter(|(_, at)| at.line == line);
        on_line().rfind(|(_, at)| at.col <= column).or(on_line().next()).map_or(0, |(source, _)| offset(*source))
    }
}

/// Each file has a source map of its own, in which it starts at 1.
pub fn offset(position: BytePos) -> u32 {
    position.0.saturating_sub(1)
}

/// Keeps what many flows import.
#[derive(Default)]
pub struct Compiler {
    kept: FxHashMap<PathBuf, Rc<Compiled>>,
    prelude: Option<Rc<Compiled>>,
    next_site: Site,
}

impl Compiler {
    /// It is not instrumented, since it defines what instrumented code calls.
    pub fn prelude(&mut self) -> Result<Rc<Compiled>, Stop> {
        if let Some(prelude) = &self.prelude {
            return Ok(prelude.clone());
        }
        let module = Arc::new(Module { name: DSL.into(), text: include_str!("prelude.ts").into() });
        Ok(self.prelude.insert(translate(Instrument::new(module, 0), Language::TypeScript, |_, _| {})?).clone())
    }

    pub fn shared(&mut self, path: &Path, module: Module, language: Language) -> Result<Rc<Compiled>, Stop> {
        if let Some(kept) = self.kept.get(path).filter(|kept| *kept.outline.module == module) {
            return Ok(kept.clone());
        }
        let compiled = self.compile(Arc::new(module), language)?;
        self.kept.insert(path.into(), compiled.clone());
        Ok(compiled)
    }

    pub fn compile(&mut self, module: Arc<Module>, language: Language) -> Result<Rc<Compiled>, Stop> {
        let compiled = translate(Instrument::new(module, self.next_site), language, Program::visit_mut_with)?;
        self.next_site += compiled.outline.literals.len() as Site;
        Ok(compiled)
    }
}

fn translate(
    mut found: Instrument,
    language: Language,
    prepare: fn(&mut Program, &mut Instrument),
) -> Result<Rc<Compiled>, Stop> {
    let module = found.outline.module.clone();
    let map = Lrc::<SourceMap>::default();
    let file = map.new_source_file(Lrc::new(FileName::Anon), module.text.clone());
    let mut program = parse(&module, &file, language)?;
    prepare(&mut program, &mut found);
    if let Some(offset) = found.too_deep {
        let message = format!("lists and maps are nested more than {MAX_DEPTH} levels deep here");
        return Err(Stop::at(&module, offset, &TOO_DEEP, message));
    }

    let (mut code, mut marks) = (Vec::new(), Vec::new());
    let written = GLOBALS.set(&Globals::new(), || {
        if language == Language::TypeScript {
            let (unresolved, top_level) = (Mark::new(), Mark::new());
            program.mutate(resolver(unresolved, top_level, true));
            program.mutate(strip(unresolved, top_level));
            program.mutate(hygiene());
        }
        program.mutate(fixer(None));
        let wr = JsWriter::new(map.clone(), "\n", &mut code, Some(&mut marks));
        Emitter { cfg: Default::default(), comments: None, cm: map.clone(), wr }.emit_program(&program)
    });
    written.map_err(|error| Stop::at(&module, 0, &MODULE_FAILED, error.to_string()))?;
    marks.retain(|(source, _)| *source <= file.end_pos);
    let code = String::from_utf8_lossy(&code).into_owned() + &found.stand_ins(&mut program);
    Ok(Rc::new(Compiled { outline: Arc::new(found.outline), code, imports: found.imports, marks }))
}

fn parse(module: &Arc<Module>, file: &SourceFile, language: Language) -> Result<Program, Stop> {
    let (target, mut errors) = (EsVersion::latest(), Vec::new());
    let javascript = Syntax::Es(EsSyntax { import_attributes: true, ..EsSyntax::default() });
    let parsed = match language {
        Language::TypeScript => {
            parse_file_as_module(file, Syntax::Typescript(TsSyntax::default()), target, None, &mut errors)
        }
        Language::JavaScript => parse_file_as_module(file, javascript, target, None, &mut errors),
        Language::Json => {
            serde_json::from_str::<serde::de::IgnoredAny>(&module.text).map_err(|error| Stop {
                position: Position { line: error.line().max(1) as u32, column: error.column().max(1) as u32 },
                ..Stop::at(module, 0, &INVALID_JSON, format!("this is not valid JSON: {error}"))
            })?;
            parse_file_as_expr(file, javascript, target, None, &mut errors).map(|expr| {
                let export = ast::ModuleDecl::from(ast::ExportDefaultExpr { span: DUMMY_SP, expr });
                ast::Module { span: DUMMY_SP, body: vec![export.into()], shebang: None }
            })
        }
    };
    parsed.and_then(|parsed| errors.into_iter().next().map_or(Ok(Program::Module(parsed)), Err)).map_err(|error| {
        let (start, end) = (offset(error.span().lo), offset(error.span().hi));
        let written = module.text.get(start as usize..end as usize).and_then(|text| text.lines().next());
        Stop::at(module, start, &INVALID_MODULE, format!("SyntaxError: {}", complaint(error.kind(), written)))
    })
}

/// The parser names tokens as it calls them inside, and lists dozens that it would have taken.
fn complaint(error: &SyntaxError, written: Option<&str>) -> String {
    match (error, written.map(clipped)) {
        (SyntaxError::Eof, _) | (SyntaxError::Unexpected { .. } | SyntaxError::Expected(..), None) => {
            "the file ends too early; is a bracket or a quote left open?".into()
        }
        (SyntaxError::Unexpected { .. }, Some(written)) => format!("`{written}` is not expected here"),
        (SyntaxError::Expected(wanted, _), Some(written)) => format!("`{wanted}` is expected before `{written}`"),
        (other, _) => other.msg().into(),
    }
}
