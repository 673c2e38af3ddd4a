//! Many values in one text, each ended by `;`.
//!
//! They are mostly alike, so the first lends the others the names of its fields: those that are in no list or map. A later
//! value leaves out a name that is the next of these, as in `(x:1,y:2);(:3,:4);`.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::compare::same_but_for_order;
use super::error::Error;
use super::read::Reader;
use super::scan::{END_OF_VALUE, is_name};
use super::write::Writer;

/// A longer name is never left out, so that a short text cannot stand for a vast one.
const LONGEST_NAME: usize = 64;

#[derive(Default)]
pub(crate) struct ListWriter {
    writer: Writer,
    len: usize,
}

impl ListWriter {
    /// After an error, the list is of no use.
    #[inline]
    pub(crate) fn push<T: Serialize>(&mut self, value: &T) -> Result<(), Error> {
        if self.len == 1 {
            self.writer.set_known_names(names_in(self.writer.text()).map(Box::from).collect());
        }
        self.len += 1;
        value.serialize(&mut self.writer).map(|()| self.writer.end_value())
    }

    pub(crate) fn into_text(self) -> String {
        self.writer.into_text()
    }
}

/// As an iterator, it gives the text that each value would have by itself.
pub(crate) struct ListReader<'t> {
    rest: &'t str,
    names: Vec<&'t str>,
}

impl<'t> ListReader<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { rest: text, names: names_in(text).collect() }
    }

    /// As [`read`](super::read()) of the next text, but it seldom needs to make that.
    #[inline(always)]
    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> Option<Result<T, Error>> {
        if self.rest.is_empty() {
            return None;
        }
        match Reader::first(self.rest, &self.names) {
            Some((value, len)) => {
                self.rest = &self.rest[len..];
                Some(Ok(value))
            }
            None => self.read_by_itself(),
        }
    }

    #[cold]
    fn read_by_itself<T: DeserializeOwned>(&mut self) -> Option<Result<T, Error>> {
        self.next().map(|text| super::read(&text))
    }
}

impl<'t> Iterator for ListReader<'t> {
    type Item = Cow<'t, str>;

    fn next(&mut self) -> Option<Cow<'t, str>> {
        let text = Some(self.rest).filter(|rest| !rest.is_empty())?;
        let (mut names, mut named, mut copied, mut end) = (self.names.iter(), String::new(), 0, text.len());
        for (at, byte) in unquoted(text) {
            if byte == END_OF_VALUE as u8 {
                end = at;
                break;
            }
            if byte == b':' && text[..at].ends_with(['(', ',']) {
                named.extend([&text[copied..at], names.next().copied().unwrap_or_default()]);
                copied = at;
            }
        }
        self.rest = text.get(end + 1..).unwrap_or_default();
        Some(if copied == 0 { Cow::Borrowed(&text[..end]) } else { Cow::Owned(named + &text[copied..end]) })
    }
}

/// As [`verify`](super::verify), for each value in a list.
pub(crate) fn verify_list<T: Serialize + DeserializeOwned>(text: &str) -> Result<(), Error> {
    let (mut values, mut again) = (ListReader::new(text), ListWriter::default());
    while let Some(value) = values.read::<T>() {
        again.push(&value?)?;
    }
    same_lists(text, &again.into_text())
}

fn same_lists(written: &str, again: &str) -> Result<(), Error> {
    if written == again {
        return Ok(());
    }
    ListReader::new(written).zip(ListReader::new(again)).try_for_each(|(one, other)| same_but_for_order(&one, &other))
}

/// The bytes that are not in quotes, with their positions.
#[inline]
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut open = None;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let was_open = open;
        open = if was_open.is_none() {
            Some(byte).filter(|it| b"'\"".contains(it))
        } else {
            open.filter(|&it| it != byte)
        };
        was_open.is_none() && open.is_none()
    })
}

/// Those that the first value of a list lends.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start) = (0_usize, 0);
    unquoted(text).take_while(|&(_, byte)| byte != END_OF_VALUE as u8).filter_map(move |(at, byte)| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'(' | b',' => start = at + 1,
            b':' if depth == 0 => return Some(&text[start..at]).filter(|it| it.len() <= LONGEST_NAME && is_name(it)),
            _ => {}
        }
        None
    })
}
