//! From a batch to the files, and only then to the draft.

use super::disk::{Found, Staged};
use super::tie::{Tie, Watched};
use super::{Beside, Checkout, locked};
use crate::App;
use crate::drafts::{heavy, require_within_limits};
use crate::http::error::{ApiError, ApiResult};
use flow_core::edit::{Cause, Conflict, Edit, Rebase};
use flow_core::sync::{Batch, Commit, Objection};
use flow_core::team::PersonId;
use flow_core::{Document, Key, secrets};
use std::sync::Arc;

/// Each lost race is a write by another program, so only a flood of them gets this far.
const MAX_ATTEMPTS: usize = 20;

impl Checkout {
    /// Applies `batch` over whatever the files now hold, unless it has been applied before.
    pub(crate) async fn save(
        self: Arc<Self>,
        app: App,
        id: String,
        author: PersonId,
        batch: Batch,
    ) -> ApiResult<Commit> {
        // A task of its own, so that a caller who hangs up cannot leave a batch written but not committed.
        let saving = async move {
            let tied = self.tied(&id).ok_or(ApiError::NoSuchFlow)?;
            let _turn = tied.turn.lock().await;
            if let Some(commit) = app.store.commit_of(&id, &batch.id).await? {
                return Ok(commit);
            }
            let edits: Arc<[Edit]> = batch.edits.clone().into();
            for _ in 0..MAX_ATTEMPTS {
                let draft = self.take_in(&app, &tied, tied.tie()).await?;
                let (checkout, tie, edits) = (self.clone(), tied.tie(), edits.clone());
                if let Some(written) = heavy(move || checkout.write(tie, &draft, &edits)).await?? {
                    let commit = app.drafts.commit(&id, &author, batch, None).await?;
                    *locked(&tied.tie) = written;
                    return Ok(commit);
                }
            }
            Err(ApiError::Busy)
        };
        tokio::spawn(saving).await.map_err(ApiError::internal)?
    }

    /// Gives the tie as it is afterwards. None if a file has changed since it was seen, and nothing was written.
    fn write(&self, mut tie: Tie, before: &Document, edits: &[Edit]) -> ApiResult<Option<Tie>> {
        self.require_open(&tie.flow)?;
        if tie.is_computed {
            return Err(ApiError::NotNow("computed", "This file computes its flow, so change it in its code.".into()));
        }
        self.require_writable_waivers(&tie, before, edits)?;
        let mut after = before.clone();
        let applied = after.rebase(edits, Rebase::Merge);
        applied.map_err(|conflict| ApiError::Conflict(secrets::mask_conflict(before.root(), conflict)))?;
        require_within_limits(before.extent(), &after)?;

        let [tests, layout, flow] = self.texts(&tie, before, &after)?;
        let _writing = locked(&self.writing);
        let mut settings = self.writable_settings(&tie).map(Watched::unseen);
        let granting =
            settings.as_mut().map(|file| self.settings_text(file, &tie, before, &after)).transpose()?.flatten();
        let home = tie.path().to_owned();
        let mut changes = Vec::new();
        changes.extend(tests.map(|text| (Beside::Tests.written_to(&home), &mut tie.tests, text)));
        changes.extend(layout.map(|text| (Beside::Layout.written_to(&home), &mut tie.layout, text)));
        changes.extend(settings.as_mut().zip(granting).map(|(file, text)| (file.path.clone(), file, Some(text))));
        changes.extend(flow.map(|text| (home, &mut tie.flow, text)));
        let unwritten = |file: &Watched, error: std::io::Error| {
            let name = self.name_of(&file.path);
            let detail = format!("The file `{name}` cannot be written: {error}. They are saved as soon as it can be.");
            ApiError::NotNow("not-written", detail)
        };
        let mut staged = Vec::new();
        for (path, file, text) in changes.iter().filter(|(_, file, text)| Found::of(text.as_deref()) != file.seen) {
            self.require_open(file)?;
            staged.push((&**file, Staged::new(path, text.as_deref()).map_err(|error| unwritten(file, error))?));
        }
        if changes.iter().any(|(_, file, _)| Found::at(&file.path) != file.seen) {
            return Ok(None);
        }
        staged.into_iter().try_for_each(|(file, change)| change.carry_out().map_err(|error| unwritten(file, error)))?;
        for (_, file, text) in changes {
            file.seen = Found::of(text.as_deref());
        }
        Ok(Some(tie))
    }

    /// What becomes of the tests, the layout and the flow: nothing, no file, or a text.
    fn texts(&self, tie: &Tie, before: &Document, after: &Document) -> ApiResult<[Option<Option<String>>; 3]> {
        // As a conflict, so that its author can discard it and carry on.
        let misfit =
            |_| ApiError::Conflict(Conflict { key: Key::ROOT, cause: Cause::Malformed, mine: None, theirs: None });
        let mut tests = None;
        if !after.has_same_suite(before) {
            self.require_open(&tie.tests)?;
            let text = tie.tests.text().ok().flatten().unwrap_or_default();
            tests = Some(Some(after.suite_text_over(text, before).map_err(misfit)?));
        }
        let has_crlf = tie.layout.text().ok().flatten().is_some_and(|text| text.contains("\r\n"));
        let layout = Some(after.layout_text()).filter(|text| *text != before.layout_text());
        let layout = layout.map(|text| text.or_else(|| Beside::no_layout(tie.path()).map(Into::into)));
        let layout = layout.map(|text| text.map(|text| if has_crlf { text.replace('\n', "\r\n") } else { text }));
        Ok([tests, layout, Some(Some(after.export().map_err(misfit)?))])
    }

    /// A batch that also does something else goes through, and the next look at the settings puts its waivers right.
    fn require_writable_waivers(&self, tie: &Tie, before: &Document, edits: &[Edit]) -> ApiResult<()> {
        let waivers = edits.iter().map(|edit| match edit {
            Edit::Grant(waiver) | Edit::Revoke(waiver) => Some(waiver),
            _ => None,
        });
        let waivers: Vec<_> = waivers.collect::<Option<_>>().unwrap_or_default();
        let (files, name) = (self.on_disk(tie), tie.path().file_name().unwrap_or_default().to_string_lossy());
        let objection = waivers.into_iter().find_map(|waiver| files.objection(before, &name, waiver));
        let Some(Objection { why, table }) = objection else { return Ok(()) };
        Err(ApiError::Unprocessable("silences-in-settings", why + &table.unwrap_or_default()))
    }

    /// Reads the settings into `file`, and gives what they become. Those that do not open hold up only a new waiver.
    fn settings_text(
        &self,
        file: &mut Watched,
        tie: &Tie,
        before: &Document,
        after: &Document,
    ) -> ApiResult<Option<String>> {
        if before.waivers().is_empty() && after.waivers().is_empty() {
            return Ok(None);
        }
        file.look();
        let revised = file.text().and_then(|text| {
            let text = text.unwrap_or_default();
            Ok(Some(self.reader.revised(&file.path, text, tie.path(), before, after)?).filter(|new| new != text))
        });
        file.trouble = revised.clone().err().filter(|_| before.waivers() != after.waivers());
        self.require_open(file).map(|()| revised.ok().flatten())
    }

    fn require_open(&self, file: &Watched) -> ApiResult<()> {
        let Some(why) = &file.trouble else { return Ok(()) };
        let name = self.name_of(&file.path);
        Err(ApiError::NotNow("file-unopened", format!("The file `{name}` does not open: {why}.")))
    }
}
