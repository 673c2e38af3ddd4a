//! Giving a `save` message to a serialiser, or taking one from a deserialiser, without knowing its type.

use std::any::TypeId;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserializer, Serialize};

use super::calls::Value;
use super::types::{self, Saveable};
use crate::model::message::AnyMessage;

/// A message of one type as something that serde can write and read.
pub(crate) struct ErasedCalls {
    view: fn(&dyn AnyMessage) -> Option<&(dyn erased_serde::Serialize + 'static)>,
    read: fn(&mut dyn erased_serde::Deserializer<'_>) -> erased_serde::Result<Value>,
}

impl ErasedCalls {
    pub(crate) fn of<M: Saveable>() -> Self {
        Self {
            view: |message| Some(message.downcast_ref::<M>()?),
            read: |from| Ok(Box::new(erased_serde::deserialize::<M>(from)?)),
        }
    }

    pub(super) fn read<'de, D: Deserializer<'de>>(&self, from: D) -> Result<Value, D::Error> {
        (self.read)(&mut <dyn erased_serde::Deserializer>::erase(from)).map_err(D::Error::custom)
    }
}

impl dyn AnyMessage {
    /// The message for any of serde's serialisers, if it is declared with `#[message(save)]`. It is written just as its
    /// own type would be.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// # use serde::{Deserialize, Serialize};
    /// #[derive(Message, Serialize, Deserialize)]
    /// #[message(save)]
    /// struct Hit { damage: u32 }
    ///
    /// let mut messenger = Messenger::new();
    /// messenger.observe(All, |message, _, _| {
    ///     if let Some(value) = message.as_serialize() {
    ///         assert_eq!(serde_json::to_string(value).unwrap(), r#"{"damage":3}"#);
    ///     }
    /// });
    /// messenger.broadcast(Hit { damage: 3 });
    /// ```
    #[must_use]
    pub fn as_serialize(&self) -> Option<&(impl Serialize + ?Sized + use<>)> {
        static ALL: OnceLock<FxHashMap<TypeId, &ErasedCalls>> = OnceLock::new();
        let all = ALL.get_or_init(|| types::all().iter().map(|it| (it.message.type_id, it.calls())).collect());
        (all.get(&self.message_type().type_id)?.view)(self)
    }
}
