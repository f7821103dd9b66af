//! The paths into its variables that a template follows, and the values that it expects there.

use crate::run::Json;
use minijinja::machinery::ast::{BinOpKind, CallArg, Expr, Filter, Stmt};
use rustc_hash::FxHashMap;

#[derive(Clone, PartialEq)]
pub enum Part {
    Name(String),
    /// Any item of a list.
    Item,
}

type Path = Vec<Part>;

pub struct Read {
    /// It starts with the variable.
    pub path: Path,
    /// What it is compared with.
    pub sample: Option<Json>,
}

/// Aliases of aliases could make paths of any length.
const LONGEST_PATH: usize = 16;

impl Read {
    pub fn dotted(path: &str) -> Self {
        Self { path: names(path).take(LONGEST_PATH).collect(), sample: None }
    }
}

fn names(dotted: &str) -> impl Iterator<Item = Part> {
    dotted.split('.').map(|name| Part::Name(name.into()))
}

pub fn of(template: &Stmt<'_>) -> Vec<Read> {
    let mut walk = Walk::default();
    walk.statements(std::slice::from_ref(template));
    walk.found
}

#[derive(Default)]
struct Walk<'s> {
    found: Vec<Read>,
    /// The template's own names, each with the path that it stands for.
    locals: FxHashMap<&'s str, Option<Path>>,
}

fn constant(expression: &Expr<'_>) -> Option<Json> {
    let is_literal = !matches!(expression, Expr::BinOp(_));
    serde_json::to_value(is_literal.then(|| expression.as_const())??).ok()
}

fn argument<'a, 's>(argument: &'a CallArg<'s>) -> &'a Expr<'s> {
    let (CallArg::Pos(value) | CallArg::Kwarg(_, value) | CallArg::PosSplat(value) | CallArg::KwargSplat(value)) =
        argument;
    value
}

fn longer(path: Option<Path>, parts: impl IntoIterator<Item = Part>) -> Option<Path> {
    Some(path?.into_iter().chain(parts).take(LONGEST_PATH).collect())
}

impl<'s> Walk<'s> {
    fn statements(&mut self, statements: &[Stmt<'s>]) {
        for statement in statements {
            match statement {
                Stmt::Template(template) => self.statements(&template.children),
                Stmt::EmitExpr(emit) => self.read(&emit.expr),
                Stmt::IfCond(branch) => {
                    self.read(&branch.expr);
                    self.statements(&branch.true_body);
                    self.statements(&branch.false_body);
                }
                Stmt::ForLoop(each) => {
                    let item = longer(self.path(&each.iter), [Part::Item]);
                    self.bind(&each.target, item);
                    each.filter_expr.iter().for_each(|test| self.read(test));
                    self.statements(&each.body);
                }
                Stmt::Set(set) => {
                    let path = self.path(&set.expr);
                    self.bind(&set.target, path);
                }
                _ => {}
            }
        }
    }

    fn bind(&mut self, target: &Expr<'s>, path: Option<Path>) {
        self.note(path.clone(), None);
        if let Expr::Var(name) = target {
            self.locals.insert(name.id, path);
        }
    }

    fn note(&mut self, path: Option<Path>, sample: Option<Json>) {
        self.found.extend(path.map(|path| Read { path, sample }));
    }

    fn read(&mut self, expression: &Expr<'s>) {
        let path = self.path(expression);
        self.note(path, None);
    }

    /// Where the expression's value comes from, if from one place. Whatever else it reads is noted.
    fn path(&mut self, expression: &Expr<'s>) -> Option<Path> {
        match expression {
            Expr::Var(name) => {
                return self.locals.get(name.id).cloned().unwrap_or_else(|| Some(names(name.id).collect()));
            }
            Expr::GetAttr(get) => return longer(self.path(&get.expr), names(get.name)),
            Expr::GetItem(get) => {
                let part = match constant(&get.subscript_expr) {
                    Some(Json::String(name)) => Part::Name(name),
                    _ => Part::Item,
                };
                return longer(self.path(&get.expr), [part]);
            }
            Expr::Slice(slice) => return self.path(&slice.expr),
            Expr::Filter(filter) => return self.filtered(filter),
            Expr::BinOp(both) => {
                let compares = !matches!(both.op, BinOpKind::ScAnd | BinOpKind::ScOr | BinOpKind::Concat);
                for (one, other) in [(&both.left, &both.right), (&both.right, &both.left)] {
                    let sample = constant(other).filter(|_| compares).map(|sample| match (both.op, sample) {
                        (BinOpKind::In, Json::Array(options)) => options.into_iter().next().unwrap_or_default(),
                        (_, sample) => sample,
                    });
                    let path = self.path(one);
                    self.note(path, sample);
                }
            }
            Expr::Compare(chain) => {
                self.read(&chain.expr);
                chain.ops.iter().for_each(|link| self.read(&link.expr));
            }
            Expr::IfExpr(choice) => {
                [&choice.test_expr, &choice.true_expr]
                    .into_iter()
                    .chain(&choice.false_expr)
                    .for_each(|it| self.read(it));
            }
            Expr::Call(call) => {
                call.args.iter().for_each(|given| self.read(argument(given)));
                if let Expr::GetAttr(method) = &call.expr {
                    let owner = self.path(&method.expr);
                    match (method.name, call.args.first().map(argument).and_then(constant)) {
                        ("get", Some(Json::String(name))) => return longer(owner, [Part::Name(name)]),
                        _ => self.note(owner, None),
                    }
                }
            }
            Expr::UnaryOp(one) => self.read(&one.expr),
            Expr::Test(test) => self.read(&test.expr),
            Expr::List(list) => list.items.iter().for_each(|item| self.read(item)),
            Expr::Tuple(tuple) => tuple.items.iter().for_each(|item| self.read(item)),
            Expr::Map(map) => map.values.iter().for_each(|item| self.read(item)),
            Expr::Const(_) => {}
        }
        None
    }

    fn filtered(&mut self, filter: &Filter<'s>) -> Option<Path> {
        let path = self.path(filter.expr.as_ref()?);
        filter.args.iter().for_each(|given| self.read(argument(given)));
        let given = |index: usize| filter.args.get(index).map(argument).and_then(constant);
        let item = longer(path.clone(), [Part::Item]);
        let field = given(0).and_then(|name| longer(item.clone(), names(name.as_str()?)));
        match (filter.name, filter.args.first()) {
            ("first" | "last", _) => return item,
            ("selectattr" | "rejectattr", _) => self.note(field, given(2)),
            (_, Some(CallArg::Kwarg("attribute", _))) => {
                self.note(field, None);
                return None;
            }
            ("length" | "count" | "join", _) => {
                self.note(item, None);
                return None;
            }
            _ => {}
        }
        path
    }
}
