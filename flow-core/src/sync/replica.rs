//! One author's copy of a draft: what the server has confirmed, with their own pending batches on top.

use super::{Batch, BatchId, Commit, Held, Resolution, Revision};
use crate::document::Document;
use crate::edit::{Address, Conflict, Edit, History, Rebase, Step, extend_folding, inverse};
use crate::intent::{Intent, Performed, Refusal};
use crate::tree::{Key, KeyMaker, Value};
use std::collections::VecDeque;

pub struct Replica {
    document: Document,
    revision: Revision,
    pending: VecDeque<Pending>,
    held: Vec<Held>,
    history: History,
    keys: KeyMaker,
    /// All that has been applied since `take_journal`.
    journal: Vec<Edit>,
}

struct Pending {
    batch: Batch,
    /// The batch as it applies to the document now.
    applied: Vec<Edit>,
    /// The field that was typed in, until the batch is sent and so may no longer grow.
    typing: Option<Address>,
}

/// The server's log does not fit this copy, which must be loaded afresh.
#[derive(Debug, PartialEq, Eq)]
pub struct Diverged;

impl Replica {
    /// `seed` must differ from that of every other replica.
    pub fn new(document: Document, revision: Revision, seed: u64) -> Self {
        let (pending, held, history, journal) = Default::default();
        Self { document, revision, pending, held, history, keys: KeyMaker::seeded(seed), journal }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn held(&self) -> &[Held] {
        &self.held
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Every batch that the server has not taken, for keeping safe in the meantime.
    pub fn unsaved(&self) -> impl Iterator<Item = &Batch> {
        self.held.iter().map(|held| &held.batch).chain(self.pending.iter().map(|pending| &pending.batch))
    }

    /// The edits that bring another copy of the document up to date with this one.
    pub fn take_journal(&mut self) -> Vec<Edit> {
        std::mem::take(&mut self.journal)
    }

    /// Intents with the same `typing` in a row are one undo step.
    pub fn perform(&mut self, flow: Key, intent: &Intent, typing: Option<Address>) -> Result<Performed, Refusal> {
        let before = self.document.extent();
        let performed = self.document.perform(flow, intent, &mut self.keys)?;
        if let Some(excess) = self.document.extent().excess_since(before) {
            self.document.apply(&inverse(&performed.edits)).map_err(|conflict| conflict.cause)?;
            return Err(excess.into());
        }
        if !performed.edits.is_empty() {
            self.history.record(Step { edits: performed.edits.clone(), typing: typing.clone() });
            self.submit(performed.edits.clone(), typing);
        }
        Ok(performed)
    }

    /// Applies edits that were worked out elsewhere, exactly as they are, as one undo step.
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<(), Conflict> {
        self.document.apply(&edits)?;
        self.history.record(Step { edits: edits.clone(), typing: None });
        self.submit(edits, None);
        Ok(())
    }

    /// As `apply`, for edits to an earlier state, which are moved over whatever has changed since.
    pub fn apply_late(&mut self, edits: &[Edit]) -> Result<(), Conflict> {
        let applied = self.document.rebase(edits, Rebase::Merge)?;
        if !applied.is_empty() {
            self.history.record(Step { edits: applied.clone(), typing: None });
        }
        self.submit(applied, None);
        Ok(())
    }

    pub fn end_typing(&mut self) {
        self.history.end_typing();
    }

    /// Returns the edits that did it. A step that clashes with someone else's later work is dropped.
    pub fn undo(&mut self) -> Result<Vec<Edit>, Conflict> {
        let step = self.history.done.pop();
        self.history.end_typing();
        let taken_back = self.take_back(step)?;
        self.history.undone.extend(Step::of(&taken_back));
        Ok(taken_back)
    }

    pub fn redo(&mut self) -> Result<Vec<Edit>, Conflict> {
        let step = self.history.undone.pop();
        let taken_back = self.take_back(step)?;
        self.history.done.extend(Step::of(&taken_back));
        Ok(taken_back)
    }

    fn take_back(&mut self, step: Option<Step>) -> Result<Vec<Edit>, Conflict> {
        let Some(step) = step else { return Ok(Vec::new()) };
        let applied = self.document.rebase(&inverse(&step.edits), Rebase::Merge)?;
        self.submit(applied.clone(), None);
        Ok(applied)
    }

    fn submit(&mut self, edits: Vec<Edit>, typing: Option<Address>) {
        if edits.is_empty() {
            return;
        }
        extend_folding(&mut self.journal, edits.iter().cloned());
        let continued = self.pending.pop_back_if(|last| typing.is_some() && last.typing == typing);
        let mut applied = continued.map_or_else(Vec::new, |last| last.applied);
        extend_folding(&mut applied, edits);
        // An id stands for its content, so a batch that has grown gets a new one.
        let id = BatchId(format!("{:x}-{:x}", self.keys.key().0, self.keys.key().0));
        self.pending.push_back(Pending { batch: Batch { id, edits: applied.clone() }, applied, typing });
    }

    /// The oldest pending batch. It stays pending until it comes back as a commit.
    pub fn next_to_send(&mut self) -> Option<Batch> {
        let pending = self.pending.front_mut()?;
        pending.typing = None;
        Some(pending.batch.clone())
    }

    /// Takes in commits, in order; those that it has are passed over. Returns whether the document changed.
    pub fn receive(&mut self, commits: &[Commit]) -> Result<bool, Diverged> {
        let mut news = &commits[commits.partition_point(|commit| commit.revision <= self.revision)..];
        if !news.iter().map(|commit| commit.revision).eq((self.revision + 1..).take(news.len())) {
            return Err(Diverged);
        }
        while let Some((commit, rest)) = news.split_first()
            && self.pending.pop_front_if(|own| own.batch.id == commit.id && own.applied == commit.edits).is_some()
        {
            (self.revision, news) = (commit.revision, rest);
        }
        let Some(last) = news.last() else { return Ok(false) };
        self.revision = last.revision;
        let is_new = |batch: &Batch| news.iter().all(|commit| commit.id != batch.id);
        self.held.retain(|held| is_new(&held.batch));
        let stood: Vec<_> = self.held.iter().map(|held| held.standing(&self.document)).collect();
        let mut waiting = self.rewind(news.iter().flat_map(|commit| &commit.edits))?;
        waiting.retain(|pending| is_new(&pending.batch));
        waiting.into_iter().for_each(|pending| self.replay(pending));
        self.reconsider(stood);
        self.held.iter_mut().for_each(|held| held.attribute(news, &self.document));
        Ok(true)
    }

    /// Brings the oldest held batches up to date, given what `stood` in their way, so that their author never
    /// decides against a value that is no longer there. One that no longer clashes is pending again.
    fn reconsider(&mut self, stood: Vec<Option<Value>>) {
        let newer = self.held.split_off(stood.len());
        for (mut held, before) in std::mem::take(&mut self.held).into_iter().zip(stood) {
            held.follow(before, &self.document);
            match self.document.rebase(&held.batch.edits, Rebase::Merge) {
                Ok(applied) => self.wait(Pending { batch: held.batch, applied, typing: None }),
                Err(conflict) => self.held.push(Held { conflict, ..held }),
            }
        }
        self.held.extend(newer);
    }

    fn wait(&mut self, pending: Pending) {
        self.journal.extend(pending.applied.iter().cloned());
        self.pending.push_back(pending);
    }

    /// Takes a batch that the server has refused out of the document, unless `receive` has already.
    pub fn refuse(&mut self, batch: Batch, conflict: Conflict) -> Result<(), Diverged> {
        self.take_out(&batch.id.clone(), |replica| replica.hold(batch, conflict)).map(drop)
    }

    /// Takes over a batch that a closed tab left unsaved. The server may have it already.
    pub fn adopt(&mut self, batch: Batch) {
        self.replay(Pending { batch, applied: Vec::new(), typing: None });
    }

    /// After the answer to a batch has been received. If it is still pending, its commit is older than this copy,
    /// which thus has it twice. Returns whether the document changed.
    pub fn acknowledge(&mut self, id: &BatchId) -> Result<bool, Diverged> {
        self.take_out(id, |_| {})
    }

    /// If that is the oldest pending batch, drops it, and replays the others after `then`. Returns whether it was.
    fn take_out(&mut self, id: &BatchId, then: impl FnOnce(&mut Self)) -> Result<bool, Diverged> {
        let is_oldest = self.pending.front().is_some_and(|pending| pending.batch.id == *id);
        if is_oldest {
            let waiting = self.rewind([])?;
            then(self);
            waiting.into_iter().skip(1).for_each(|pending| self.replay(pending));
        }
        Ok(is_oldest)
    }

    /// Keeps a refused batch, which is not in the document, for its author to decide on.
    pub fn hold(&mut self, batch: Batch, conflict: Conflict) {
        if !self.joins_held(&batch) {
            self.held.push(Held { batch, conflict, against: None });
        }
    }

    /// Settles the oldest held batch.
    pub fn resolve(&mut self, resolution: Resolution) {
        if self.held.is_empty() {
            return;
        }
        let Held { batch, .. } = self.held.remove(0);
        if resolution == Resolution::KeepMine
            && let Ok(applied) = self.document.rebase(&batch.edits, Rebase::KeepMine)
        {
            Step::of(&applied).into_iter().for_each(|step| self.history.record(step));
            self.submit(applied, None);
        }
    }

    /// Takes the pending batches out of the document, applies `confirmed`, and returns the batches.
    fn rewind<'e>(&mut self, confirmed: impl IntoIterator<Item = &'e Edit>) -> Result<VecDeque<Pending>, Diverged> {
        let own = self.pending.iter().rev().flat_map(|pending| inverse(&pending.applied));
        let edits: Vec<Edit> = own.chain(confirmed.into_iter().cloned()).collect();
        self.document.apply(&edits).map_err(|_| Diverged)?;
        self.journal.extend(edits);
        Ok(std::mem::take(&mut self.pending))
    }

    fn replay(&mut self, pending: Pending) {
        if self.joins_held(&pending.batch) {
            return;
        }
        match self.document.rebase(&pending.batch.edits, Rebase::Merge) {
            Ok(applied) => self.wait(Pending { applied, ..pending }),
            Err(conflict) => self.held.push(Held { batch: pending.batch, conflict, against: None }),
        }
    }

    /// More typing in a field that is in conflict belongs to that conflict: applied alone, it would be half a text.
    fn joins_held(&mut self, batch: &Batch) -> bool {
        let [Edit::Set { key, new, .. }] = &batch.edits[..] else { return false };
        let same_field = |held: &&mut Held| held.batch.edits.last().is_some_and(|edit| edit.subject() == *key);
        let Some(held) = self.held.iter_mut().rev().find(same_field) else { return false };
        extend_folding(&mut held.batch.edits, batch.edits.iter().cloned());
        held.batch.id = batch.id.clone();
        held.conflict.mine = new.as_shown().map(Into::into);
        true
    }
}
