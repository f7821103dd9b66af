use super::Routes;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Rule, Severity};

pub const RULE: Rule = Rule {
    code: "dead-end",
    severity: Severity::Warning,
    title: "Node that leads nowhere",
    about: "A conversation can reach this node, but it is not an ending and has no exit that can be taken, so the \
            conversation stays there. A node that a global exit leads to and that hands back is no dead end.",
};

pub(super) fn check(routes: &Routes<'_>, found: &mut Diagnostics) {
    // A lone node is an open chat.
    if routes.is_open_ended() && routes.nodes().count() == 1 {
        return;
    }
    let is_stuck = |node: usize| routes.is_reached[node] && routes.own.after(node).is_empty() && !routes.lets_go(node);
    for (index, node) in routes.nodes().filter(|(index, _)| is_stuck(*index)) {
        let unless = if routes.meant.after(index).is_empty() { "" } else { " until a global exit is taken" };
        let name = quoted(&node.id);
        let message =
            format!("{name} is not an ending and no exit leads on from it, so a conversation stays there{unless}");
        found.report(&RULE, node.key, message);
    }
}
