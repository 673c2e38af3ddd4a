//! Listener ids inside a message. An id means nothing outside its messenger, so it is written as text that a codec
//! chooses, such as a path. With no codec in force, serialising one is an error.

use std::any::type_name;
use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::defer::finally;
use crate::model::id::{Id, ListenerId};
use crate::model::names::short_type_name;

/// Turns ids into text and back. Empty text is a stale id, and reads as `None`.
pub(crate) trait IdCodec {
    fn write(&self, id: ListenerId) -> Result<String, String>;
    fn read(&self, text: &str) -> Result<Option<ListenerId>, String>;
}

thread_local! {
    // Serde's traits take no context, so the codec has to travel beside them.
    static CODEC: RefCell<Option<Rc<dyn IdCodec>>> = const { RefCell::new(None) };
}

/// Runs `work` with `codec` in force on this thread.
pub(crate) fn with_codec<R>(codec: Rc<dyn IdCodec>, work: impl FnOnce() -> R) -> R {
    let mut outer = CODEC.replace(Some(codec));
    let _restore = finally(&mut outer, |outer| CODEC.set(outer.take()));
    work()
}

fn codec() -> Result<Rc<dyn IdCodec>, &'static str> {
    CODEC.with_borrow(Clone::clone).ok_or(
        "a listener id means nothing outside its messenger, and can be serialised only inside a message that is being \
         saved; store the listener's `path` instead",
    )
}

fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(Option<ListenerId>, String), D::Error> {
    let codec = codec().map_err(de::Error::custom)?;
    let text = String::deserialize(deserializer)?;
    Ok((codec.read(&text).map_err(de::Error::custom)?, text))
}

impl Serialize for ListenerId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&codec().map_err(ser::Error::custom)?.write(*self).map_err(ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for ListenerId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(read(deserializer)?.0.unwrap_or(Self::NOBODY))
    }
}

impl<L> Serialize for Id<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.untyped.serialize(serializer)
    }
}

impl<'de, L: 'static> Deserialize<'de> for Id<L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Some(id), text) = read(deserializer)? else { return Ok(Self::nobody()) };
        if id.home == ListenerId::NOBODY.home {
            // A stale id has no type to check.
            return Ok(Self::new(ListenerId { stamp: id.stamp, ..Self::nobody().untyped }));
        }
        let mismatch = || format!("the listener `{text}` is not a `{}`", short_type_name(type_name::<L>()));
        id.typed().ok_or_else(|| de::Error::custom(mismatch()))
    }
}
