//! As much HTTP as one page on loopback needs, with a bound on everything.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// Connections at once. A browser opens six a tab.
const MOST_CONNECTIONS: usize = 64;
/// Bytes of a request's head, which holds the cookies of everything else on localhost too.
const LARGEST_HEAD: u64 = 64 << 10;
/// Room for a road of the most points, as it was and as it is to be.
const LARGEST_BODY: usize = 1 << 20;
/// How long a connection may be silent.
const PATIENCE: Duration = Duration::from_secs(30);
/// The page may load only from this server, and no other page may frame it or read its answers.
const POLICY: &str = "Content-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\nCache-Control: no-store";

pub(crate) struct Request {
    /// `GET` stands for `HEAD` too.
    pub method: String,
    pub path: String,
    query: String,
    pub body: Vec<u8>,
}

pub(crate) struct Response {
    status: u16,
    kind: &'static str,
    /// Further header lines, each with its end.
    headers: String,
    body: Vec<u8>,
}

/// How a client wants its answer sent (RFC 9112, section 9.3, and RFC 9110, section 9.3.2).
#[derive(Clone, Copy, Default)]
struct Manner {
    /// Whether it gets the head alone.
    head_only: bool,
    /// Whether the connection stays open for another request.
    persistent: bool,
}

impl Request {
    /// A value of the query, as it was sent.
    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// A finite number of the query. Of all escapes, a number can only need that of `+`.
    pub(crate) fn number(&self, name: &str) -> Result<f64, Response> {
        let value = self.value(name);
        let number = value.and_then(|value| value.replace("%2B", "+").parse().ok()).filter(|it: &f64| it.is_finite());
        number.ok_or_else(|| Response::refusal(400, format!("`{name}` must be a finite number")))
    }
}

impl Response {
    pub(crate) fn new(kind: &'static str, body: impl Into<Vec<u8>>) -> Response {
        Response { status: 200, kind, headers: String::new(), body: body.into() }
    }

    pub(crate) fn refusal(status: u16, why: impl ToString) -> Response {
        Response { status, ..Response::new("text/plain; charset=utf-8", why.to_string()) }
    }

    /// Adds a header, whose value is ours and on one line.
    pub(crate) fn with(self, name: &str, value: impl Display) -> Response {
        Response { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    fn send(&self, mut stream: &TcpStream, manner: Manner) -> io::Result<()> {
        let Response { status, kind, headers, body } = self;
        let (reason, length) = (if *status == 200 { "OK" } else { "Refused" }, body.len());
        let close = if manner.persistent { "" } else { "Connection: close\r\n" };
        let head = format!(
            "HTTP/1.1 {status} {reason}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\
             {close}{headers}{POLICY}\r\n\r\n"
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(if manner.head_only { &[] } else { body })
    }
}

type Answer<'a> = &'a (dyn Fn(&Request) -> Result<Response, Response> + Sync);

pub(crate) fn serve(listener: &TcpListener, answer: Answer) -> io::Result<()> {
    let (port, open) = (listener.local_addr()?.port(), &AtomicUsize::new(0));
    thread::scope(|scope| {
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                // Out of file handles, most likely: give some time to be freed.
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let seat = Seat::take(open);
            if open.load(Ordering::Relaxed) > MOST_CONNECTIONS {
                let _ =
                    Response::refusal(503, "too many connections; close some tabs").send(&stream, Manner::default());
                continue;
            }
            // A connection that fails, or gets no thread, ends. The others go on.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                let _seat = seat;
                converse(&stream, port, answer).ok()
            });
        }
    });
    Ok(())
}

/// Counts one open connection for as long as it lives.
struct Seat<'a>(&'a AtomicUsize);

impl Seat<'_> {
    fn take(open: &AtomicUsize) -> Seat<'_> {
        open.fetch_add(1, Ordering::Relaxed);
        Seat(open)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

fn converse(stream: &TcpStream, port: u16, answer: Answer) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let mut manner = Manner::default();
        let response = read(&mut reader, port, &mut manner)?.and_then(|request| {
            let bug = |_| Err(Response::refusal(500, "seamkit panicked; RUST_BACKTRACE=full shows how it came about"));
            catch_unwind(AssertUnwindSafe(|| answer(&request))).unwrap_or_else(bug)
        });
        manner.persistent &= response.is_ok();
        response.unwrap_or_else(|refusal| refusal).send(stream, manner)?;
        if !manner.persistent {
            // To close with bytes unread would reset the connection, and lose the answer.
            stream.shutdown(Shutdown::Write)?;
            return io::copy(&mut reader.take(16 * LARGEST_HEAD), &mut io::sink()).map(drop);
        }
    }
}

/// The next request, or its refusal. It notes the `manner` of the answer as far as it can be told.
fn read(reader: &mut impl BufRead, port: u16, manner: &mut Manner) -> io::Result<Result<Request, Response>> {
    let (mut head, mut limited) = (Vec::new(), reader.take(LARGEST_HEAD));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        let read = limited.read_until(b'\n', &mut head)?;
        manner.head_only = head.starts_with(b"HEAD ");
        if read == 0 {
            let long = limited.limit() == 0;
            return if long {
                Ok(Err(Response::refusal(431, "the head is too long")))
            } else {
                Err(io::ErrorKind::UnexpectedEof.into())
            };
        }
    }
    let (mut request, length) = match admit(&head, port, manner) {
        Ok(admitted) => admitted,
        Err(refusal) => return Ok(Err(refusal)),
    };
    request.body.resize(length, 0);
    reader.read_exact(&mut request.body)?;
    Ok(Ok(request))
}

/// A request without its body, and that body's length, if it comes from this server's own page or from no page.
fn admit(head: &[u8], port: u16, manner: &mut Manner) -> Result<(Request, usize), Response> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut parsed = httparse::Request::new(&mut headers);
    let (Ok(httparse::Status::Complete(_)), Some(method), Some(target)) =
        (parsed.parse(head), parsed.method, parsed.path)
    else {
        return Err(Response::refusal(400, "this is not an HTTP request"));
    };
    let all = |name: &str| -> Vec<String> {
        let named = parsed.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase()).collect()
    };
    let is_old = parsed.version == Some(0);
    let closes = all("connection").iter().flat_map(|list| list.split(',')).any(|option| option.trim() == "close");
    *manner = Manner { head_only: method == "HEAD", persistent: !is_old && !closes };
    // Another site can point a name of its own at this address, and then only the Host gives it away.
    let is_ours = |host: &str| {
        let (name, given) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && given == port.to_string()
    };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let own_site = |site: &String| matches!(site.as_str(), "same-origin" | "none") || path == "/";
    let own_host = match &all("host")[..] {
        [host] => is_ours(host),
        // HTTP/1.0 needs no Host, and no browser speaks it.
        hosts => hosts.is_empty() && is_old,
    };
    let trusted = own_host
        && all("origin").iter().all(|origin| origin.strip_prefix("http://").is_some_and(is_ours))
        && all("sec-fetch-site").iter().all(own_site);
    if !trusted {
        return Err(Response::refusal(403, format!("only the page at http://127.0.0.1:{port}/ is answered")));
    }
    let length = match &all("content-length")[..] {
        [] => Some(0),
        [length] => length.parse().ok(),
        _ => None,
    };
    let length = length.filter(|&length| length <= LARGEST_BODY && all("transfer-encoding").is_empty());
    let length = length
        .ok_or_else(|| Response::refusal(413, format!("a body needs a length of at most {LARGEST_BODY} bytes")))?;
    let method = if manner.head_only { "GET" } else { method };
    Ok((Request { method: method.into(), path: path.into(), query: query.into(), body: Vec::new() }, length))
}
