use api_server::limits::*;
use flow_core::limits::*;
use flow_core::team::{MAX_COMMENT_CHARS, MAX_COMMENTS_IN_FLOW, MAX_COMMENTS_IN_THREAD};
use flow_core::words::counted;

fn size(bytes: usize) -> String {
    if bytes < 1 << 20 { format!("{} kB", bytes >> 10) } else { format!("{} MB", bytes >> 20) }
}

fn number(count: impl TryInto<usize>) -> String {
    counted(count.try_into().ok().unwrap(), "").trim_end_matches([' ', 's']).into()
}

#[test]
fn the_manual_has_the_figures_of_the_code() {
    let Allowances { requests, heavy, strangers, .. } = Allowances::default();
    let seconds = format!("{} s", PATIENCE.as_secs());
    let figures = [
        ("Size", size(MAX_FILE_BYTES)),
        ("Nodes", number(MAX_NODES)),
        ("Values", number(MAX_VALUES)),
        ("Levels", number(MAX_DEPTH)),
        (
            "YAML aliases",
            format!(
                "{} plus {ALIAS_BYTES_PER_BYTE} times the file, at most {}",
                size(ALIAS_BYTES),
                size(2 * MAX_FILE_BYTES)
            ),
        ),
        ("Tests of a file", number(MAX_TESTS)),
        ("Mocks of a file", number(MAX_MOCKS)),
        ("One test or mock", format!("{} and {MAX_TEST_DEPTH} levels", size(MAX_TEST_BYTES))),
        ("All tests and mocks", size(MAX_SUITE_BYTES)),
        ("Characters in a comment", number(MAX_COMMENT_CHARS)),
        ("Comments in a thread", number(MAX_COMMENTS_IN_THREAD)),
        ("Comments on a flow", number(MAX_COMMENTS_IN_FLOW)),
        ("A variable, or a template's result", size(MAX_VALUE_BYTES)),
        ("Steps in a Jinja template", number(MAX_TEMPLATE_STEPS)),
        ("Characters in a SpEL condition", number(MAX_CONDITION_CHARS)),
        ("A compiled regular expression", size(MAX_PATTERN_BYTES)),
        ("A visitor's words", size(MAX_MESSAGE_BYTES)),
        ("Events in a conversation", number(MAX_EVENTS)),
        ("Questions in a turn", number(MAX_QUESTIONS_IN_TURN)),
        ("Calls to the model in a turn", number(MAX_MODEL_CALLS)),
        ("A conversation's state, or one step", size(MAX_STORED_BYTES)),
        ("Requests", number(requests)),
        ("Heavy requests", number(heavy)),
        ("Requests with no credential that works", number(strangers)),
        ("New conversations", number(STARTS_A_MINUTE.get())),
        ("Events in conversations", number(EVENTS_A_MINUTE.get())),
        ("A sign-in form", size(MAX_FORM_BYTES)),
        ("A conversation's start or event", size(MAX_EVENT_BYTES)),
        ("A batch of edits, or a push", size(MAX_BATCH_BYTES)),
        ("Any other JSON", size(MAX_JSON_BYTES)),
        ("Headers, or a pause in a body", seconds.clone()),
        ("A pause in reading an answer", seconds),
        ("A body's average speed", format!("{} a second", size(LEAST_BYTES_A_SECOND))),
        ("A large body or file", format!("Over {}", size(LARGE_BYTES))),
        ("A flow of many nodes", format!("Over {}", number(LARGE_NODES))),
        ("Room", size(ROOM_BYTES)),
        ("A message from the editor", size(MAX_EDITOR_MESSAGE_BYTES)),
        ("Messages from the editor", format!("{MAX_EDITOR_MESSAGES} in 5 s")),
        ("Messages that the editor may fall behind by", number(MAX_BACKLOG)),
        ("A message in a conversation", size(MAX_EVENT_BYTES)),
        ("Messages in a conversation", format!("{MAX_CONVERSATION_MESSAGES} in 5 s")),
    ];
    for (name, figure) in figures {
        let row = format!("\n| {name} | {figure} |");
        assert!(include_str!("../../../../docs/limits.md").contains(&row), "docs/limits.md lacks {row}");
    }
}
