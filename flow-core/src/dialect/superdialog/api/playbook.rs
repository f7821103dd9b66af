//! Compiling a flow to a playbook, and what that leaves out.

use super::Flow;
use crate::check::Finding;
use crate::convert::{Coverage, Ledger};
use crate::dialect::opening::{LoadError, refusal};
use crate::dialect::superdialog::loaded::Loaded;
use crate::dialect::superdialog::playbook::compile::{Bucket, Compiler, Note};
use crate::dialect::superdialog::playbook::model::Playbook;
use crate::dialect::superdialog::playbook::{PlaybookError, is_playbook, read, write};
use crate::syntax::{ReadError, Syntax};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::json;

/// What compiling does with a flow. Nodes are named by id, and edges as `node:edge` or `global:edge`.
#[derive(Clone, Debug, PartialEq)]
pub struct CoverageReport {
    /// Those that nothing in the playbook stands for.
    pub unmapped_nodes: Vec<String>,
    pub unmapped_edges: Vec<String>,
    /// Those for which the given playbook has no tool.
    pub unmapped_actions: Vec<String>,
    /// Checkpoints that nothing leads to.
    pub orphans: Vec<String>,
    /// The nodes and edges that something other than a checkpoint or a rule stands for.
    pub dropped: IndexMap<Bucket, Vec<String>>,
    pub notes: Vec<Note>,
    /// The fate of every node, edge and field, with the guards, criteria and others that SuperDialog's report omits.
    pub coverage: Coverage,
}

fn compiling<T>(flow: &Flow, then: impl FnOnce(Compiler<'_, '_>) -> Result<T, LoadError>) -> Result<T, LoadError> {
    let document = flow.document();
    let view = document.view().flows().first().ok_or_else(|| LoadError::Misfit("this holds no flow".into()))?;
    let loaded = Loaded::without_steps(document.root(), view);
    then(Compiler::run(&loaded).map_err(|faults| refusal(document, faults))?)
}

/// The flow as a playbook with the one journey `main`.
///
/// It fails, with lines, for a repeated node or action id, a missing start, and a playbook that would be too large.
///
/// ```
/// use flow_core::superdialog::{Edge, Flow, Node, compile_flow, coverage_report};
///
/// let flow = Flow::new(
///     [Node::new("ask").prompt("Ask which day suits."), Node::new("done").prompt("Confirm it.").terminal(true)],
///     [Edge::new("ask", "done", "The caller names a day")],
/// )?;
/// let playbook = compile_flow(&flow)?;
/// assert_eq!(playbook.journeys["main"].checkpoints[0].advance_when[0].to, "main.done");
/// assert!(coverage_report(&flow, &playbook)?.unmapped_nodes.is_empty());
/// # Ok::<(), flow_core::superdialog::LoadError>(())
/// ```
pub fn compile_flow(flow: &Flow) -> Result<Playbook, LoadError> {
    compiling(flow, |compiler| Ok(compiler.finish().playbook))
}

/// Compiles the flow again to tell what became of its parts. `playbook` is only asked which tools it has.
pub fn coverage_report(flow: &Flow, playbook: &Playbook) -> Result<CoverageReport, LoadError> {
    compiling(flow, |compiler| {
        let mut ledger = Ledger::default();
        compiler.account(&mut ledger);
        let tools: FxHashSet<&str> = playbook.tools.iter().map(|tool| tool.id.as_str()).collect();
        Ok(CoverageReport {
            unmapped_nodes: compiler.unmapped_nodes(),
            unmapped_edges: compiler.unmapped_edges(),
            orphans: compiler.orphans(),
            dropped: compiler.dropped(),
            notes: compiler.notes(),
            coverage: flow.document().coverage(&ledger)?,
            unmapped_actions: {
                let ids = compiler.finish().playbook.tools.into_iter().map(|tool| tool.id);
                ids.filter(|id| !tools.contains(id.as_str())).collect()
            },
        })
    })
}

impl Playbook {
    /// Reads YAML or JSON, whichever the text is, and refuses what SuperDialog would. A flow is compiled.
    pub fn load(text: &str) -> Result<Self, PlaybookError> {
        match (!is_playbook(text)).then(|| compile_flow(&Flow::load(text)?)) {
            Some(Ok(compiled)) => Ok(compiled),
            Some(Err(LoadError::Faults(faults))) => {
                let as_read = |Finding { code, message, position, .. }| ReadError { code, message, position };
                Err(PlaybookError(faults.into_iter().map(as_read).collect()))
            }
            _ => read(text),
        }
    }

    /// With long prompts as block text.
    pub fn to_yaml_string(&self) -> String {
        write::print(&json!(self), Syntax::Yaml)
    }

    pub fn to_json_string(&self) -> String {
        write::print(&json!(self), Syntax::Json)
    }
}
