//! Text to tokens.

use std::borrow::Cow;

use super::error::{Error, Short};

/// A whole value, or the start of one that holds others.
pub(super) enum Token<'t> {
    None,
    Some,
    Unit,
    Bool(bool),
    /// Its digits, which only the type that wants them can round rightly.
    Number(&'t str),
    Text(Cow<'t, str>),
    Char(Cow<'t, str>),
    Bytes(Vec<u8>),
    List,
    /// A struct or a map, with the bracket that will close it.
    Map(u8),
}

/// What follows each in a [list](super::list).
pub(crate) const END_OF_VALUE: char = ';';

/// The bytes of names and numbers.
const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        byte += 1;
    }
    table
};

/// Whether `text` reads as itself without quotes.
#[inline]
pub(super) fn is_name(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
        && text.bytes().all(|byte| IN_WORD[usize::from(byte)])
        && !is_keyword(text)
}

#[inline]
fn is_keyword(word: &str) -> bool {
    matches!(word, "null" | "true" | "false" | "NaN" | "inf")
}

pub(super) struct Scanner<'t> {
    text: &'t str,
    /// Always at the start of a character.
    at: usize,
    /// The names that a value in a list may yet leave out, in turn.
    known_names: &'t [&'t str],
}

impl<'t> Scanner<'t> {
    #[inline]
    pub(super) fn new(text: &'t str) -> Self {
        Self::knowing(text, &[])
    }

    #[inline]
    pub(super) fn knowing(text: &'t str, known_names: &'t [&'t str]) -> Self {
        Self { text, at: 0, known_names }
    }

    #[inline]
    pub(super) fn position(&self) -> usize {
        self.at
    }

    #[inline]
    pub(super) fn between(&self, start: usize, end: usize) -> &'t str {
        self.text[start..end].trim_ascii()
    }

    #[inline]
    fn next_byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Passes white space, and gives the byte after it.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        match self.next_byte()? {
            byte if byte > b' ' => Some(byte),
            _ => self.pass_space(),
        }
    }

    /// Only a text that someone has edited has any.
    #[cold]
    fn pass_space(&mut self) -> Option<u8> {
        while self.next_byte()?.is_ascii_whitespace() {
            self.at += 1;
        }
        self.next_byte()
    }

    #[inline]
    pub(super) fn take(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        self.at += usize::from(is_next);
        is_next
    }

    /// Passes `mark` only if no white space is before it.
    #[inline]
    pub(super) fn take_at_once(&mut self, mark: u8) -> bool {
        let is_next = self.next_byte() == Some(mark);
        if is_next {
            self.at += 1;
        }
        is_next
    }

    #[inline]
    pub(super) fn expect(&mut self, mark: u8) -> Result<(), Error> {
        if self.take_at_once(mark) { Ok(()) } else { self.expect_after_space(mark) }
    }

    #[cold]
    fn expect_after_space(&mut self, mark: u8) -> Result<(), Error> {
        if self.take(mark) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(mark)))) }
    }

    /// Passes the comma before an entry, or gives false at the closing bracket, which it leaves.
    #[inline]
    pub(super) fn has_entry(&mut self, is_first: bool, close: u8) -> Result<bool, Error> {
        match self.next_byte() {
            Some(b',') if !is_first => self.at += 1,
            Some(byte) if byte == close => return Ok(false),
            Some(byte) if is_first && byte > b' ' => {}
            _ => return self.has_entry_after_space(is_first, close),
        }
        Ok(true)
    }

    #[cold]
    fn has_entry_after_space(&mut self, is_first: bool, close: u8) -> Result<bool, Error> {
        match self.peek() {
            Some(byte) if byte == close || byte == b',' && !is_first => self.has_entry(is_first, close),
            _ if is_first => Ok(true),
            _ => Err(self.expected_comma(close)),
        }
    }

    /// Passes `null` or `()`, if either is next.
    #[inline]
    pub(super) fn take_nothing(&mut self) -> bool {
        let first = self.peek();
        let start = self.at;
        let is_next = match first {
            Some(b'n') => self.word() == "null",
            Some(b'(') => self.take(b'(') && self.take(b')'),
            _ => false,
        };
        if !is_next {
            self.at = start;
        }
        is_next
    }

    /// Passes digits, if they are next. It is the short way to a `Token::Number`.
    #[inline]
    pub(super) fn take_digits(&mut self) -> Option<&'t str> {
        matches!(self.peek(), Some(b'0'..=b'9' | b'-')).then(|| self.word())
    }

    /// Passes a whole number of at most 18 digits, which cannot overflow, if one is next. It says whether it has a `-`.
    /// Out of line, it leaves an integer's `deserialize` small enough to be inlined.
    #[inline(never)]
    pub(super) fn take_integer(&mut self) -> Option<(bool, u64)> {
        match self.text.as_bytes().get(self.at..) {
            Some(&[only @ b'0'..=b'9', next, ..]) if !IN_WORD[usize::from(next)] => {
                self.at += 1;
                Some((false, (only - b'0').into()))
            }
            _ => self.take_long_integer(),
        }
    }

    #[inline(never)]
    fn take_long_integer(&mut self) -> Option<(bool, u64)> {
        // With a branch for the sign, the processor need not wait for one byte before it reads the next.
        match self.next_byte()? {
            b'-' => self.take_size(self.at + 1).map(|size| (true, size)),
            _ => self.take_size(self.at).map(|size| (false, size)),
        }
    }

    #[inline]
    fn take_size(&mut self, start: usize) -> Option<u64> {
        let bytes = self.text.as_bytes();
        let (mut size, mut end) = (u64::from(digit(*bytes.get(start)?)?), start + 1);
        while let Some(&byte) = bytes.get(end).filter(|&&byte| IN_WORD[usize::from(byte)]) {
            size = size * 10 + u64::from(digit(byte).filter(|_| end - start < 18)?);
            end += 1;
        }
        self.at = end;
        Some(size)
    }

    /// Gives a name that has been left out here.
    #[inline]
    pub(super) fn take_known_name(&mut self) -> Option<&'t str> {
        let around = self.text.as_bytes().get(self.at.checked_sub(1)?..=self.at)?;
        if matches!(around, [b'(' | b',', b':']) { self.known_names.split_off_first().copied() } else { None }
    }

    /// Passes a field's name, if one without quotes is next. It is the short way to a `Token::Text`.
    #[inline(never)]
    pub(super) fn take_field(&mut self) -> Option<&'t str> {
        let rest = &self.text.as_bytes()[self.at..];
        let len = rest.iter().position(|&byte| !IN_WORD[usize::from(byte)])?;
        let name = self.text.get(self.at..self.at + len)?;
        (rest[len] == b':' && matches!(rest[0], b'a'..=b'z' | b'A'..=b'Z' | b'_') && !is_keyword(name)).then(|| {
            self.at += len;
            name
        })
    }

    /// Passes the bracket of a struct, if one is next and is plainly not the unit.
    #[inline]
    pub(super) fn take_struct(&mut self) -> bool {
        self.text.as_bytes().get(self.at + 1).is_some_and(|&next| next > b')') && self.take_at_once(b'(')
    }

    #[inline]
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end")))
    }

    #[inline]
    pub(super) fn token(&mut self) -> Result<Token<'t>, Error> {
        let token = match self.peek() {
            Some(b'0'..=b'9' | b'-') => return Ok(Token::Number(self.word())),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => return self.named(),
            Some(quote @ (b'\'' | b'"')) => return self.quoted(quote).map(Token::Text),
            Some(b'(') if self.take_nothing() => return Ok(Token::Unit),
            Some(b'(') => Token::Map(b')'),
            Some(b'{') => Token::Map(b'}'),
            Some(b'[') => Token::List,
            Some(b'?') => Token::Some,
            _ => {
                return self.take_known_name().map(|it| Token::Text(it.into())).ok_or_else(|| self.expected("a value"));
            }
        };
        self.at += 1;
        Ok(token)
    }

    #[inline]
    fn word(&mut self) -> &'t str {
        let rest = &self.text[self.at..];
        let len = rest.bytes().position(|byte| !IN_WORD[usize::from(byte)]).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    #[inline]
    fn named(&mut self) -> Result<Token<'t>, Error> {
        Ok(match (self.word(), self.text.as_bytes().get(self.at)) {
            ("c", Some(&quote @ (b'\'' | b'"'))) => Token::Char(self.quoted(quote)?),
            ("x", Some(b'\'')) => Token::Bytes(from_hex(&self.quoted(b'\'')?)?),
            ("null", _) => Token::None,
            ("true", _) => Token::Bool(true),
            ("false", _) => Token::Bool(false),
            (word @ ("NaN" | "inf"), _) => Token::Number(word),
            (word, _) => Token::Text(Cow::Borrowed(word)),
        })
    }

    /// Inside, a doubled quote stands for one, and nothing else is special.
    fn quoted(&mut self, quote: u8) -> Result<Cow<'t, str>, Error> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let (mut end, mut has_quotes) = (start, false);
        loop {
            let len = bytes[end..].iter().position(|&byte| byte == quote);
            end += len.ok_or_else(|| Error::new(format_args!("the quote at byte {} is not closed", self.at)))?;
            if bytes.get(end + 1) != Some(&quote) {
                break;
            }
            (end, has_quotes) = (end + 2, true);
        }
        self.at = end + 1;
        let (text, quote) = (&self.text[start..end], &self.text[end..=end]);
        Ok(if has_quotes { Cow::Owned(text.replace(&quote.repeat(2), quote)) } else { Cow::Borrowed(text) })
    }

    #[cold]
    fn expected_comma(&self, close: u8) -> Error {
        self.expected(&format!("`,` or `{}`", char::from(close)))
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        match self.text[self.at..].chars().next() {
            Some(found) => Error::new(format_args!("expected {what} at byte {}, found {found:?}", self.at)),
            None => Error::new(format_args!("expected {what}, but the text ends")),
        }
    }
}

#[inline]
fn digit(byte: u8) -> Option<u8> {
    Some(byte.wrapping_sub(b'0')).filter(|&digit| digit < 10)
}

fn from_hex(digits: &str) -> Result<Vec<u8>, Error> {
    let half = |digit: &u8| char::from(*digit).to_digit(16);
    let byte = |pair: &[u8]| u8::try_from(half(pair.first()?)? << 4 | half(pair.get(1)?)?).ok();
    let bytes: Option<_> = digits.as_bytes().chunks(2).map(byte).collect();
    bytes.ok_or_else(|| Error::new(format_args!("`{}` is not pairs of hexadecimal digits", Short(digits))))
}
