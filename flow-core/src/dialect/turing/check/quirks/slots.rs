//! What a file does with each slot. Slots belong to the agent, so all its flows count.

use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{ChatFlow, File, INHERITANCE, filled, trim};
use crate::dialect::turing::graph::{Step, written_by};
use crate::dialect::turing::spel::lexer::{Token, tokens};
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};

/// Rules compare each use of a slot with each of its values, so only so many are kept.
const MOST_VALUES: usize = 32;

#[derive(Default)]
pub struct Slot<'t> {
    pub is_declared: bool,
    /// Its suggested answers and fixed values.
    pub values: Vec<&'t str>,
    /// It can hold something other than `values`.
    pub is_open: bool,
    /// A visitor's own words are stored in it, with no suggested answers or rule.
    pub is_free_text: bool,
    /// A judging model fills it, and there are no suggested answers to restore the spelling.
    pub is_folded: bool,
    pub is_decision: bool,
    pub is_cleared: bool,
}

#[derive(Default)]
pub struct Slots<'t> {
    known: FxHashMap<&'t str, Slot<'t>>,
    /// The words of all conditions, and the slots of all switches.
    tested: FxHashSet<&'t str>,
    pub has_declarations: bool,
}

impl<'t> Slots<'t> {
    pub fn of(file: &File<'t>) -> Self {
        let mut slots = Self::default();
        for &flow in &file.flows {
            for name in flow.entry.list("slots").filter_map(|slot| filled(slot, "name")) {
                slots.entry(name).is_declared = true;
                slots.has_declarations = true;
            }
            flow.settings().map(INHERITANCE).for_each(|receiver| slots.entry(receiver.name()).is_open = true);
            flow.steps().for_each(|step| slots.note(step, flow));
        }
        slots
    }

    /// None unless the file declares or fills it.
    pub fn get(&self, name: &str) -> Option<&Slot<'t>> {
        self.known.get(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.known.contains_key(name.strip_suffix("__confidence").unwrap_or(name)) || name.starts_with("__")
    }

    pub fn is_tested(&self, name: &str) -> bool {
        self.tested.contains(name)
    }

    fn entry(&mut self, name: &'t str) -> &mut Slot<'t> {
        self.known.entry(trim(name)).or_default()
    }

    fn note(&mut self, step: Step<'t>, flow: ChatFlow<'t>) {
        let Some(node_type) = step.node_type else { return };
        match node_type {
            NodeType::Condition => {
                let text = step.text("conditionExpression").unwrap_or_default();
                self.tested.extend(tokens(text).into_iter().map(|(token, range)| match token {
                    Token::Quoted => &text[range.start + 1..range.end - 1],
                    _ => &text[range],
                }));
            }
            NodeType::Switch | NodeType::SubFlowSwitch => {
                let Some(name) = step.text("switchVariable") else { return };
                self.tested.insert(trim(name));
                if node_type == NodeType::Switch && step.overrides() {
                    self.entry(name).is_cleared = true;
                }
            }
            NodeType::FormCapture => {
                for field in step.rows("formFields") {
                    filled(field, "name").into_iter().for_each(|name| self.entry(name).is_open = true);
                }
            }
            _ => {}
        }
        let Some(name) = written_by(step) else { return };
        let slot = self.entry(name);
        match node_type {
            NodeType::AiQuestion | NodeType::FormCapture => {
                let has_chips = step.chips().next().is_some();
                slot.add(step.chips().filter_map(At::as_str));
                slot.is_open = true;
                slot.is_free_text |= !has_chips && step.pattern().is_none();
                slot.is_folded |= !has_chips && !flow.is_heuristic();
            }
            NodeType::Slot | NodeType::WriteSlot => match step.text("slotValue").filter(|_| !step.deletes()) {
                None => slot.is_cleared = true,
                Some(value) if value.contains("{{") => slot.is_open = true,
                Some(value) => slot.add([value]),
            },
            NodeType::HumanApproval => (slot.is_decision, slot.is_open) = (true, true),
            _ => slot.is_open = true,
        }
    }
}

impl<'t> Slot<'t> {
    fn add(&mut self, values: impl IntoIterator<Item = &'t str>) {
        for value in values {
            if self.values.len() == MOST_VALUES {
                self.is_open = true;
            } else if !self.values.contains(&value) {
                self.values.push(value);
            }
        }
    }
}
