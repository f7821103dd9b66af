//! How a conversation looks in a terminal. All text from a flow or a model is made printable here.

use super::form::Item;
use crate::failure::{Outcome, print, printable};
use clap::builder::styling::{AnsiColor, Style};
use flow_core::preview::{Body, Exchange, Trace, TraceKind};
use flow_core::run::{self, Voice, Widget};
use flow_core::words::shortened;

const AGENT: Style = AnsiColor::Cyan.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const FAULT: Style = AnsiColor::Red.on_default();
const PLAIN: Style = Style::new();

/// As wide as "Agent: ".
const HANGING: &str = "\n       ";
/// Of an instruction, which can fill pages.
const INSTRUCTION_CHARS: usize = 600;
const DETAIL_CHARS: usize = 160;

#[derive(Clone, Copy)]
pub struct Screen {
    is_plain: bool,
}

impl Screen {
    pub fn new() -> Self {
        Self { is_plain: anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never }
    }

    fn paint(self, style: Style, text: &str, line_break: &str) -> String {
        let lines = text.split('\n').map(|line| printable(&line.trim_end_matches('\r').replace('\t', "    ")));
        let text = lines.collect::<Vec<_>>().join(line_break);
        if self.is_plain { text } else { format!("{style}{text}{style:#}") }
    }

    pub fn line(self, style: Style, text: &str) -> Outcome {
        print(self.paint(style, text, "\n    ") + "\n")
    }

    pub fn begin_words(self) -> Outcome {
        print(self.paint(AGENT, "Agent: ", ""))
    }

    pub fn words(self, words: &str) -> Outcome {
        print(self.paint(PLAIN, words, HANGING))
    }

    pub fn body(self, body: &Body) -> Outcome {
        let told = |sign: &str, text: &str, values: &[(String, String)]| {
            let values: String = values.iter().map(|(name, value)| format!(", {name} = {value}")).collect();
            self.line(FAINT, &format!("  {sign} {text}{values}"))
        };
        match body {
            Body::Agent { text, voice } => {
                self.begin_words()?;
                match voice {
                    Voice::Described => self.words(&format!("[instruction] {}", shortened(text, INSTRUCTION_CHARS)))?,
                    Voice::Scripted | Voice::Model => self.words(text)?,
                }
                print('\n')
            }
            Body::Visitor { text, values } | Body::Acted { text, values } => told("·", text, values),
            Body::Decided { text, values } => told("· Decided:", text, values),
            Body::Traces(traces) => traces.iter().try_for_each(|it| self.line(FAINT, &trace(it))),
            Body::Warning { text, .. } => self.line(WARNING, &format!("  ! {text}")),
            Body::Call(exchange) => self.call(exchange),
            Body::Ended(why) => self.line(STRONG, format!("The flow has reached its end. {why}").trim_end()),
        }
    }

    fn call(self, Exchange { name, request, outcome, status, response, lacks_mock, .. }: &Exchange) -> Outcome {
        let outcome = match outcome {
            _ if *lacks_mock => return self.line(WARNING, &format!("  ! `{name}` failed, since it has no mock.")),
            run::Outcome::Success => "succeeded",
            run::Outcome::Failure => "failed",
            run::Outcome::Timeout => "timed out",
        };
        let status = status.map(|status| format!(" with {status}")).unwrap_or_default();
        let request =
            request.lines().next().filter(|line| line.contains("://")).map(|line| format!(" ({})", brief(line)));
        let text = format!("  ⇄ `{name}`{} {outcome}{status}. {}", request.unwrap_or_default(), brief(response));
        self.line(FAINT, text.trim_end())
    }

    /// All but its options.
    pub fn widget(self, widget: &Widget) -> Outcome {
        let (title, lines) = match widget {
            Widget::Chips { prompt, .. } | Widget::Form { prompt, .. } => (prompt.clone(), Vec::new()),
            Widget::Card { title, text, points } => (
                title.clone(),
                text.lines().map(String::from).chain(points.iter().map(|it| format!("• {it}"))).collect(),
            ),
            Widget::Approval { to, text, .. } => {
                let asked = if to.is_empty() { String::new() } else { format!(" of {to}") };
                (format!("Approval is asked{asked}"), text.lines().map(String::from).collect())
            }
        };
        title.lines().try_for_each(|line| self.line(STRONG, &format!("  │ {line}")))?;
        lines.iter().try_for_each(|line| self.line(PLAIN, &format!("  │ {line}")))
    }

    pub fn menu(self, items: &[Item]) -> Outcome {
        (1..).zip(items).try_for_each(|(number, Item { label, description, .. })| {
            let number = self.paint(AGENT, &format!("{number:>3}."), "");
            let is_news = !description.trim().is_empty() && description != label;
            let more =
                if is_news { self.paint(FAINT, &format!("  {}", brief(description)), "") } else { String::new() };
            print(format_args!("{number} {}{more}\n", self.paint(PLAIN, label, " ")))
        })
    }
}

fn trace(Trace { kind, subject, text, .. }: &Trace) -> String {
    match kind {
        TraceKind::Moved if text.is_empty() => format!("  → {subject}"),
        TraceKind::Moved => format!("  → {subject}: {text}"),
        TraceKind::Set => format!("  · {subject} {text}"),
        TraceKind::Stayed | TraceKind::Noted => format!("  · {text}"),
    }
}

fn brief(text: &str) -> String {
    shortened(&text.split_whitespace().take(DETAIL_CHARS).collect::<Vec<_>>().join(" "), DETAIL_CHARS)
}
