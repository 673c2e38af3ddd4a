//! The snapshot: a version, and the records whose shape that version decides.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::first;
use super::format::Saved;
use crate::save::error::RestoreProblem;
use crate::save::optional::Spelling;
use crate::save::version::{FIRST_VERSION, VERSION};

const FIELDS: [&str; 3] = ["format_version", "left_out", "state"];

/// What [`save`](crate::Messenger::save) gives: plain serde data, to put inside the game's own save in any format.
///
/// Two snapshots are equal if they restore the same things, whatever each has [left out](Self::left_out).
#[derive(Clone, Debug)]
pub struct Snapshot {
    state: State,
    left_out: Vec<String>,
}

/// An old snapshot keeps its format, since only `restore` knows the types of its payloads.
///
/// The derived `Deserialize` tries each shape. It is only for a file that has its state ahead of its version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "the state of a snapshot in a known format")]
enum State {
    Present(Saved),
    First(first::Saved),
    /// The contents were skipped, and `restore` will refuse this version.
    #[serde(skip)]
    Unknown(u32),
}

impl State {
    fn version(&self) -> u32 {
        match *self {
            Self::Present(_) => VERSION,
            Self::First(_) => FIRST_VERSION,
            Self::Unknown(version) => version,
        }
    }
}

impl Snapshot {
    pub(super) fn new(state: Saved, left_out: Vec<String>) -> Self {
        Self { state: State::Present(state), left_out }
    }

    /// Refuses records that have lost a key.
    ///
    /// Format 1 wrote nulls, which formats such as TOML leave out. So there a key is known to be lost only if the file
    /// has a null elsewhere.
    fn read<E: de::Error>(version: u32, mut state: State, left_out: Vec<String>) -> Result<Self, E> {
        let (mut missing, mut has_nulls) = (None, false);
        let visit = |list, at, field, spelling: &mut Spelling| {
            has_nulls |= *spelling == Spelling::Null;
            if *spelling == Spelling::Missing {
                missing.get_or_insert((list, at, field));
            }
            *spelling = if version == FIRST_VERSION { Spelling::Null } else { Spelling::False };
        };
        match (version, &mut state) {
            (VERSION, State::Present(saved)) => saved.each_unset(visit),
            (FIRST_VERSION, State::First(saved)) => saved.each_unset(visit),
            _ => return Err(E::custom(format_args!("the state is not in format {version}"))),
        }
        match missing.filter(|_| version != FIRST_VERSION || has_nulls) {
            Some((list, at, field)) => Err(E::custom(format_args!("missing field `{field}` in `{list}[{at}]`"))),
            None => Ok(Self { state, left_out }),
        }
    }

    pub(super) fn version(&self) -> u32 {
        self.state.version()
    }

    /// Its records in the present format. Their payloads are still those of its own.
    pub(super) fn records(&self) -> Result<Cow<'_, Saved>, RestoreProblem> {
        match &self.state {
            State::Present(saved) => Ok(Cow::Borrowed(saved)),
            State::First(saved) => Ok(Cow::Owned(saved.upgraded())),
            &State::Unknown(version) => Err(RestoreProblem::Format { version, newest: VERSION }),
        }
    }

    /// What was pending and is not in the snapshot, for people to read: transient timers, messages and tasks, and
    /// messages whose target is gone. Like things share a line, such as ``timer `fx.spark`, transient (3)``.
    #[must_use]
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for Snapshot {}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Writing a snapshot whose contents were skipped would destroy the player's newer save.
        if let State::Unknown(version) = self.state {
            return Err(ser::Error::custom(RestoreProblem::Format { version, newest: VERSION }));
        }
        let mut fields = serializer.serialize_struct("Snapshot", FIELDS.len())?;
        fields.serialize_field("format_version", &self.version())?;
        fields.serialize_field("left_out", &self.left_out)?;
        fields.serialize_field("state", &self.state)?;
        fields.end()
    }
}

/// The version decides how the rest is read. It is written first, and comes first too where a tool sorts the keys.
impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Snapshot", &FIELDS, VersionFirst)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    FormatVersion,
    LeftOut,
    State,
    Unknown(String),
}

struct VersionFirst;

impl<'de> Visitor<'de> for VersionFirst {
    type Value = Snapshot;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a messenger's snapshot")
    }

    /// Without names there is no way to skip an unknown shape, and what follows it would be misread.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Snapshot, A::Error> {
        let short = |len| de::Error::invalid_length(len, &self);
        let version = fields.next_element()?.ok_or_else(|| short(0))?;
        if !is_known(version) {
            return Err(de::Error::custom(RestoreProblem::Format { version, newest: VERSION }));
        }
        let left_out = fields.next_element()?.ok_or_else(|| short(1))?;
        let state = match version {
            FIRST_VERSION => fields.next_element()?.map(State::First),
            _ => fields.next_element()?.map(State::Present),
        };
        Snapshot::read(version, state.ok_or_else(|| short(2))?, left_out)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Snapshot, A::Error> {
        let (mut version, mut left_out, mut state, mut unknown) = (None, None, None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::FormatVersion => fill(&mut version, fields.next_value()?, "format_version")?,
                Field::Unknown(name) => {
                    fields.next_value::<IgnoredAny>()?;
                    unknown.get_or_insert(name);
                }
                _ if version.is_some_and(|version| !is_known(version)) => drop(fields.next_value::<IgnoredAny>()?),
                Field::LeftOut => fill(&mut left_out, fields.next_value()?, "left_out")?,
                Field::State => {
                    let records = match version {
                        Some(FIRST_VERSION) => State::First(fields.next_value()?),
                        Some(_) => State::Present(fields.next_value()?),
                        None => fields.next_value()?,
                    };
                    fill(&mut state, records, "state")?;
                }
            }
        }
        match (version.ok_or_else(|| de::Error::missing_field("format_version"))?, unknown) {
            (version, _) if !is_known(version) => Ok(Snapshot { state: State::Unknown(version), left_out: Vec::new() }),
            (_, Some(name)) => Err(de::Error::unknown_field(&name, &FIELDS)),
            (version, None) => {
                let state = state.ok_or_else(|| de::Error::missing_field("state"))?;
                Snapshot::read(version, state, left_out.unwrap_or_default())
            }
        }
    }
}

fn is_known(version: u32) -> bool {
    (FIRST_VERSION..=VERSION).contains(&version)
}

fn fill<T, E: de::Error>(field: &mut Option<T>, value: T, name: &'static str) -> Result<(), E> {
    field.replace(value).map_or(Ok(()), |_| Err(E::duplicate_field(name)))
}
