//! What must hold of a flow with one seeded fault.

use flow_core::Document;
use flow_core::check::{Finding, Fix};
use flow_core::intent::Intent;
use flow_core::tree::{Key, KeyMaker};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub struct Seeded<'s> {
    pub sound: &'s str,
    /// The findings of `sound`, which a real flow may have.
    pub before: &'s [Finding],
    pub faulty: String,
    pub code: &'s str,
    /// None for the flow as a whole.
    pub node: Option<String>,
    /// Whether its first fix must give the sound flow back.
    pub is_undone: bool,
}

pub fn lint(text: &str) -> Vec<Finding> {
    Document::open(text).unwrap().lint().unwrap()
}

pub fn described(findings: &[Finding]) -> String {
    findings.iter().map(|found| format!("\n  {} at {:?}: {}", found.code, node_of(found), found.message)).collect()
}

fn node_of(finding: &Finding) -> Option<&str> {
    finding.node.as_ref().map(|node| node.id.as_str())
}

/// Those of `now` that `before` does not account for.
fn added(before: &[Finding], mut now: Vec<Finding>) -> Vec<Finding> {
    for old in before {
        let is_alike = |new: &Finding| new.code == old.code && node_of(new) == node_of(old);
        let same = now.iter().position(|new| is_alike(new) && new.message == old.message);
        if let Some(index) = same.or_else(|| now.iter().position(is_alike)) {
            now.remove(index);
        }
    }
    now
}

impl Seeded<'_> {
    pub fn failure(&self) -> Option<String> {
        let (before, document) = (self.before, Document::open(&self.faulty).unwrap());
        let new = added(before, document.lint().unwrap());
        let finding = match &new[..] {
            [only] if only.code == self.code && node_of(only) == self.node.as_deref() => only,
            _ => return Some(format!("expected one finding, at {:?}, but got:{}", self.node, described(&new))),
        };
        if self.is_undone && finding.advice.fixes.is_empty() {
            return Some(format!("there is no fix:{}", described(&new)));
        }
        let mut fixes = finding.advice.fixes.iter().enumerate();
        fixes.find_map(|(index, fix)| {
            let why = self.mend(&document, finding, fix, index == 0).err()?;
            Some(format!("after “{}”, {why}", fix.label))
        })
    }

    fn mend(&self, faulty: &Document, finding: &Finding, fix: &Fix, is_first: bool) -> Result<(), String> {
        let (mut document, mut keys) = (faulty.clone(), KeyMaker::seeded(1));
        let flow = finding.flow.as_ref().map_or(faulty.view().flows()[0].key, |flow| flow.key);
        document.perform(flow, &Intent::Fix(fix.clone()), &mut keys).map_err(|refusal| refusal.0)?;
        let text = document.export().unwrap();
        let is_sure = finding.advice.sure_fix() == Some(fix);
        // A real flow has other faults, which `--fix` would mend too.
        if is_sure && self.before.is_empty() {
            let mut all = faulty.clone();
            all.fix_all(&BTreeSet::new(), &mut keys).unwrap();
            if all.export().unwrap() != text {
                return Err("`--fix` gives another text".into());
            }
        }
        if self.is_undone && is_first {
            return if text == self.sound {
                Ok(())
            } else {
                Err(format!("this is not as it was: {:?}", lost_line(&text, &[], self.sound)))
            };
        }
        let left = added(self.before, lint(&text));
        if left.iter().any(|found| is_sure || found.code == self.code) {
            return Err(format!("there is still:{}", described(&left)));
        }
        let own = own_lines(faulty, &self.faulty, finding);
        lost_line(&self.faulty, &own, &text).map_or(Ok(()), |line| Err(format!("another line has changed: {line}")))
    }
}

/// The lines of the finding's node and of the edges at it, or else of the map that it is in.
fn own_lines(document: &Document, text: &str, finding: &Finding) -> Vec<RangeInclusive<usize>> {
    let mut keys: Vec<Key> = vec![finding.at];
    match finding.node.as_ref().and_then(|node| document.view().node(node.key)) {
        Some((flow, node)) => {
            let index = flow.index_of(node.key);
            let edges = flow.edges().iter().filter(|edge| edge.from == index || edge.to == index);
            keys.extend(edges.map(|edge| edge.key).chain([node.key]));
        }
        None => {
            keys.extend(document.get(finding.at).unwrap().parent().map(|map| map.key()).filter(|key| *key != Key::ROOT))
        }
    }
    let line = |offset: u32| text[..offset as usize].matches('\n').count();
    let lines = |key| {
        let span = document.get(key).unwrap().span();
        let has_comment =
            line(span.start) > 0 && text.lines().nth(line(span.start) - 1).unwrap().trim_start().starts_with('#');
        line(span.start) - usize::from(has_comment)..=line(span.end - 1)
    };
    keys.into_iter().map(lines).collect()
}

/// The first line outside `own` that `new` does not have in its order. A comma comes and goes with a last item.
fn lost_line<'t>(old: &'t str, own: &[RangeInclusive<usize>], new: &str) -> Option<&'t str> {
    let mut rest = new.lines().map(|line| line.trim_end_matches(','));
    let mut others = old.lines().enumerate().filter(|(number, _)| own.iter().all(|lines| !lines.contains(number)));
    others.find(|(_, line)| !rest.any(|kept| kept == line.trim_end_matches(','))).map(|(_, line)| line)
}
