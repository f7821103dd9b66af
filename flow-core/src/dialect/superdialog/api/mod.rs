//! SuperDialog's flows, under the names that its guide uses: build one in code, load and save it, and run it.
//!
//! ```
//! use flow_core::superdialog::{Edge, Flow, Node};
//!
//! let flow = Flow::new(
//!     [
//!         Node::new("ask").prompt("Ask which day suits the caller."),
//!         Node::new("done").prompt("Confirm the day and say goodbye.").terminal(true),
//!     ],
//!     [Edge::new("ask", "done", "The caller names a day")],
//! )?;
//!
//! // The text is in the form that the `superdialog` package loads.
//! let yaml = flow.to_yaml_string()?;
//! assert!(yaml.contains("target_node_id: done"));
//! assert_eq!(Flow::from_yaml_string(&yaml)?.to_value(), flow.to_value());
//! # Ok::<(), flow_core::superdialog::LoadError>(())
//! ```

mod create;
mod flow;
mod flow_set;
mod machine;
mod parts;
mod playbook;

pub use super::playbook::PlaybookError;
pub use super::playbook::model::Playbook;
pub use crate::dialect::opening::LoadError;
pub use create::{CreateError, create_dialog_flow};
pub use flow::{Flow, FlowBuilder};
pub use flow_set::FlowSet;
pub use machine::{DialogMachine, TurnResult};
pub use parts::{Action, Criterion, Edge, Method, Node, NodeType, Tool, ToolType, Trigger};
pub use playbook::{CoverageReport, compile_flow, coverage_report};
