use super::client::Client;
use super::files::{Files, Found, differing, flows_in, require_known};
use super::link::Link;
use super::{Attempt, Options, Tally, Trouble, new_keys};
use crate::failure::{Failure, Outcome};
use crate::files::pairs::name_of;
use crate::threads::Threads;
use flow_core::exchange::{Checkout, Exchange};
use flow_core::merge::Whose;

/// Each lost race is a colleague's edit.
const ATTEMPTS: usize = 10;

#[derive(clap::Args)]
pub struct Push {
    #[command(flatten)]
    options: Options,
}

impl Push {
    pub async fn run(self) -> Outcome {
        let flows = flows_in(&self.options.paths());
        let none = "no flow file was found: name one, or a folder that has some";
        let first = flows.first().ok_or_else(|| Failure::Fault(none.into()))?;
        let (client, mut tally) = (self.options.connect(&first.path, None)?, Tally::default());
        for found in &flows {
            tally.add(&found.path, self.push(&client, found).await)?;
        }
        tally.outcome()
    }

    async fn push(&self, client: &Client, found: &Found) -> Attempt<String> {
        if !found.is_named && !found.is_linked() && found.is_computed() {
            return Ok("skipped, since it computes its flow and a server never runs code".into());
        }
        let files = Files::read(&found.path)?;
        if let Some(link) = files.link()? {
            return self.update(client, &files, link).await;
        }
        let checkout = Checkout::of(&files.open(None)?)?;
        if self.options.dry_run {
            return Ok("would be imported as a new flow".into());
        }
        let flow = client.import(&name_of(&found.path), &checkout).await?;
        let link = Link::new(&flow.id, (flow.revision, flow.published));
        files.link.save(Some(&link.to_string()))?;
        Ok(format!("imported as {}", client.page_of(&flow.id)))
    }

    async fn update(&self, client: &Client, files: &Files, mut link: Link) -> Attempt<String> {
        let flow = client.flow(&link.flow).await?;
        require_known(&link, flow.revision)?;
        let base = client.base(&link.flow, &link.base_at(flow.revision)).await?;
        let ours = files.open(Some(&base))?;
        let (before, sent) = (Checkout::of(&base)?, Checkout::of(&ours)?);
        if sent.is_like(&before) {
            return Ok("nothing to push".into());
        }
        link.forget_pushes_before(client.revision_of(&link.flow, flow.published).await?);
        let mut kept = None;
        for _ in 0..ATTEMPTS {
            let draft = client.draft(&link.flow).await?;
            let exchange = Exchange { base: Some(&base), ours: &ours, theirs: &draft.document };
            let received = exchange.towards(Whose::Theirs, &mut new_keys(), &Threads)?;
            if !received.is_clean() {
                let summary =
                    "conflicts with the draft, so nothing was pushed; `turnwise pull --draft` marks the places";
                return Err(Trouble::conflict(summary, &received));
            }
            let (old, new) = (Checkout::of(&draft.document)?, Checkout::of(&received.document)?);
            let pushed = self.options.tense("pushed", "would push");
            let line = match (differing(&old, &new), old.is_like(&before)) {
                (parts, _) if parts.is_empty() => "the draft has these changes already".into(),
                (parts, true) => format!("{pushed} {parts} to the draft"),
                (parts, false) => format!("{pushed} {parts} to the draft, merged with its other changes"),
            };
            if self.options.dry_run {
                return Ok(line);
            }
            let hash = match kept.take() {
                Some(hash) => hash,
                None => client.keep(&link.flow, &sent).await?,
            };
            let revision = draft.revision + u64::from(!received.edits.is_empty());
            if !received.edits.is_empty() {
                match client.push(&link.flow, draft.revision, received.edits).await {
                    Err(Trouble::Stale) => {
                        kept = Some(hash);
                        continue;
                    }
                    answer => answer?,
                }
            }
            link.pushes.insert(revision, hash);
            files.link.save(Some(&link.tidied().to_string()))?;
            return Ok(line);
        }
        Err(Trouble::Stale)
    }
}
