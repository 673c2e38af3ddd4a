//! A checksum of values, cheap enough for every frame. It finds accidents, and does not resist forgery.
//!
//! Peers compare checksums, so the result for a value must be the same on every machine and in every build.

use serde::ser::{self, Serialize, Serializer};

use super::depth::Depth;
use super::error::Error;
use super::hashed::is_hashed;

type Done = Result<(), Error>;

const SEED: u64 = 0x243f_6a88_85a3_08d3;

/// Each kind of word has its own multiplier, so `1`, `true` and a list of one item differ at no cost.
mod kind {
    pub(super) const UNSIGNED: u64 = 0x9e37_79b9_7f4a_7c15;
    pub(super) const SIGNED: u64 = 0xa409_3822_299f_31d1;
    pub(super) const FLOAT: u64 = 0xbe54_66cf_34e9_0c6d;
    pub(super) const BOOL: u64 = 0xc0ac_29b7_c97c_50dd;
    pub(super) const TEXT: u64 = 0x9216_d5d9_8979_fb1b;
    pub(super) const OPTION: u64 = 0xd131_0ba6_98df_b5ad;
    pub(super) const VARIANT: u64 = 0xb8e1_afed_6a26_7e97;
    pub(super) const UNIT: u64 = 0xba7c_9045_f12c_7f99;
    pub(super) const SKIPPED: u64 = 0xa458_fea3_f493_3d7f;
    pub(super) const LIST: u64 = 0x8e79_dcb0_603a_180f;
    pub(super) const UNORDERED: u64 = 0xc5d1_b023_2860_85f1;
}

#[inline]
fn mix(state: u64, kind: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word) * u128::from(kind);
    product as u64 ^ (product >> 64) as u64
}

#[derive(Clone, Debug)]
pub(crate) struct Digest {
    state: u64,
    depth: Depth,
}

impl Digest {
    pub(crate) fn new() -> Self {
        Self { state: SEED, depth: Depth::default() }
    }

    /// Adds a value, but not the names of its fields. After an error the checksum means nothing.
    #[inline]
    pub(crate) fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.depth = Depth::default();
        value.serialize(self)
    }

    /// Adds the checksum of what `add` adds. A processor can work out those of a list's items side by side.
    #[inline]
    pub(crate) fn add_apart<R>(&mut self, add: impl FnOnce(&mut Self) -> R) -> R {
        let mut one = Self::new();
        let result = add(&mut one);
        self.word(one.state);
        result
    }

    #[inline]
    pub(crate) fn text(&mut self, text: &str) {
        self.add(text).expect("text can be added");
    }

    #[inline]
    pub(crate) fn word(&mut self, word: u64) {
        self.state = mix(self.state, kind::UNSIGNED, word);
    }

    #[inline]
    pub(crate) fn finish(&self) -> u64 {
        mix(self.state, kind::UNORDERED, SEED)
    }

    #[inline]
    fn put(&mut self, kind: u64, word: u64) -> Done {
        self.state = mix(self.state, kind, word);
        Ok(())
    }

    #[inline]
    fn open(&mut self, variant: Option<u32>) -> Result<Parts<'_>, Error> {
        self.depth.open()?;
        if let Some(variant) = variant {
            self.put(kind::VARIANT, variant.into())?;
        }
        Ok(Parts { digest: self, count: 0 })
    }

    #[inline]
    fn open_unordered(&mut self) -> Result<Unordered<'_>, Error> {
        self.depth.open()?;
        Ok(Unordered { outer: self.state, sum: 0, digest: self })
    }

    #[inline]
    fn wrapped<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.depth.enter_wrapper()?;
        value.serialize(&mut *self)?;
        self.depth.leave_wrapper();
        Ok(())
    }
}

macro_rules! scalars {
    ($($kind:ident: $($method:ident $type:ty),*;)*) => {$($(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.put(kind::$kind, value as u64)
        }
    )*)*};
}

impl<'d> Serializer for &'d mut Digest {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'d>;
    type SerializeTuple = Parts<'d>;
    type SerializeTupleStruct = Parts<'d>;
    type SerializeTupleVariant = Parts<'d>;
    type SerializeMap = Unordered<'d>;
    type SerializeStruct = Parts<'d>;
    type SerializeStructVariant = Parts<'d>;

    scalars! {
        UNSIGNED: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64;
        SIGNED: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64;
        BOOL: serialize_bool bool;
        TEXT: serialize_char char;
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_u128(self, value: u128) -> Done {
        self.word(value as u64);
        self.put(kind::UNSIGNED, (value >> 64) as u64)
    }

    #[inline]
    fn serialize_i128(self, value: i128) -> Done {
        self.word(value as u64);
        self.put(kind::SIGNED, (value >> 64) as u64)
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Done {
        self.put(kind::FLOAT, if value.is_nan() { u64::MAX } else { value.to_bits().into() })
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Done {
        self.put(kind::FLOAT, if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Done {
        let (words, rest) = value.as_chunks();
        words.iter().for_each(|&word| self.word(u64::from_le_bytes(word)));
        self.word(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        self.put(kind::TEXT, value.len() as u64)
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.put(kind::OPTION, 0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.put(kind::OPTION, 1)?;
        self.wrapped(value)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        self.put(kind::UNIT, 0)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, variant: u32, _: &'static str) -> Done {
        self.put(kind::VARIANT, variant.into())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        self.wrapped(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, variant: u32, _: &str, value: &T) -> Done {
        self.put(kind::VARIANT, variant.into())?;
        self.wrapped(value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'d>, Error> {
        self.open(None)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Parts<'d>, Error> {
        self.open(None)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts<'d>, Error> {
        self.open(None)
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &str, variant: u32, _: &str, _: usize) -> Result<Parts<'d>, Error> {
        self.open(Some(variant))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'d>, Error> {
        self.open_unordered()
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts<'d>, Error> {
        self.open(None)
    }

    #[inline]
    fn serialize_struct_variant(self, _: &str, variant: u32, _: &str, _: usize) -> Result<Parts<'d>, Error> {
        self.open(Some(variant))
    }

    #[inline]
    fn collect_seq<C: IntoIterator<Item: Serialize>>(self, all: C) -> Done {
        if is_hashed::<C>() {
            let mut set = self.open_unordered()?;
            all.into_iter().try_for_each(|item| ser::SerializeMap::serialize_entry(&mut set, &item, &()))?;
            ser::SerializeMap::end(set)
        } else {
            let mut list = self.open(None)?;
            all.into_iter().try_for_each(|item| ser::SerializeSeq::serialize_element(&mut list, &item))?;
            ser::SerializeSeq::end(list)
        }
    }
}

/// Parts whose order counts. Their number follows them, so that none can pass for a part of the next value.
pub(crate) struct Parts<'d> {
    digest: &'d mut Digest,
    count: u64,
}

macro_rules! parts {
    ($($trait:ident $method:ident($($name:ty, $skip:ident)?);)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                self.count += 1;
                value.serialize(&mut *self.digest)
            }

            $(
                #[inline]
                fn $skip(&mut self, _: $name) -> Done {
                    self.digest.put(kind::SKIPPED, 0)
                }
            )?

            #[inline]
            fn end(self) -> Done {
                self.digest.depth.close();
                self.digest.put(kind::LIST, self.count)
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeStruct serialize_field(&'static str, skip_field);
    SerializeStructVariant serialize_field(&'static str, skip_field);
}

/// Entries whose order does not count: each is hashed alone, and the results are added.
pub(crate) struct Unordered<'d> {
    digest: &'d mut Digest,
    outer: u64,
    sum: u64,
}

impl ser::SerializeMap for Unordered<'_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.digest.state = SEED;
        key.serialize(&mut *self.digest)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut *self.digest)?;
        self.sum = self.sum.wrapping_add(self.digest.finish());
        Ok(())
    }

    #[inline]
    fn end(self) -> Done {
        self.digest.depth.close();
        self.digest.state = self.outer;
        self.digest.put(kind::UNORDERED, self.sum)
    }
}
