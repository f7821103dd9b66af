//! TypeScript declarations.

use super::{Definitions, Property, Type};
use serde_json::json;

const INDENT: &str = "  ";

impl Definitions {
    /// As they stand inside a `declare module`.
    pub fn typescript(&self) -> String {
        self.0
            .iter()
            .map(|(name, meaning)| format!("{INDENT}export type {name} = {};\n\n", written(meaning, 1)))
            .collect()
    }
}

fn written(of: &Type, depth: usize) -> String {
    let union = |types: Vec<&Type>| types.into_iter().map(|it| written(it, depth)).collect::<Vec<_>>().join(" | ");
    match of {
        Type::Any => "unknown".into(),
        Type::Null => "null".into(),
        Type::Text => "string".into(),
        Type::Boolean => "boolean".into(),
        Type::Integer | Type::Number => "number".into(),
        Type::OneOf(choices) => choices.iter().map(|it| json!(it.value).to_string()).collect::<Vec<_>>().join(" | "),
        Type::List(item) => format!("ReadonlyArray<{}>", written(item, depth)),
        Type::Map(member) => format!("Record<string, {}>", written(member, depth)),
        Type::Object(properties, _) => {
            let lines: String = properties.iter().map(|property| member(property, depth + 1)).collect();
            format!("{{\n{lines}{}}}", INDENT.repeat(depth))
        }
        Type::Either(types) => union(types.iter().collect()),
        Type::Tagged(_, cases) => union(cases.iter().map(|(_, case)| case).collect()),
        Type::ByKey(_, types) => union(types.iter().collect()),
        Type::Named(name) => name.clone(),
    }
}

fn member(Property { name, help, default, is_required, value, .. }: &Property, depth: usize) -> String {
    let (margin, mark) = (INDENT.repeat(depth), if *is_required { "" } else { "?" });
    let default = default.as_ref().map(|default| format!(" @default {default}")).unwrap_or_default();
    format!("{margin}/** {help}{default} */\n{margin}{name}{mark}: {};\n", written(value, depth))
}
