use crate::support::{FLOW, Folder, faulty};

#[test]
fn the_format_is_mermaid_unless_a_flag_or_the_extension_says_otherwise() {
    let folder = Folder::with(&[("tea.json", FLOW)]);
    let (mermaid, svg) = (folder.run("draw tea.json").out, folder.run("draw tea.json --format svg").out);
    assert!(mermaid.starts_with("flowchart TD\n") && mermaid.contains("n_start --> n_end"), "{mermaid}");
    assert!(svg.starts_with("<svg "), "{svg}");
    assert_ne!(folder.run("draw tea.json --format svg --theme dark").out, svg);
    for out in ["new/tea.SVG", "tea.md", "pictures/"] {
        assert_eq!(folder.run(&format!("draw tea.json -o {out}")).code, 0);
    }
    assert_eq!(folder.read("new/tea.SVG"), svg);
    assert_eq!(folder.read("tea.md"), format!("```mermaid\n{mermaid}```\n"));
    assert_eq!(folder.read("pictures/tea.mmd"), mermaid);
}

#[test]
fn a_faulty_flow_is_drawn_and_wrong_usage_writes_nothing() {
    let folder = Folder::with(&[("tea.json", &faulty()), ("torn.json", "{\n\"nodes\": [")]);
    let drawn = folder.run("draw tea.json");
    assert!(drawn.code == 0 && drawn.out.contains("No node “ned”"), "{drawn:?}");
    folder.run("draw torn.json").fails(1, "torn.json:2");
    folder.run("draw tea.json --flow coffee").fails(2, "no flow `coffee`");
    folder.run("draw tea.json -o tea.png").fails(2, "Export makes a PNG");
    folder.run("draw tea.json -o ./tea.json").fails(2, "the input");
    assert_eq!(folder.read("tea.json"), faulty());
}
