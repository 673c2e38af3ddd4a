//! Reading what is inside brackets: the entries of a list, a map or a struct, and a variant.

use std::marker::PhantomData;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, Unexpected, Visitor};

use super::error::Error;
use super::scan::Scanner;

/// A deserializer whose punctuation is read here.
pub(super) trait Source<'t> {
    fn scanner(&mut self) -> &mut Scanner<'t>;
}

pub(super) struct Entries<'r, R> {
    reader: &'r mut R,
    close: u8,
    count: usize,
    /// Where the latest key starts and ends.
    key: (usize, usize),
}

impl<'r, 't, R: Source<'t>> Entries<'r, R> {
    #[inline]
    pub(super) fn new(reader: &'r mut R, close: u8) -> Self {
        Self { reader, close, count: 0, key: (0, 0) }
    }

    #[inline]
    fn advance(&mut self) -> Result<bool, Error> {
        let has_entry = self.reader.scanner().has_entry(self.count == 0, self.close)?;
        self.count += usize::from(has_entry);
        Ok(has_entry)
    }

    #[cold]
    fn in_value(&mut self, error: Error) -> Error {
        let key = self.reader.scanner().between(self.key.0, self.key.1);
        if self.close == b')' { error.in_field(key) } else { error.in_entry(key) }
    }
}

impl<'t, R: Source<'t>> de::SeqAccess<'t> for Entries<'_, R>
where
    for<'r> &'r mut R: Deserializer<'t, Error = Error>,
{
    type Error = Error;

    #[inline(always)]
    fn next_element<T: Deserialize<'t>>(&mut self) -> Result<Option<T>, Error> {
        self.next_element_seed(PhantomData)
    }

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if !self.advance()? {
            return Ok(None);
        }
        seed.deserialize(&mut *self.reader).map(Some).map_err(|error| error.in_entry(self.count - 1))
    }
}

impl<'t, R: Source<'t>> de::MapAccess<'t> for Entries<'_, R>
where
    for<'r> &'r mut R: Deserializer<'t, Error = Error>,
{
    type Error = Error;

    #[inline]
    fn next_key<K: Deserialize<'t>>(&mut self) -> Result<Option<K>, Error> {
        self.next_key_seed(PhantomData)
    }

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if !self.advance()? {
            return Ok(None);
        }
        let start = self.reader.scanner().position();
        let key = seed.deserialize(&mut *self.reader)?;
        self.key = (start, self.reader.scanner().position());
        Ok(Some(key))
    }

    #[inline(always)]
    fn next_value<T: Deserialize<'t>>(&mut self) -> Result<T, Error> {
        self.next_value_seed(PhantomData)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.reader.scanner().expect(b':')?;
        seed.deserialize(&mut *self.reader).map_err(|error| self.in_value(error))
    }
}

/// Like a struct, a variant may have gained its first field or lost its last since it was written.
pub(super) struct Variant<'r, 't, R> {
    reader: &'r mut R,
    has_value: bool,
    name: &'t str,
}

impl<'r, 't, R: Source<'t>> Variant<'r, 't, R> {
    pub(super) fn new(reader: &'r mut R, has_value: bool) -> Self {
        Self { reader, has_value, name: "" }
    }

    fn value<T>(self, read: impl FnOnce(&'r mut R) -> Result<T, Error>) -> Result<T, Error> {
        self.reader.scanner().expect(b':')?;
        read(self.reader).map_err(|error| error.in_field(self.name))
    }
}

impl<'t, R: Source<'t>> de::EnumAccess<'t> for Variant<'_, 't, R>
where
    for<'r> &'r mut R: Deserializer<'t, Error = Error>,
{
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let start = self.reader.scanner().position();
        let variant = seed.deserialize(&mut *self.reader)?;
        let scanner = self.reader.scanner();
        let name = scanner.between(start, scanner.position());
        Ok((variant, Self { name, ..self }))
    }
}

impl<'t, R: Source<'t>> de::VariantAccess<'t> for Variant<'_, 't, R>
where
    for<'r> &'r mut R: Deserializer<'t, Error = Error>,
{
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        if self.has_value { self.value(|reader| IgnoredAny::deserialize(reader).map(drop)) } else { Ok(()) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value, Error> {
        if !self.has_value {
            return Err(de::Error::invalid_type(Unexpected::UnitVariant, &"a variant that holds a value"));
        }
        self.value(|reader| seed.deserialize(reader))
    }

    fn tuple_variant<V: Visitor<'t>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        if !self.has_value {
            return visitor.visit_seq(SeqDeserializer::new([(); 0].into_iter()));
        }
        self.value(|reader| reader.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'t>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        if !self.has_value {
            return visitor.visit_map(MapDeserializer::new([((), ()); 0].into_iter()));
        }
        self.value(|reader| reader.deserialize_struct("", fields, visitor))
    }
}
