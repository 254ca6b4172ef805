//! As much of HTTP as the board needs: one request on each connection.
//!
//! The small server libraries either stop answering once some connections lie idle, or refuse the
//! cookies that other local programs leave. So only the parsing is a library's.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::time::Duration;

pub const MAX_BODY_KIB: u64 = 1024;
const MAX_HEAD_BYTES: u64 = 256 << 10;
const MAX_HEADERS: usize = 128;
/// With more connections than this whose request has not come, the oldest is closed.
const MAX_WAITING: usize = 64;
const PATIENCE: Duration = Duration::from_secs(30);
const COMMON_HEADERS: &str = "cache-control: no-store\r\nconnection: close\r\n\
    referrer-policy: same-origin\r\nx-content-type-options: nosniff\r\nx-frame-options: DENY\r\n";

pub struct Request {
    pub method: String,
    pub path: String,
    /// Their names are in lower case.
    headers: Vec<(String, String)>,
    /// `None` if it is too long.
    pub body: Option<Vec<u8>>,
}

pub struct Response {
    /// Such as `200 OK`.
    pub status: &'static str,
    pub content_type: &'static str,
    pub body: String,
}

impl Request {
    pub fn headers(&self, name: &str) -> Vec<&str> {
        let named = self.headers.iter().filter(|(own, _)| own == name);
        named.map(|(_, value)| value.as_str()).collect()
    }
}

/// Answers each connection on a thread of its own, for ever.
pub fn listen(
    listener: TcpListener,
    respond: impl Fn(&Request) -> Response + Send + Sync + 'static,
) {
    let respond = Arc::new(respond);
    // A thread holds its entry alive for just as long as it waits for the request.
    let mut waiting = VecDeque::<Weak<TcpStream>>::new();
    for stream in listener.incoming().flatten() {
        let Ok(reading) = stream.try_clone().map(Arc::new) else { continue };
        waiting.retain(|entry| entry.strong_count() > 0);
        waiting.push_back(Arc::downgrade(&reading));
        if waiting.len() > MAX_WAITING {
            if let Some(oldest) = waiting.pop_front().and_then(|entry| entry.upgrade()) {
                let _ = oldest.shutdown(Shutdown::Both);
            }
        }
        let respond = respond.clone();
        // A client that goes away, or speaks no HTTP, is no news to the user.
        let _ = std::thread::Builder::new().spawn(move || -> io::Result<()> {
            stream.set_read_timeout(Some(PATIENCE))?;
            stream.set_write_timeout(Some(PATIENCE))?;
            let request = read_request(&reading)?;
            drop(reading);
            write_response(&stream, &respond(&request))
        });
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream).take(MAX_HEAD_BYTES);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head)? > 0 {}
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    if parsed.parse(&head).map_err(io::Error::other)?.is_partial() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let mut request = Request {
        method: parsed.method.unwrap_or_default().into(),
        path: parsed.path.unwrap_or_default().into(),
        headers: Vec::new(),
        body: None,
    };
    for header in parsed.headers {
        let value = String::from_utf8_lossy(header.value).into_owned();
        request.headers.push((header.name.to_ascii_lowercase(), value));
    }
    let length = request.headers("content-length").first().map_or(Ok(0), |text| text.parse());
    reader.set_limit(length.map_err(io::Error::other)?);
    if reader.limit() > MAX_BODY_KIB << 10 {
        // Unless all of it is read, the client sees a broken connection instead of the refusal.
        io::copy(&mut reader, &mut io::sink())?;
    } else {
        reader.read_to_end(request.body.insert(Vec::new()))?;
    }
    Ok(request)
}

fn write_response(mut stream: &TcpStream, response: &Response) -> io::Result<()> {
    let Response { status, content_type, body } = response;
    let text = format!(
        "HTTP/1.1 {status}\r\n{COMMON_HEADERS}content-type: {content_type}; charset=utf-8\r\n\
         content-length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(text.as_bytes())
}
