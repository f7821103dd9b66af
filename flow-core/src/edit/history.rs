use super::{Address, Edit, extend_folding};

/// What one undo takes back.
#[derive(Clone, Debug)]
pub struct Step {
    pub edits: Vec<Edit>,
    /// The field that was being typed in. More typing there joins this step.
    pub typing: Option<Address>,
}

impl Step {
    /// None if there is nothing to take back.
    pub fn of(edits: &[Edit]) -> Option<Self> {
        (!edits.is_empty()).then(|| Self { edits: edits.to_vec(), typing: None })
    }
}

/// One author's undo and redo stacks. Both hold edits as they were applied.
#[derive(Debug, Default)]
pub struct History {
    pub(crate) done: Vec<Step>,
    pub(crate) undone: Vec<Step>,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        match self.done.last_mut() {
            Some(last) if last.typing.is_some() && last.typing == step.typing => {
                extend_folding(&mut last.edits, step.edits)
            }
            _ => self.done.push(step),
        }
    }

    /// Makes the next keystroke a step of its own.
    pub fn end_typing(&mut self) {
        if let Some(last) = self.done.last_mut() {
            last.typing = None;
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}
