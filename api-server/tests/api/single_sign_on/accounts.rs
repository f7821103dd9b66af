//! Who gets which account.

use super::provider::{Provider, overlaid};
use super::{Browser, START, colleague, serving, settings};
use api_server::SsoSettings;
use flow_core::team::{ActivityPage, Deed, LinkedAccount, Person, PersonId, Rebuff, Role, SecretLink};
use serde_json::{Value, json};

const OWN: &str = "/api/account/sso";
const PASSWORD: &str = "a pot of green tea";

impl Browser {
    /// The secret of a link that the owner makes.
    async fn link_from(&self, path: &str) -> String {
        let link: SecretLink = self.server.call("POST", path, r#"{"role": "editor"}"#).await.json();
        link.url.split_once('#').unwrap().1.into()
    }

    async fn invitation(&self) -> String {
        self.link_from("/api/invitations").await
    }

    async fn join_with_password(&mut self, sign_in_name: &str) -> Person {
        let joining = json!({"secret": self.invitation().await, "name": "Member", "sign_in_name": sign_in_name, "password": PASSWORD});
        self.call("POST", "/api/sign-in/join", joining).await.json()
    }

    async fn remove(&self, person: &Person) {
        assert_eq!(self.server.call("DELETE", &format!("/api/people/{}", person.id.0), "").await.status, 204);
    }

    /// Oldest first.
    async fn deeds_of(&self, person: &Person) -> Vec<Deed> {
        let page: ActivityPage = self.server.get(&format!("/api/activity?person={}", person.id.0)).await.json();
        page.entries.into_iter().rev().map(|entry| entry.deed).collect()
    }
}

#[tokio::test]
async fn by_default_only_an_invitation_lets_someone_in() {
    let mut browser = Browser::with(|settings| settings.join_rules.clear()).await;
    assert_eq!(browser.outcome(&colleague("one")).await, Err(Rebuff::Unknown));
    let invitation = json!({"secret": browser.invitation().await});
    let mut late = browser.another();
    let entrance = late.set_off(START, invitation.clone()).await;
    assert_eq!(browser.journey(START, invitation.clone(), &colleague("one")).await, "/");
    let person = browser.you().await.unwrap();
    assert_eq!(person.role, Role::Editor);
    assert_eq!(browser.outcome(&json!({"sub": "one", "email": "new@example.org"})).await, Ok(person.clone()));
    let provider = || "Works".to_owned();
    let deeds = [
        Deed::Joined { role: Role::Editor },
        Deed::LinkedProvider { provider: provider() },
        Deed::SignedInThrough { provider: provider() },
    ];
    assert_eq!(browser.deeds_of(&person).await, deeds);

    let back = late.provider.approve(&entrance, &colleague("two"));
    assert!(late.come_back(&back).await.starts_with("/join?refused=spent-link#"));
    late.call("POST", START, invitation).await.refused(401, "spent-link");

    // One that a member tries is neither spent nor changes their role.
    let secret = browser.invitation().await;
    let page = late.journey(START, json!({"secret": secret}), &colleague("one")).await;
    assert_eq!(page, format!("/join?refused=taken#{secret}"));
    assert_eq!(
        late.journey(START, json!({"secret": secret}), &overlaid(colleague("one"), &json!({"sub": "two"}))).await,
        "/"
    );
    assert_ne!(late.you().await.unwrap().id, person.id);
    assert_eq!(browser.server.store.people().await.unwrap().len(), 3);
}

#[tokio::test]
async fn rules_admit_verified_domains_and_groups_however_the_provider_words_them() {
    let browser = Browser::start().await;
    let (reviewer, admin, nothing) = (Ok(Role::Reviewer), Ok(Role::Admin), Value::Null);
    let cases = [
        (json!({"email": "a@EXAMPLE.com", "email_verified": true}), nothing.clone(), reviewer),
        (json!({"email": "b@example.com", "email_verified": "true"}), nothing.clone(), reviewer),
        (json!({"email": "c@example.com", "xms_edov": true}), json!({"email": "c@example.com"}), reviewer),
        (json!({"email": "d@example.com"}), json!({"email": "d@example.com", "email_verified": true}), reviewer),
        (json!({"email": "e@example.com", "email_verified": true}), json!({"groups": ["All", "Flow leads"]}), admin),
        (json!({"groups": "Flow leads"}), nothing.clone(), admin),
        (json!({"email": "f@example.com", "email_verified": false}), nothing.clone(), Err(Rebuff::Unverified)),
        (json!({"email": "f@example.com"}), nothing.clone(), Err(Rebuff::Unverified)),
        (
            json!({"email": "f@example.com"}),
            json!({"email": "f@example.org", "email_verified": true}),
            Err(Rebuff::Unknown),
        ),
        (json!({"email": "f@notexample.com", "email_verified": true}), nothing.clone(), Err(Rebuff::Unknown)),
        (json!({"email": "f@example.com@example.org", "email_verified": true}), nothing.clone(), Err(Rebuff::Unknown)),
        (json!({"preferred_username": "f@example.com", "groups": ["Flow"]}), nothing.clone(), Err(Rebuff::Unknown)),
        (nothing, json!({"sub": "another", "groups": ["Flow leads"]}), Err(Rebuff::ProviderDown)),
    ];
    for (subject, (claims, told, expected)) in cases.into_iter().enumerate() {
        browser.provider.mood().told = told;
        let outcome = browser.outcome(&overlaid(json!({"sub": subject.to_string()}), &claims)).await;
        assert_eq!(outcome.map(|person| person.role), expected, "{claims}");
    }
    let nested = Browser::with(|settings| settings.groups_claim = "realm_access.roles".into()).await;
    let claims = json!({"sub": "1", "name": "x\n".repeat(99), "realm_access": {"roles": ["Flow leads"]}});
    let person = nested.outcome(&claims).await.unwrap();
    assert!(person.name.starts_with("x x x") && person.name.len() <= 80);
    assert_eq!(nested.deeds_of(&person).await, [Deed::JoinedThrough { provider: "Works".into(), role: Role::Admin }]);
}

#[tokio::test]
async fn neither_an_address_nor_another_issuers_subject_opens_an_account() {
    let mut browser = Browser::start().await;
    browser.join_with_password("One@example.com").await;
    assert_eq!(browser.outcome(&colleague("one")).await, Err(Rebuff::NotLinked));
    browser.outcome(&colleague("two")).await.unwrap();
    assert_eq!(browser.outcome(&overlaid(colleague("two"), &json!({"sub": "heir"}))).await, Err(Rebuff::NotLinked));

    browser.provider = Provider::start().await;
    browser.server = serving(browser.server.database.clone(), settings(&browser.provider)).await;
    assert_eq!(browser.outcome(&json!({"sub": "two"})).await, Err(Rebuff::Unknown));
}

#[tokio::test]
async fn someone_who_was_removed_stays_out_until_they_are_invited() {
    let mut browser = Browser::start().await;
    let linked = browser.outcome(&colleague("one")).await.unwrap();
    let never_linked = browser.another().join_with_password("two@example.com").await;
    browser.remove(&linked).await;
    browser.remove(&never_linked).await;
    for claims in [overlaid(colleague("renamed"), &json!({"sub": "one"})), colleague("two")] {
        assert_eq!(browser.outcome(&claims).await, Err(Rebuff::Removed));
    }
    assert_eq!(browser.server.get("/api/accounts/sso").await.text(), "[]");
    let invitation = json!({"secret": browser.invitation().await});
    assert_eq!(browser.journey(START, invitation, &colleague("one")).await, "/");
    assert_ne!(browser.outcome(&colleague("one")).await.unwrap().id, linked.id);
}

#[tokio::test]
async fn linking_takes_the_password_and_the_same_session_and_unlinking_ends_the_others() {
    let mut browser = Browser::start().await;
    let (person, proof) = (browser.join_with_password("member").await, json!({"password": PASSWORD}));
    browser.call("POST", OWN, json!({})).await.refused(403, "wrong-password");
    browser.server.call("POST", OWN, "{}").await.refused(403, "needs-browser");
    browser.outcome(&colleague("other")).await.unwrap();
    assert_eq!(browser.journey(OWN, proof.clone(), &colleague("other")).await, "/account?refused=taken");

    let entrance = browser.set_off(OWN, proof.clone()).await;
    browser
        .call("POST", "/api/sign-in", json!({"sign_in_name": "member", "password": PASSWORD}))
        .await
        .json::<Person>();
    let back = browser.provider.approve(&entrance, &colleague("one"));
    assert_eq!(browser.come_back(&back).await, "/account?refused=stale");

    assert_eq!(browser.journey(OWN, proof.clone(), &colleague("one")).await, "/account");
    let linked = LinkedAccount { person: person.id.clone(), known_as: "one@example.com".into() };
    assert_eq!(browser.call("GET", OWN, Value::Null).await.json::<LinkedAccount>(), linked);
    browser.call("POST", OWN, proof).await.refused(409, "already-linked");
    let mut second = browser.another();
    second.journey(START, json!({}), &colleague("one")).await;
    assert_eq!(second.you().await, Some(person.clone()));

    assert_eq!(browser.call("DELETE", OWN, Value::Null).await.status, 204);
    assert_eq!((second.you().await, browser.you().await), (None, Some(person.clone())));
    assert_eq!(browser.outcome(&colleague("one")).await, Err(Rebuff::NotLinked));
    assert_eq!(browser.deeds_of(&person).await.pop(), Some(Deed::UnlinkedProvider { provider: "Works".into() }));
}

#[tokio::test]
async fn a_reset_link_leaves_only_the_way_in_that_its_holder_chooses() {
    let mut browser = Browser::start().await;
    let person = browser.join_with_password("member").await;
    browser.journey(OWN, json!({"password": PASSWORD}), &colleague("old")).await;
    let (mut holder, path) = (browser.another(), format!("/api/people/{}/reset-link", person.id.0));
    let link = json!({"secret": browser.link_from(&path).await});
    assert_eq!(holder.journey(START, link, &colleague("new")).await, "/");
    assert_eq!((holder.you().await, browser.you().await), (Some(person), None));
    assert_eq!(browser.outcome(&colleague("old")).await, Err(Rebuff::NotLinked));
    let credentials = json!({"sign_in_name": "member", "password": PASSWORD});
    browser.call("POST", "/api/sign-in", credentials).await.refused(401, "wrong-password");
    holder.call("DELETE", OWN, Value::Null).await.refused(409, "only-way-in");

    let reset = json!({"secret": browser.link_from(&path).await, "password": PASSWORD});
    browser.call("POST", "/api/sign-in/reset", reset).await.json::<Person>();
    assert_eq!(browser.outcome(&colleague("new")).await, Err(Rebuff::NotLinked));
}

#[tokio::test]
async fn with_passwords_off_the_owners_link_still_works() {
    let mut browser = Browser::start().await;
    browser.join_with_password("member").await;
    let settings = SsoSettings { has_passwords: false, ..settings(&browser.provider) };
    browser.server = serving(browser.server.database.clone(), settings).await;
    let body =
        json!({"secret": browser.invitation().await, "name": "A", "sign_in_name": "member", "password": PASSWORD});
    for path in ["/api/sign-in", "/api/sign-in/join", "/api/sign-in/reset"] {
        browser.call("POST", path, body.clone()).await.refused(403, "no-passwords");
    }
    browser.call("PUT", "/api/account/password", body).await.refused(403, "no-passwords");
    assert_eq!(browser.journey(OWN, json!({}), &colleague("one")).await, "/account");
    browser.call("DELETE", OWN, Value::Null).await.refused(409, "only-way-in");

    let link = api_server::sign_in_link(&browser.server.store, "").await.unwrap();
    browser.come_back(&link).await;
    assert_eq!(browser.you().await.unwrap().id, PersonId::owner());
}
