//! Gathering a file's mistakes, and wording them.

use std::borrow::Cow;

use super::error::{WiringError, WiringMistake};
use crate::model::names::listed;

/// Each mistake, with its offset in the file in bytes.
#[derive(Clone, Default)]
pub(super) struct Mistakes(Vec<(usize, String)>);

impl Mistakes {
    pub(super) fn add(&mut self, at: usize, text: impl Into<String>) {
        self.0.push((at, text.into()));
    }

    /// Notes a mistake in place of a result.
    pub(super) fn refuse<T>(&mut self, at: usize, text: impl Into<String>) -> Option<T> {
        self.add(at, text);
        None
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fails if there are any. Lines and columns are counted in one pass over `file`.
    pub(super) fn verdict(mut self, file: &str) -> Result<(), WiringError> {
        if self.is_empty() {
            return Ok(());
        }
        self.0.sort_by_key(|&(at, _)| at);
        let (mut characters, mut line, mut column) = (file.char_indices().peekable(), 1, 1);
        let mistakes = self.0.into_iter().map(|(at, text)| {
            while let Some((_, passed)) = characters.next_if(|&(offset, _)| offset < at) {
                (line, column) = if passed == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            WiringMistake { line, column, text }
        });
        Err(WiringError::Mistakes { mistakes: mistakes.collect() })
    }
}

/// The first `most` characters of someone's text, on one line and with nothing invisible in it.
pub(super) fn excerpt(text: &str, most: usize) -> Cow<'_, str> {
    let is_plain = |character: char| matches!(character, '"' | '\'' | '\\') || character.escape_debug().len() == 1;
    if text.len() <= most && text.chars().all(is_plain) {
        return text.into();
    }
    let (mut shown, mut rest) = (String::new(), text.chars());
    for character in rest.by_ref().take(most) {
        if is_plain(character) { shown.push(character) } else { shown.extend(character.escape_debug()) }
    }
    shown.extend(rest.next().map(|_| '…'));
    shown.into()
}

/// A name from the file, as an error shows it.
pub(super) fn shown(name: &str) -> Cow<'_, str> {
    excerpt(name, 100)
}

/// The end of a sentence about an unknown name: the nearest of `known`, or all of them if they are few and far.
pub(super) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const NEAR: f64 = 0.5;
    const FEW: usize = 10;
    let name = shown(name.trim()).to_lowercase();
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        // People leave out the category of a message, and the owners of a listener.
        let last_part = known.rsplit(['.', '/']).next().unwrap_or_default();
        let likeness = |other| strsim::normalized_damerau_levenshtein(&name, other);
        likeness(&known).max(0.9 * likeness(last_part))
    };
    let mut known: Vec<_> = known.into_iter().map(|known| (likeness(known), known)).collect();
    known.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(right.1)));
    match known.first() {
        None => "there are none".to_owned(),
        Some((NEAR.., best)) => format!("did you mean `{}`?", shown(best)),
        Some(_) if known.len() <= FEW => format!("expected one of {}", listed(known.iter().map(|it| shown(it.1)))),
        Some((_, best)) => format!("the nearest is `{}`", shown(best)),
    }
}
