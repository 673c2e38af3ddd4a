//! Tokens to values.

use std::borrow::Cow;
use std::str::FromStr;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IgnoredAny, Visitor};

use super::access::{Entries, Source, Variant};
use super::depth::Depth;
use super::error::{Error, Short};
use super::scan::{END_OF_VALUE, Scanner, Token};

/// `serde_json::value::RawValue` asks for a newtype of this name, and accepts only the struct that it wrote.
const RAW_JSON: &str = "$serde_json::private::RawValue";

/// What a visitor is told when it does not say what it expects.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// All that the text knows.
    Exact,
    /// What JSON would know: no options, characters, bytes or integers past 64 bits, and only text as keys.
    Json,
}

pub(super) struct Reader<'t> {
    scanner: Scanner<'t>,
    depth: Depth,
    manner: Manner,
}

impl<'t> Source<'t> for Reader<'t> {
    #[inline]
    fn scanner(&mut self) -> &mut Scanner<'t> {
        &mut self.scanner
    }
}

impl<'t> Reader<'t> {
    #[inline]
    pub(super) fn whole<T: Deserialize<'t>>(text: &'t str, manner: Manner) -> Result<T, Error> {
        let mut reader = Self { scanner: Scanner::new(text), depth: Depth::default(), manner };
        let value = T::deserialize(&mut reader)?;
        reader.scanner.finish().map(|()| value)
    }

    /// The first value of a list and the length of its text, unless that needs more care or is wrong.
    #[inline(always)]
    pub(super) fn first<T: Deserialize<'t>>(list: &'t str, known_names: &'t [&'t str]) -> Option<(T, usize)> {
        let mut reader =
            Self { scanner: Scanner::knowing(list, known_names), depth: Depth::default(), manner: Manner::Exact };
        let value = T::deserialize(&mut reader).ok()?;
        reader.scanner.take_at_once(END_OF_VALUE as u8).then(|| (value, reader.scanner.position()))
    }

    /// The next token but for `?`, which means nothing to a type that is not an option.
    #[inline]
    fn bare_token(&mut self) -> Result<Token<'t>, Error> {
        while self.scanner.take(b'?') {}
        self.scanner.token()
    }

    /// Whether the token just read is a map's key. JSON makes text of those, so types may treat them as either.
    fn was_key(&mut self) -> bool {
        self.scanner.peek() == Some(b':')
    }

    #[inline]
    fn wrapped<R>(&mut self, read: impl FnOnce(&mut Self) -> Result<R, Error>) -> Result<R, Error> {
        self.depth.enter_wrapper()?;
        let value = read(self);
        self.depth.leave_wrapper();
        value
    }

    #[inline]
    fn close(&mut self, bracket: u8) -> Result<(), Error> {
        self.depth.close();
        self.scanner.expect(bracket)
    }

    #[inline]
    fn list<V: Visitor<'t>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        self.depth.open()?;
        let value = visitor.visit_seq(Entries::new(self, b']'))?;
        self.close(b']').map(|()| value)
    }

    #[inline]
    fn map<V: Visitor<'t>>(&mut self, close: u8, visitor: V) -> Result<V::Value, Error> {
        self.depth.open()?;
        let value = visitor.visit_map(Entries::new(self, close))?;
        self.close(close).map(|()| value)
    }

    fn visit<V: Visitor<'t>>(&mut self, token: Token<'t>, visitor: V) -> Result<V::Value, Error> {
        match token {
            Token::List => self.list(visitor),
            Token::Map(close) => self.map(close, visitor),
            token => self.visit_other(token, visitor),
        }
    }

    /// For neither a list nor a map. A visitor's method for those is inlined only if it is called from one place.
    fn visit_other<V: Visitor<'t>>(&mut self, token: Token<'t>, visitor: V) -> Result<V::Value, Error> {
        match token {
            Token::None => visitor.visit_none(),
            Token::Some => self.wrapped(|reader| visitor.visit_some(reader)),
            Token::Unit => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Number(digits) => visit_number(digits, visitor),
            Token::Text(text) => visit_text(text, visitor),
            Token::Char(text) => visitor.visit_char(text.parse().map_err(Error::new)?),
            Token::Bytes(bytes) => visitor.visit_byte_buf(bytes),
            Token::List | Token::Map(_) => unreachable!("the caller has seen to those"),
        }
    }

    #[inline]
    fn visit_as_json<V: Visitor<'t>>(&mut self, token: Token<'t>, visitor: V) -> Result<V::Value, Error> {
        match token {
            Token::List => self.list(visitor),
            token => self.visit_for_list(token, visitor),
        }
    }

    /// For anything but a list, where one may have been expected.
    #[inline]
    fn visit_for_list<V: Visitor<'t>>(&mut self, token: Token<'t>, visitor: V) -> Result<V::Value, Error> {
        match token {
            Token::Text(text) | Token::Char(text) => visit_text(text, visitor),
            Token::Number(digits) if self.was_key() => visitor.visit_borrowed_str(digits),
            Token::Number(digits) if digits.parse::<u64>().is_err() && digits.parse::<i64>().is_err() => {
                visitor.visit_f64(float(digits)?)
            }
            Token::Bool(value) if self.was_key() => visitor.visit_borrowed_str(if value { "true" } else { "false" }),
            Token::Bytes(bytes) => SeqDeserializer::new(bytes.into_iter()).deserialize_any(visitor),
            Token::None => visitor.visit_unit(),
            Token::Map(close) => self.map(close, visitor),
            token => self.visit_other(token, visitor),
        }
    }

    /// For anything but a map, where one was expected.
    #[cold]
    fn visit_for_map<V: Visitor<'t>>(&mut self, token: Token<'t>, visitor: V) -> Result<V::Value, Error> {
        match token {
            Token::Unit => visitor.visit_map(MapDeserializer::new([((), ()); 0].into_iter())),
            Token::List => self.list(visitor),
            token => self.visit_other(token, visitor),
        }
    }

    /// Keeps an unusual form out of line, so that the usual one is small enough to be inlined.
    #[cold]
    #[inline(never)]
    fn seldom<R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        read(self)
    }

    /// Reads a number with `visit`, and leaves anything else to the visitor.
    #[inline]
    fn number<V: Visitor<'t>>(
        &mut self,
        visitor: V,
        visit: impl FnOnce(&str, V) -> Result<V::Value, Error>,
    ) -> Result<V::Value, Error> {
        if let Some(digits) = self.scanner.take_digits() {
            return visit(digits, visitor);
        }
        match self.bare_token()? {
            Token::Number(digits) => visit(digits, visitor),
            Token::Text(digits) if self.was_key() => visit(&digits, visitor),
            token => self.visit(token, visitor),
        }
    }
}

#[inline]
fn visit_text<'t, V: Visitor<'t>>(text: Cow<'t, str>, visitor: V) -> Result<V::Value, Error> {
    match text {
        Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
    }
}

#[inline]
fn visit_number<'t, V: Visitor<'t>>(digits: &str, visitor: V) -> Result<V::Value, Error> {
    if let Ok(value) = digits.parse() {
        visitor.visit_u64(value)
    } else if let Ok(value) = digits.parse() {
        visitor.visit_i64(value)
    } else if let Ok(value) = digits.parse() {
        visitor.visit_u128(value)
    } else if let Ok(value) = digits.parse() {
        visitor.visit_i128(value)
    } else {
        visitor.visit_f64(float(digits)?)
    }
}

/// Refuses digits that would round to an infinity.
#[inline]
fn float<F: FromStr + Into<f64> + Copy>(digits: &str) -> Result<F, Error> {
    let value = digits.parse().ok().filter(|&value: &F| !value.into().is_infinite() || digits.ends_with("inf"));
    value.ok_or_else(|| Error::new(format_args!("`{}` is not a number that fits", Short(digits))))
}

macro_rules! methods {
    ($($($method:ident($($unused:ty),*))+ => |$reader:ident, $visitor:ident| $body:expr;)*) => {$(
        methods!(@each [$($method($($unused),*))+] $reader $visitor $body);
    )*};
    (@each [$($method:ident($($unused:ty),*))+] $reader:ident $visitor:ident $body:expr) => {$(
        #[inline]
        fn $method<V: Visitor<'t>>(self, $(_: $unused,)* $visitor: V) -> Result<V::Value, Error> {
            let $reader = self;
            $body
        }
    )+};
}

impl<'t> Deserializer<'t> for &mut Reader<'t> {
    type Error = Error;

    methods! {
        deserialize_identifier() => |reader, visitor| match reader.scanner.take_known_name().or_else(|| reader.scanner.take_field()) {
            Some(name) => visitor.visit_borrowed_str(name),
            None => reader.seldom(|reader| reader.deserialize_any(visitor)),
        };

        deserialize_any() => |reader, visitor| match reader.manner {
            Manner::Exact => match reader.scanner.token()? {
                Token::Text(text) => visit_text(text, visitor),
                token => reader.visit(token, visitor),
            },
            Manner::Json => reader.bare_token().and_then(|token| reader.visit_as_json(token, visitor)),
        };

        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
            => |reader, visitor| match reader.scanner.take_integer() {
                Some((false, size)) => visitor.visit_u64(size),
                Some((true, size)) => visitor.visit_i64(-size.cast_signed()),
                None => reader.seldom(|reader| reader.number(visitor, visit_number)),
            };

        deserialize_u128() => |reader, visitor| reader.number(visitor, |digits, visitor| match digits.parse() {
            Ok(value) => visitor.visit_u128(value),
            Err(_) => visit_number(digits, visitor),
        });

        deserialize_i128() => |reader, visitor| reader.number(visitor, |digits, visitor| match digits.parse() {
            Ok(value) => visitor.visit_i128(value),
            Err(_) => visit_number(digits, visitor),
        });

        deserialize_f32() => |reader, visitor| reader.number(visitor, |digits, it| it.visit_f32(float(digits)?));

        deserialize_f64() => |reader, visitor| reader.number(visitor, |digits, it| it.visit_f64(float(digits)?));

        deserialize_bool() => |reader, visitor| match reader.bare_token()? {
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Text(text) if reader.was_key() => visitor.visit_bool(text.parse().map_err(Error::new)?),
            token => reader.visit(token, visitor),
        };

        deserialize_seq() deserialize_tuple(usize) => |reader, visitor| {
            if !reader.scanner.take_at_once(b'[') {
                match reader.seldom(Reader::bare_token)? {
                    Token::List => {}
                    token => return reader.seldom(|reader| reader.visit_for_list(token, visitor)),
                }
            }
            reader.list(visitor)
        };

        deserialize_str() deserialize_string() deserialize_char() deserialize_unit() => |reader, visitor| {
            let token = reader.bare_token()?;
            reader.visit_as_json(token, visitor)
        };

        deserialize_bytes() deserialize_byte_buf() => |reader, visitor| match reader.bare_token()? {
            Token::Text(Cow::Borrowed(text)) => visitor.visit_borrowed_bytes(text.as_bytes()),
            Token::Text(Cow::Owned(text)) => visitor.visit_byte_buf(text.into_bytes()),
            token => reader.visit(token, visitor),
        };

        deserialize_option() => |reader, visitor| if reader.scanner.take(b'?') || !reader.scanner.take_nothing() {
            reader.wrapped(|reader| visitor.visit_some(reader))
        } else {
            visitor.visit_none()
        };

        // It may have had fields when it was written.
        deserialize_unit_struct(&'static str) => |reader, visitor| {
            IgnoredAny::deserialize(reader)?;
            visitor.visit_unit()
        };

        // These two may have been unit structs when they were written.
        deserialize_tuple_struct(&'static str, usize) => |reader, visitor| match reader.bare_token()? {
            Token::Unit => visitor.visit_seq(SeqDeserializer::new([(); 0].into_iter())),
            token => reader.visit_as_json(token, visitor),
        };

        deserialize_map() => |reader, visitor| match reader.bare_token()? {
            Token::Map(close) => reader.map(close, visitor),
            token => reader.visit_for_map(token, visitor),
        };

        deserialize_struct(&'static str, &'static [&'static str]) => |reader, visitor| {
            let close = match reader.scanner.take_struct() {
                true => b')',
                false => match reader.seldom(Reader::bare_token)? {
                    Token::Map(close) => close,
                    token => return reader.visit_for_map(token, visitor),
                },
            };
            reader.map(close, visitor)
        };

        deserialize_enum(&'static str, &'static [&'static str]) => |reader, visitor| {
            while reader.scanner.take(b'?') {}
            match [(b'(', b')'), (b'{', b'}')].into_iter().find(|&(open, _)| reader.scanner.take(open)) {
                Some((_, close)) => {
                    reader.depth.open()?;
                    let value = visitor.visit_enum(Variant::new(reader, true))?;
                    reader.close(close).map(|()| value)
                }
                None if matches!(reader.scanner.peek(), Some(b'0'..=b'9')) => Err(reader.scanner.expected("a variant")),
                None => visitor.visit_enum(Variant::new(reader, false)),
            }
        };

        deserialize_ignored_any() => |reader, visitor| {
            let token = reader.bare_token()?;
            reader.visit(token, IgnoredAny)?;
            visitor.visit_unit()
        };
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'t>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        if name == RAW_JSON {
            self.deserialize_map(visitor)
        } else if self.manner == Manner::Json && self.scanner.position() == 0 && self.scanner.take_nothing() {
            // The first reading failed, so this was a unit struct. Serde gives its field a default only in a list.
            visitor.visit_seq(SeqDeserializer::new([(); 0].into_iter()))
        } else {
            self.wrapped(|reader| visitor.visit_newtype_struct(reader))
        }
    }
}
