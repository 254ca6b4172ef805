//! Where the board listens, and whom it lets in.
//!
//! Other users of the machine lack the token in the address. A web page from elsewhere lacks it too,
//! and is also known by its `Origin`, or after DNS rebinding by its `Host`.

use super::api::Api;
use super::http::{self, Request, Response, MAX_BODY_KIB};
use super::setup::Board;
use crate::lab::common::monitor::Monitor;
use anyhow::{Context, Result};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

/// A browser keeps the games of each port apart, so the board is always on this one if it can be.
pub const USUAL_PORT: u16 = 4466;
/// How many ports after that one are tried, before any will do.
const SPARE_PORTS: u16 = 9;
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Tells its address once it listens, and serves until the monitor stops it.
pub fn serve(
    board: Board,
    wanted_port: Option<u16>,
    announce: impl Fn(&str) -> Result<()>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let listener = bind(wanted_port)?;
    let address = listener.local_addr()?;
    let mut port_notice = None;
    if wanted_port.is_none() && address.port() != USUAL_PORT {
        let notice = format!(
            "Port {USUAL_PORT} is taken, so this board is on {}. The games that the browser keeps \
             for the usual port are not shown here.",
            address.port()
        );
        monitor.note(notice.clone());
        port_notice = Some(notice);
    }
    let api = Arc::new(Api::new(board));
    let token = format!("{:032x}", rand::random::<u128>());
    let url = format!("http://{address}/{token}/");
    let door = Door { token, port_notice, api: api.clone() };
    std::thread::spawn(move || http::listen(listener, move |request| door.respond(request)));
    announce(&url)?;
    while !monitor.should_stop() {
        std::thread::sleep(Duration::from_millis(50));
    }
    api.close();
    Ok(())
}

fn bind(wanted_port: Option<u16>) -> Result<TcpListener> {
    let listen_on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    if let Some(port) = wanted_port {
        return listen_on(port).with_context(|| format!("cannot listen on port {port}"));
    }
    let mut ports = (USUAL_PORT..=USUAL_PORT + SPARE_PORTS).chain([0]);
    ports.find_map(|port| listen_on(port).ok()).context("cannot listen on any port")
}

struct Door {
    token: String,
    port_notice: Option<String>,
    api: Arc<Api>,
}

impl Door {
    fn respond(&self, request: &Request) -> Response {
        if !is_from_this_machine(request) {
            let cause = "The board answers only its own page, at 127.0.0.1 or localhost.";
            return refusal("403 Forbidden", cause);
        }
        if !self.has_token(request) {
            let cause = "Open the whole address that `blockout board` printed. It is another one \
                         after each start, and your games will be there.";
            return refusal("403 Forbidden", cause);
        }
        let ok = |content_type, body| Response { status: "200 OK", content_type, body };
        match (request.method.as_str(), &request.body) {
            ("GET", _) => ok("text/html", self.api.page(self.port_notice.as_deref())),
            ("POST", Some(body)) => match self.answer(body) {
                Ok(json) => ok("application/json", json),
                Err(error) => refusal("400 Bad Request", &format!("{error:#}")),
            },
            ("POST", None) => refusal(
                "413 Content Too Large",
                &format!("a request has at most {MAX_BODY_KIB} KiB"),
            ),
            _ => refusal("405 Method Not Allowed", "the board takes GET and POST"),
        }
    }

    fn answer(&self, body: &[u8]) -> Result<String> {
        Ok(self.api.answer(serde_json::from_slice(body)?)?.to_string())
    }

    /// It takes as long wherever the two differ, so that timing tells nothing of the token.
    fn has_token(&self, request: &Request) -> bool {
        let given = request.path.split('?').next().unwrap_or_default().trim_matches('/');
        let pairs = given.bytes().zip(self.token.bytes());
        given.len() == self.token.len() && pairs.fold(0, |all, (a, b)| all | (a ^ b)) == 0
    }
}

/// A forwarded port has another number than ours, so any will do. But a page that asks must be on
/// that same port.
fn is_from_this_machine(request: &Request) -> bool {
    let [host] = request.headers("host")[..] else { return false };
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let is_loopback = LOOPBACK_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
    let own_origin = format!("http://{host}");
    is_loopback
        && request.headers("origin").iter().all(|origin| origin.eq_ignore_ascii_case(&own_origin))
}

fn refusal(status: &'static str, cause: &str) -> Response {
    Response { status, content_type: "text/plain", body: cause.into() }
}
