use crate::support::{Folder, Ran};

#[test]
fn single_sign_on_that_is_set_up_wrongly_is_refused() {
    let folder = Folder::with(&[]);
    let sound = "--oidc-client-id a --oidc-issuer http://127.0.0.1:0";
    for (flags, saying) in [
        ("--no-passwords".into(), "needs both"),
        ("--oidc-client-id a".into(), "needs both"),
        ("--oidc-client-id a --oidc-issuer ftp://127.0.0.1:0".into(), "https"),
        (format!("{sound}/.well-known/openid-configuration"), "without"),
        (format!("{sound} --oidc-domain example.com"), "=viewer"),
        (format!("{sound} --oidc-domain *=admin"), "whole domain"),
        (format!("{sound} --oidc-client-secret-file secret"), "not both"),
    ] {
        let ran = folder.run(&format!("serve --port 0 --no-open --oidc-client-secret hush {flags}"));
        ran.fails(2, saying);
        assert!(!ran.err.contains("hush"), "{ran:?}");
    }
}

#[test]
fn the_server_starts_while_its_provider_is_down_and_logs_why() {
    let folder = Folder::with(&[("secret", "hush\n")]);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let issuer = format!("http://{closed}");
    let server =
        folder.serve(&["--oidc-issuer", &issuer, "--oidc-client-id", "a", "--oidc-client-secret-file", "secret"]);
    let start = Ran::of(folder.command("curl").args(["-s", "-d", "{}", &format!("{}/api/sign-in/sso", server.origin)]));
    assert_eq!(start.json()["code"], "provider-down");
    let (code, log) = server.terminate();
    assert!(code == Some(0) && log.contains(&format!("through {issuer} failed")) && !log.contains("hush"), "{log}");
}
