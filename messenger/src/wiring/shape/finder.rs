//! Asks a type for one of its fields, and notes what it then asks for.

use std::error::Error;
use std::{fmt, iter};

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

/// The outline of a value. Options and newtypes are seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::wiring) enum Shape {
    Bool,
    Number,
    Text,
    List,
    Fields(&'static [&'static str]),
    Variants,
    /// The type does not say: a map, an id, or one that uses `flatten` or a tag.
    Unknown,
}

impl Shape {
    /// What a designer would call it.
    pub(in crate::wiring) fn kind(self) -> &'static str {
        match self {
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::Text => "text",
            Self::List => "a list",
            Self::Fields(_) => "a value with fields",
            Self::Variants => "an enum",
            Self::Unknown => "a value",
        }
    }

    /// Whether some value of this shape could fill a place of the other.
    pub(in crate::wiring) fn may_fill(self, place: Self) -> bool {
        match (self, place) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Text | Self::Variants, Self::Text | Self::Variants) => true,
            (Self::List | Self::Fields(_), Self::Fields(_)) => true,
            _ => self == place,
        }
    }
}

/// The shape of what lies at `path` inside an `M`.
pub(in crate::wiring) fn shape_at<M: DeserializeOwned>(path: &[&str]) -> Shape {
    M::deserialize(ShapeFinder { path, wrappers: 0 }).map_or_else(|Found(shape)| shape, |_| Shape::Unknown)
}

/// More options and newtypes than this around one value are a type that contains itself.
const MAX_WRAPPERS: u8 = 16;

struct ShapeFinder<'a> {
    path: &'a [&'a str],
    wrappers: u8,
}

impl ShapeFinder<'_> {
    fn found<T>(self, shape: Shape) -> Result<T, Found> {
        Err(Found(if self.path.is_empty() { shape } else { Shape::Unknown }))
    }

    fn inside(self) -> Result<Self, Found> {
        (self.wrappers < MAX_WRAPPERS)
            .then(|| Self { wrappers: self.wrappers + 1, ..self })
            .ok_or(Found(Shape::Unknown))
    }
}

macro_rules! shapes {
    ($($shape:expr => $($method:ident($($argument:ty),*))*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* _: V) -> Result<V::Value, Found> {
            self.found($shape)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for ShapeFinder<'_> {
    type Error = Found;

    shapes! {
        Shape::Bool => deserialize_bool();
        Shape::Number => deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128();
        Shape::Number => deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128();
        Shape::Number => deserialize_f32() deserialize_f64();
        Shape::Text => deserialize_char() deserialize_str() deserialize_string();
        Shape::List => deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&str, usize);
        Shape::Fields(&[]) => deserialize_unit() deserialize_unit_struct(&str);
        Shape::Variants => deserialize_enum(&str, &[&str]);
        Shape::Unknown => deserialize_any() deserialize_map() deserialize_bytes() deserialize_byte_buf();
        Shape::Unknown => deserialize_identifier() deserialize_ignored_any();
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self.inside()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_newtype_struct(self.inside()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        let Some((&field, path)) = self.path.split_first() else { return self.found(Shape::Fields(fields)) };
        visitor.visit_map(MapDeserializer::new(iter::once((field, ShapeFinder { path, wrappers: 0 }))))
    }
}

impl IntoDeserializer<'_, Found> for ShapeFinder<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The answer, which leaves as an error because no value is ever made.
#[derive(Debug)]
struct Found(Shape);

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.kind())
    }
}

impl Error for Found {}

impl de::Error for Found {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(Shape::Unknown)
    }
}
