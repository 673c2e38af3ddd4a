//! Saved values as a person reads and types them, for tools that know no types. An id is `#4`, as in reports.

use std::panic::Location;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Deserializer;
use serde::de::Error;

use super::calls::TextCalls;
use super::erased::ErasedCalls;
use super::error::SaveError;
use super::ids::{AnyId, GameCodec, IdCodec, Token, with_codec, with_game_codec};
use super::inventory::ListenerType;
use super::names::Named;
use super::task::recorder::present_record;
use super::types::{self, NameError};
use crate::api::Messenger;
use crate::codec::ListReader;
use crate::kernel::Kernel;
use crate::model::id::ListenerId;
use crate::model::message::AnyMessage;
use crate::model::target::Target;

/// # Saved values, for tools
impl Messenger {
    /// The fields of a `#[listener(save)]`, in the text of a saved game. It is `None` for any other listener.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// #[listener(save)]
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Orc { health: u32 }
    ///
    /// let mut messenger = Messenger::new();
    /// let orc = messenger.register(Orc { health: 7 }, ());
    /// assert_eq!(messenger.fields_of(orc), Some(Ok("(health:7)".to_owned())));
    /// ```
    #[must_use]
    pub fn fields_of(&self, id: impl Into<ListenerId>) -> Option<Result<String, SaveError>> {
        let id = self.kernel.nodes().id(self.kernel.nodes().live(id.into())?);
        let of = ListenerType::of(id.kind)?;
        let mut column = (of.column)();
        column.refill(&self.kernel, Rc::from([id]));
        Some(match with_game_codec(Rc::new(Numbers), || column.write(std::slice::from_ref(&(0..1)))) {
            Ok(list) => Ok(ListReader::new(&list).collect()),
            Err(error) => Err(SaveError::Payload { message: of.naming().name, reason: error.to_string() }),
        })
    }

    /// Queues the `save` message with this stable name, for everyone or for `target`. Its value comes from any of
    /// serde's deserialisers. A listener's id in it is a path, or a number such as `"#4"`.
    ///
    /// ```standalone_crate
    /// # use messenger::prelude::*;
    /// #[derive(Message, serde::Serialize, serde::Deserialize)]
    /// #[message(save)]
    /// struct Hit { damage: u32 }
    ///
    /// let mut messenger = Messenger::new();
    /// messenger.enqueue_named("general.hit", None, serde_json::json!({ "damage": 3 }))?;
    /// assert_eq!(messenger.queued(), 1);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name is not that of exactly one `save` message, if the value does not fit, or if the queue is full.
    #[track_caller]
    pub fn enqueue_named<'de, D: Deserializer<'de>>(
        &mut self,
        name: &str,
        target: Option<Target>,
        value: D,
    ) -> Result<(), D::Error> {
        let saved = types::by_name(name).map_err(|error| match error {
            NameError::Unknown => D::Error::custom(format_args!("no `save` message is named `{name}`")),
            NameError::Ambiguous(_) => D::Error::custom(format_args!("several `save` messages are named `{name}`")),
        })?;
        let kernel = self.edit();
        if kernel.queue().len() + kernel.incoming() >= kernel.limits().backlog {
            return Err(D::Error::custom("the queue is full: process it more often, or raise `Limits::backlog`"));
        }
        let message = with_codec(Rc::new(Names::of(kernel)), || saved.calls::<ErasedCalls>().read(value))?;
        kernel.enqueue_boxed(kernel.address(saved.message.route, target), message, Location::caller());
        self.done(Ok(()))
    }
}

/// The text of a `save` message.
pub(crate) fn text_of(message: &dyn AnyMessage) -> Option<String> {
    let (calls, mut text) = (types::by_route(message.message_type().route)?.calls::<TextCalls>(), String::new());
    with_game_codec(Rc::new(Numbers), || (calls.write)(message, &mut text)).ok().map(|()| text)
}

/// The stable name of a saved task's function.
pub(crate) fn function_of(kernel: &Kernel, task: ListenerId) -> Option<&'static str> {
    present_record(kernel, task).map(|record| record.function.naming().name)
}

struct Numbers;

impl GameCodec for Numbers {
    fn write(&self, id: AnyId) -> Result<Token, String> {
        Ok(Token::Text(id.shown()))
    }
}

/// Every live listener by its number and by its path. A path wins.
struct Names(FxHashMap<String, ListenerId>);

impl Names {
    fn of(kernel: &Kernel) -> Self {
        let (nodes, live) = (kernel.nodes(), kernel.nodes().oldest_first());
        let numbers = live.iter().map(|&slot| (format!("{:?}", nodes.stamp(slot)), nodes.id(slot)));
        let paths = live.iter().filter_map(|&slot| Some((kernel.world().path(slot)?, nodes.id(slot))));
        Self(numbers.chain(paths).collect())
    }
}

impl IdCodec for Names {
    fn write(&self, id: ListenerId) -> Result<String, String> {
        Ok(format!("{:?}", id.stamp))
    }

    fn read(&self, text: &str) -> Result<Option<ListenerId>, String> {
        self.0.get(text).map(|&id| Some(id)).ok_or_else(|| format!("no listener has the path or number `{text}`"))
    }
}
