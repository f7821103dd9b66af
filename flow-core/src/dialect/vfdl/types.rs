//! A flow as types.

use super::{Vfdl, catalog};
use crate::schema::Others::Allowed;
use crate::schema::{Definitions, Describer, Schema, Type, properties};

impl Describer for Vfdl {
    fn brief(&self) -> &'static crate::generate::Brief {
        &super::brief::BRIEF
    }

    fn schemas(&self) -> &'static [Schema] {
        &[Schema { id: "vfdl", help: "JSON Schema of a VFDL flow", filename: "vfdl.schema.json", write }]
    }
}

fn write() -> String {
    let mut named = Definitions::default();
    let state = properties(catalog::STATE_MODEL.iter().copied().flatten(), Allowed);
    let state = named.name("State", Type::Object(state, Allowed));
    let mut flow = properties(catalog::FLOW_MODEL, Allowed);
    flow.iter_mut().filter(|it| it.name == "states").for_each(|states| states.value = state.clone().map());
    named.json_schema("VFDL flow", &Type::Object(flow, Allowed))
}
