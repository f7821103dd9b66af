use super::{chain, flow_of};
use flow_core::layout::thumbnail;

#[test]
fn a_small_flow_shows_each_card_small_and_none_of_its_text() {
    let svg = thumbnail(&flow_of(&chain(2)));
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>") && svg.contains("scale(0.2)"), "{svg}");
    assert_eq!(svg.matches("<rect").count(), 2);
    assert!(!svg.contains("nicely") && !svg.contains("n1"));
}

#[test]
fn an_empty_flow_has_an_empty_picture() {
    let svg = thumbnail(&flow_of(&[]));
    assert!(!svg.contains("<rect") && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
}

#[test]
fn a_huge_flow_has_a_small_picture() {
    let length = thumbnail(&flow_of(&chain(4000))).len();
    assert!((2_000..24_000).contains(&length), "{length}");
}
