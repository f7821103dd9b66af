//! The rule for publishing. A person is a letter: `a` and `b` edit, `r` and `s` review, `v` views and `x` has left.

use flow_core::Document;
use flow_core::check::Severity;
use flow_core::compare::{Change, Comparison, Verb};
use flow_core::team::{Gate, Person, PersonId, Review, ReviewEvent, ReviewState, ReviewStep, Role, Stakes, Verdict};
use flow_core::tree::Key;

fn id(letter: char) -> PersonId {
    PersonId(letter.to_ascii_lowercase().into())
}

fn ids(letters: &str) -> Vec<PersonId> {
    letters.chars().map(id).collect()
}

fn team(letters: &str) -> Vec<Person> {
    let person = |letter: char| {
        let role = match letter {
            'a' | 'b' => Role::Editor,
            'v' => Role::Viewer,
            _ => Role::Reviewer,
        };
        Person { id: id(letter), name: letter.to_uppercase().collect(), role, is_removed: letter == 'x' }
    };
    letters.chars().map(person).collect()
}

/// A change for each word of `authors`, where `?` is one whose authors are not known.
fn comparison(authors: &str) -> Comparison {
    let change = |authors: &str| Change {
        verb: Verb::Changed,
        summary: String::new(),
        at: Key::ROOT,
        flow: None,
        node: None,
        edge: None,
        parts: Vec::new(),
        details: Vec::new(),
        authors: ids(authors.trim_matches('?')),
    };
    Comparison { changes: authors.split_whitespace().map(change).collect(), ..Comparison::default() }
}

/// A small letter approves, and a capital requests changes.
fn verdicts(letters: &str) -> Vec<(PersonId, Verdict)> {
    let verdict = |letter: char| if letter.is_lowercase() { Verdict::Approve } else { Verdict::RequestChanges };
    letters.chars().map(|letter| (id(letter), verdict(letter))).collect()
}

#[test]
fn each_change_needs_approvals_from_members_who_did_not_make_it() {
    // The team, each change's authors, all who edited, the verdicts, the approvals needed, and what is in the way.
    let table = [
        ("a", "a", "a", "", 1, ""),
        ("ax", "a x", "ax", "X", 3, ""),
        ("ar", "a", "a", "", 1, "needs-approval"),
        ("ar", "a", "a", "r", 1, ""),
        ("ar", "a", "a", "a", 1, "needs-approval"),
        ("ar", "a", "a", "", 0, "needs-approval"),
        ("av", "a", "a", "v", 1, "too-few-approvers"),
        ("arx", "a", "a", "x", 1, "needs-approval"),
        ("ab", "a b", "ab", "a", 1, "needs-approval"),
        ("ab", "a b", "ab", "ab", 1, ""),
        ("ab", "a b ab", "ab", "ab", 1, "too-few-approvers"),
        ("abr", "a b ba", "ab", "r", 1, ""),
        ("abr", "a b", "ab", "ra", 2, "needs-approval"),
        ("abr", "a b", "ab", "rab", 2, ""),
        ("ar", "a", "a", "r", 2, "too-few-approvers"),
        ("ars", "a", "a", "rS", 1, "changes-requested"),
        ("ar", "a", "a", "R", 1, "changes-requested needs-approval"),
        ("arx", "a", "a", "rX", 1, ""),
        ("arv", "a", "a", "rV", 1, ""),
        ("abr", "?", "ab", "ab", 1, "needs-approval"),
        ("ab", "a", "ab", "b", 1, ""),
        // No listed change.
        ("ar", "", "a", "a", 1, "needs-approval"),
        ("ar", "", "a", "r", 3, ""),
        ("ab", "", "ab", "a", 1, "needs-approval"),
        ("ab", "", "ab", "ab", 1, ""),
        ("ar", "", "", "", 1, "needs-approval"),
    ];
    for row @ (people, authors, editors, said, needed, expected) in table {
        let gate = Gate::of(&Stakes::of(&comparison(authors), &ids(editors)), &verdicts(said), &team(people), needed);
        let codes: Vec<&str> = gate.obstacles.iter().map(|obstacle| obstacle.code()).collect();
        assert_eq!(codes.join(" "), expected, "{row:?}");
    }
}

#[test]
fn an_obstacle_says_who_could_remove_it() {
    let admin = "On the Team page, an admin can invite a reviewer or give someone that role";
    let table = [
        ("abr", "a a", "", 1, "2 changes by A need 1 approval, from B or R.".to_owned()),
        ("abr", "a", "", 2, "1 change by A needs 2 approvals, from B and R.".into()),
        ("abrs", "ab", "r", 2, "1 change by A and B needs 1 more approval, from S.".into()),
        ("abcdefg", "a", "", 1, "1 change by A needs 1 approval, from B, C, D or 3 others.".into()),
        ("ar", "", "", 1, "Edits that change no meaning by A need 1 approval, from R.".into()),
        (
            "av",
            "a",
            "",
            1,
            format!("1 change by A needs 1 approval, but nobody else in the team can approve. {admin}."),
        ),
        (
            "ar",
            "a",
            "",
            2,
            format!("1 change by A needs 2 approvals, but only R can approve. {admin}, or ask for fewer approvals."),
        ),
    ];
    for (people, authors, said, needed, expected) in table {
        let gate = Gate::of(&Stakes::of(&comparison(authors), &ids("a")), &verdicts(said), &team(people), needed);
        assert_eq!(gate.obstacles[0].explain(&team(people)), expected);
    }
}

#[test]
fn only_a_new_error_stops_someone_who_is_alone() {
    let broken = r#"{"nodes": [{"id": "start", "type": "start"}], "edges": [{"source": "start", "target": "gone"}]}"#;
    let mut finding = Document::open(broken).unwrap().lint().unwrap().remove(0);
    for (severity, obstacles) in [(Severity::Error, 1), (Severity::Warning, 0), (Severity::Hint, 0)] {
        finding.severity = severity;
        let comparison = Comparison { new_problems: vec![finding.clone()], ..comparison("a") };
        assert_eq!(Gate::of(&Stakes::of(&comparison, &ids("a")), &[], &team("a"), 1).obstacles.len(), obstacles);
    }
}

#[test]
fn a_verdict_is_a_persons_last_and_holds_only_for_what_they_saw() {
    let mut review = Review {
        number: 1,
        state: ReviewState::Open,
        version: 3,
        requested_by: id('a'),
        message: String::new(),
        reviewers: Vec::new(),
        events: Vec::new(),
    };
    for (by, verdict) in verdicts("RrsS") {
        let step = ReviewStep::Judged { verdict, version: 3, against: 2, note: String::new() };
        review.take(ReviewEvent { by, at: 0, step });
    }
    assert_eq!(review.verdicts(2), verdicts("rS"));
    assert_eq!(review.verdicts(1), verdicts("S"), "after a rollback");
    review.take(ReviewEvent { by: id('a'), at: 0, step: ReviewStep::Updated { version: 4 } });
    assert_eq!(review.verdicts(2), []);
}
