//! The limits on a flow's code.

use super::*;
use crate::support::BINARY;

#[test]
fn an_endless_loop_is_stopped_though_it_catches_everything() {
    let endless = named("\nfor (;;) { try { for (;;) {} } catch {} }", "1");
    let folder = Folder::with(&[("flows/loop.flow.ts", &endless)]);
    let ran = Ran::of(folder.command(BINARY).args(["build", "flows"]).env("TURNWISE_MODULE_SECONDS", "0.5"));
    assert!(ran.code == 1 && ran.err.contains("longer than the limit of 0.5 s"), "{ran:?}");
}

#[test]
fn each_limit_fails_its_own_file_and_the_others_build() {
    let nested = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    let cases = [
        (named("const kept = [];\nfor (;;) kept.push(new ArrayBuffer(200e6));", "1"), "limit of 512 MB", 2),
        (named("\nconst down = (n: number): number => down(n + 1) + 1;", "down(0)"), "nested too deeply", 2),
        (named("\n", &nested("[", "]", 200)), "more than 128 levels", 3),
        (named("", &nested("(", ")", 500_000)), "nested too deeply", 1),
        ("let a = {}; for (let n = 0; n < 200; n++) a = { a }; export default a;".into(), "more than 128 levels", 1),
        (named("\nimport big from './big.json';", "big"), "at most 16 MB", 2),
        (named("", "process.env.HOME"), "no environment, network or timers", 2),
        (named("", "fetch"), "no environment, network or timers", 2),
    ];
    let others = [("flows/big.json", &*" ".repeat(17 << 20)), ("flows/z.flow.ts", &named("", "'Fine'"))];
    let (folder, ran) = all_fail(&cases, &others);
    assert!(ran.out.ends_with("1 flow(s) transpiled, 8 failed.\n"), "{ran:?}");
    assert_eq!(wire(&folder, "z")["name"], "Fine");
}

#[test]
fn only_the_projects_own_modules_can_be_read() {
    let folder = Folder::with(&[
        ("outside.json", "\"private\""),
        ("app/package.json", "{}"),
        ("app/inside.json", "\"Inside\""),
        ("app/notes.txt", "private"),
        ("app/.tool/config.json", "\"private\""),
    ]);
    let absolute = folder.path("outside.json").display().to_string();
    let mut cases = vec![
        ("../../outside.json", "outside the project"),
        ("../../missing.json", "outside the project"),
        (&absolute, "by a relative path"),
        ("../notes.txt", "only TypeScript, JavaScript and JSON"),
        ("../.tool/config.json", "hidden"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, folder.path("app/link.json")).unwrap();
        cases.push(("../link.json", "outside the project"));
    }
    std::fs::create_dir(folder.path("app/flows")).unwrap();
    let build = |name: &str| {
        let flow = named(&format!("import text from {name:?};"), "text");
        std::fs::write(folder.path("app/flows/a.flow.ts"), flow).unwrap();
        folder.run("build app/flows")
    };
    for (name, saying) in cases {
        let ran = build(name);
        assert!(ran.code == 1 && ran.err.contains(saying) && !ran.err.contains("private\""), "{ran:?}");
    }
    assert_eq!(build("../inside.json").code, 0);
    assert_eq!(wire(&folder, "a")["name"], "Inside");
}
