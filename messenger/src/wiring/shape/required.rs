//! Finds the fields that a message cannot do without, by making one from stand-in values.

use std::iter;
use std::rc::Rc;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use crate::model::id::ListenerId;
use crate::save::ids::{IdCodec, with_codec};
use crate::wiring::value::Misfit;

/// The fields of `M` that have no default and are not among `given`.
///
/// A type that refuses a stand-in ends the search early. What is missed then is a fault when the wire runs.
pub(in crate::wiring) fn missing_fields<M: DeserializeOwned>(given: &[&str]) -> Vec<&'static str> {
    let mut missing = Vec::new();
    loop {
        let fields = given.iter().chain(&missing).map(|&field| (field, StandIn { depth: 0 }));
        let outcome = with_codec(Rc::new(StaleIds), || M::deserialize(MapDeserializer::new(fields)));
        match outcome.err().and_then(|misfit| misfit.missing) {
            Some(field) if !missing.contains(&field) => missing.push(field),
            _ => return missing,
        }
    }
}

/// Whether two names are one field of `M`, as they are if one is an alias.
pub(in crate::wiring) fn same_field<M: DeserializeOwned>(one: &str, other: &str) -> bool {
    let fields = [one, other].into_iter().map(|field| (field, StandIn { depth: 0 }));
    let outcome = with_codec(Rc::new(StaleIds), || M::deserialize(MapDeserializer::new(fields)));
    one == other || outcome.is_err_and(|misfit| misfit.repeated.is_some())
}

struct StaleIds;

impl IdCodec for StaleIds {
    fn write(&self, _: ListenerId) -> Result<String, String> {
        Ok(String::new())
    }

    fn read(&self, _: &str) -> Result<Option<ListenerId>, String> {
        Ok(None)
    }
}

/// Ends the search in an enum whose first variant contains that enum.
const MAX_DEPTH: u8 = 16;

/// The plainest value of whatever type asks.
#[derive(Clone, Copy)]
struct StandIn {
    depth: u8,
}

impl StandIn {
    fn deeper(self) -> Result<Self, Misfit> {
        (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1 }).ok_or_else(|| Misfit::new("too deep"))
    }
}

macro_rules! plainest {
    ($($visit:ident($($value:expr)?) => $($method:ident)*;)*) => {$(
        plainest!(@each $visit ($($value)?) $($method)*);
    )*};
    (@each $visit:ident $arguments:tt $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            visitor.$visit $arguments
        }
    )*};
}

impl<'de> Deserializer<'de> for StandIn {
    type Error = Misfit;

    plainest! {
        visit_unit() => deserialize_any;
        visit_none() => deserialize_option;
        visit_bool(false) => deserialize_bool;
        // Not zero, for the sake of `NonZero`.
        visit_u8(1) => deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128;
        visit_u8(1) => deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128;
        visit_f32(1.0) => deserialize_f32 deserialize_f64;
        visit_str("a") => deserialize_char deserialize_str deserialize_string;
        visit_bytes(&[]) => deserialize_bytes deserialize_byte_buf;
        visit_seq(SeqDeserializer::new(iter::empty::<Self>())) => deserialize_seq;
        visit_map(MapDeserializer::new(iter::empty::<(Self, Self)>())) => deserialize_map;
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self.deeper()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_seq(SeqDeserializer::new(iter::repeat_n(self.deeper()?, len)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, len: usize, visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        let content = self.deeper()?;
        let first = variants.iter().take(1).map(|&variant| (variant, content));
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(first)))
    }

    forward_to_deserialize_any!(unit unit_struct identifier ignored_any);
}

impl IntoDeserializer<'_, Misfit> for StandIn {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
