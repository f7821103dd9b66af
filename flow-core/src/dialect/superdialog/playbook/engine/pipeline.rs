//! Tools that run one after another, with retries and the refreshing of a credential.

use super::book::filled;
use super::machine::{ERROR_CONTEXT, Machine};
use super::slots::Certainty;
use super::tools::Done;
use crate::check::names::quoted;
use crate::dialect::superdialog::playbook::keywords;
use crate::dialect::superdialog::playbook::model::{Outcome, Retry};
use crate::run::{Fault, Halt};
use crate::tree::Key;

/// How a pipeline went.
#[derive(Default)]
pub struct Ran<'m> {
    pub is_ok: bool,
    pub target: Option<&'m str>,
    /// Those of the flow that lead to the target.
    pub edges: &'m [Key],
    pub why: String,
    /// `pipeline:tool`, for a failure that no branch took.
    culprit: Option<String>,
}

impl<'m> Machine<'m, '_> {
    /// `is_own` if it is that of the checkpoint, rather than of a handler.
    pub fn run_pipeline(&mut self, id: &str, is_own: bool) -> Result<Ran<'m>, Halt> {
        let book = self.book;
        let origin = book.origin.as_ref().filter(|_| is_own);
        let source = origin.and_then(|origin| origin.sources.checkpoints.get(&self.stop.reference));
        for (index, step) in book.steps(id)?.iter().enumerate() {
            if is_own {
                self.travel_to_tool(&step.tool);
            }
            let (name, mut retries) = (quoted(&step.tool), 0);
            while let Some(Done { is_ok, status, .. }) = self.run_step(&step.tool)? {
                let by_status = status.filter(|_| !is_ok).and_then(|it| step.on.get_key_value(&keywords::status(it)));
                let branch =
                    by_status.or_else(|| step.on.get_key_value(if is_ok { keywords::OK } else { keywords::FAILED }));
                let how = status.map(|status| format!(" with the status {status}")).unwrap_or_default();
                let why = format!("{name} {}{how}.", if is_ok { "succeeded" } else { "failed" });
                let target = match branch {
                    Some((_, Outcome::To(next))) if next == Outcome::CONTINUE => break,
                    Some((entry, Outcome::To(target))) => {
                        let edges = source.and_then(|source| source.steps.get(index)?.get(entry));
                        let edges = edges.map_or(&[][..], Vec::as_slice);
                        return Ok(Ran { is_ok, target: Some(target), edges, why, culprit: None });
                    }
                    Some((_, Outcome::Retry(Retry { retry, .. }))) if retries < *retry => {
                        retries += 1;
                        self.note(format!("{why} It is tried again ({retries} of {retry})."));
                        continue;
                    }
                    Some((_, Outcome::Retry(Retry { on_exhaust, .. }))) => filled(on_exhaust),
                    None if is_ok => break,
                    None => None,
                };
                return Ok(Ran { target, why, culprit: Some(format!("{id}:{}", step.tool)), ..Ran::default() });
            }
        }
        Ok(Ran { is_ok: true, ..Ran::default() })
    }

    /// The last call that was made, which is the refresh if the replay was skipped.
    fn run_step(&mut self, tool: &str) -> Result<Option<Done<'m>>, Halt> {
        let Some(first) = self.attempt(tool)? else { return Ok(None) };
        let status = first.status.map(i64::from);
        let mut calls = vec![first];
        if let Some(middleware) = self.book.playbook.middleware.as_ref().filter(|it| Some(it.on_status) == status) {
            let (refresher, refused) = (quoted(&middleware.refresh_with), quoted(tool));
            self.note(format!(
                "{refused} got the status {}, so it is sent again after {refresher}.",
                middleware.on_status
            ));
            // Neither of the two sees the refused call, although it is kept before them.
            let before = (self.state.results.clone(), self.state.env.clone(), self.state.called.clone());
            let refresh = self.attempt(&middleware.refresh_with)?;
            refresh.iter().for_each(|done| self.record(done));
            calls.extend(refresh.into_iter().chain(self.attempt(tool)?));
            (self.state.results, self.state.env, self.state.called) = before;
        }
        calls.iter().try_for_each(|done| self.keep(done))?;
        Ok(calls.pop())
    }

    pub fn blame(&mut self, ran: &Ran<'_>) -> Result<(), Fault> {
        ran.culprit.iter().try_for_each(|it| self.write(ERROR_CONTEXT, it.as_str().into(), Certainty::Confirmed))
    }
}
