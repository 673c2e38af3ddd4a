//! From a message to a [`Value`].

use std::rc::Rc;

use serde::ser::{self, Serialize, Serializer};

use super::ids::Ids;
use super::{Misfit, Value};
use crate::save::ids::with_codec;

pub(in crate::wiring) fn to_value<M: Serialize>(message: &M) -> Written {
    let ids = Rc::new(Ids::default());
    with_codec(ids.clone(), || message.serialize(Writer { ids: &ids, depth: 0 }))
}

/// Everything that handles a value recurses through it.
const MAX_DEPTH: usize = 128;

type Written = Result<Value, Misfit>;

#[derive(Clone, Copy)]
struct Writer<'a> {
    ids: &'a Ids,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn begin<T>(self, variant: Option<&'static str>) -> Result<Parts<'a, T>, Misfit> {
        Ok(Parts { writer: self.deeper()?, variant, parts: Vec::new() })
    }

    fn deeper(self) -> Result<Self, Misfit> {
        if self.depth == MAX_DEPTH {
            return Err(Misfit::new(format_args!("it is nested more than {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $variant:ident,)*) => {$(
        fn $method(self, value: $type) -> Written {
            Ok(Value::$variant(value.into()))
        }
    )*};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = Value;
    type Error = Misfit;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Entries<'a>;
    type SerializeStruct = Entries<'a>;
    type SerializeStructVariant = Entries<'a>;

    scalars! {
        serialize_bool(bool) => Bool,
        serialize_i8(i8) => Whole,
        serialize_i16(i16) => Whole,
        serialize_i32(i32) => Whole,
        serialize_i64(i64) => Whole,
        serialize_i128(i128) => Whole,
        serialize_u8(u8) => Whole,
        serialize_u16(u16) => Whole,
        serialize_u32(u32) => Whole,
        serialize_u64(u64) => Whole,
        serialize_f32(f32) => Single,
        serialize_f64(f64) => Float,
        serialize_char(char) => Text,
    }

    fn serialize_u128(self, number: u128) -> Written {
        Ok(number.try_into().map_or(Value::Huge(number), Value::Whole))
    }

    fn serialize_str(self, text: &str) -> Written {
        Ok(self.ids.take().map_or_else(|| Value::text(text), Value::Id))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Written {
        Ok(Value::Nothing)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        Ok(Value::Some(Box::new(value.serialize(self)?)))
    }

    fn serialize_unit(self) -> Written {
        Ok(Value::Nothing)
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        Ok(Value::Nothing)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Written {
        Ok(Value::text(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, variant: &str, value: &T) -> Written {
        Ok(Value::named(variant, value.serialize(self.deeper()?)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items<'a>, Misfit> {
        self.begin(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Items<'a>, Misfit> {
        self.begin(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Items<'a>, Misfit> {
        self.begin(None)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Items<'a>, Misfit> {
        self.begin(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'a>, Misfit> {
        self.begin(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Entries<'a>, Misfit> {
        self.begin(None)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Entries<'a>, Misfit> {
        self.begin(Some(variant))
    }
}

/// A list or a map that is being filled.
struct Parts<'a, T> {
    writer: Writer<'a>,
    variant: Option<&'static str>,
    parts: Vec<T>,
}

type Items<'a> = Parts<'a, Value>;
type Entries<'a> = Parts<'a, (Value, Value)>;

impl<T> Parts<'_, T> {
    fn finish(self, whole: fn(Vec<T>) -> Value) -> Written {
        Ok(self.variant.into_iter().fold(whole(self.parts), |value, variant| Value::named(variant, value)))
    }
}

macro_rules! lists {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for Items<'_> {
            type Ok = Value;
            type Error = Misfit;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Misfit> {
                self.parts.push(item.serialize(self.writer)?);
                Ok(())
            }

            fn end(self) -> Written {
                self.finish(Value::List)
            }
        }
    )*};
}

lists! {
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
}

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Entries<'_> {
            type Ok = Value;
            type Error = Misfit;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Misfit> {
                ser::SerializeMap::serialize_entry(self, name, value)
            }

            fn skip_field(&mut self, name: &'static str) -> Result<(), Misfit> {
                ser::SerializeMap::serialize_key(self, name)
            }

            fn end(self) -> Written {
                self.finish(Value::Map)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Entries<'_> {
    type Ok = Value;
    type Error = Misfit;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Misfit> {
        self.parts.push((key.serialize(self.writer)?, Value::Skipped));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Misfit> {
        let (key, place) = self.parts.last_mut().ok_or_else(|| Misfit::new("a value came before its key"))?;
        *place = value.serialize(self.writer).map_err(|misfit| misfit.within(key.as_text()))?;
        Ok(())
    }

    fn end(self) -> Written {
        self.finish(Value::Map)
    }
}
