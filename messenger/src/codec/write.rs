//! Values to text.

use serde::ser::{self, Serialize, Serializer};

use super::depth::Depth;
use super::error::Error;
use super::hashed::is_hashed;
use super::scan::{END_OF_VALUE, is_name};

type Done = Result<(), Error>;

/// The one `f32` whose shortest digits change if they are read as an `f64` first, as `untagged` and `flatten` do.
const ROUNDS_TWICE: f32 = 7.038531e-26;

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    depth: Depth,
    /// The names that a value in a list may leave out, in turn, and how many this one has.
    known_names: Box<[Box<str>]>,
    left_out: usize,
}

impl Writer {
    #[inline]
    pub(super) fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn set_known_names(&mut self, names: Box<[Box<str>]>) {
        self.known_names = names;
    }

    /// Ends one in a list.
    #[inline]
    pub(super) fn end_value(&mut self) {
        self.text.push(END_OF_VALUE);
        self.left_out = 0;
    }

    #[inline]
    pub(super) fn into_text(self) -> String {
        self.text
    }

    #[inline]
    fn put(&mut self, text: &str) -> Done {
        self.text.push_str(text);
        Ok(())
    }

    /// Single quotes need no escape inside JSON. Text that holds one takes double quotes, so that it can be borrowed
    /// when read, wherever JSON's could.
    fn quoted(&mut self, text: &str) -> Done {
        if text.as_bytes().contains(&b'\'') {
            self.text.extend(["\"", &text.replace('"', "\"\""), "\""]);
        } else {
            self.text.push('\'');
            self.text.push_str(text);
            self.text.push('\'');
        }
        Ok(())
    }

    /// It is inlined into each derived `serialize`, where the name is a constant and the test costs nothing.
    #[inline]
    fn name(&mut self, name: &str) -> Done {
        if is_name(name) { self.put(name) } else { self.quoted(name) }
    }

    /// That of a field, or of a variant that holds something.
    #[inline(always)]
    fn label(&mut self, name: &str) -> Done {
        match self.known_names.get(self.left_out) {
            Some(known) if *name == **known => self.left_out += 1,
            _ => self.name(name)?,
        }
        self.text.push(':');
        Ok(())
    }

    /// Most numbers in a game are short, and copying so few digits from a buffer takes longer than working them out.
    #[inline(never)]
    fn short_number(&mut self, value: u16) {
        for unit in [1000, 100, 10, 1] {
            if value >= unit {
                self.text.push(char::from(b'0' + (value / unit % 10) as u8));
            }
        }
    }

    #[inline(never)]
    fn digits(&mut self, value: impl itoa::Integer) {
        self.text.push_str(itoa::Buffer::new().format(value));
    }

    #[inline]
    fn open<'w>(&'w mut self, bracket: char, variant: Option<&'static str>) -> Result<Entries<'w>, Error> {
        if let Some(variant) = variant {
            self.depth.open()?;
            self.text.push('(');
            self.label(variant)?;
        }
        self.depth.open()?;
        self.text.push(bracket);
        Ok(Entries { writer: self, count: 0, key: 0, variant })
    }

    #[inline]
    fn wrapped<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.depth.enter_wrapper()?;
        value.serialize(&mut *self)?;
        self.depth.leave_wrapper();
        Ok(())
    }

    /// Sorts the entries that end the text and begin at `starts`, so that equal hash tables have equal text.
    fn sort(&mut self, starts: &[usize]) {
        let &[first, _, ..] = starts else { return };
        let written = self.text.split_off(first);
        let ends = starts[1..].iter().map(|start| start - first).chain([written.len()]);
        let entries = starts.iter().zip(ends).map(|(start, end)| written[start - first..end].trim_start_matches(','));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable();
        for entry in entries {
            self.text.push_str(entry);
            self.text.push(',');
        }
        self.text.pop();
    }

    fn collect<C: IntoIterator>(
        &mut self,
        [open, close]: [char; 2],
        all: C,
        mut write: impl FnMut(&mut Entries<'_>, C::Item) -> Done,
    ) -> Done {
        let (mut entries, mut starts, is_hashed) = (self.open(open, None)?, Vec::new(), is_hashed::<C>());
        // Entries that will be sorted must have all their names.
        let left_out = is_hashed.then(|| std::mem::replace(&mut entries.writer.left_out, usize::MAX));
        for item in all {
            if is_hashed {
                starts.push(entries.writer.text.len());
            }
            write(&mut entries, item)?;
        }
        if let Some(left_out) = left_out {
            entries.writer.sort(&starts);
            entries.writer.left_out = left_out;
        }
        entries.close(close)
    }
}

macro_rules! integers {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            match u16::try_from(value) {
                Ok(digit @ ..10) => self.text.push(char::from(b'0' + digit as u8)),
                Ok(short @ ..10_000) => self.short_number(short),
                _ => self.digits(value),
            }
            Ok(())
        }
    )*};
}

impl<'w> Serializer for &'w mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Entries<'w>;
    type SerializeTuple = Entries<'w>;
    type SerializeTupleStruct = Entries<'w>;
    type SerializeTupleVariant = Entries<'w>;
    type SerializeMap = Entries<'w>;
    type SerializeStruct = Entries<'w>;
    type SerializeStructVariant = Entries<'w>;

    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);

    #[inline]
    fn serialize_bool(self, value: bool) -> Done {
        self.put(if value { "true" } else { "false" })
    }

    fn serialize_f32(self, value: f32) -> Done {
        if value.abs() == ROUNDS_TWICE {
            return self.serialize_f64(value.into());
        }
        self.put(zmij::Buffer::new().format(value))
    }

    fn serialize_f64(self, value: f64) -> Done {
        self.put(zmij::Buffer::new().format(value))
    }

    fn serialize_char(self, value: char) -> Done {
        self.text.push('c');
        self.quoted(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Done {
        self.quoted(value)
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
        self.text.push_str("x'");
        self.text.extend(value.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
        self.put("'")
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.put("null")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.text.push('?');
        self.wrapped(value)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        self.put("()")
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.name(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        self.wrapped(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, name: &'static str, value: &T) -> Done {
        let mut entries = self.open('(', None)?;
        entries.field(name, value)?;
        entries.close(')')
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Entries<'w>, Error> {
        self.open('[', None)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Entries<'w>, Error> {
        self.open('[', None)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Entries<'w>, Error> {
        self.open('[', None)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Entries<'w>, Error> {
        self.open('[', Some(name))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'w>, Error> {
        self.open('{', None)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Entries<'w>, Error> {
        self.open('(', None)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Entries<'w>, Error> {
        self.open('(', Some(name))
    }

    fn collect_seq<C: IntoIterator<Item: Serialize>>(self, all: C) -> Done {
        self.collect(['[', ']'], all, |entries, item| entries.item(&item))
    }

    fn collect_map<K: Serialize, V: Serialize, C: IntoIterator<Item = (K, V)>>(self, all: C) -> Done {
        self.collect(['{', '}'], all, |entries, (key, value)| ser::SerializeMap::serialize_entry(entries, &key, &value))
    }
}

/// A bracket that is open.
pub(super) struct Entries<'w> {
    writer: &'w mut Writer,
    count: usize,
    /// Where a map's latest key starts.
    key: usize,
    /// The variant around it, which closes with it.
    variant: Option<&'static str>,
}

impl Entries<'_> {
    #[inline]
    fn separate(&mut self) {
        if self.count > 0 {
            self.writer.text.push(',');
        }
        self.count += 1;
    }

    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.separate();
        value.serialize(&mut *self.writer).map_err(|error| in_variant(self.variant, error.in_entry(self.count - 1)))
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Done {
        self.separate();
        self.writer.label(name)?;
        value.serialize(&mut *self.writer).map_err(|error| in_variant(self.variant, error.in_field(name)))
    }

    #[inline(always)]
    fn close(self, bracket: char) -> Done {
        if self.count == 0 && bracket == ')' {
            // `()` is the unit, and a struct without fields is a map to serde.
            self.writer.text.pop();
            self.writer.text.push_str("{}");
        } else {
            self.writer.text.push(bracket);
        }
        self.writer.depth.close();
        if self.variant.is_some() {
            self.writer.text.push(')');
            self.writer.depth.close();
        }
        Ok(())
    }
}

#[cold]
fn in_variant(variant: Option<&str>, error: Error) -> Error {
    variant.into_iter().fold(error, Error::in_field)
}

macro_rules! entries {
    ($($trait:ident $method:ident($($name:ident)?) $write:ident $bracket:literal;)*) => {$(
        impl ser::$trait for Entries<'_> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Done {
                self.$write($($name,)? value)
            }

            #[inline(always)]
            fn end(self) -> Done {
                self.close($bracket)
            }
        }
    )*};
}

entries! {
    SerializeSeq serialize_element() item ']';
    SerializeTuple serialize_element() item ']';
    SerializeTupleStruct serialize_field() item ']';
    SerializeTupleVariant serialize_field() item ']';
    SerializeStruct serialize_field(name) field ')';
    SerializeStructVariant serialize_field(name) field ')';
}

impl ser::SerializeMap for Entries<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.separate();
        self.key = self.writer.text.len();
        key.serialize(&mut *self.writer)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        let key = self.key..self.writer.text.len();
        self.writer.text.push(':');
        value.serialize(&mut *self.writer).map_err(|error| error.in_entry(&self.writer.text[key]))
    }

    #[inline]
    fn end(self) -> Done {
        self.close('}')
    }
}
