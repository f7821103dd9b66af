//! Nodes on the clipboard, with the actions that they run.

use super::convert::{NATIVE, REACT_FLOW, between_forms};
use super::{Form, SuperDialog};
use crate::clipboard::{Clipper, Copied, Fitting, data};
use crate::document::Document;
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::references::Kind;
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

const GLOBAL_EDGES: &str = "global_edges";
const ACTION_ID: &str = "action_id";

/// The name of the flow's list of actions, in its own spelling.
fn actions_name(flow: At<'_>) -> &'static str {
    ["actions", "global_actions"].into_iter().find(|name| flow.get(name).is_some()).unwrap_or("actions")
}

impl Clipper for SuperDialog {
    fn excerpt(&self, copied: &Copied<'_>) -> Json {
        let form = Form::of(copied.home);
        let (global, nodes): (Vec<At<'_>>, _) = copied.nodes.iter().copied().partition(|at| at.name() == GLOBAL_EDGES);
        let mut file = match form {
            Form::ReactFlow => json!({ "systemPrompt": "", "initialNodeId": copied.start }),
            Form::Native | Form::HandBuilt => json!({ "system_prompt": "", "initial_node": copied.start }),
        };
        file["nodes"] = nodes.into_iter().map(data).collect();
        if form != Form::Native {
            file["edges"] = copied.edges.iter().copied().map(data).collect();
        }
        global.into_iter().for_each(|edges| file[GLOBAL_EDGES] = data(edges));
        let used = copied.texts_of(ACTION_ID);
        let actions = copied.home.list(actions_name(copied.home));
        file["actions"] =
            actions.filter(|action| action.text("id").is_some_and(|id| used.contains(id))).map(data).collect();
        file
    }

    fn reshape(&self, clip: &Document, home: At<'_>) -> Result<Option<Json>, Refusal> {
        let refuse = |why: &str| Err(Refusal(why.into()));
        let format = match Form::of(home) {
            Form::Native => NATIVE,
            Form::ReactFlow if clip.root().get(GLOBAL_EDGES).is_some() => {
                return refuse("A React Flow export has no place for the Anywhere card. Copy the nodes without it");
            }
            Form::ReactFlow => REACT_FLOW,
            Form::HandBuilt => {
                return refuse(
                    "A hand-built flow cannot hold all that these nodes have. Convert it to a SuperDialog flow first",
                );
            }
        };
        match between_forms(clip.root(), clip.view(), &format) {
            Ok(mut conversion) => Ok(conversion.parts.pop().map(|part| part.data)),
            Err(_) => refuse(
                "These nodes are written in another form, and have faults that must be mended before they can be rewritten",
            ),
        }
    }

    /// The exit stays, with its wording. In a list of edges, where it would need a target, it goes.
    fn loosen(&self, change: &mut Transaction<'_>, _clip: &Flow, edge: &Edge) -> Result<(), Refusal> {
        match edge.source {
            Some(_) => change.remove(edge.key),
            None => change.set(&edge.target.address(), &Json::Null).map(drop),
        }
    }

    fn fit(&self, fitting: &mut Fitting<'_>) -> Result<(), Refusal> {
        let (home, flow) = (fitting.home, fitting.flow);
        let edges: Vec<Key> = fitting.clip.edges().iter().map(|edge| edge.key).collect();
        let taken = flow.edges().iter().filter_map(|edge| home.tree().get(edge.key)?.text("id"));
        fitting.renew_ids(Kind::Edge, &edges, taken.map(Into::into).collect())?;
        bring_actions(fitting)?;
        if fitting.clip.nodes().iter().any(|node| node.role == Role::Anywhere) {
            fitting.bring(fitting.members(&[GLOBAL_EDGES]), &Address::new(flow.key, &[GLOBAL_EDGES]));
        }
        for list in ["nodes", "edges"] {
            fitting.bring(fitting.members(&[list]), &Address::new(flow.key, &[list]));
        }
        Ok(())
    }
}

/// An action that the flow has already is shared. One that only has the id of another gets a new id.
fn bring_actions(fitting: &mut Fitting<'_>) -> Result<(), Refusal> {
    let list = actions_name(fitting.home);
    let own: FxHashMap<&str, At<'_>> =
        fitting.home.list(list).filter_map(|action| Some((action.text("id")?, action))).collect();
    let clip = fitting.change.at(fitting.clip.key)?;
    let twin = |action: At<'_>| own.get(action.text("id")?).filter(|own| own.to_json() == action.to_json());
    let new: Vec<Key> = clip.list("actions").filter(|action| twin(*action).is_none()).map(At::key).collect();
    let carried: FxHashSet<&str> = clip.list("actions").filter_map(|action| action.text("id")).collect();
    let uses = clip.descendants().filter(|entry| entry.name() == ACTION_ID);
    let is_unknown = |id: &&str| !id.is_empty() && !own.contains_key(id) && !carried.contains(id);
    let unknown: Vec<String> = uses.filter_map(At::as_str).filter(is_unknown).map(Into::into).collect();
    fitting.renew_ids(Kind::Tool, &new, own.keys().map(|id| (*id).into()).collect())?;
    fitting.bring(new, &Address::new(fitting.flow.key, &[list]));
    fitting.flag("These actions are not in this flow", &unknown);
    Ok(())
}
