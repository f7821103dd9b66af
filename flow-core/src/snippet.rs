//! Code that takes a flow's published file to its runtime. None of it holds a token.

use crate::Document;
use crate::syntax::Syntax;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Snippet {
    pub label: String,
    /// What it does and needs, with names in backticks.
    pub help: String,
    pub code: String,
}

/// A dialect's Python script, in which the texts `"<address>"` and `"<name>"` stand for those of the flow.
pub struct Loader {
    pub help: &'static str,
    pub script: &'static str,
    /// The format to fetch, if the runtime cannot read the file as it is.
    pub conversion: Option<(&'static str, Syntax)>,
}

impl Document {
    /// For its runtime, and then for any shell. `address` serves the published file of the flow called `name`.
    pub fn snippets(&self, address: &str, name: &str, filename: &str) -> Vec<Snippet> {
        let Loader { help, script, conversion } = self.examiner().loader(self.root(), self.syntax());
        let query = conversion.map(|(to, syntax)| format!("?to={to}&syntax={}", syntax.extension()));
        let fetched = in_python(&format!("{address}{}", query.unwrap_or_default()));
        // Piece by piece, so that neither text is searched for the other's mark.
        let pieces: Vec<_> =
            script.split("\"<address>\"").map(|it| it.replace("\"<name>\"", &in_python(name))).collect();
        let label = format!("{} (Python)", self.dialect().label());
        vec![Snippet { label, help: help.into(), code: pieces.join(&fetched) }, curl(address, filename)]
    }
}

fn curl(address: &str, filename: &str) -> Snippet {
    let [address, file, tag] = [address, filename, &format!("{filename}.etag")].map(in_shell);
    let lines = [
        "curl --fail --silent --show-error --globoff",
        "--header \"Authorization: Bearer $TURNWISE_TOKEN\"",
        &format!("--etag-compare {tag}"),
        &format!("--etag-save {tag}"),
        &format!("--output {file}"),
        &address,
    ];
    let help = "Saves the published file. Run it as often as you like: it downloads again only after a change.";
    Snippet { label: "curl".into(), help: help.into(), code: lines.join(" \\\n  ") + "\n" }
}

/// A shell script that starts a conversation at `address`, and sends it one message.
pub fn conversation_example(address: &str) -> String {
    format!("address={}\n{CONVERSATION}", in_shell(address))
}

const CONVERSATION: &str = r#"post() {
  curl --fail-with-body --silent --show-error --globoff \
    --header "Authorization: Bearer $TURNWISE_TOKEN" --data "$2" "$1"
}

# Start a conversation. The reply begins with its id.
id=$(post "$address" '{"variables": {}}' | cut -d '"' -f 4)

# Say something to it.
post "$address/$id/events" '{"say": "Hello"}'
"#;

/// Python reads every escape that JSON is written with here.
fn in_python(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn in_shell(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
