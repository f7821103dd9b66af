use super::client::{Client, Remote};
use super::files::{File, Files, differing, flows_in, require_known};
use super::link::{Base, Link, is_plain};
use super::{Attempt, Options, Tally, Trouble, address, new_keys};
use crate::failure::{Failure, Outcome};
use crate::files::output::names_folder;
use crate::threads::Threads;
use flow_core::Document;
use flow_core::check::{did_you_mean, nearest};
use flow_core::exchange::{Checkout, Exchange};
use flow_core::merge::Whose;
use flow_core::sync::FlowSummary;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Pull {
    #[command(flatten)]
    options: Options,
    /// Take the draft, not the published version
    #[arg(long)]
    draft: bool,
    /// Fetch a flow that is not here yet, by its id, address or name, into the file or folder PATH
    #[arg(long, value_name = "FLOW")]
    flow: Option<String>,
}

/// What a pull brings.
struct Incoming {
    /// Such as "version 3".
    name: String,
    base: Option<Document>,
    /// None if the file has all its changes.
    theirs: Option<Document>,
    /// As it is afterwards.
    link: Link,
}

impl Pull {
    pub async fn run(self) -> Outcome {
        let (paths, mut tally) = (self.options.paths(), Tally::default());
        if let Some(wanted) = &self.flow {
            let [place] = &paths[..] else { return Err(Failure::Usage("--flow takes one file or folder".into())) };
            let (server, wanted) = address::split_flow(wanted).map_or((None, wanted.clone()), |it| (Some(it.0), it.1));
            let client = self.options.connect(&place.join("flow"), server)?;
            match find(&client, &wanted).await {
                Ok(flow) => {
                    let path = destination(place, &flow);
                    tally.add(&path, self.fetch(&client, &flow, &path, &path == place).await)?;
                }
                Err(trouble) => tally.add(Path::new("--flow"), Err(trouble))?,
            }
            return tally.outcome();
        }
        let mut flows = flows_in(&paths);
        flows.retain(|found| found.is_named || found.is_linked());
        let none = "no file here is linked to a server's flow: push one, or fetch one with `turnwise pull --flow NAME`";
        let client = self.options.connect(&flows.first().ok_or_else(|| Failure::Fault(none.into()))?.path, None)?;
        for found in &flows {
            tally.add(&found.path, self.pull(&client, &found.path).await)?;
        }
        tally.outcome()
    }

    async fn pull(&self, client: &Client, path: &Path) -> Attempt<String> {
        let files = Files::read(path)?;
        // A fault in the files comes before any other.
        files.open(None)?;
        let unlinked = "it is not linked to a flow: push it, or name its flow with --flow";
        let link = files.link()?.ok_or_else(|| Trouble::File(unlinked.into()))?;
        let flow = client.flow(&link.flow).await?;
        require_known(&link, flow.revision)?;
        self.receive(&files, self.incoming(client, &flow, Some(link)).await?)
    }

    async fn fetch(&self, client: &Client, flow: &FlowSummary, path: &Path, is_named: bool) -> Attempt<String> {
        let files = Files::read(path)?;
        match (&files.flow.text, files.link()?) {
            (Some(_), Some(link)) if link.flow == flow.id => self.pull(client, path).await,
            (Some(_), Some(_)) => Err(Trouble::File("it is linked to another flow; name another file".into())),
            (Some(_), None) if !is_named => {
                Err(Trouble::File("it exists already; name another file, or this one to merge the two".into()))
            }
            _ => self.receive(&files, self.incoming(client, flow, None).await?),
        }
    }

    async fn incoming(&self, client: &Client, flow: &FlowSummary, old: Option<Link>) -> Attempt<Incoming> {
        let id = &flow.id;
        let published = (client.revision_of(id, flow.published).await?, flow.published);
        let (mut link, name) = (Link::new(id, published), format!("version {}", flow.published));
        if self.draft {
            let Remote { revision, document } = client.draft(id).await?;
            let base = match old {
                Some(old) => Some(client.base(id, &old.base_at(revision)).await?),
                None => None,
            };
            if !self.options.dry_run {
                // A full disk must not stop a pull. The log serves for weeks, and after that a merge is refused.
                client.keep_revision(id, revision).await.ok();
            }
            link.draft = Some(revision);
            return Ok(Incoming { name: "the draft".into(), base, theirs: Some(document), link });
        }
        if let Some(old) = old.clone().filter(|old| (old.published.0..=old.pulled()).contains(&published.0)) {
            return Ok(Incoming { name, base: None, theirs: None, link: Link { published, ..old } });
        }
        let theirs = client.version(id, flow.published).await?.document;
        let Some(old) = old else { return Ok(Incoming { name, base: None, theirs: Some(theirs), link }) };
        let base = client.base(id, &old.base_at(published.0)).await?;
        // After a roll-back they hold changes that the file is about to lose, so they are no base any more.
        let is_rolled_back = published.0 < old.published.0;
        for (revision, hash) in old.pushes.into_iter().filter(|(at, _)| *at > published.0 && !is_rolled_back) {
            let moved = self.move_push(client, id, &hash, &base, &theirs).await?;
            link.pushes.insert(revision, moved.unwrap_or(hash));
        }
        Ok(Incoming { name, base: Some(base), theirs: Some(theirs), link })
    }

    /// Gives a push that is not published yet the changes that the file now gets, which would otherwise seem to be
    /// the file's own at the next exchange. Someone who may not push leaves it as it is.
    async fn move_push(
        &self,
        client: &Client,
        id: &str,
        hash: &str,
        base: &Document,
        theirs: &Document,
    ) -> Attempt<Option<String>> {
        let ours = client.base(id, &Base::Pushed(hash.into())).await?;
        let moved =
            Exchange { base: Some(base), ours: &ours, theirs }.towards(Whose::Ours, &mut new_keys(), &Threads)?;
        if moved.edits.is_empty() || self.options.dry_run {
            return Ok(None);
        }
        Ok(client.keep(id, &Checkout::of(&moved.document)?).await.ok())
    }

    fn receive(&self, files: &Files, Incoming { name, base, theirs, link }: Incoming) -> Attempt<String> {
        let link = link.tidied().to_string();
        let save = |changes: &[(&File, Option<String>)]| {
            if self.options.dry_run {
                return Ok(());
            }
            files.require_unchanged()?;
            changes.iter().try_for_each(|(file, text)| file.save(text.as_deref()))?;
            // Last, so that a pull which is cut short can be made again.
            files.link.save(Some(&link))
        };
        let Some(theirs) = theirs else { return save(&[]).map(|()| format!("up to date with {name}")) };
        let ours = match files.flow.text {
            Some(_) => files.open(base.as_ref())?,
            None => files.open_as(&theirs.export()?, None)?,
        };
        let exchange = Exchange { base: base.as_ref(), ours: &ours, theirs: &theirs };
        let received = exchange.towards(Whose::Ours, &mut new_keys(), &Threads)?;
        let (old, new) = (Checkout::of(&ours)?, Checkout::of(&received.document)?);
        let mut changes = vec![(&files.flow, Some(received.text.clone()))];
        if old.tests != new.tests || !received.disputed.is_empty() {
            let text = files.tests.text.as_deref().unwrap_or(&old.tests);
            changes.push((&files.tests, Some(received.tests_over(text, &ours)?)));
        }
        changes.extend((old.layout != new.layout).then(|| (&files.layout, new.layout.clone())));
        save(&changes)?;

        if !received.is_clean() {
            let marked =
                self.options.tense("keep your lines or theirs between the markers", "the places would be marked");
            return Err(Trouble::conflict(&format!("conflicts with {name}; {marked}"), &received));
        }
        let (parts, pulled) = (differing(&old, &new), self.options.tense("pulled", "would pull"));
        let is_changed_here = !base.as_ref().map(Checkout::of).transpose()?.is_some_and(|base| base.is_like(&old));
        Ok(match files.flow.text {
            None => format!("{pulled} {name} as a new file"),
            Some(_) if parts.is_empty() => format!("up to date with {name}"),
            Some(_) if is_changed_here => format!("{pulled} {parts} from {name}, merged with your changes"),
            Some(_) => format!("{pulled} {parts} from {name}"),
        })
    }
}

async fn find(client: &Client, wanted: &str) -> Attempt<FlowSummary> {
    let mut flows = client.flows().await?;
    flows.retain(|flow| is_plain(&flow.id));
    let names: Vec<String> = flows.iter().map(|flow| flow.name.clone()).collect();
    match flows.iter().position(|flow| flow.id == wanted) {
        Some(index) => return Ok(flows.swap_remove(index)),
        None => flows.retain(|flow| flow.name.to_lowercase() == wanted.to_lowercase() || flow.filename == wanted),
    }
    match <[FlowSummary; 1]>::try_from(flows) {
        Ok([flow]) => Ok(flow),
        Err(none) if none.is_empty() => {
            let guess = nearest(wanted, names.iter().map(String::as_str));
            Err(Trouble::File(format!("the server has no such flow{}", did_you_mean(guess))))
        }
        Err(several) => {
            let ids: Vec<&str> = several.iter().map(|flow| flow.id.as_str()).collect();
            Err(Trouble::File(format!("several flows have that name, so give an id: {}", ids.join(", "))))
        }
    }
}

/// In a folder, the server's name for the file is taken, but only as the name of a visible file there.
fn destination(place: &Path, flow: &FlowSummary) -> PathBuf {
    if !names_folder(place) && (place.exists() || place.extension().is_some()) {
        return place.into();
    }
    let name = flow.filename.rsplit(['/', '\\', ':']).next().unwrap_or_default().trim_start_matches('.');
    place.join(if name.is_empty() { "flow.json" } else { name })
}
