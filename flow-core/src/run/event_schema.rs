//! An event in the OpenAPI description. It cannot be derived, since the JSON does not follow the enum.

use super::Event;
use utoipa::openapi::schema::{AdditionalProperties, ObjectBuilder, OneOfBuilder, SchemaType, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

impl ToSchema for Event {}

impl PartialSchema for Event {
    fn schema() -> RefOr<Schema> {
        let optional = |kind| ObjectBuilder::new().schema_type(SchemaType::from_iter([kind, Type::Null]));
        let (text, map) = (String::schema, || RefOr::<Schema>::from(optional(Type::Object)));
        let event = |kind: &str, value: RefOr<Schema>| {
            let closed = ObjectBuilder::new().additional_properties(Some(AdditionalProperties::FreeForm(false)));
            closed.property(kind, value).required(kind)
        };
        let kinds = [
            event("say", text()),
            event("tool", text()).property("args", map()),
            event("ui_event", text()).property("data", map()),
            event("submit", map()),
            event("resume", map()),
            event("approve", text()),
            event("wait", u64::schema()),
            event("set", map()),
            event("switch_flow", text()).property("preserve_memory", optional(Type::Boolean)),
        ];
        kinds.into_iter().fold(OneOfBuilder::new(), OneOfBuilder::item).into()
    }
}
