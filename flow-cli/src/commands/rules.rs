//! `turnwise rules`: the checker's rules, for the terminal and for the manual.

use crate::failure::{Failure, Outcome, print};
use flow_core::check::Rule;

const PREFACE: &str = "\
# Rules

<!-- Written by `turnwise rules --markdown`. Change the rule in the code, not this page. -->

An **error** means that the runtime would refuse the flow, or that a conversation would certainly break. A **warning**
means that the flow probably does something other than its author meant. A **hint** is worth a look. Each rule is
listed with its usual severity; a finding may differ where the case is graver or milder.

Silence a rule in the editor's Problems panel, or in [`turnwise.toml`](cli.md#turnwisetoml).
";

#[derive(clap::Args)]
pub struct Rules {
    /// The rule to explain [default: list them all]
    code: Option<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "code")]
    markdown: bool,
}

impl Rules {
    pub fn run(self) -> Outcome {
        print(match self.code {
            Some(code) => {
                let unknown = |why| Failure::Usage(format!("{why} (`turnwise rules` lists them all)"));
                let Rule { code, severity, title, about } = Rule::asked_for(&code).map_err(unknown)?;
                format!("{}[{code}]: {title}\n\n{about}\n", severity.name())
            }
            None if self.markdown => reference(),
            None => list(),
        })
    }
}

fn groups() -> impl Iterator<Item = (&'static str, Vec<&'static Rule>)> {
    Rule::groups().map(|(heading, rules)| {
        let mut rules = rules.to_vec();
        rules.sort_by_key(|rule| rule.code);
        (heading, rules)
    })
}

fn list() -> String {
    let width = Rule::all().map(|rule| rule.code.len()).max().unwrap_or(0);
    let line = |rule: &&Rule| format!("  {:width$}  {:7}  {}\n", rule.code, rule.severity.name(), rule.title);
    let group =
        |(heading, rules): (&str, Vec<&Rule>)| format!("{heading}\n{}\n", String::from_iter(rules.iter().map(line)));
    groups().map(group).collect::<String>() + "`turnwise rules CODE` explains one.\n"
}

fn reference() -> String {
    let mut page = PREFACE.to_owned();
    for (heading, rules) in groups() {
        page += &format!("\n## {heading}\n\n| Code | Severity | Finds |\n| --- | --- | --- |\n");
        for Rule { code, severity, title, .. } in &rules {
            page += &format!("| [`{code}`](#{code}) | {} | {} |\n", severity.name(), title.replace('|', "\\|"));
        }
        for Rule { code, severity, title, about } in &rules {
            page += &format!("\n### {code}\n\n**{title}** ({}). {about}\n", severity.name());
        }
    }
    page
}
