//! Moving the findings of a computed document to the code that they come from.

use super::Finding;
use super::shared::keys::{MISSPELT_KEY, UNKNOWN_KEY};
use crate::document::{Origins, Sought};
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;

pub(super) fn trace(findings: &mut [Finding], root: At<'_>, origins: &dyn Origins) {
    let entry = |finding: &Finding| root.tree().get(finding.at).unwrap_or(root);
    let part = |finding: &Finding| match [MISSPELT_KEY.code, UNKNOWN_KEY.code].contains(&finding.code.as_str()) {
        true => Sought::Name(entry(finding)),
        false => Sought::Value(entry(finding)),
    };
    let (found, paths) = (origins.find(root, &Vec::from_iter(findings.iter().map(part))), Paths::under(root));
    for (finding, origin) in findings.iter_mut().zip(found) {
        let path = paths.of(entry(finding));
        if !origin.is_exact && !path.is_empty() {
            finding.message = format!("at `{path}`, {}", finding.message);
        }
        (finding.position, finding.module) = (origin.position, Some(origin.module));
        finding.advice.fixes.clear();
    }
}

/// Names entries as code would, such as `nodes[3].type`.
pub(crate) struct Paths(FxHashMap<Key, usize>);

impl Paths {
    pub fn under(root: At<'_>) -> Self {
        let items = root.walk().flat_map(|(_, list)| list.items().enumerate());
        Self(items.map(|(index, item)| (item.key(), index)).collect())
    }

    pub fn of(&self, entry: At<'_>) -> String {
        let step = |at: At<'_>| self.0.get(&at.key()).map_or_else(|| format!(".{}", at.name()), |n| format!("[{n}]"));
        let mut steps: Vec<String> = entry.ancestors().filter(|at| at.parent().is_some()).map(step).collect();
        steps.reverse();
        steps.concat().trim_start_matches('.').into()
    }
}
