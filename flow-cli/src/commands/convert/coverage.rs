//! A conversion's coverage, for people.

use crate::failure::printable;
use flow_core::convert::{Coverage, Fate, Group, Item, Subject};
use flow_core::words::counted;

/// The places that are named for each reason, unless all are asked for.
const EXAMPLES: usize = 3;

pub fn render(file: &str, coverage: &Coverage, lists_all: bool) -> String {
    let fates = &Fate::ALL[..if coverage.has_unmapped() { 4 } else { 3 }];
    let row = |name: &str, cell: &dyn Fn(Fate) -> String| {
        let cells = fates.iter().map(|&fate| format!("{:>1$}", cell(fate), fate.name().len() + 2));
        format!("{name:<8}{}", String::from_iter(cells))
    };
    let mut lines = vec![row("Coverage", &|fate| fate.name().into())];
    for (subject, tally) in coverage.totals.rows() {
        lines.push(row(&format!("  {}s", subject.noun()), &|fate| tally.of(fate).to_string()));
    }
    let sorts = Vec::from_iter(coverage.sorts().into_iter().map(|(sort, count)| format!("{sort} ({count})")));
    if !sorts.is_empty() {
        lines.push(format!("\nThe nodes became: {}", printable(&sorts.join(", "))));
    }
    let (groups, most) = (coverage.groups(), if lists_all { usize::MAX } else { EXAMPLES });
    for group @ Group { fate, reason, items } in &groups {
        lines.push(format!("\n{} ({}): {}", fate.name(), group.extent(), printable(reason)));
        lines.extend(items.iter().take(most).map(|item| place(file, item, coverage.totals.flows.sum() > 1)));
        lines.extend((items.len() > most).then(|| format!("  and {} more", items.len() - most)));
    }
    if groups.iter().any(|group| group.items.len() > most) {
        let all = counted(coverage.losses().count(), "place");
        lines.push(format!("\nAdd --verbose to list all {all}, or --report FILE to have everything as JSON."));
    }
    lines.join("\n")
}

fn place(file: &str, item: &Item, names_flow: bool) -> String {
    let flow = item.flow.as_ref().filter(|_| names_flow && item.subject != Subject::Flow);
    let owners = flow.into_iter().chain(&item.node).map(|owner| owner.id.as_str());
    let own = (item.subject != Subject::Node).then_some(item.label.as_str());
    let steps = Vec::from_iter(owners.chain(item.edge_label.as_deref()).chain(own).filter(|step| !step.is_empty()));
    let file = item.module.as_ref().map_or(file, |module| &module.name);
    printable(&format!("  {file}:{}:{}  {}", item.position.line, item.position.column, steps.join(" › ")))
}
