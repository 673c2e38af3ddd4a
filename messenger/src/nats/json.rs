//! Payloads: a message as JSON, and back.

use std::panic;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{lossless, unit};

/// As deep as serde_json reads. It skips unknown fields at any depth, so the limit is checked here too.
const DEEPEST: usize = 127;

/// How much of an error's text is kept. It may quote the payload, which a peer wrote.
const LONGEST_REASON: usize = 300;

/// Writes `message` into an empty `payload`, unless a reader would not get the same value back.
pub(super) fn write<M: Serialize>(message: &M, payload: &mut Vec<u8>) -> Result<(), String> {
    let unwritable = |error| format!("it cannot be written as JSON: {error}");
    serde_json::to_writer(&mut *payload, message).map_err(unwritable)?;
    // Whatever JSON loses turns into `null`, so most messages need no second look.
    if payload.windows(4).any(|word| word == b"null") {
        lossless::check(message).map_err(unwritable)?;
    }
    check_depth(payload)
}

/// Reads a payload from a peer. No bytes make it panic, whatever the type's own `Deserialize` does with them.
pub(super) fn read<M: DeserializeOwned>(payload: &[u8]) -> Result<M, String> {
    check_depth(payload)?;
    let read = || serde_json::from_slice(payload).or_else(|error| unit::read_reshaped(payload).ok_or(error));
    match panic::catch_unwind(read) {
        Ok(Ok(message)) => Ok(message),
        Ok(Err(error)) => Err(format!("its payload is malformed: {}", one_short_line(&error.to_string()))),
        Err(_) => Err("its payload made the message's `Deserialize` panic".to_owned()),
    }
}

fn check_depth(json: &[u8]) -> Result<(), String> {
    if json.len() <= DEEPEST {
        return Ok(());
    }
    let (mut bytes, mut depth, mut in_string) = (json.iter(), 0_usize, false);
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == DEEPEST => {
                return Err(format!("its payload is nested more than {DEEPEST} deep"));
            }
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// Makes text that a peer has had a hand in fit for a log.
fn one_short_line(text: &str) -> String {
    let (mut line, mut rest) = (String::new(), text.chars());
    for character in rest.by_ref().take(LONGEST_REASON) {
        if character.is_control() { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line.extend(rest.next().map(|_| '…'));
    line
}
