//! A format's version, and the records whose shape that decides.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::RestoreProblem;

const FIELDS: [&str; 2] = ["format_version", "state"];

pub(crate) trait Format: Serialize + DeserializeOwned {
    /// That of the public type.
    const NAME: &'static str;
    const VERSION: u32;
}

/// The records of another version are skipped where the format allows, so that the error can come from the load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Versioned<T>(Result<T, u32>);

impl<T: Format> Versioned<T> {
    pub(crate) fn new(state: T) -> Self {
        Self(Ok(state))
    }

    pub(crate) fn state(&self) -> Result<&T, RestoreProblem> {
        self.0.as_ref().map_err(|&version| unknown::<T>(version))
    }

    pub(crate) fn state_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut().ok()
    }
}

fn unknown<T: Format>(version: u32) -> RestoreProblem {
    RestoreProblem::Format { version, newest: T::VERSION }
}

impl<T: Format> Serialize for Versioned<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Writing a save whose contents were skipped would destroy the player's newer one.
        let state = self.state().map_err(ser::Error::custom)?;
        let mut fields = serializer.serialize_struct(T::NAME, FIELDS.len())?;
        fields.serialize_field(FIELDS[0], &T::VERSION)?;
        fields.serialize_field(FIELDS[1], state)?;
        fields.end()
    }
}

impl<'de, T: Format> Deserialize<'de> for Versioned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(T::NAME, &FIELDS, VersionFirst(PhantomData))
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    FormatVersion,
    State,
    Unknown(String),
}

struct VersionFirst<T>(PhantomData<T>);

impl<'de, T: Format> Visitor<'de> for VersionFirst<T> {
    type Value = Versioned<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a messenger's `{}`", T::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        match fields.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))? {
            version if version != T::VERSION => Err(de::Error::custom(unknown::<T>(version))),
            _ => fields.next_element()?.map(Versioned::new).ok_or_else(|| de::Error::invalid_length(1, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut version, mut state, mut unknown) = (None, None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::FormatVersion if version.is_some() => return Err(de::Error::duplicate_field(FIELDS[0])),
                Field::FormatVersion => version = Some(fields.next_value()?),
                Field::State if version.is_some_and(|it: u32| it != T::VERSION) => {
                    fields.next_value::<IgnoredAny>()?;
                }
                Field::State if state.is_some() => return Err(de::Error::duplicate_field(FIELDS[1])),
                Field::State => state = Some(fields.next_value()?),
                Field::Unknown(name) => {
                    fields.next_value::<IgnoredAny>()?;
                    unknown.get_or_insert(name);
                }
            }
        }
        match (version.ok_or_else(|| de::Error::missing_field(FIELDS[0]))?, unknown) {
            (version, _) if version != T::VERSION => Ok(Versioned(Err(version))),
            (_, Some(name)) => Err(de::Error::unknown_field(&name, &FIELDS)),
            _ => state.map(Versioned::new).ok_or_else(|| de::Error::missing_field(FIELDS[1])),
        }
    }
}
