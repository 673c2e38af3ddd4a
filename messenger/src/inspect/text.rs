//! Keeping users' text short, and on one line.

use std::fmt::{self, Write};

/// Stands for what has been left out.
pub(super) const ELLIPSIS: char = '…';

/// Formats no more than `room` bytes of `text`, however much there is, and marks a cut.
pub(super) fn clipped(text: fmt::Arguments<'_>, room: usize) -> String {
    let mut clip = Clip { text: String::new(), room, is_cut: false };
    if clip.write_fmt(text).is_err() || clip.is_cut {
        clip.text.push(ELLIPSIS);
    }
    clip.text
}

struct Clip {
    text: String,
    room: usize,
    is_cut: bool,
}

impl Write for Clip {
    /// Fails once it is full, which ends the formatting.
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if !self.is_cut {
            let end = (0..=self.room.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
            self.text.push_str(&text[..end]);
            self.room -= end;
            self.is_cut = end < text.len();
        }
        if self.is_cut { Err(fmt::Error) } else { Ok(()) }
    }
}

/// The end of `text`, in no more than `room` bytes.
pub(super) fn tail(text: &str, room: usize) -> &str {
    let start = (text.len().saturating_sub(room)..text.len()).find(|&start| text.is_char_boundary(start));
    start.map_or("", |start| &text[start..])
}

/// Spells out, as `\n` or `\u{1b}`, whatever would break a line, steer a terminal or be refused by XML.
pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}') {
            line.extend(letter.escape_default());
        } else {
            line.push(letter);
        }
    }
    line
}

/// The first line of a doc comment.
pub(super) fn summary(docs: &str) -> &str {
    docs.lines().next().unwrap_or_default()
}

/// Writes items with commas between them.
pub(super) fn joined(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Whether the letter at byte `at`, which is ASCII, stands between two letters or digits, where Markdown ignores it.
pub(super) fn is_inside_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric)
}
