//! Copying and comparing `save` messages, which need not be `Clone`.

use std::cell::RefCell;
use std::rc::Rc;

use crate::codec::Digest;
use crate::kernel::TimerValue;
use crate::model::id::ListenerId;
use crate::model::message::AnyMessage;
use crate::save::calls::TextCalls;
use crate::save::error::SaveError;
use crate::save::ids::{AnyId, GameCodec, IdSort, Token, with_game_codec};
use crate::save::types;
use crate::save::version::VERSION;

pub(crate) fn calls_of(message: &dyn AnyMessage) -> Result<&'static TextCalls, SaveError> {
    let unlisted = || "`save` messages cannot register themselves on this platform, or from a plugin".to_owned();
    let saved = types::by_route(message.message_type().route);
    Ok(saved.ok_or_else(|| SaveError::Payload { message: message.name(), reason: unlisted() })?.calls())
}

/// Writes each id as its place in a list, and so reads back the very same one.
#[derive(Default)]
pub(crate) struct SameIds(RefCell<Vec<AnyId>>);

impl SameIds {
    /// Has other listeners read back in place of some that have been written. Says whether there were any.
    pub(crate) fn replace(&self, successor: impl Fn(ListenerId) -> Option<ListenerId>) -> bool {
        let mut has_any = false;
        for id in self.0.borrow_mut().iter_mut() {
            if let AnyId::Listener(id) = id
                && let Some(new) = successor(*id)
            {
                (*id, has_any) = (new, true);
            }
        }
        has_any
    }
}

impl GameCodec for SameIds {
    fn write(&self, id: AnyId) -> Result<Token, String> {
        let mut ids = self.0.borrow_mut();
        ids.push(id);
        Ok(Token::Text((ids.len() - 1).to_string()))
    }

    fn read(&self, _: IdSort, text: &str) -> Result<AnyId, String> {
        text.parse()
            .ok()
            .and_then(|at: usize| self.0.borrow().get(at).copied())
            .ok_or_else(|| format!("`{text}` is no id"))
    }
}

pub(crate) fn copy_message(message: &dyn AnyMessage) -> Result<Box<dyn AnyMessage>, SaveError> {
    if let Some(copy) = message.duplicate() {
        return Ok(copy);
    }
    let (calls, mut text) = (calls_of(message)?, String::new());
    let copy = with_game_codec(Rc::new(SameIds::default()), || {
        (calls.write)(message, &mut text).map_err(|error| error.to_string())?;
        (calls.read)(&text, VERSION)
    });
    copy.map_err(|error| SaveError::Payload {
        message: message.name(),
        reason: format!("it cannot be copied: {error}"),
    })
}

#[cold]
pub(crate) fn copy_timer_through_serde(value: &TimerValue) -> Result<TimerValue, SaveError> {
    Ok(timer_value(copy_message(value.message())?, value.is_shared()))
}

pub(crate) fn timer_value(message: Box<dyn AnyMessage>, is_broadcast: bool) -> TimerValue {
    let unboxed = match calls_of(&*message) {
        Ok(calls) => (calls.unbox)(message, is_broadcast),
        Err(_) => Err(message),
    };
    let copy: fn(&dyn AnyMessage) -> _ = |message| copy_message(message).unwrap_or_else(|error| panic!("{error}"));
    unboxed.unwrap_or_else(|message| TimerValue::boxed(message, is_broadcast, copy))
}

/// Tells ids apart as the running process does, by way of `name`.
pub(crate) struct Stamped<F>(pub(crate) F);

impl<F: Fn(AnyId) -> u64> GameCodec for Stamped<F> {
    fn write(&self, id: AnyId) -> Result<Token, String> {
        Ok(Token::Number(self.0(id)))
    }
}

/// A number that is equal for equal messages, with the codec that is in force. One that cannot be written has none.
pub(crate) fn fingerprint(message: &dyn AnyMessage) -> Option<u64> {
    let mut digest = Digest::new();
    (calls_of(message).ok()?.digest)(message, &mut digest).ok().map(|()| digest.finish())
}

pub(crate) fn is_same(one: &dyn AnyMessage, other: &dyn AnyMessage) -> bool {
    let [one, other] = with_game_codec(Rc::new(Stamped(AnyId::stamp)), || [one, other].map(fingerprint));
    one.is_some() && one == other
}
