//! Jinja2 templates as Python renders them, run by MiniJinja within bounds.

mod filters;
mod operators;
pub mod python;
mod reads;

pub use reads::{Part, Read};

use crate::dialect::superdialog::check::is_too_intricate;
use crate::limits::MAX_VALUE_BYTES;
use minijinja::machinery::{self, CodeGenerator, Instructions, ast};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

/// For one template. A unit pays for an instruction, or for 64 bytes.
const FUEL: u64 = crate::limits::MAX_TEMPLATE_STEPS;
const FUEL_IN_TURN: u64 = 10 * FUEL;
/// Enough for a macro to call itself about twenty times.
const RECURSION: usize = 120;

static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Chainable);
    jinja.set_fuel(Some(FUEL));
    jinja.set_recursion_limit(RECURSION);
    jinja.set_formatter(|out, _, value| match value.as_str() {
        Some(text) => Ok(out.write_str(text)?),
        None => Ok(out.write_str(&python::text(value)?)?),
    });
    filters::install(&mut jinja);
    operators::install(&mut jinja);
    jinja
});

static STRICT_JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = JINJA.clone();
    jinja.set_undefined_behavior(UndefinedBehavior::Lenient);
    jinja
});

self_cell::self_cell!(
    struct Compiled {
        owner: String,
        #[covariant]
        dependent: Instructions,
    }
);

/// Why a template gives no text, to end a sentence.
pub type Failure = String;

/// A failure, for a runtime that catches only some.
pub struct Thrown {
    pub why: Failure,
    /// Whether Jinja2 raises it as an error of its own, rather than Python. Our limits count as Jinja2's.
    pub is_jinjas: bool,
}

impl From<Failure> for Thrown {
    fn from(why: Failure) -> Self {
        Self { why, is_jinjas: true }
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        let why = explained(&error);
        let is_excused = ["undefined", "has no value", "limit"].iter().any(|words| why.contains(words));
        Self { is_jinjas: error.kind() != ErrorKind::InvalidOperation || is_excused, why }
    }
}

/// What comes of reading an attribute of a name that has no value.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookups {
    Forgiving,
    Strict,
}

/// The work that the templates of one turn have done.
#[derive(Default)]
pub struct Work(Cell<u64>);

/// It is compiled when it is first rendered.
pub struct Template {
    source: Box<str>,
    has_expressions: bool,
    compiled: OnceLock<Result<Box<Compiled>, Failure>>,
    reads: OnceLock<Box<[Read]>>,
}

fn refusal(why: impl Into<std::borrow::Cow<'static, str>>) -> Error {
    Error::new(ErrorKind::InvalidOperation, why)
}

fn explained(error: &Error) -> Failure {
    match error.kind() {
        ErrorKind::OutOfFuel => "it does too much work".into(),
        kind => error.detail().map_or_else(|| kind.to_string(), Into::into),
    }
}

fn parse(source: &str) -> Result<ast::Stmt<'_>, Failure> {
    if is_too_intricate(source) {
        return Err("it is too intricate to be run here".into());
    }
    machinery::parse(source, "", Default::default()).map_err(|error| explained(&error))
}

impl Template {
    pub fn new(source: &str) -> Self {
        let has_expressions = source.contains("{{");
        Self { source: source.into(), has_expressions, compiled: OnceLock::new(), reads: OnceLock::new() }
    }

    /// One that gives text only if `expression` holds.
    pub fn testing(expression: &str) -> Self {
        Self::new(&format!("{{% if {expression} %}}1{{% endif %}}"))
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it has a `{{`, without which the runtime leaves a node's wording as it is.
    pub fn has_expressions(&self) -> bool {
        self.has_expressions
    }

    pub fn reads(&self) -> &[Read] {
        self.reads.get_or_init(|| parse(&self.source).map(|template| reads::of(&template)).unwrap_or_default().into())
    }

    /// `context` is a map of the names that it can read.
    pub fn render(&self, context: Value, work: &Work) -> Result<String, Failure> {
        self.run(context, Lookups::Forgiving, work).map_err(|thrown| thrown.why)
    }

    pub fn run(&self, context: Value, lookups: Lookups, work: &Work) -> Result<String, Thrown> {
        let jinja = if lookups == Lookups::Strict { &STRICT_JINJA } else { &JINJA };
        let compiled = self.compiled.get_or_init(|| self.compile()).as_ref().map_err(Clone::clone)?;
        if work.0.get() > FUEL_IN_TURN {
            return Err(Failure::from("the templates of this turn do too much work").into());
        }
        let (mut text, blocks) = (String::new(), BTreeMap::new());
        let spent = {
            let mut out = machinery::make_string_output(&mut text);
            machinery::eval(jinja, compiled.borrow_dependent(), context, &blocks, &mut out, AutoEscape::None)
                .map(|(_, state)| state.fuel_levels().map_or(0, |(spent, _)| spent))
        };
        // A failure does not tell what it has cost.
        let guess = |error: &Error| if error.kind() == ErrorKind::OutOfFuel { FUEL } else { FUEL / 20 };
        work.0.set(work.0.get() + spent.as_ref().map_or_else(guess, |spent| *spent));
        match spent {
            Err(error) => Err(error.into()),
            Ok(_) if text.len() > MAX_VALUE_BYTES => Err(python::too_long().into()),
            Ok(_) => Ok(text),
        }
    }

    fn compile(&self) -> Result<Box<Compiled>, Failure> {
        let source = operators::with_unfoldable_products(&self.source.replace("\r\n", "\n").replace('\r', "\n"));
        let compiled = Compiled::try_new(source, |source| {
            let mut generator = CodeGenerator::new("", source);
            generator.compile_stmt(&parse(source)?);
            Ok(operators::as_in_python(&generator.finish().0))
        });
        compiled.map(Box::new)
    }
}
