//! Who may ask, and what each address gives.

use std::io;

use super::http::{BAD_REQUEST, Request, Response};
use crate::mailbox::Asker;

const FILES: [(&str, &str, &str); 7] = [
    ("", "text/html", include_str!("../page/index.html")),
    ("style.css", "text/css", include_str!("../page/style.css")),
    ("main.js", "text/javascript", include_str!("../page/main.js")),
    ("dom.js", "text/javascript", include_str!("../page/dom.js")),
    ("forms.js", "text/javascript", include_str!("../page/forms.js")),
    ("log.js", "text/javascript", include_str!("../page/log.js")),
    ("panels.js", "text/javascript", include_str!("../page/panels.js")),
];

pub(super) struct Site {
    port: u16,
    token: String,
    asker: Asker,
}

impl Site {
    pub(super) fn new(port: u16, asker: Asker) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(format!("no random token: {error}")))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)), asker })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub(super) fn respond(&self, request: &Request) -> Response {
        let name = match self.admit(request) {
            Ok(name) => name,
            Err(why) => return Response::refusal("403 Forbidden", why),
        };
        match (request.method.as_str(), FILES.iter().find(|file| file.0 == name)) {
            ("POST", _) if name == "command" => self.command(&request.body),
            ("GET", Some(&(_, media_type, text))) => Response { status: "200 OK", media_type, body: text.into() },
            _ => Response::refusal("404 Not Found", "There is nothing here for that method."),
        }
    }

    /// Gives the part of the path after the token.
    fn admit<'r>(&self, request: &'r Request) -> Result<&'r str, &'static str> {
        // Another site can point a name of its own at 127.0.0.1, but cannot make the browser send these.
        let is_ours = |host: &&str| ["127.0.0.1", "localhost"].iter().any(|it| *host == format!("{it}:{}", self.port));
        let host = request.host.as_deref().filter(is_ours).ok_or("The `Host` is not this inspector's.")?;
        if request.origin.as_ref().is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err("The `Origin` is not this inspector's.");
        }
        match request.path.strip_prefix('/').and_then(|path| path.split_once('/')) {
            Some((token, name)) if self.is_token(token) => Ok(name),
            _ => Err("The token is wrong. Open the whole URL that the game printed, with its last slash."),
        }
    }

    /// It looks at every byte, so that its time does not tell how many were right.
    fn is_token(&self, text: &str) -> bool {
        let differences =
            text.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
        text.len() == self.token.len() && differences == 0
    }

    fn command(&self, body: &[u8]) -> Response {
        match serde_json::from_slice(body).map(|command| self.asker.ask(command)) {
            Ok(Some(Ok(finish))) => {
                Response { status: "200 OK", media_type: "application/json", body: finish().to_string().into() }
            }
            Ok(Some(Err(why))) => Response::refusal("409 Conflict", why),
            Ok(None) => Response::refusal("503 Service Unavailable", "The game is not calling `Inspector::frame`."),
            Err(error) => Response::refusal(BAD_REQUEST, format!("That is no command: {error}.")),
        }
    }
}
