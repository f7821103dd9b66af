//! What is believed, and what happens when the provider fails.

use super::provider::{overlaid, query_of};
use super::{Browser, START, colleague, serving, settings};
use crate::support::{Server, as_nobody};
use api_server::limits::Allowances;
use api_server::{Outside, SingleSignOn};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flow_core::team::{Rebuff, WaysIn};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use std::time::Duration;

const STALE: &str = "/sign-in?refused=stale";

#[tokio::test]
async fn one_server_finishes_what_another_began_and_no_server_does_so_twice() {
    let mut browser = Browser::start().await;
    let first = browser.server.clone();
    let entrance = browser.set_off(START, json!({})).await;
    assert_eq!(query_of(&entrance)["scope"], "openid email");
    let other_tab = browser.set_off(START, json!({"next": "/team", "asks_again": true})).await;
    assert_eq!(query_of(&other_tab)["prompt"], "login");
    let mut copy = browser.clone();

    browser.server = serving(first.database.clone(), settings(&browser.provider)).await;
    let back = browser.provider.approve(&entrance, &colleague("one"));
    assert_eq!(browser.come_back(&back).await, "/");
    assert_eq!(browser.you().await.unwrap().name, "Colleague");
    assert_eq!((copy.come_back(&back).await.as_str(), copy.you().await), (STALE, None));

    let back = browser.provider.approve(&other_tab, &colleague("one"));
    assert_eq!(browser.come_back(&back).await, "/team");
    assert_eq!(browser.cookies.len(), 1, "only the session is left");
}

#[tokio::test]
async fn an_answer_counts_only_with_its_own_state_in_the_browser_that_asked() {
    let mut browser = Browser::start().await;
    let entrance = browser.set_off(START, json!({})).await;
    let (state, back) = (&query_of(&entrance)["state"], browser.provider.approve(&entrance, &colleague("one")));
    for wrong in ["", "é", &state[..8], &format!("{}{}", &state[..8], "0".repeat(56))] {
        let wrong: String = url::form_urlencoded::byte_serialize(wrong.as_bytes()).collect();
        assert_eq!(browser.come_back(&back.replace(state, &wrong)).await, STALE);
    }
    let mut other = browser.another();
    let own = other.set_off(START, json!({})).await;
    assert_eq!(other.come_back(&back).await, STALE);
    let mut muddled = browser.clone();
    *muddled.cookies.values_mut().next().unwrap() = other.cookies.values().next().unwrap().clone();
    assert_eq!(muddled.come_back(&back).await, STALE);
    // The code of one attempt fails PKCE in another.
    assert_eq!(other.come_back(&back.replace(state, &query_of(&own)["state"])).await, "/sign-in?refused=misconfigured");
    assert_eq!((browser.you().await, other.you().await), (None, None));
    assert_eq!(browser.come_back(&back).await, "/");
}

#[tokio::test]
async fn an_attempt_expires_even_if_the_browser_keeps_its_cookie() {
    let mut browser = Browser::start().await;
    let first = query_of(&browser.set_off(START, json!({})).await)["state"].clone();
    let name = browser.cookies.keys().next().unwrap().clone();
    let pool = sqlx::AnyPool::connect(&browser.server.database.url).await.unwrap();
    let key = sqlx::query_scalar("SELECT value FROM settings WHERE name = 'sign-on key'");
    let key: String = key.fetch_one(&pool).await.unwrap();
    pool.close().await;
    for (expires_at, page) in [(i64::MAX, "/sign-in?refused=denied"), (1, STALE)] {
        let carried = json!({"salt": "", "expires_at": expires_at, "intent": {"SignIn": {"next": "/"}}});
        let cookie = BASE64_URL_SAFE_NO_PAD.encode(carried.to_string());
        let signer = Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes()).unwrap();
        let state = hex::encode(signer.chain_update(format!("{cookie} state")).finalize().into_bytes());
        browser.cookies.insert(name.replace(&first[..8], &state[..8]), cookie);
        assert_eq!(browser.come_back(&format!("{START}/callback?state={state}&error=access_denied")).await, page);
    }
}

#[tokio::test]
async fn a_token_that_fails_any_check_lets_nobody_in() {
    let browser = Browser::start().await;
    let known = browser.outcome(&colleague("one")).await.unwrap();
    for mut fault in [
        json!({"nonce": "another"}),
        json!({"nonce": null}),
        json!({"iss": format!("{}2", browser.provider.issuer)}),
        json!({"aud": "another"}),
        json!({"aud": "another", "azp": "turnwise"}),
        json!({"aud": ["turnwise", "another"]}),
        json!({"aud": ["turnwise", "another"], "azp": "another"}),
        json!({"exp": 1_000_000}),
        json!({"sub": ""}),
    ] {
        fault.as_object_mut().unwrap().entry("sub").or_insert("one".into());
        assert_eq!(browser.outcome(&fault).await, Err(Rebuff::Untrusted), "{fault}");
    }
    for signing_key in [Some(9), None] {
        browser.provider.mood().signing_key = signing_key;
        assert_eq!(browser.outcome(&colleague("one")).await, Err(Rebuff::Untrusted));
    }
    // A new key is believed as soon as it is published, and the old one no longer.
    browser.provider.mood().published_key = 9;
    browser.provider.mood().signing_key = Some(9);
    let shared = overlaid(colleague("one"), &json!({"aud": ["project", "turnwise"], "azp": "turnwise"}));
    assert_eq!(browser.outcome(&shared).await, Ok(known));
    browser.provider.mood().signing_key = Some(0);
    assert_eq!(browser.outcome(&colleague("one")).await, Err(Rebuff::Untrusted));
}

#[tokio::test]
async fn what_the_provider_refuses_is_explained_and_keeps_the_page_that_was_asked_for() {
    let mut browser = Browser::start().await;
    for (answer, code) in [
        ("error=access_denied", "denied"),
        ("error=invalid_scope", "misconfigured"),
        ("error=temporarily_unavailable", "provider-down"),
        ("code=0&iss=another", "untrusted"),
    ] {
        let state = query_of(&browser.set_off(START, json!({"next": "/team"})).await)["state"].clone();
        let page = browser.come_back(&format!("{START}/callback?state={state}&{answer}")).await;
        assert_eq!(page, format!("/sign-in?refused={code}&next=%2Fteam"));
    }
    let wrong = Browser::with(|settings| settings.client_secret = Some("another".into())).await;
    assert_eq!(wrong.outcome(&colleague("one")).await, Err(Rebuff::Misconfigured));
}

#[tokio::test]
async fn the_way_back_leads_only_to_this_server() {
    let mut browser = Browser::start().await;
    browser.provider.mood().takes_only_post = true;
    let page = browser.journey(START, json!({"next": "/flows/1?node=чай#x"}), &colleague("one")).await;
    assert_eq!(page, "/flows/1?node=%D1%87%D0%B0%D0%B9#x");
    let long = "/a".repeat(3000);
    for next in [
        "https://example.org/a",
        "//example.org",
        "/\\example.org",
        "/.//example.org",
        "/\t/example.org",
        "javascript:1",
        &long,
    ] {
        assert_eq!(browser.journey(START, json!({"next": next}), &colleague("one")).await, "/", "{next}");
    }
    let foreign = as_nobody("POST", START).header("origin", "https://example.org");
    browser.server.send(foreign, "{}").await.refused(403, "foreign-origin");
}

#[tokio::test]
async fn a_provider_that_is_down_holds_up_nothing_else_and_is_tried_again() {
    let mut browser = Browser::start().await;
    browser.provider.mood().is_down = true;
    assert!(browser.call("POST", START, json!({})).await.refused(503, "provider-down").detail.contains("Works"));
    let ways = WaysIn { provider: Some("Works".into()), has_passwords: true };
    assert_eq!(browser.call("GET", START, Value::Null).await.json::<WaysIn>(), ways);
    let link = api_server::sign_in_link(&browser.server.store, "").await.unwrap();
    assert_eq!(browser.come_back(&link).await, "/");

    browser.provider.mood().is_down = false;
    assert!(browser.outcome(&colleague("one")).await.is_ok());
    browser.provider.mood().is_down = true;
    assert_eq!(browser.outcome(&colleague("one")).await, Err(Rebuff::ProviderDown));

    let mut waiting = Browser::with(|settings| settings.patience = Duration::from_millis(50)).await;
    waiting.provider.mood().is_silent = true;
    waiting.call("POST", START, json!({})).await.refused(503, "provider-down");
}

#[tokio::test]
async fn a_session_lasts_as_long_as_the_operator_says() {
    let mut browser = Browser::with(|settings| settings.session_lifetime = Duration::ZERO).await;
    assert_eq!(browser.journey(START, json!({}), &colleague("one")).await, "/");
    assert_eq!(browser.you().await, None);
}

#[tokio::test]
async fn coming_back_counts_against_the_allowance_of_strangers() {
    let mut browser = Browser::start().await;
    let sso = Some(SingleSignOn::new(settings(&browser.provider)).unwrap());
    let outside =
        Outside { sso, allowances: Allowances { strangers: 1, ..Allowances::default() }, ..Outside::default() };
    browser.server = Server::with(browser.server.database.clone(), None, outside).await;
    for page in ["/", "/sign-in?refused=busy"] {
        assert_eq!(browser.another().journey(START, json!({}), &colleague("one")).await, page);
    }
}

#[tokio::test]
async fn without_a_provider_none_is_offered() {
    let server = Server::start().await;
    assert_eq!(server.get(START).await.json::<WaysIn>(), WaysIn { provider: None, has_passwords: true });
    server.call("POST", START, "{}").await.refused(404, "not-found");
}
