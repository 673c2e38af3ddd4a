//! From a [`Value`] to a message. A number fits any type that can hold it: `2` a float, and `2.0` an integer.

use std::rc::Rc;
use std::slice;

use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::ids::Ids;
use super::{Misfit, Value};
use crate::save::ids::with_codec;

/// The part of a value that a file has spelt out. A field that the type lacks is a mistake there, and is otherwise one
/// that does not carry over.
pub(in crate::wiring) trait Spelling {
    fn field(&self, name: &str) -> Option<&dyn Spelling>;
}

pub(in crate::wiring) fn from_value<M: DeserializeOwned>(
    value: &Value,
    spelt: Option<&dyn Spelling>,
) -> Result<M, Misfit> {
    let ids = Rc::new(Ids::default());
    let message = with_codec(ids.clone(), || M::deserialize(Reader { value, spelt, ids: &ids }))?;
    ids.check_taken().map(|()| message)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    spelt: Option<&'a dyn Spelling>,
    ids: &'a Ids,
}

impl<'a> Reader<'a> {
    fn at(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    /// What is inside `Some`, for a type that is not optional.
    fn plain(self) -> &'a Value {
        self.value.plain()
    }

    fn entries(self, entries: &'a [(Value, Value)]) -> Entries<'a> {
        Entries { rest: entries.iter(), key: None, reader: self }
    }

    fn whole<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let number = match *self.plain() {
            Value::Single(number) => number.into(),
            Value::Float(number) => number,
            Value::Quotient(ref number) => {
                return self.at(&Value::Whole(number.whole.map_err(Misfit::new)?)).deserialize_any(visitor);
            }
            _ => return self.deserialize_any(visitor),
        };
        if number.fract() != 0.0 || number.abs() >= i128::MAX as f64 {
            let advice = if number.is_finite() { "; use `round`, `floor` or `ceil`" } else { "" };
            return Err(Misfit::new(format_args!("{number:?} does not fit a whole number{advice}")));
        }
        self.at(&Value::Whole(number as i128)).deserialize_any(visitor)
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            self.whole(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match *self.value {
            Value::Nothing | Value::Skipped | Value::Dropped => visitor.visit_unit(),
            Value::Some(ref inner) => self.at(inner).deserialize_any(visitor),
            Value::Bool(value) => visitor.visit_bool(value),
            // Most visitors know nothing of 128 bits.
            Value::Whole(number) => match (number.try_into(), number.try_into()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Ok(signed)) => visitor.visit_i64(signed),
                _ if number > 0 => visitor.visit_u128(number.unsigned_abs()),
                _ => visitor.visit_i128(number),
            },
            Value::Huge(number) => visitor.visit_u128(number),
            Value::Quotient(ref number) => match number.whole {
                Ok(whole) => self.at(&Value::Whole(whole)).deserialize_any(visitor),
                Err(_) => self.deserialize_f64(visitor),
            },
            Value::Single(number) => visitor.visit_f32(number),
            Value::Float(number) => visitor.visit_f64(number),
            Value::Text(ref text) => visitor.visit_str(text),
            Value::Id(id) => visitor.visit_string(self.ids.buffer(id)),
            Value::List(ref items) => {
                SeqDeserializer::new(items.iter().map(|item| self.at(item))).deserialize_any(visitor)
            }
            Value::Map(ref entries) => visitor.visit_map(self.entries(entries)),
        }
    }

    whole_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.plain().checked_float().map_err(Misfit::new)? {
            Some(number) if number.is_finite() && (number as f32).is_infinite() => {
                Err(Misfit::new(format_args!("{number:e} is too large for an `f32`")))
            }
            Some(number) => visitor.visit_f32(number as f32),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.plain().checked_float().map_err(Misfit::new)? {
            Some(number) => visitor.visit_f64(number),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_string(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.ids.check_taken()?;
        match *self.plain() {
            Value::Id(id) => visitor.visit_string(self.ids.offer(id)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.value {
            Value::Nothing | Value::Skipped => visitor.visit_none(),
            Value::Some(inner) => visitor.visit_some(self.at(inner)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        match self.plain() {
            Value::Map(entries) if entries.is_empty() => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        match self.plain() {
            Value::Text(variant) => visitor.visit_enum(variant.as_str().into_deserializer()),
            Value::Map(entry) if entry.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(entry)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.spelt.is_some() { Err(Misfit::new("there is no such field")) } else { visitor.visit_unit() }
    }

    forward_to_deserialize_any!(bool char bytes byte_buf unit seq tuple tuple_struct map struct identifier);
}

impl IntoDeserializer<'_, Misfit> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Reads a map, and names the field in any error from inside it.
struct Entries<'a> {
    rest: slice::Iter<'a, (Value, Value)>,
    key: Option<&'a str>,
    /// Stands at the value of `key`.
    reader: Reader<'a>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Misfit;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Misfit> {
        let Some((key, value)) = self.rest.find(|(_, value)| !matches!(value, Value::Skipped | Value::Dropped)) else {
            return Ok(None);
        };
        (self.key, self.reader.value) = (key.as_text(), value);
        seed.deserialize(self.reader.at(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Misfit> {
        let spelt = self.reader.spelt.zip(self.key).and_then(|(spelt, key)| spelt.field(key));
        let value = seed
            .deserialize(Reader { spelt, ..self.reader })
            .and_then(|value| self.reader.ids.check_taken().map(|()| value));
        value.map_err(|misfit| misfit.within(self.key))
    }
}
