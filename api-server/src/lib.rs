//! The Turnwise server: storage, sign-in and the HTTP API. It is handed the editor's files to serve.

mod accounts;
mod activity;
pub mod checkout;
mod conversations;
pub mod demo;
mod deploy;
mod drafts;
mod drain;
mod history;
mod http;
pub mod limits;
mod listing;
mod live;
mod model;
mod names;
mod operating;
pub mod outbound;
mod reviews;
mod routes;
mod sso;
pub mod store;
pub mod templates;
mod testing;
mod webhook;

pub use accounts::{api_token, reset_link};
pub use deploy::{Credentials, Target, TargetError};
pub use drain::Drain;
pub use http::site::{PublicUrl, Site};
pub use model::{Model, ModelError, ModelPatience};
pub use operating::Operating;
pub use operating::requests::current_id as current_request_id;
pub use routes::assets::Asset;
pub use routes::sign_in::sign_in_link;
pub use sso::{JoinRule, SingleSignOn, SsoError, SsoSettings};
pub use webhook::{Patience, Webhook, WebhookError};

use axum::{Router, middleware};
use checkout::{Checkout, CheckoutError};
use drafts::Drafts;
use flow_core::team::TourStop;
use live::Live;
use std::sync::Arc;
use store::{Store, StoreError};
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;

/// What every handler can reach.
struct Services {
    store: Store,
    history: history::Caches,
    drafts: Arc<Drafts>,
    stakes: reviews::StakesCache,
    conversations: conversations::Conversations,
    reports: testing::Reports,
    live: Live,
    drain: Drain,
    site: Site,
    webhook: Option<Webhook>,
    model: Option<Model>,
    target: Option<Target>,
    sso: Option<SingleSignOn>,
    passwords: accounts::Passwords,
    throttle: accounts::Throttle,
    rates: limits::Rates,
    assets: routes::assets::Assets,
    listing: listing::Listing,
    operating: Operating,
    /// Browsers share cookies between the ports of a host, so each database has a name of its own.
    cookie_name: String,
    /// The files that the drafts are, under `turnwise edit`.
    checkout: Option<Arc<Checkout>>,
    /// Only a demo has one.
    tour: Option<Vec<TourStop>>,
}

type App = Arc<Services>;

/// The other servers that the operator has named.
#[derive(Default)]
pub struct Outside {
    pub webhook: Option<Webhook>,
    pub model: Option<Model>,
    pub target: Option<Target>,
    pub sso: Option<SingleSignOn>,
    pub operating: Operating,
    /// By which whoever runs the server stops it.
    pub drain: Drain,
    pub allowances: limits::Allowances,
    /// What `demo::fill` gave, if this is a demo.
    pub tour: Option<Vec<TourStop>>,
}

pub async fn router(store: Store, site: Site, assets: &'static [Asset]) -> Result<Router, StoreError> {
    router_with(store, site, assets, Outside::default()).await
}

pub async fn router_with(
    store: Store,
    site: Site,
    assets: &'static [Asset],
    outside: Outside,
) -> Result<Router, StoreError> {
    let app = services(store, site, assets, None, outside).await?;
    live::join_other_servers(&app).await?;
    webhook::send_events(&app);
    history::give_first_versions(&app.store).await?;
    history::watch_for_pauses(&app).await;
    operating::rest::when_idle(&app);
    Ok(guarded(routes::all().merge(demo::routes(app.tour.clone())).with_state(app.clone()), app))
}

/// Serves the files of `checkout` in place. `store` must be empty, and can be thrown away afterwards.
pub async fn router_on_files(
    store: Store,
    site: Site,
    assets: &'static [Asset],
    checkout: Checkout,
    outside: Outside,
) -> Result<Router, CheckoutError> {
    let checkout = Arc::new(checkout);
    let app = services(store, site, assets, Some(checkout.clone()), outside).await?;
    webhook::send_events(&app);
    checkout::follow(&app, checkout).await?;
    let routes = routes::all().merge(checkout::routes()).with_state(app.clone());
    Ok(guarded(routes.layer(middleware::from_fn_with_state(app.clone(), checkout::gate)), app))
}

async fn services(
    store: Store,
    site: Site,
    assets: &'static [Asset],
    checkout: Option<Arc<Checkout>>,
    Outside { webhook, model, target, sso, operating, drain, allowances, tour }: Outside,
) -> Result<App, StoreError> {
    let cookie_name = match (&checkout, &tour) {
        // Each run has a new database, whose cookies would pile up in the browser.
        (Some(_), _) => format!("turnwise_edit_{}", site.listening.port()),
        (_, Some(_)) => format!("turnwise_demo_{}", site.listening.port()),
        (None, None) => format!("turnwise_{}", store.instance_id().await?),
    };
    let live = Live::new();
    Ok(Arc::new(Services {
        drafts: Drafts::new(store.clone(), live.clone()),
        stakes: reviews::stakes_cache(),
        reports: testing::reports(),
        history: Default::default(),
        conversations: Default::default(),
        live,
        throttle: accounts::Throttle::new(store.clone()),
        rates: limits::Rates::new(allowances),
        drain,
        store,
        site,
        webhook,
        model,
        target,
        sso,
        passwords: accounts::Passwords::new(),
        assets: routes::assets::Assets::new(assets),
        listing: listing::Listing::new(),
        operating,
        cookie_name,
        checkout,
        tour,
    }))
}

fn guarded(routes: Router, app: App) -> Router {
    let routes = routes
        .layer(middleware::from_fn_with_state(app.clone(), http::compress::large_answers))
        .layer(middleware::map_request(operating::requests::note_route));
    // Nested, so that the layers also see what axum adds to a 405.
    Router::new()
        .fallback_service(routes)
        .layer(middleware::from_fn_with_state(app.clone(), limits::meter))
        .layer(CatchPanicLayer::new())
        .layer(middleware::from_fn_with_state(app.clone(), http::site::guard))
        .layer(middleware::map_response(http::error::as_problem))
        .layer(middleware::map_response(http::headers::protect))
        .layer(middleware::from_fn_with_state(app, operating::requests::observe))
}

/// Answers requests until `stop` completes and those under way are done.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    stop: impl Future<Output = ()> + Send + 'static,
) -> std::io::Result<()> {
    limits::serve_within(limits::PATIENCE, listener, router, stop).await;
    Ok(())
}

/// Runs the manual's Rust as tests. That is done here because `flow-core` is published without the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
