use crate::failure::{Failure, Outcome, because, print, tell};
use crate::flags::llm::ModelFlags;
use crate::server::demo;
use crate::server::deploy_target::TargetFlags;
use crate::server::keeping::KeepFlags;
use crate::server::logging::LogFlags;
use crate::server::operating::OperatingFlags;
use crate::server::rates::RateFlags;
use crate::server::scratch::{hang_up, private_folder};
use crate::server::single_sign_on::SingleSignOnFlags;
use crate::server::stopping::{Signals, StopFlags};
use crate::server::storage::{Storage, UNUSABLE};
use crate::server::webhook::WebhookFlags;
use api_server::store::{Outage, Store, StoreError};
use api_server::{Asset, Drain, Model, Outside, PublicUrl, Site};
use clap::builder::FalseyValueParser;
use std::io::ErrorKind;
use std::path::Path;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

pub static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, env = "TURNWISE_HOST", default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "TURNWISE_PORT", default_value_t = 4680)]
    port: u16,
    /// Try Turnwise on example flows, with a tour. All that you change is deleted when it stops
    #[arg(long, env = "TURNWISE_DEMO", value_parser = FalseyValueParser::new())]
    demo: bool,
    #[command(flatten)]
    storage: Storage,
    /// The address that people open, if they reach the server through a proxy or by another name
    #[arg(long, env = "TURNWISE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Print no sign-in link, as where the output is kept in a log. `turnwise login-link` gives one
    #[arg(long, env = "TURNWISE_NO_LINK", value_parser = FalseyValueParser::new())]
    no_link: bool,
    /// Do not open a browser
    #[arg(long, env = "TURNWISE_NO_OPEN", value_parser = FalseyValueParser::new())]
    no_open: bool,
    #[command(flatten, next_help_heading = "Webhook")]
    webhook: WebhookFlags,
    #[command(flatten, next_help_heading = "Model")]
    model: ModelFlags,
    #[command(flatten, next_help_heading = "Deploying to Turing")]
    target: TargetFlags,
    #[command(flatten, next_help_heading = "Single sign-on")]
    single_sign_on: SingleSignOnFlags,
    #[command(flatten, next_help_heading = "Looking after the database")]
    keeping: KeepFlags,
    #[command(flatten, next_help_heading = "Stopping")]
    stopping: StopFlags,
    #[command(flatten, next_help_heading = "Rate limits")]
    rates: RateFlags,
    #[command(flatten, next_help_heading = "Log and metrics")]
    log: LogFlags,
    #[command(flatten)]
    operating: OperatingFlags,
}

impl Serve {
    pub async fn run(self) -> Outcome {
        if !self.demo {
            self.log.start();
            return self.serve(None).await;
        }
        self.log.start_quietly();
        demo::refuse_any(&self.storage.settings())?;
        demo::refuse_any(&[
            ("webhook-url", self.webhook.is_given()),
            ("turing-url", self.target.is_given()),
            ("oidc-issuer", self.single_sign_on.is_given()),
        ])?;
        let hung_up = hang_up().map_err(because("cannot listen for signals"))?;
        let folder = private_folder("turnwise-demo-")?;
        let served = Self { storage: Storage::in_folder(folder.path()), ..self }.serve(Some(folder.path()));
        tokio::select! { outcome = served => outcome, _ = hung_up => Ok(()) }
    }

    async fn serve(self, demo_folder: Option<&Path>) -> Outcome {
        let signals = Signals::listen().map_err(because("cannot listen for signals"))?;
        let webhook = self.webhook.start()?;
        let model = served_model(&self.model).await?;
        let drain = Drain::default();
        let mut outside = Outside {
            webhook: webhook.clone(),
            model,
            target: self.target.target()?,
            sso: self.single_sign_on.start()?,
            operating: self.operating.operating()?,
            drain: drain.clone(),
            allowances: self.rates.allowances(),
            tour: None,
        };
        let listener = self.listen().await?;
        let listening = listener.local_addr().map_err(because("cannot listen"))?;
        let store = self.storage.open().await?.with_patience(self.keeping.patience());
        let kept_in = self.storage.description()?;
        let mut about = format!("It listens on {listening} and keeps flows in {kept_in}. Press Ctrl+C to stop.\n");
        if let Some(folder) = demo_folder {
            let tour = api_server::demo::fill(&store).await.map_err(because("cannot set up the demo"))?;
            about = demo::welcome(&tour, folder);
            outside.tour = Some(tour);
        }
        let site = Site { listening, host: self.host, public_url: self.public_url };
        let url = site.url();
        unless_full(store.set_served_at(&url).await)?;
        let router = api_server::router_with(store.clone(), site, ASSETS, outside).await.map_err(because(UNUSABLE))?;
        tracing::info!(version = env!("CARGO_PKG_VERSION"), address = %listening, database = kept_in.as_str(), "listening");
        // JSON is for a collector, which often takes standard output too.
        if !self.no_link && !self.log.is_json() {
            let way_in = match unless_full(api_server::sign_in_link(&store, &url).await)? {
                Some(link) => format!("Sign in with this link, which works once:\n\n  {link}"),
                None => format!("Once its disk has room, `turnwise login-link` signs you in to:\n\n  {url}"),
            };
            print(format_args!("Turnwise is ready. {way_in}\n\n{about}"))?;
        }
        if !self.no_open {
            open_browser(&store, &url).await?;
        }

        let (stopping, stopped) = oneshot::channel();
        let serving = tokio::spawn(api_server::serve(listener, router, async { stopped.await.unwrap_or(()) }));
        let pruning = tokio::spawn(store.clone().keep_pruning(self.keeping.retention()));
        let finish = async {
            pruning.abort();
            stopping.send(()).ok();
            drain.close_sockets().await;
            serving.await.ok();
            // For a socket that was still being opened.
            drain.close_sockets().await;
            if let Some(webhook) = webhook {
                webhook.drain().await;
            }
            store.close().await;
        };
        self.stopping.drain(signals, &drain, finish).await
    }

    async fn listen(&self) -> Outcome<TcpListener> {
        let Self { host, port, .. } = self;
        TcpListener::bind((host.trim_matches(['[', ']']), *port)).await.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Failure::Fault(format!(
                "port {port} is in use. If that is Turnwise, `turnwise login-link` signs you in to it; \
                 if not, choose another port with --port"
            )),
            _ => because(format!("cannot listen on {host}, port {port}"))(error),
        })
    }
}

/// A full disk does not stop the start, since people can still read and agents still fetch.
fn unless_full<T>(written: Result<T, StoreError>) -> Outcome<Option<T>> {
    match written {
        Err(error) if matches!(error.outage(), Some(Outage::Full | Outage::Unwritable)) => {
            tracing::warn!("nothing can be stored for now: {error}");
            Ok(None)
        }
        written => written.map(Some).map_err(because(UNUSABLE)),
    }
}

/// One that cannot answer yet is only warned of, since the rest of the editor works without it.
pub async fn served_model(flags: &ModelFlags) -> Outcome<Option<Model>> {
    let model = flags.model().await?;
    if let Some(Err(failure)) = model.as_ref().map(Model::ready) {
        tell(format_args!("warning: {failure}"));
    }
    Ok(model)
}

/// With a link of its own, so that the printed one still works in another browser.
pub async fn open_browser(store: &Store, url: &str) -> Outcome {
    let link = unless_full(api_server::sign_in_link(store, url).await)?.unwrap_or_else(|| url.into());
    if open::that_detached(link).is_err() {
        tell("No browser could be opened: open the link yourself.");
    }
    Ok(())
}
