//! Runs the binary in a folder of its own.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const BLOCKOUT: &str = env!("CARGO_BIN_EXE_blockout");

/// A file of the repository.
pub fn project_file(name: &str) -> String {
    fs::read_to_string(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The same text as an editor on Windows and a careless hand might save it.
pub fn untidy(text: &str) -> String {
    format!(
        "\u{feff}\r\n{}",
        text.to_uppercase().replace(' ', " \t ").replace('\n', " \r\n\r\n  ").trim_end()
    )
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_if_there(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    /// A learning run's candidate, whether or not its output took it.
    pub fn result(&self, output: &str) -> String {
        let last = format!("{output}.last");
        self.read(if self.has(&last) { &last } else { output })
    }

    /// Follows a timed run's advice until it has a verdict, which a busy machine may need twice.
    #[cfg(unix)]
    pub fn settle(&self, mut report: String) -> String {
        for _ in 0..3 {
            if report.starts_with("Not shown") {
                report = self.shell(next_step(&report)).ok();
            }
        }
        report
    }

    /// `arguments` are split as a shell would.
    pub fn spawn(&self, arguments: &str) -> Child {
        let mut command = Command::new(BLOCKOUT);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// A line as it would be pasted into a shell, with `blockout` on the PATH.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Ran {
        let script = format!("blockout() {{ '{BLOCKOUT}' \"$@\"; }}\n{line}");
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(&self.0);
        Ran::from(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Starts a learning run, and returns once its checkpoint shows some progress.
    pub fn start_learning(&self, arguments: &str, output: &str) -> Running {
        let run = Running(self.spawn(&format!("{arguments} -o {output}")));
        wait_until(|| {
            let text = fs::read_to_string(self.path(&format!("{output}.checkpoint")));
            text.is_ok_and(|text| {
                number(&serde_json::from_str::<Value>(&text).unwrap()["seconds"]) > 0.0
            })
        });
        run
    }

    /// Asserts that a learning run sets the output's checkpoint aside, whole. It runs on a copy.
    #[track_caller]
    pub fn starts_afresh(&self, arguments: &str, output: &str, reason: &str) {
        let checkpoint = self.read(&format!("{output}.checkpoint"));
        self.write("other/out.checkpoint", &checkpoint);
        let ran = self.run(&format!("{arguments} --time 0.001s -o other/out"));
        has(&ran.stderr, &["Starting afresh", reason]);
        assert_eq!(self.read("other/out.old1.checkpoint"), checkpoint);
        fs::remove_dir_all(self.path("other")).unwrap();
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.spawn(arguments);
        let input = input.as_ref().to_vec();
        let mut stdin = child.stdin.take().unwrap();
        // The write fails if the command stops reading early, which is its right.
        std::thread::spawn(move || stdin.write_all(&input));
        Ran::from(child)
    }
}

/// A command that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[track_caller]
pub fn number(json: &Value) -> f64 {
    json.as_f64().unwrap_or_else(|| panic!("{json} is no number"))
}

/// Whether an estimate's interval holds a value.
pub fn holds(estimate: &Value, value: f64) -> bool {
    (number(&estimate["low"])..=number(&estimate["high"])).contains(&value)
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Child> for Ran {
    fn from(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, code: i32, phrases: &[&str]) -> String {
        assert_eq!(self.code, Some(code), "{self:?}");
        has(&self.stderr, phrases);
        self.stdout
    }
}

#[track_caller]
pub fn has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        // A paragraph may be wrapped anywhere.
        assert!(
            text.contains(phrase) || text.replace('\n', " ").contains(phrase),
            "no {phrase:?} in:\n{text}"
        );
    }
}

/// The last command that a report prints.
#[track_caller]
pub fn next_step(report: &str) -> &str {
    let mut commands = report.lines().filter_map(|line| line.strip_prefix("  "));
    commands
        .rfind(|line| ["blockout ", "cp ", "mkdir "].iter().any(|it| line.starts_with(it)))
        .expect(report)
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
