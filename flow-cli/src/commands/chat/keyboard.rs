//! Lines from a terminal, with editing and history, or from a pipe.

use crate::failure::{Outcome, because, print, printable};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use std::io::{BufRead, IsTerminal};

const UNREADABLE: &str = "cannot read the input";

/// None is a pipe.
pub struct Keyboard(Option<DefaultEditor>);

impl Keyboard {
    pub fn new() -> Outcome<Self> {
        let is_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        is_terminal.then(DefaultEditor::new).transpose().map(Self).map_err(because(UNREADABLE))
    }

    pub fn is_terminal(&self) -> bool {
        self.0.is_some()
    }

    /// None at the end of the input. A terminal's line begins as `draft`.
    pub fn line(&mut self, prompt: &str, draft: &str) -> Outcome<Option<String>> {
        let prompt = printable(prompt);
        let Some(editor) = &mut self.0 else {
            // Shown, so that the output reads as a conversation.
            print(prompt)?;
            let line = piped_line()?;
            return print(printable(line.as_deref().unwrap_or_default()) + "\n").map(|()| line);
        };
        match editor.readline_with_initial(&prompt, (&printable(draft), "")) {
            Ok(line) => editor.add_history_entry(&line).map(|_| Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(error),
        }
        .map_err(because(UNREADABLE))
    }

    /// Completes at Ctrl+C, where a person is there to go on afterwards.
    pub async fn interruption(&self) {
        if !self.is_terminal() || tokio::signal::ctrl_c().await.is_err() {
            std::future::pending::<()>().await;
        }
    }
}

/// Without its line break or a byte order mark. None at the end of the input.
pub fn piped_line() -> Outcome<Option<String>> {
    let mut bytes = Vec::new();
    let length = std::io::stdin().lock().read_until(b'\n', &mut bytes).map_err(because(UNREADABLE))?;
    let line = String::from_utf8_lossy(&bytes);
    Ok((length > 0).then(|| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into()))
}
