//! The HTTP server, and whom it lets in.
//!
//! Other users of the machine lack the token in the address. A web page from elsewhere lacks it too,
//! and is also known by its `Origin`, or after DNS rebinding by its `Host`.

use super::api::Api;
use super::setup::Board;
use crate::lab::common::monitor::Monitor;
use anyhow::{Context, Result};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

const MAX_BODY_KIB: usize = 256;
const MAX_CONNECTIONS: usize = 128;
const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// Tells its address once it listens, and serves until the monitor stops it. Port 0 is any.
pub fn serve(
    board: Board,
    port: u16,
    announce: impl Fn(&str) -> Result<()>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let cannot_listen = || format!("cannot listen on port {port}");
    let address =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(cannot_listen)?.local_addr()?;
    let door = Door {
        port: address.port(),
        path: format!("/{:032x}/", rand::random::<u128>()),
        api: Arc::new(Api::new(board)),
    };
    let (url, api) = (format!("http://{address}{}", door.path), door.api.clone());
    let server = oxhttp::Server::new(move |request| door.respond(request));
    server
        .bind(address)
        .with_max_concurrent_connections(MAX_CONNECTIONS)
        .spawn()
        .with_context(cannot_listen)?;
    announce(&url)?;
    while !monitor.should_stop() {
        std::thread::sleep(Duration::from_millis(50));
    }
    api.close();
    Ok(())
}

struct Door {
    port: u16,
    /// With the token in it.
    path: String,
    api: Arc<Api>,
}

type Refusal = (StatusCode, String);

impl Door {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let (status, kind, text) = match self.content(request) {
            Ok((kind, text)) => (StatusCode::OK, kind, text),
            Err((status, cause)) => (status, "text/plain", cause),
        };
        let response = Response::builder()
            .status(status)
            .header("content-type", format!("{kind}; charset=utf-8"));
        let response =
            HEADERS.iter().fold(response, |response, &(name, value)| response.header(name, value));
        response.body(text.into()).expect("the headers are valid")
    }

    fn content(&self, request: &mut Request<Body>) -> Result<(&'static str, String), Refusal> {
        if !self.admits(request) {
            return Err((
                StatusCode::FORBIDDEN,
                "open the address that `blockout board` printed".into(),
            ));
        }
        match *request.method() {
            Method::GET => Ok(("text/html", self.api.page())),
            Method::POST => {
                let question = serde_json::from_slice(&read_body(request)?).map_err(bad_request)?;
                Ok((
                    "application/json",
                    self.api.answer(question).map_err(bad_request)?.to_string(),
                ))
            }
            _ => Err((StatusCode::METHOD_NOT_ALLOWED, "the board takes GET and POST".into())),
        }
    }

    fn admits(&self, request: &Request<Body>) -> bool {
        let is_own = |name: &str, scheme: &str| {
            let own =
                ["127.0.0.1", "localhost"].map(|host| format!("{scheme}{host}:{}", self.port));
            request.headers().get_all(name).iter().all(|value| own.iter().any(|it| value == it))
        };
        // It takes as long wherever the two differ, so that timing tells nothing of the token.
        let path = request.uri().path();
        let difference = path.bytes().zip(self.path.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        let has_token = path.len() == self.path.len() && difference == 0;
        has_token
            && request.headers().contains_key("host")
            && is_own("host", "")
            && is_own("origin", "http://")
    }
}

fn read_body(request: &mut Request<Body>) -> Result<Vec<u8>, Refusal> {
    let mut body = Vec::new();
    request
        .body_mut()
        .take((MAX_BODY_KIB << 10) as u64 + 1)
        .read_to_end(&mut body)
        .map_err(bad_request)?;
    if body.len() > MAX_BODY_KIB << 10 {
        return Err((
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("a request has at most {MAX_BODY_KIB} KiB"),
        ));
    }
    Ok(body)
}

fn bad_request(cause: impl std::fmt::Display) -> Refusal {
    (StatusCode::BAD_REQUEST, format!("{cause:#}"))
}
