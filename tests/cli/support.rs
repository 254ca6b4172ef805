//! Runs the binary in a folder of its own, and reads what it prints.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const BLOCKOUT: &str = env!("CARGO_BIN_EXE_blockout");

/// A limit on a bot's answers that no busy machine breaks.
pub const PATIENT: &str = "--timeout-ms 30000";
/// A case in which each turn's cube clears the pit's only cell.
pub const ONE_CELL: &str = "'0;1 3 1;1 1 1 #'";
/// A case that no network covers, with few moves and short games. The gate and the tuner take a
/// fraction of a second in it, where they take several seconds in a case with a network.
pub const TINY: &str = "4x1x5-classic";
/// The least work that `tune` can do. With no `--time`, its gate counts samples too.
pub const ONE_GENERATION: &str = "--generations 1 --losses 2";
/// A time in which nothing is learned and nothing is shown.
pub const NO_TIME: &str = "--time 0.001s";

/// The longest wait for something that should happen, on the busiest machine.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The most seconds that `with_enough_time` gives to a run.
const LONGEST_RUN: f64 = 64.0;

pub fn project_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A file of the repository.
pub fn project_file(name: &str) -> String {
    fs::read_to_string(project_path(name)).unwrap()
}

/// A file of `tests/samples`.
pub fn sample(name: &str) -> String {
    project_file(&format!("tests/samples/{name}"))
}

/// The same text as an editor on Windows and a careless hand might save it.
pub fn untidy(text: &str) -> String {
    let spread = text.to_uppercase().replace(' ', " \t ").replace('\n', " \r\n\r\n  ");
    format!("\u{feff}\r\n{}", spread.trim_end())
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Gives the judge a network that covers only 3x3x4-basic, and takes a third of the time.
    pub fn with_small_network(self) -> Self {
        self.write("weights/network.txt", sample("network-2.txt"));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Copies the files of one of the repository's folders to `target`.
    pub fn copy_files(&self, source: &str, target: &str) {
        for entry in project_path(source).read_dir().unwrap() {
            let entry = entry.unwrap();
            if entry.path().is_file() {
                let name = format!("{target}/{}", entry.file_name().display());
                self.write(&name, fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The names in a folder within this one, in order. `.` is this one.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in self.path(folder).read_dir().unwrap() {
            names.push(entry.unwrap().file_name().into_string().unwrap());
        }
        names.sort();
        names
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        self.read_if_there(name).expect(name)
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn read_if_there(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    /// `arguments` are split as a shell would.
    pub fn spawn(&self, arguments: &str) -> Child {
        let mut command = Command::new(BLOCKOUT);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().unwrap()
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

    /// What a command prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).json()
    }

    /// The figures of the first case of `arena` or `risk`.
    #[track_caller]
    pub fn first_case(&self, arguments: &str) -> Value {
        self.json(arguments)["cases"][0].take()
    }

    /// A line as it would be pasted into a shell, with `blockout` on the PATH.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Ran {
        let script = format!("blockout() {{ '{BLOCKOUT}' \"$@\"; }}\n{line}");
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(&self.0);
        Ran::from(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }
}

/// Runs of `tune` and `train`.
impl Folder {
    /// A run's candidate, whether or not its output took it.
    #[track_caller]
    pub fn result(&self, output: &str) -> String {
        match self.read_if_there(&format!("{output}.last")) {
            Some(candidate) => candidate,
            None => self.read(output),
        }
    }

    /// What a run learns. It is ended once its candidate is on disk, which saves the gate's time.
    #[track_caller]
    pub fn learn(&self, arguments: &str, output: &str) -> String {
        let last = format!("{output}.last");
        assert!(!self.has(&last) && !self.has(output), "{output} holds an earlier result");
        let mut run = self.spawn(&format!("{arguments} -o {output}"));
        wait_until(|| self.has(&last) || run.try_wait().unwrap().is_some());
        run.kill().unwrap();
        let ran = Ran::from(run);
        assert!(self.has(&last) || self.has(output), "{ran:?}");
        self.result(output)
    }

    /// Starts a run, and returns once it has a checkpoint.
    #[track_caller]
    pub fn start_learning(&self, arguments: &str, output: &str) -> Running {
        let mut run = self.spawn(&format!("{arguments} -o {output}"));
        let checkpoint = format!("{output}.checkpoint");
        wait_until(|| self.has(&checkpoint) || run.try_wait().unwrap().is_some());
        assert!(self.has(&checkpoint), "{:?}", Ran::from(run));
        Running(run)
    }

    /// Leaves the checkpoint of a run that was killed after its first step.
    #[track_caller]
    pub fn kill_while_learning(&self, arguments: &str, output: &str) {
        drop(self.start_learning(arguments, output));
    }

    /// Asserts that a run sets the output's checkpoint aside, whole. It runs on a copy.
    #[track_caller]
    pub fn starts_afresh(&self, arguments: &str, output: &str, reason: &str) {
        let checkpoint = self.read(&format!("{output}.checkpoint"));
        self.write("other/out.checkpoint", &checkpoint);
        let ran = self.run(&format!("{arguments} {NO_TIME} -o other/out"));
        has(&ran.stderr, &["Starting afresh", reason]);
        assert_eq!(self.read("other/out.old1.checkpoint"), checkpoint);
        fs::remove_dir_all(self.path("other")).unwrap();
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

/// Sends the signal of Ctrl-C.
#[cfg(unix)]
pub fn interrupt(child: &Child) {
    use rustix::process::{kill_process, Pid, Signal};
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}

/// A command that has ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Child> for Ran {
    fn from(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    /// Asserts success, and returns stdout.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts the exit code and some phrases on stderr, and returns stdout.
    #[track_caller]
    pub fn fails(self, code: i32, phrases: &[&str]) -> String {
        assert_eq!(self.code, Some(code), "{self:?}");
        has(&self.stderr, phrases);
        self.stdout
    }
}

#[track_caller]
pub fn number(json: &Value) -> f64 {
    json.as_f64().unwrap_or_else(|| panic!("{json} is no number"))
}

#[track_caller]
pub fn string(json: &Value) -> &str {
    json.as_str().unwrap_or_else(|| panic!("{json} is no string"))
}

#[track_caller]
pub fn array(json: &Value) -> &[Value] {
    json.as_array().unwrap_or_else(|| panic!("{json} is no array"))
}

/// The value of one key in each object of an array.
#[track_caller]
pub fn column(rows: &Value, key: &str) -> Vec<Value> {
    array(rows).iter().map(|row| row[key].clone()).collect()
}

/// Whether an estimate's interval holds a value.
pub fn holds(estimate: &Value, value: f64) -> bool {
    (number(&estimate["low"])..=number(&estimate["high"])).contains(&value)
}

/// Whether a text has a phrase. A paragraph may be wrapped anywhere.
pub fn says(text: &str, phrase: &str) -> bool {
    text.contains(phrase) || text.replace('\n', " ").contains(phrase)
}

/// Asserts that a text has all the phrases.
#[track_caller]
pub fn has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(says(text, phrase), "no {phrase:?} in:\n{text}");
    }
}

/// The last command that a report prints.
#[track_caller]
pub fn next_step(report: &str) -> &str {
    let programs = ["  blockout ", "  cp ", "  mkdir "];
    let is_command = |line: &&str| programs.iter().any(|program| line.starts_with(program));
    report.lines().rfind(is_command).expect(report).trim_start()
}

#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < LONGEST_WAIT, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// For a command that goes only by the clock. It is run with twice the seconds each time, until it
/// has done enough, so a fast machine wastes little and a busy one does not fail. The last result
/// is returned even if it is not enough, for the caller's assertions to show.
pub fn with_enough_time<T>(
    first_seconds: f64,
    mut run: impl FnMut(f64) -> T,
    is_enough: impl Fn(&T) -> bool,
) -> T {
    let mut seconds = first_seconds;
    loop {
        let result = run(seconds);
        if is_enough(&result) || seconds >= LONGEST_RUN {
            return result;
        }
        seconds *= 2.0;
    }
}
