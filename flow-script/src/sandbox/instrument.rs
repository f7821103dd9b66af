//! Notes what a module has written out, and makes each literal tell the prelude which one it is.

use super::compile::offset;
use super::imports::DSL;
use crate::origins::{Literal, Member, Outline, Site, clipped};
use flow_core::document::Module;
use flow_core::limits::MAX_DEPTH;
use std::sync::Arc;
use swc_common::Spanned;
use swc_common::util::take::Take;
use swc_ecma_ast::{
    CallExpr, Callee, Decl, ExportDecl, ExportSpecifier, Expr, Ident, ImportDecl, ImportSpecifier, Lit, NamedExport,
    Program, Prop, PropName, Str, ThrowStmt,
};
use swc_ecma_visit::{VisitMut, VisitMutWith};

/// The prelude's functions. Each takes a value and a site, and returns the value.
const MADE: &str = "__turnwiseMade";
const THROWN: &str = "__turnwiseThrown";

/// A name that a module takes from another.
pub struct Import {
    pub name: String,
    pub from: String,
    pub start: u32,
}

pub struct Instrument {
    pub outline: Outline,
    pub imports: Vec<Import>,
    pub too_deep: Option<u32>,
    depth: u8,
    exported_types: Vec<String>,
}

impl Instrument {
    pub fn new(module: Arc<Module>, first_site: Site) -> Self {
        let outline = Outline { module, first_site, literals: Vec::new(), strings: Vec::new() };
        Self { outline, imports: Vec::new(), too_deep: None, depth: 0, exported_types: Vec::new() }
    }

    /// An export for each type that has left no trace in `stripped`. Another module may pass a type on with a plain
    /// `export { … } from`, which cannot be told from a value by looking at that module alone.
    pub fn stand_ins(&mut self, stripped: &mut Program) -> String {
        struct Unused<'n>(&'n mut Vec<String>);
        impl VisitMut for Unused<'_> {
            fn visit_mut_ident(&mut self, ident: &mut Ident) {
                self.0.retain(|name| *name != *ident.sym);
            }
        }
        if !self.exported_types.is_empty() {
            stripped.visit_mut_with(&mut Unused(&mut self.exported_types));
        }
        self.exported_types.sort();
        self.exported_types.dedup();
        self.exported_types.iter().map(|name| format!("export var {name};\n")).collect()
    }

    fn wrap(&mut self, expr: &mut Expr, function: &str, literal: Literal) {
        let (span, site) = (expr.span(), self.outline.first_site + self.outline.literals.len() as Site);
        self.outline.literals.push(literal);
        let callee = Callee::Expr(Box::new(Expr::Ident(Ident::new_no_ctxt(function.into(), span))));
        let args = vec![expr.take().into(), Expr::Lit(Lit::Num((site as f64).into())).into()];
        *expr = Expr::Call(CallExpr { span, callee, args, ..CallExpr::default() });
    }

    fn import(&mut self, name: &str, from: &Str, at: &impl Spanned) {
        let from = from.value.to_string_lossy().into();
        self.imports.push(Import { name: name.into(), from, start: offset(at.span_lo()) });
    }
}

impl VisitMut for Instrument {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let start = offset(expr.span_lo());
        let members: Vec<Member> = match expr {
            Expr::Object(object) => object.props.iter().filter_map(|prop| property(prop.as_prop()?)).collect(),
            Expr::Array(array) => {
                let items = array.elems.iter().flatten().map(|item| member("", &item.expr, &item.expr));
                items.filter(|item| item.scalar.is_some()).collect()
            }
            _ => return expr.visit_mut_children_with(self),
        };
        if self.depth == MAX_DEPTH {
            self.too_deep.get_or_insert(start);
            return;
        }
        self.depth += 1;
        expr.visit_mut_children_with(self);
        self.depth -= 1;
        self.wrap(expr, MADE, Literal { start, members });
    }

    /// Only an `Error` knows where it comes from.
    fn visit_mut_throw_stmt(&mut self, statement: &mut ThrowStmt) {
        statement.visit_mut_children_with(self);
        self.wrap(&mut statement.arg, THROWN, Literal { start: offset(statement.span.lo), members: Vec::new() });
    }

    fn visit_mut_str(&mut self, text: &mut Str) {
        self.outline.strings.push((clipped(&text.value.to_string_lossy()).into(), offset(text.span.lo)));
    }

    fn visit_mut_import_decl(&mut self, import: &mut ImportDecl) {
        for specifier in &mut import.specifiers {
            let name = match specifier {
                ImportSpecifier::Named(named) => {
                    let name = named.imported.as_ref().map_or(named.local.sym.to_string(), |it| it.atom().to_string());
                    named.is_type_only |= is_dsl_type(&name, &import.src);
                    name
                }
                _ => "default".into(),
            };
            self.import(&name, &import.src, &*specifier);
        }
        import.visit_mut_children_with(self);
    }

    fn visit_mut_named_export(&mut self, export: &mut NamedExport) {
        for named in export.specifiers.iter_mut().filter_map(ExportSpecifier::as_mut_named) {
            if let Some(from) = &export.src {
                named.is_type_only |= is_dsl_type(&named.orig.atom(), from);
                self.import(&named.orig.atom(), from, &*named);
            }
            let name = named.exported.as_ref().unwrap_or(&named.orig).atom().to_string();
            self.exported_types.extend(Ident::verify_symbol(&name).is_ok().then_some(name));
        }
        export.visit_mut_children_with(self);
    }

    fn visit_mut_export_decl(&mut self, export: &mut ExportDecl) {
        match &export.decl {
            Decl::TsInterface(interface) => self.exported_types.push(interface.id.sym.to_string()),
            Decl::TsTypeAlias(alias) => self.exported_types.push(alias.id.sym.to_string()),
            _ => {}
        }
        export.visit_mut_children_with(self);
    }
}

/// The prelude has only the DSL's values, and a module may pass its types on.
fn is_dsl_type(name: &str, from: &Str) -> bool {
    from.value.as_str() == Some(DSL) && name.starts_with(char::is_uppercase) && name != "FlowSpecError"
}

fn property(prop: &Prop) -> Option<Member> {
    match prop {
        Prop::Shorthand(name) => Some(member(&name.sym, name, &Expr::Ident(name.clone()))),
        Prop::KeyValue(pair) => match &pair.key {
            PropName::Ident(name) => Some(member(&name.sym, name, &pair.value)),
            PropName::Str(name) => Some(member(&name.value.to_string_lossy(), name, &pair.value)),
            _ => None,
        },
        _ => None,
    }
}

fn member(name: &str, key: &impl Spanned, value: &Expr) -> Member {
    let scalar = scalar(value).map(|text| clipped(&text).into());
    Member { name: name.into(), start: offset(key.span_lo()), value_start: offset(value.span_lo()), scalar }
}

fn scalar(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Lit(Lit::Str(text)) => Some(text.value.to_string_lossy().into()),
        Expr::Lit(Lit::Num(number)) => Some(number.value.to_string()),
        Expr::Lit(Lit::Bool(flag)) => Some(flag.value.to_string()),
        Expr::Tpl(text) if text.exprs.is_empty() => {
            Some(text.quasis.first()?.cooked.as_ref()?.to_string_lossy().into())
        }
        Expr::TsAs(cast) => scalar(&cast.expr),
        Expr::TsConstAssertion(cast) => scalar(&cast.expr),
        _ => None,
    }
}
