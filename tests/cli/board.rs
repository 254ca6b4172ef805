//! Whom the board's server lets in, and what it takes from them. `tests/browser` plays on it.

use crate::support::*;
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

struct Server {
    process: Running,
    host: String,
    path: String,
}

impl Server {
    fn start(folder: &Folder, flags: &str) -> Self {
        let mut process = Running(folder.spawn(&format!("board --no-open {flags}")));
        let address =
            BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, path) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { process, host: host.into(), path: format!("/{path}") }
    }

    fn send(&self, path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        stream
    }

    fn ask(&self, body: impl ToString) -> String {
        response(self.send(&self.path, &format!("Host: {}", self.host), &body.to_string()))
    }
}

fn response(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

fn position() -> serde_json::Value {
    json!({"line": {"case": "1", "start": null, "answers": []}, "turn": 1})
}

#[test]
fn only_the_page_with_the_token_gets_in() {
    let server = Server::start(&Folder::new(), "");
    let Server { host, path, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && path.len() > 32);
    let question = json!({"ask": "input", "position": position()}).to_string();
    for (path, headers, status) in [
        (&path[..], format!("Host: {host}\r\nOrigin: http://{host}"), "200"),
        ("/", format!("Host: {host}"), "403"),
        (&format!("/{}/", "0".repeat(32)), format!("Host: {host}"), "403"),
        (path, "Host: board.example".into(), "403"),
        (path, format!("Host: {host}\r\nOrigin: http://board.example"), "403"),
        (path, format!("Host: {host}\r\nOrigin: null"), "403"),
    ] {
        let text = response(server.send(path, &headers, &question));
        assert!(text.starts_with(&format!("HTTP/1.1 {status}")), "{headers}: {text}");
    }
    let port = host.rsplit(':').next().unwrap();
    Folder::new().run(&format!("board --no-open --port {port}")).fails(2, &["cannot listen"]);
}

#[cfg(unix)]
#[test]
fn bad_questions_get_their_cause_and_no_word_reaches_a_shell() {
    let folder = Folder::new();
    folder.write("params", "x = 0\nway = up\nblockout_range_way = up,down");
    let server = Server::start(&folder, "--bot 'echo 0 {x} 0' --params params");
    let advice =
        |values| json!({"ask": "advice", "who": "bot", "position": position(), "values": values});
    let start = |pit: &str, block| json!({"ask": "set-up", "line": position()["line"], "pit": pit, "block": block});
    for (question, cause) in [
        (advice(json!({"x": "1; touch made"})), "expected a number"),
        (advice(json!({"way": "$(touch made)"})), "is not one of"),
        (advice(json!({"PATH": "1"})), "unknown parameter"),
        (json!({"ask": "new-game", "case": "params"}), "expected 1 to 15"),
        (json!({"ask": "input", "position": {"line": null, "turn": 1}}), "no replay is open"),
        (
            json!({"ask": "show", "line": {"case": "1", "start": null, "answers": ["9 9 9", "0 0 0"]}}),
            "the game is over",
        ),
        (start("1 1 1 .", 0), "another size"),
        (start(&format!("3 8 3 {}", ".".repeat(72)), 3), "no such block"),
        (json!({"ask": "run"}), "unknown variant"),
    ] {
        has(&server.ask(question), &["HTTP/1.1 400", cause]);
    }
    has(&server.ask(" ".repeat(300_000)), &["HTTP/1.1 413", "256 KiB"]);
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
    let question = json!({"ask": "advice", "who": "bot", "position": position(), "values": {}});
    let _waiting =
        server.send(&server.path, &format!("Host: {}", server.host), &question.to_string());
    wait_until(|| folder.has("pid"));
    folder.shell(&format!("kill -INT {}", server.process.0.id())).ok();
    assert!(server.process.0.wait().unwrap().success());
    assert!(!std::path::Path::new("/proc").join(folder.read("pid").trim()).exists());
}
