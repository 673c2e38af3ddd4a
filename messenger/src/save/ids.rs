//! Ids inside users' values. An id means nothing outside its messenger, so it is written as a codec chooses: as a path,
//! or as a place in a saved game. With no codec in force, serialising one is an error.

use std::any::type_name;
use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::defer::finally;
use crate::model::id::{ClockId, Id, ListenerId, TaskId, TimerId};
use crate::model::names::short_type_name;

/// Turns listeners' ids into text and back. Empty text is a stale id, and reads as `None`.
pub(crate) trait IdCodec {
    fn write(&self, id: ListenerId) -> Result<String, String>;
    fn read(&self, text: &str) -> Result<Option<ListenerId>, String>;

    /// The text of an id of another sort, if it can have one.
    fn write_other(&self, _: AnyId) -> Option<String> {
        None
    }

    fn read_other(&self, _: IdSort, _: &str) -> Option<AnyId> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum AnyId {
    Listener(ListenerId),
    Task(ListenerId),
    Timer(TimerId),
    Clock(ClockId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdSort {
    Listener,
    Task,
    Timer,
    Clock,
}

impl AnyId {
    /// A task's id if that is the sort, and otherwise a listener's.
    pub(crate) fn node(sort: IdSort, id: ListenerId) -> Self {
        if sort == IdSort::Task { Self::Task(id) } else { Self::Listener(id) }
    }

    /// As reports name it, whatever else comes and goes.
    pub(crate) fn shown(self) -> String {
        match self {
            Self::Listener(id) | Self::Task(id) => format!("{:?}", id.stamp),
            Self::Timer(id) => format!("timer {:?}", id.0.stamp),
            Self::Clock(ClockId::MAIN) => "main clock".to_owned(),
            Self::Clock(id) => format!("clock {:?}", id.stamp),
        }
    }

    /// Tells it from all others of its sort in this process.
    pub(crate) fn stamp(self) -> u64 {
        match self {
            Self::Listener(id) | Self::Task(id) => id.stamp.get(),
            Self::Timer(id) => id.0.stamp.get(),
            Self::Clock(id) => id.stamp.get(),
        }
    }
}

/// An id as it is written.
pub(crate) enum Token {
    Text(String),
    /// For a checksum, which is never read back.
    Number(u64),
}

/// Serves ids of all four sorts.
pub(crate) trait GameCodec {
    fn write(&self, id: AnyId) -> Result<Token, String>;

    fn read(&self, _: IdSort, _: &str) -> Result<AnyId, String> {
        Err("no id can be read here".to_owned())
    }
}

#[derive(Clone)]
enum Codec {
    Listeners(Rc<dyn IdCodec>),
    Game(Rc<dyn GameCodec>),
}

thread_local! {
    // Serde's traits take no context, so the codec has to travel beside them.
    static CODEC: RefCell<Option<Codec>> = const { RefCell::new(None) };
}

/// Runs `work` with `codec` in force on this thread.
pub(crate) fn with_codec<R>(codec: Rc<dyn IdCodec>, work: impl FnOnce() -> R) -> R {
    with(Codec::Listeners(codec), work)
}

/// Runs `work` with `codec` in force on this thread.
pub(crate) fn with_game_codec<R>(codec: Rc<dyn GameCodec>, work: impl FnOnce() -> R) -> R {
    with(Codec::Game(codec), work)
}

fn with<R>(codec: Codec, work: impl FnOnce() -> R) -> R {
    let mut outer = CODEC.replace(Some(codec));
    let _restore = finally(&mut outer, |outer| CODEC.set(outer.take()));
    work()
}

const NO_CODEC: &str = "a listener id means nothing outside its messenger, and can be serialised only inside a message or a \
                        listener that is being saved; store the listener's `path` instead";
const NOT_A_GAME: &str = "the id of a timer, a task or a clock means nothing outside its messenger. `save_game` can hold all three, and `save` the first two";

#[inline]
fn write<S: Serializer>(id: AnyId, serializer: S) -> Result<S::Ok, S::Error> {
    let token = CODEC.with_borrow(|codec| match (codec, id) {
        (Some(Codec::Game(codec)), id) => codec.write(id),
        (Some(Codec::Listeners(codec)), AnyId::Listener(id)) => codec.write(id).map(Token::Text),
        (Some(Codec::Listeners(codec)), id) => {
            codec.write_other(id).map(Token::Text).ok_or_else(|| NOT_A_GAME.to_owned())
        }
        (None, AnyId::Listener(_)) => Err(NO_CODEC.to_owned()),
        _ => Err(NOT_A_GAME.to_owned()),
    });
    match token.map_err(ser::Error::custom)? {
        Token::Text(text) => serializer.serialize_str(&text),
        Token::Number(number) => serializer.serialize_u64(number),
    }
}

/// Gives the text too, for errors.
fn read<'de, D: Deserializer<'de>>(sort: IdSort, deserializer: D) -> Result<(AnyId, String), D::Error> {
    let codec = CODEC.with_borrow(Clone::clone);
    let text = String::deserialize(deserializer)?;
    let id = match (codec, sort) {
        (Some(Codec::Game(codec)), sort) => codec.read(sort, &text),
        (Some(Codec::Listeners(codec)), IdSort::Listener) => {
            codec.read(&text).map(|id| AnyId::Listener(id.unwrap_or(ListenerId::NOBODY)))
        }
        (Some(Codec::Listeners(codec)), sort) => {
            codec.read_other(sort, &text).ok_or_else(|| format!("`{text}` is no such id"))
        }
        (None, IdSort::Listener) => Err(NO_CODEC.to_owned()),
        _ => Err(NOT_A_GAME.to_owned()),
    };
    Ok((id.map_err(de::Error::custom)?, text))
}

fn misfit<E: de::Error>(text: &str, wanted: &str) -> E {
    E::custom(format_args!("the listener `{text}` is not a `{}`", short_type_name(wanted)))
}

macro_rules! serde_for_ids {
    ($($id:ident as $sort:ident: |$this:ident| $inner:expr, $wrap:expr;)*) => {$(
        impl Serialize for $id {
            #[inline]
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $this = *self;
                write(AnyId::$sort($inner), serializer)
            }
        }

        impl<'de> Deserialize<'de> for $id {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match read(IdSort::$sort, deserializer)? {
                    (AnyId::$sort(id), _) => Ok($wrap(id)),
                    (_, text) => Err(de::Error::custom(format_args!("`{text}` is not a `{}`", stringify!($id)))),
                }
            }
        }
    )*};
}

serde_for_ids! {
    ListenerId as Listener: |id| id, Self::from;
    TaskId as Task: |id| id.0, Self;
    TimerId as Timer: |id| id, Self::from;
    ClockId as Clock: |id| id, Self::from;
}

impl<L> Serialize for Id<L> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.untyped.serialize(serializer)
    }
}

impl<'de, L: 'static> Deserialize<'de> for Id<L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match read(IdSort::Listener, deserializer)? {
            // A stale id has no type to check.
            (AnyId::Listener(id), _) if id.home == ListenerId::NOBODY.home || id.kind == ListenerId::NOBODY.kind => {
                Ok(Self::new(ListenerId { kind: Self::nobody().untyped.kind, ..id }))
            }
            (AnyId::Listener(id), text) => id.typed().ok_or_else(|| misfit(&text, type_name::<L>())),
            (_, text) => Err(misfit(&text, type_name::<L>())),
        }
    }
}
