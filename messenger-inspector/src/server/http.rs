//! One request and one response on a connection, each bounded in size and in time.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const LONGEST_HEAD: usize = 32 * 1024;
const LONGEST_BODY: usize = 64 * 1024;
const MOST_HEADERS: usize = 64;
/// For the whole of a request, and again for the whole of a response.
const PATIENCE: Duration = Duration::from_secs(5);

/// The page loads only its own files, runs no inline script and cannot be framed.
const POLICY: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    X-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    Cache-Control: no-store\r\nConnection: close\r\n";

pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    pub(super) host: Option<String>,
    pub(super) origin: Option<String>,
    pub(super) body: Vec<u8>,
}

pub(super) struct Response {
    pub(super) status: &'static str,
    pub(super) media_type: &'static str,
    pub(super) body: Cow<'static, str>,
}

impl Response {
    pub(super) fn refusal(status: &'static str, why: impl Into<Cow<'static, str>>) -> Self {
        Self { status, media_type: "text/plain", body: why.into() }
    }
}

pub(super) const BAD_REQUEST: &str = "400 Bad Request";

pub(super) fn serve(stream: TcpStream, respond: impl FnOnce(&Request) -> Response) {
    let Response { status, media_type, body } = match read(&mut Timed::new(&stream, PATIENCE)) {
        Ok(Ok(request)) => respond(&request),
        Ok(Err(refusal)) => refusal,
        // Browsers open spare connections, and would take a response on one for that of a later request.
        Err(_) => return,
    };
    let length = body.len();
    let text = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {length}\r\n{POLICY}\r\n{body}"
    );
    if Timed::new(&stream, PATIENCE).write_all(text.as_bytes()).and_then(|()| stream.shutdown(Shutdown::Write)).is_ok()
    {
        // Closing with input unread resets the connection, and the client would lose the refusal.
        io::copy(&mut Timed::new(&stream, Duration::from_millis(500)), &mut io::sink()).ok();
    }
}

fn read(stream: &mut impl Read) -> io::Result<Result<Request, Response>> {
    let (mut buffer, mut filled) = (vec![0; LONGEST_HEAD], 0);
    loop {
        match stream.read(&mut buffer[filled..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let refusal = match head.parse(&buffer[..filled]) {
            Ok(httparse::Status::Complete(end)) => match interpret(&head) {
                Ok(mut request) => {
                    return buffer[end..filled].chain(stream).read_exact(&mut request.body).map(|()| Ok(request));
                }
                Err(refusal) => refusal,
            },
            Ok(httparse::Status::Partial) if filled < LONGEST_HEAD => continue,
            Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => Response::refusal(
                "431 Request Header Fields Too Large",
                format!("A request may have {MOST_HEADERS} headers, in {LONGEST_HEAD} bytes."),
            ),
            Err(error) => Response::refusal(BAD_REQUEST, format!("That is not HTTP: {error}.")),
        };
        return Ok(Err(refusal));
    }
}

/// The body has its length, and is yet to be read.
fn interpret(head: &httparse::Request<'_, '_>) -> Result<Request, Response> {
    let header = |name: &str| {
        let mut all = head.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        match (all.next(), all.next()) {
            (first, None) => Ok(first.map(|header| String::from_utf8_lossy(header.value).into_owned())),
            _ => Err(Response::refusal(BAD_REQUEST, format!("`{name}` is given twice."))),
        }
    };
    if header("Transfer-Encoding")?.is_some() {
        return Err(Response::refusal("411 Length Required", "A body needs a `Content-Length`."));
    }
    let length = header("Content-Length")?.map_or(Ok(0), |length| length.parse());
    let length: usize = length.map_err(|_| Response::refusal(BAD_REQUEST, "`Content-Length` is not a size."))?;
    if length > LONGEST_BODY {
        return Err(Response::refusal("413 Content Too Large", format!("A request may have {LONGEST_BODY} bytes.")));
    }
    let [method, path] = [head.method, head.path].map(|part| part.unwrap_or_default().to_owned());
    Ok(Request { method, path, host: header("Host")?, origin: header("Origin")?, body: vec![0; length] })
}

/// A stream with one deadline for all its reads and writes, so that a trickle cannot keep it open.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> Timed<'a> {
    fn new(stream: &'a TcpStream, patience: Duration) -> Self {
        Self { stream, deadline: Instant::now() + patience }
    }

    fn left(&self) -> io::Result<Duration> {
        self.deadline.checked_duration_since(Instant::now()).ok_or_else(|| io::ErrorKind::TimedOut.into())
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(Some(self.left()?))?;
        self.stream.read(buffer)
    }
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.set_write_timeout(Some(self.left()?))?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
