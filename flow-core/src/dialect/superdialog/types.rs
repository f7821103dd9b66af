//! The form that SuperDialog loads, as types.

use super::{SuperDialog, catalog};
use crate::schema::Others::Allowed;
use crate::schema::{Definitions, Describer, Property, Schema, Type, properties};

impl Describer for SuperDialog {
    fn brief(&self) -> &'static crate::generate::Brief {
        &super::brief::BRIEF
    }

    fn schemas(&self) -> &'static [Schema] {
        &[Schema {
            id: "superdialog",
            help: "JSON Schema of a SuperDialog flow or set of flows",
            filename: "superdialog.schema.json",
            write,
        }]
    }
}

fn write() -> String {
    let mut named = Definitions::default();
    let node = properties(catalog::NODE.iter().chain([&catalog::NODE_EDGES]), Allowed);
    let node = named.name("Node", Type::Object(node, Allowed));
    let mut flow = properties(catalog::FLOW.iter().chain([&catalog::GLOBAL_EDGES]), Allowed);
    flow.push(Property::required("nodes", "The steps of the conversation.", node.list()));
    let flow = named.name("Flow", Type::Object(flow, Allowed));
    let set = Property::required("flows", "Flows by name. A conversation starts in the first.", flow.clone().map());
    named.json_schema("SuperDialog flow", &Type::ByKey("flows", Box::new([Type::Object(vec![set], Allowed), flow])))
}
