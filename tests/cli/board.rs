//! Whom the board's server lets in, and what it takes from them. `tests/browser` plays on it.

use crate::support::*;
use serde_json::{json, Value};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

struct Server {
    process: Running,
    host: String,
    path: String,
}

impl Server {
    fn start(folder: &Folder, flags: &str) -> Self {
        Self::of(folder, &format!("board --no-open --port 0 {flags}"))
    }

    fn of(folder: &Folder, command: &str) -> Self {
        let mut process = Running(folder.spawn(command));
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        let (host, path) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { process, host: host.into(), path: format!("/{path}") }
    }

    fn send(&self, path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("POST {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn ask(&self, body: impl ToString) -> String {
        response(self.send(&self.path, &format!("Host: {}", self.host), &body.to_string()))
    }

    /// Ends it, and returns what it wrote to stderr.
    fn stderr(mut self) -> String {
        let stderr = self.process.0.stderr.take().unwrap();
        drop(self);
        std::io::read_to_string(stderr).unwrap()
    }
}

fn response(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

fn line(answers: &[&str]) -> Value {
    let deal = json!({"case": "1", "pit": null, "turns_before": 0, "blocks": [], "length": 200});
    json!({"deal": deal, "answers": answers})
}

fn advice(values: Value) -> Value {
    json!({"ask": "advice", "who": "bot", "line": line(&[]), "values": values})
}

#[test]
fn only_the_page_with_the_token_gets_in_from_any_forwarded_port() {
    let server = Server::start(&Folder::new(), "");
    let Server { host, path, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && path.len() > 32);
    let question = json!({"ask": "position", "line": line(&[])}).to_string();
    for (path, headers, status) in [
        (&path[..], format!("Host: {host}\r\nOrigin: http://{host}"), "200"),
        (path, "Host: localhost:9000\r\nOrigin: http://localhost:9000".into(), "200"),
        (path, "Host: [::1]:9000".into(), "200"),
        (path.trim_end_matches('/'), format!("Host: {host}"), "200"),
        (path, format!("Host: {host}\r\nCookie: a={}", "b".repeat(20_000)), "200"),
        ("/", format!("Host: {host}"), "403"),
        (&format!("/{}/", "0".repeat(32)), format!("Host: {host}"), "403"),
        (path, "Host: board.example".into(), "403"),
        (path, "Host: localhost.board.example:80".into(), "403"),
        (path, format!("Host: {host}\r\nOrigin: http://board.example"), "403"),
        (path, format!("Host: {host}\r\nOrigin: http://127.0.0.1:9000"), "403"),
        (path, format!("Host: {host}\r\nOrigin: null"), "403"),
    ] {
        let text = response(server.send(path, &headers, &question));
        assert!(text.starts_with(&format!("HTTP/1.1 {status}")), "{headers}: {text}");
    }
    let port = host.rsplit(':').next().unwrap();
    Folder::new().run(&format!("board --no-open --port {port}")).fails(2, &["cannot listen"]);
}

#[test]
fn idle_and_dropped_connections_neither_starve_it_nor_are_reported() {
    let server = Server::start(&Folder::new(), "");
    let connect = || TcpStream::connect(&server.host).unwrap();
    let _idle: Vec<TcpStream> = (0..200).map(|_| connect()).collect();
    connect().write_all(b"POST / HTTP/1.1\r\nHo").unwrap();
    has(&server.ask(json!({"ask": "hint", "line": line(&[])})), &["HTTP/1.1 200"]);
    assert_eq!(server.stderr(), "Open that address in a browser.\nCtrl-C closes the board.\n");
}

#[test]
fn it_says_so_when_the_usual_port_is_taken() {
    let folder = Folder::new();
    let first = Server::of(&folder, "board --no-open");
    let second = Server::of(&folder, "board --no-open");
    assert_ne!(first.host, second.host);
    has(&second.stderr(), &["Port 4466 is taken"]);
}

#[cfg(unix)]
#[test]
fn bad_questions_get_their_cause_and_no_word_reaches_a_shell() {
    let folder = Folder::new();
    folder.write("params", "x = 0\nway = up\nblockout_range_way = up,down");
    let server = Server::start(&folder, "--bot 'echo 0 {x} 0' --params params");
    let set_up =
        |pit: &str, block| json!({"ask": "set-up", "case": "1", "pit": pit, "block": block});
    for (question, cause) in [
        (advice(json!({"x": "1; touch made"})), "expected a number"),
        (advice(json!({"way": "$(touch made)"})), "is not one of"),
        (advice(json!({"PATH": "1"})), "unknown parameter"),
        (json!({"ask": "new-game", "case": "params", "length": 200}), "expected 1 to 15"),
        (json!({"ask": "new-game", "case": "1", "length": 0}), "has 1 to 20000 blocks"),
        (json!({"ask": "position", "line": line(&["9 9 9", "0 0 0"])}), "the game is over"),
        (json!({"ask": "hint", "line": line(&["9 9 9"])}), "the game is over"),
        (set_up("1 1 1 .", 0), "another size"),
        (set_up(&format!("3 8 3 {}", ".".repeat(72)), 3), "no such block"),
        (json!({"ask": "run"}), "unknown variant"),
    ] {
        has(&server.ask(question), &["HTTP/1.1 400", cause]);
    }
    has(&server.ask(" ".repeat(1_100_000)), &["HTTP/1.1 413", "1024 KiB"]);
    has(&server.ask(advice(json!({"x": "1"}))), &["\"answer\":\"0 1 0\""]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_no_bot_running() {
    let folder = Folder::new();
    let mut server = Server::start(
        &folder,
        "--bot 'echo $$ > new; mv new pid; exec sleep 600' --timeout-ms 600000",
    );
    let question = advice(json!({}));
    let _waiting =
        server.send(&server.path, &format!("Host: {}", server.host), &question.to_string());
    wait_until(|| folder.has("pid"));
    folder.shell(&format!("kill -INT {}", server.process.0.id())).ok();
    assert!(server.process.0.wait().unwrap().success());
    assert!(!std::path::Path::new("/proc").join(folder.read("pid").trim()).exists());
}
