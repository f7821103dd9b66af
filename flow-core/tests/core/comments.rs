use flow_core::Document;
use flow_core::edit::Address;
use flow_core::team::comment_text::{Span, excerpt, mention_being_typed, spans, with_ids, with_names};
use flow_core::team::{Anchor, AnchorKind, Person, PersonId, Role};

fn team() -> Vec<Person> {
    let person = |(id, name): (&str, &str)| Person {
        id: PersonId(id.into()),
        name: name.into(),
        role: Role::Editor,
        is_removed: false,
    };
    [("a", "Editor"), ("b", "Editor One"), ("c", "Editor One"), ("d", "編集者")].map(person).into()
}

#[test]
fn only_web_links_and_known_people_are_more_than_text() {
    let found = spans("<@a> <@x> javascript:go() (https://example.com/a_(b)). <i>http://</i>", &|id| id == "a");
    let link = Span::Link("https://example.com/a_(b)");
    assert_eq!(
        found,
        [Span::Mention("a"), Span::Text(" <@x> javascript:go() ("), link, Span::Text("). <i>http://</i>")]
    );
    assert_eq!(spans("見てhttps://example.com。", &|_| false)[1], Span::Link("https://example.com"));
}

#[test]
fn a_typed_name_becomes_an_id_and_reads_as_it_was_typed() {
    let typed = "@Editor One, @Editor! @Editors me@Editor https://example.com/@Editor どう@編集者さん @";
    let kept = with_ids(typed, &team());
    assert_eq!(kept, "<@b>, <@a>! @Editors me@Editor https://example.com/@Editor どう<@d>さん @");
    assert_eq!(with_names(&kept, &team()), typed);
    assert_eq!(excerpt(&format!("<@a>\n\n{}", "é".repeat(200)), &team()), format!("@Editor {}…", "é".repeat(151)));
}

#[test]
fn a_mention_is_being_typed_after_an_at_sign_that_starts_a_word() {
    let queries = ["@", "Ask @Editor O", "me@ex", "@ 5", "@Editor\n", "none"].map(mention_being_typed);
    assert_eq!(queries, [Some(""), Some("Editor O"), None, None, None, None]);
}

#[test]
fn an_anchor_knows_its_field_by_any_address_even_before_it_is_written() {
    let text = r#"{"graph": {"nodes": [
        {"id": "a", "type": "start", "position": {"x": 0, "y": 0}, "data": {"label": "Begin", "type": "start"}},
        {"id": "b", "type": "end", "position": {"x": 9, "y": 0}, "data": {"label": "Bye", "type": "end"}}
    ], "edges": [{"id": "e", "source": "a", "target": "b"}]}, "name": "Visit"}"#;
    let document = Document::open(text).unwrap();
    let flow = &document.view().flows()[0];
    let node = flow.nodes()[0].key;
    let data = document.get(node).unwrap().get("data").unwrap().key();
    let anchor = Anchor { field: Some(Address::new(node, &["data", "absent"])), ..Anchor::on(AnchorKind::Node, node) };
    assert!(anchor.is_on_field(&document, &Address::new(data, &["absent"])));
    assert!(!anchor.is_on_field(&document, &Address::new(data, &["other"])));
    assert_eq!(anchor.trail(&document)[..2], [data, node]);
    assert_eq!(anchor.place(&document).unwrap().title(), "Begin › absent");
    assert_eq!(Anchor::on(AnchorKind::Edge, flow.edges()[0].key).label(&document).unwrap(), "Begin → Bye");
    assert_eq!(Anchor::on(AnchorKind::Edge, node).label(&document), None);
}
