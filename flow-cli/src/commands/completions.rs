use crate::failure::{Outcome, print};
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Arguments::command(), "turnwise", &mut script);
        print(String::from_utf8_lossy(&script))
    }
}
