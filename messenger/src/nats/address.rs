//! Reading the servers' URLs. The client quotes them in its errors, so it is given only scheme, host and port.

use async_nats::ServerAddr;

use super::error::BridgeError;

pub(super) fn parse_all(urls: &str) -> Result<Vec<ServerAddr>, BridgeError> {
    // This comes first, as a password that holds `,` `/` `?` or `#` makes the text before it look like a host.
    let servers = if urls.contains('@') {
        Err("it holds credentials; give them with `user_and_password` or `token`".to_owned())
    } else {
        urls.split(',').map(|url| parse(url.trim())).collect()
    };
    servers.map_err(|reason| BridgeError::Url { reason })
}

fn parse(url: &str) -> Result<ServerAddr, String> {
    match url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase()).as_deref() {
        None | Some("nats" | "tls") => {}
        Some("ws" | "wss") => return Err("a bridge does not use WebSockets".to_owned()),
        Some(_) => return Err("it has an invalid scheme; write `nats://` or `tls://`".to_owned()),
    }
    let server = url.parse::<ServerAddr>().map_err(|error| error.to_string())?;
    if server.host().is_empty() {
        return Err("it names no host".to_owned());
    }
    let mut url = server.into_inner();
    url.set_path("");
    url.set_query(None);
    url.set_fragment(None);
    ServerAddr::from_url(url).map_err(|error| error.to_string())
}
