//! Differences word by word.

use super::{LEAD, marked, of_files};
use fastrand::Rng;
use flow_core::compare::Run;
use serde_json::json;

/// Also checks that the runs give both texts back.
fn runs(old: &str, new: &str) -> Vec<Run> {
    let [before, after] = [old, new].map(|text| LEAD.replace("\"Ask for their email.\"", &json!(text).to_string()));
    let runs = of_files(&before, &after).changes.remove(0).details.remove(0).runs;
    let (mut was, mut is) = (String::new(), String::new());
    for run in &runs {
        let (Run::Same(text) | Run::Distant(text) | Run::Removed(text) | Run::Added(text)) = run;
        was.extend((!matches!(run, Run::Added(_))).then_some(text.as_str()));
        is.extend((!matches!(run, Run::Removed(_))).then_some(text.as_str()));
    }
    assert!(was == old && is == new);
    runs
}

#[test]
fn words_are_told_apart_in_any_script() {
    let cases = [
        ("Say hello, then wait.", "Say good morning, then wait.", "Say [-hello-]{+good morning+}, then wait."),
        ("one two three four", "one 2 3 four", "one [-two three-]{+2 3+} four"),
        ("Спроси имя клиента", "Спроси адрес клиента", "Спроси [-имя-]{+адрес+} клиента"),
        ("请问您的姓名是什么", "请问您的地址是什么", "请问您的[-姓名-]{+地址+}是什么"),
        ("आपका नाम क्या है", "आपका पता क्या है", "आपका [-नाम-]{+पता+} क्या है"),
    ];
    for (old, new, shown) in cases {
        assert_eq!(marked(&runs(old, new)), shown);
    }
}

#[test]
fn in_a_long_text_only_what_is_near_a_change_is_shown() {
    let old: String = (0..600).map(|n| format!("This is rule number {n} here. ")).collect();
    let shown = marked(&runs(&old, &old.replace("number 3 ", "no. 3 ").replace("number 590 ", "number 5 ")));
    assert!(shown.len() < 500 && shown.contains("[-number-]{+no.+} 3") && shown.contains("[-590-]{+5+}"), "{shown}");
}

#[test]
fn long_texts_with_nothing_in_common_are_still_told() {
    let mut rng = Rng::with_seed(1);
    let mut text = || (0..16_000).map(|_| rng.char('一'..='倀')).collect::<String>();
    assert!(runs(&text(), &text()).len() > 1);
}
