//! JSON Schema, in draft 7, which every editor reads.

use super::{Definitions, Others, Property, Type};
use serde_json::{Map, Value as Json, json};

impl Definitions {
    pub fn json_schema(&self, title: &str, root: &Type) -> String {
        let definitions: Json = self.0.iter().map(|(name, meaning)| (name, schema(meaning))).collect();
        let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
        format!("{:#}\n", joined(joined(head, schema(root)), json!({ "definitions": definitions })))
    }
}

fn joined(mut first: Json, second: Json) -> Json {
    if let (Some(first), Json::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

fn schema(of: &Type) -> Json {
    match of {
        Type::Any => json!({}),
        Type::Null => json!({ "type": "null" }),
        Type::Text => json!({ "type": "string" }),
        Type::Boolean => json!({ "type": "boolean" }),
        Type::Integer => json!({ "type": "integer" }),
        Type::Number => json!({ "type": "number" }),
        Type::OneOf(choices) => {
            let (values, labels): (Vec<_>, Vec<_>) = choices.iter().map(|choice| (choice.value, choice.label)).unzip();
            json!({ "enum": values, "enumDescriptions": labels })
        }
        Type::List(item) => json!({ "type": "array", "items": schema(item) }),
        Type::Map(member) => json!({ "type": "object", "additionalProperties": schema(member) }),
        Type::Object(properties, others) => object(properties, *others),
        Type::Either(types) => match &types[..] {
            [one, Type::Null] => nullable(schema(one)),
            _ => json!({ "anyOf": types.iter().map(schema).collect::<Json>() }),
        },
        // Unlike `oneOf`, this has a validator tell only of the case that was meant.
        Type::Tagged(tag, cases) => {
            let case = |(value, case): &(&str, Type)| {
                let test = json!({ "properties": { tag.name: { "const": value } }, "required": [tag.name] });
                json!({ "if": test, "then": schema(case) })
            };
            let tagged = object(std::slice::from_ref(tag), Others::Allowed);
            joined(tagged, json!({ "allOf": cases.iter().map(case).collect::<Json>() }))
        }
        Type::ByKey(key, types) => {
            json!({ "if": { "type": "object", "required": [key] }, "then": schema(&types[0]), "else": schema(&types[1]) })
        }
        Type::Named(name) => json!({ "$ref": format!("#/definitions/{name}") }),
    }
}

fn nullable(mut schema: Json) -> Json {
    if let Some(Json::Array(values)) = schema.get_mut("enum") {
        values.push(Json::Null);
    } else if let Some(kind) = schema.get_mut("type") {
        *kind = json!([kind.take(), "null"]);
    } else {
        return json!({ "anyOf": [schema, { "type": "null" }] });
    }
    schema
}

fn object(properties: &[Property], others: Others) -> Json {
    let (mut described, mut required, mut spelt) = (Map::new(), Vec::new(), Vec::new());
    for property in properties {
        let mut value = joined(json!({ "description": property.help }), schema(&property.value));
        if let Some(default) = &property.default {
            value["default"] = default.clone();
        }
        let names = [&property.name].into_iter().chain(property.spellings);
        described.extend(names.map(|name| (name.to_string(), value.clone())));
        match (property.is_required, property.spellings) {
            (false, _) => {}
            (true, []) => required.push(property.name),
            (true, names) => {
                spelt
                    .push(json!({ "anyOf": names.iter().map(|name| json!({ "required": [name] })).collect::<Json>() }));
            }
        }
    }
    let mut object = json!({ "type": "object", "properties": described });
    if !required.is_empty() {
        object["required"] = required.into();
    }
    if !spelt.is_empty() {
        object["allOf"] = spelt.into();
    }
    if others == Others::Refused {
        object["additionalProperties"] = false.into();
    }
    object
}
