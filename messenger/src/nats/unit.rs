//! Lets a unit message gain its first field or lose its last, though JSON writes one as `null` and the other as `{..}`.

use std::iter;

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IgnoredAny, Visitor};
use serde::forward_to_deserialize_any;

/// Reads a payload that another version of `M` wrote. Only the message itself may have changed shape, so that an object
/// is never taken for the `None` in a newtype.
pub(super) fn read_reshaped<M: DeserializeOwned>(payload: &[u8]) -> Option<M> {
    let is_null = payload.trim_ascii() == b"null";
    let is_object = payload.trim_ascii().starts_with(b"{") && serde_json::from_slice::<IgnoredAny>(payload).is_ok();
    if is_null || is_object { M::deserialize(NoFields { is_null }).ok() } else { None }
}

/// A payload that has no field of use to the reader: `null`, or else an object.
struct NoFields {
    is_null: bool,
}

impl<'de> Deserializer<'de> for NoFields {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("the message has another shape"))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    /// A struct with a flattened field asks for a map.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let no_fields = MapDeserializer::new(iter::empty::<((), ())>());
        if self.is_null { visitor.visit_map(no_fields) } else { self.deserialize_any(visitor) }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Error> {
        let no_fields = SeqDeserializer::new(iter::empty::<()>());
        if self.is_null { visitor.visit_seq(no_fields) } else { self.deserialize_any(visitor) }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit newtype_struct
        seq tuple enum identifier ignored_any
    }
}
