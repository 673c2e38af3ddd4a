//! A place in an expression's text. It steps over spaces and comments.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::tree::Word;

/// What was read, or the mistake.
pub(super) type Parsed<T> = Result<T, Word>;

pub(super) struct ScriptCursor<'a> {
    source: &'a str,
    at: usize,
    /// Each `//` that stands where an operator could, with the rest of its line.
    slashes: Vec<Word>,
}

impl<'a> ScriptCursor<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self { source, at: 0, slashes: Vec::new() }
    }

    pub(super) fn at(&self) -> usize {
        self.at
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub(super) fn into_slashes(self) -> Vec<Word> {
        self.slashes
    }

    pub(super) fn next_character(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    /// Takes `text` if it stands exactly here.
    pub(super) fn take(&mut self, text: &str) -> bool {
        let is_here = self.rest().starts_with(text);
        self.at += if is_here { text.len() } else { 0 };
        is_here
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|it| !wanted(it)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Steps to what comes next. A comment that never ends is left, for the parser to stop at.
    pub(super) fn skip(&mut self) {
        self.skip_noting(false);
    }

    pub(super) fn skip_after_value(&mut self) {
        self.skip_noting(true);
    }

    fn skip_noting(&mut self, mut follows_value: bool) {
        loop {
            follows_value &= !self.take_while(|it| it.is_ascii_whitespace()).contains('\n');
            let at = self.at;
            if self.take("//") {
                let comment = self.take_while(|it| it != '\n');
                self.slashes.extend(follows_value.then(|| Word { text: comment.to_owned(), at }));
            } else if !self.take_block_comment() {
                return;
            }
        }
    }

    fn take_block_comment(&mut self) -> bool {
        let (start, mut open) = (self.at, usize::from(self.take("/*")));
        while open > 0 {
            if self.take("/*") {
                open += 1;
            } else if self.take("*/") {
                open -= 1;
            } else if self.next_character().is_none() {
                self.at = start;
            }
            if self.at == start {
                break;
            }
        }
        self.at > start
    }

    /// Whether `token` comes next, and is not just the start of a longer name.
    pub(super) fn sees(&mut self, token: &str) -> bool {
        self.skip();
        let is_word = token.ends_with(is_xid_continue);
        self.rest().strip_prefix(token).is_some_and(|after| !(is_word && after.starts_with(is_xid_continue)))
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.sees(token) && self.take(token)
    }

    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub(super) fn name(&mut self) -> Option<Word> {
        self.skip();
        let (at, is_name) = (self.at, self.rest().starts_with(|it| it == '_' || is_xid_start(it)));
        is_name.then(|| Word { text: self.take_while(is_xid_continue).to_owned(), at })
    }

    pub(super) fn unexpected(&self, wanted: &str) -> Word {
        let text = match self.rest().chars().next() {
            Some(found) => format!("Unexpected '{}' in place of {wanted}", found.escape_debug()),
            None => format!("it ends without {wanted}"),
        };
        Word { text, at: self.at }
    }
}
