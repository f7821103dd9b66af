//! Conditions in Spring Expression Language.

use super::*;

const MODEL: Option<bool> = None;
const TRUE: Option<bool> = Some(true);
const FALSE: Option<bool> = Some(false);

fn after(expression: &str) -> Chat {
    let file = flow(json!({ "q": ask("q"), "c": condition(expression) }), "s>q q>c c:yes>e c:no>f");
    let slots = json!({ "area": "Sales", "n": 120, "flag": true, "a-b": "it's", "long": "a".repeat(200_000) });
    let mut chat = Chat::with(&with(file, json!({ "guardrailMethod": "HEURISTIC" })), slots, json!({}));
    chat.say("Go");
    chat
}

fn check(expected: Option<bool>, expressions: &[&str]) {
    for expression in expressions {
        let chat = after(expression);
        assert_eq!(chat.host.decisions.is_empty().then(|| chat.node() == "e"), expected, "{expression}");
        assert!(expected.is_some() || chat.node() == "e", "with no model, {expression} is true");
    }
}

#[test]
fn equality_in_each_spelling() {
    check(TRUE, &["area=='Sales'", "area == \"Sales\"", "area eq 'Sales'", "area != 'a'", "area ne 'a'"]);
    check(TRUE, &["['a-b'] == 'it''s'", " "]);
}

#[test]
fn letter_case_matters() {
    check(FALSE, &["area == 'sales'"]);
}

#[test]
fn logic_stops_before_an_error_on_its_right() {
    check(TRUE, &["n == '120' OR x == 'a'", "true || x", "NOT (false And x)", "!(false && x)", "flag ? true : x"]);
    check(TRUE, &["(area ?: x) == 'Sales'", "(['x'] ?: 'b') == 'b'", "('' ?: 'b') == 'b'"]);
    check(MODEL, &["x == 'a' or true", "true and x"]);
}

#[test]
fn equality_converts_nothing() {
    check(TRUE, &["n == '120'", "1 == 1.0"]);
    check(FALSE, &["n == 120", "flag == true"]);
}

#[test]
fn text_is_not_ordered_against_a_number() {
    check(MODEL, &["n > 50", "n >= 120"]);
    assert!(after("n > 50").explains("the text `120` cannot be compared with the number `50`"));
}

#[test]
fn text_is_ordered_letter_by_letter() {
    check(FALSE, &["n > '50'"]);
    check(TRUE, &["n lt '50'"]);
}

#[test]
fn parsed_numbers_compare_as_numbers() {
    check(TRUE, &["T(Integer).parseInt(n) > 50", "new Integer(n) > 50", "T(java.lang.Long).valueOf(n) le 120"]);
    check(TRUE, &["T(Double).parseDouble(' 1.5 ') * 2 == 3", "new Integer(n) between {100, 120}"]);
    check(MODEL, &["T(Integer).parseInt(area) > 1", "T(Integer).parseInt('3000000000') > 1", "new Double('inf') > 1"]);
}

#[test]
fn an_unknown_name_is_an_error() {
    check(MODEL, &["x == 'a'", "x != 'a'", "x == null", "area == Sales"]);
}

#[test]
fn the_map_can_be_asked_about_any_name() {
    check(TRUE, &["['x'] == null", "#root['x'] == null", "containsKey('a-b')", "#root[area] == #root.area"]);
    check(FALSE, &["containsKey('x')", "['x']?.length() > 0", "getOrDefault('x', 'a') != 'a'"]);
    check(MODEL, &["['x'].length() > 0"]);
}

#[test]
fn only_logical_operators_convert_text() {
    check(MODEL, &["flag", "!area"]);
    check(FALSE, &["!flag", "'no' or 'off' or '0'"]);
    check(TRUE, &["flag && area == 'Sales'", "'Yes' and 'on' and '1'"]);
}

#[test]
fn javas_string_methods_work() {
    check(TRUE, &["area.contains('al')", "area.equalsIgnoreCase('SALES')", "area.startsWith('Sa')"]);
    check(TRUE, &["area.toLowerCase() == 'sales'", "area.length() == 5", "'😀'.length() == 2", "area[0] == 'S'"]);
    check(
        TRUE,
        &["area.substring(1, 3).toUpperCase().endsWith('L')", "area.indexOf('z') == -1", "' a '.trim() == 'a'"],
    );
    check(TRUE, &["'a,b,,'.split(',').length == 2", "'1-2'.replaceAll('\\D', '').replace('1', '3').equals('32')"]);
    check(FALSE, &["area.isEmpty()", "area.isBlank()", "n.equals(120)"]);
    check(MODEL, &["area.substring(9) == ''", "area.substring(-1) == ''"]);
}

#[test]
fn a_pattern_must_match_the_whole_value() {
    check(TRUE, &["area matches 'S.*'", "area.matches('(?i)x|sales')"]);
    check(FALSE, &["area matches 'al'", "area matches 'Sa|les'"]);
    check(MODEL, &["area matches 'a)|(b'"]);
}

#[test]
fn placeholders_and_variables_are_silently_false() {
    check(FALSE, &["{{area}} == 'Sales'", "'{{area}}' == 'Sales'", "#area == 'Sales'"]);
}

#[test]
fn other_languages_and_plain_words_go_to_the_model() {
    check(MODEL, &["area === 'Sales'", "area contains 'al'", "area in ('Sales')", "area = 'Sales'", "they are keen"]);
    assert_eq!(after("area = 'Other'").slots()["area"], "Sales");
}

#[test]
fn arithmetic_and_lists() {
    check(TRUE, &["7 / 2 == 3", "7 % 4 + 2 ^ 3 == 11", "-1.5 * 2 == -3", "n + 1 == '1201'", "n * 2 == '120120'"]);
    check(TRUE, &["{'Sales', 'Support'}.contains(area)", "{1, 2}[1] == 2", "T(Math).max(1, 2) == 2"]);
    check(MODEL, &["1 / 0 == 0", "n - 1 == 119", "9223372036854775807L + 1 > 0"]);
}

#[test]
fn what_is_outside_the_subset_goes_to_the_model_and_says_so() {
    for expression in ["T(java.time.Year).now().getValue() > 1", "area.getClass() != null", "@clock.late"] {
        check(MODEL, &[expression]);
        assert!(after(expression).explains("outside the part of SpEL"), "{expression}");
    }
}

#[test]
fn its_work_is_bounded() {
    let deep = format!("{}true{}", "(".repeat(500), ")".repeat(500));
    for expression in ["long.replace('a', long) == ''", "long matches 'a{1,40}b'", &deep] {
        assert!(after(expression).explains("too much work"), "{expression}");
    }
}
