//! The lines that follow a fault's message: the path on which it shows, and its fixes.

use super::Fault;
use flow_core::check::Certainty;

/// The steps that are named at each end of a long path.
const ENDS: usize = 4;

impl Fault {
    /// Each line as a heading and its text.
    pub fn advice(&self) -> impl Iterator<Item = (&'static str, String)> {
        let path = match self.path.len() {
            0 | 1 => None,
            length if length <= 2 * ENDS + 1 => Some(self.path.join(" → ")),
            length => {
                let (first, last) = (self.path[..ENDS].join(" → "), self.path[length - ENDS..].join(" → "));
                Some(format!("{first} → ({} more) → {last}", length - 2 * ENDS))
            }
        };
        let fixes = self.fixes.iter().map(|(certainty, label)| match certainty {
            Certainty::Sure => ("fix", format!("{label} (--fix does this)")),
            Certainty::Offered => ("try", label.clone()),
        });
        let node = self.node.iter().filter(|id| !id.is_empty()).map(|id| ("node", id.clone()));
        node.chain(path.map(|path| ("path", path))).chain(fixes)
    }

    /// The message and the advice as one text.
    pub fn in_full(&self) -> String {
        self.advice().fold(self.message.clone(), |all, (heading, text)| format!("{all}\n{heading}: {text}"))
    }
}
