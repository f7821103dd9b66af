use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_turnwise");

pub const FLOW: &str = r#"{
  "name": "Tea order",
  "nodes": [
    { "id": "start", "type": "start" },
    { "id": "end", "type": "end" }
  ],
  "edges": [
    { "source": "start", "target": "end" }
  ]
}
"#;

/// `FLOW`, with a fault on each of lines 8 and 9.
pub fn faulty() -> String {
    FLOW.replace("\"target\": \"end\" }", "\"target\": \"ned\" },\n    { \"source\": \"start\", \"target\": \"gone\" }")
}

/// An empty working folder, which is also the user's home.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_clear().env("HOME", self.0.path());
        command.env("PATH", std::env::var_os("PATH").unwrap());
        command
    }

    /// Runs `turnwise` with the words of `arguments`.
    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(self.command(BINARY).args(arguments.split(' ')))
    }

    /// Starts `turnwise` on a free port, and waits for its link.
    pub fn serve(&self, arguments: &[&str]) -> Serving {
        Serving::start(self.command(BINARY).args(arguments))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    pub fn fails(&self, code: i32, saying: &str) {
        assert!(self.code == code && self.out.is_empty() && self.err.contains(saying), "{self:?}");
    }
}

pub struct Serving {
    process: Child,
    pub link: String,
    pub origin: String,
}

impl Serving {
    pub fn start(command: &mut Command) -> Self {
        command.env("TURNWISE_PORT", "0").env("TURNWISE_NO_OPEN", "1");
        // A pipe that nobody reads would fill with the lines of requests.
        if !command.get_envs().any(|(name, _)| name == "TURNWISE_LOG_LEVEL") {
            command.env("TURNWISE_LOG_LEVEL", "error");
        }
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let link = lines.find(|line| line.contains("://")).expect("a link").trim().to_owned();
        Self { process, origin: link.split("/api/").next().unwrap().into(), link }
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn signal(&self, name: &str) {
        Ran::of(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]));
    }

    pub fn terminate(self) -> (Option<i32>, String) {
        self.signal("TERM");
        self.ending()
    }

    /// Waits for it to end, and returns the exit code and the log.
    pub fn ending(mut self) -> (Option<i32>, String) {
        let mut log = String::new();
        self.process.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        (self.process.wait().unwrap().code(), log)
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
