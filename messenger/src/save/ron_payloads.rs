//! Reading the payloads of format 1, which are RON.

use serde::de::{self, DeserializeOwned, Deserializer, IgnoredAny, Visitor};

/// How deep RON goes into a payload, which keeps a file from overflowing the stack. Lowering it would break old saves.
const NESTING: usize = 128;

pub(super) fn read<M: DeserializeOwned>(text: &str) -> Result<M, String> {
    let ron = ron::Options::default().with_recursion_limit(NESTING);
    ron.from_str(text).or_else(|error| {
        // A message that has lost its last field has no use for what was saved.
        let unit = M::deserialize(UnitStruct).ok().filter(|_| ron.from_str::<IgnoredAny>(text).is_ok());
        // One that has gained its first reads as it would from a later format.
        unit.or_else(|| crate::codec::read(text).ok().filter(|_| text == "()")).ok_or_else(|| error.to_string())
    })
}

/// Gives a unit struct, and refuses any other type.
struct UnitStruct;

impl<'de> Deserializer<'de> for UnitStruct {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("not a unit struct"))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit newtype_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
