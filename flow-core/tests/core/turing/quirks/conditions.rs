use super::*;
use Certainty::{Offered, Sure};

fn testing(expression: &str) -> Json {
    let area = with(ask("area"), json!({ "inlineOptions": ["Sales", "Other"] }));
    let test = json!({ "type": "condition", "conditionExpression": expression });
    flow(json!({ "p": area, "q": ask("n"), "r": ask("a-b"), "c": test }), "s>p p>q q>r r>c c:yes>e c:no>e")
}

#[test]
fn sound_expressions_and_plain_words_are_no_fault() {
    cases(|cases| {
        for expression in [
            "area == 'Sales' AND not (n eq \"120\") || area == n",
            "T(Integer).parseInt(n) > 50 and new Integer(n) <= 9",
            "['x'] == null ? containsKey('n') : area.length() > 3",
            "area matches 'S.*' or {'a', 'b'}.contains(n) or !n",
            "T(java.time.LocalDate).now().dayOfWeek.value < 6 and @clock.isOpen()",
            "The visitor's budget is > 500 (roughly)",
            "Is {{area}} something that we sell?",
            "the answer contains 'yes' or the like",
            "interested",
            &format!("{}true{}", "(".repeat(500), ")".repeat(500)),
        ] {
            cases.finds(testing(expression), "");
        }
    });
}

#[test]
fn a_condition_that_misleads_is_rewritten() {
    cases(|cases| {
        for (broken, code, certainty, mended) in [
            ("n > 50", "slot-is-text", Sure, "T(Integer).parseInt(n) > 50"),
            (
                "1.5 le n and n < -2",
                "slot-is-text",
                Sure,
                "1.5 le T(Double).parseDouble(n) and T(Integer).parseInt(n) < -2",
            ),
            ("n > '50'", "slot-is-text", Offered, "T(Integer).parseInt(n) > 50"),
            ("n == 120", "slot-is-text", Sure, "n == '120'"),
            ("n != true", "slot-is-text", Offered, "n != 'true'"),
            ("{{area}} == 'Sales'", "placeholder-in-condition", Sure, "area == 'Sales'"),
            ("'{{ area }}' == 'Sales' or #n == 'a'", "placeholder-in-condition", Sure, "area == 'Sales' or n == 'a'"),
            ("${area} == 'Sales'", "placeholder-in-condition", Sure, "area == 'Sales'"),
            ("{{n}} > 50", "placeholder-in-condition", Sure, "T(Integer).parseInt(n) > 50"),
            ("area == Sales", "unquoted-text", Sure, "area == 'Sales'"),
            ("n == short_term", "unquoted-text", Offered, "n == 'short_term'"),
            ("n == null", "null-test", Sure, "['n'] == null"),
            ("n", "condition-not-a-test", Offered, "n == 'true'"),
            ("area == 'sales'", "condition-never-matches", Offered, "area == 'Sales'"),
            ("n == 'Yes'", "condition-never-matches", Offered, "n == 'yes'"),
            ("area matches 'al'", "condition-never-matches", Offered, "area matches '.*al.*'"),
            ("area === 'Sales'", "unreadable-condition", Sure, "area == 'Sales'"),
            ("area = 'Sales'", "unreadable-condition", Sure, "area == 'Sales'"),
            ("area = 'Sales' & n <> 'a'", "unreadable-condition", Sure, "area == 'Sales' && n != 'a'"),
            ("area == ‘Sales’", "unreadable-condition", Sure, "area == 'Sales'"),
            ("area contains 'al'", "unreadable-condition", Sure, "area.contains('al')"),
            ("area in ('Sales', 'Other')", "unreadable-condition", Sure, "(area == 'Sales' or area == 'Other')"),
            ("a-b == 'c'", "unreadable-condition", Sure, "['a-b'] == 'c'"),
        ] {
            cases.mends(testing(broken), &format!("{code}@c"), certainty, testing(mended));
        }
        for broken in ["area == 'Sales", "(area == 'Sales'", "area ==", "area == Customer Service", "n.contains('a'"] {
            cases.finds(testing(broken), "unreadable-condition@c");
        }
    });
}

#[test]
fn a_template_has_plain_names_in_double_braces() {
    let write = |value: &str| step(json!({ "type": "writeSlot", "slotName": "b", "slotValue": value }));
    let prompt = |text: &str| step(with(ask("b"), json!({ "aiInstruction": text })));
    cases(|cases| {
        for (broken, certainty) in [
            ("Hi {{a} you", Sure),
            ("Hi {{a you", Sure),
            ("Hi {a} you", Sure),
            ("Hi {{a | upper}} you", Offered),
            ("Hi {{a.name}} you", Offered),
            ("Hi {{{a}}} you", Offered),
        ] {
            cases.mends(write(broken), "bad-template@n", certainty, write("Hi {{a}} you"));
        }
        cases.finds(write("Hi {{ }}"), "bad-template@n");
        cases.finds(write("{\"x\": {\"y\": {{ a }}}} {other}"), "");
        cases.mends(prompt("Greet {{a}."), "bad-template@n", Sure, prompt("Greet {{a}}."));
        cases.finds(prompt("Greet {a}, {{a | upper}}."), "");
        let fixed = step(json!({ "type": "slot", "slotName": "b", "slotOperation": "SET", "slotValue": "{{a}}" }));
        cases.mends(fixed, "placeholder-not-filled@n", Offered, write("{{a}}"));
        cases.finds(step(with(ask("b"), json!({ "inlineOptions": ["Keep {{a}}"] }))), "placeholder-not-filled@n");
        cases.mends(step(ask("{{b}}")), "odd-slot-name@n", Sure, step(ask("b")));
    });
}
