//! The one door for generated code. Nothing here is public API.

pub use std::boxed::Box;
use std::fmt::Debug;
use std::marker::PhantomData;
pub use std::sync::OnceLock;

pub use inventory::submit;
#[cfg(feature = "serde")]
pub use serde;

pub use crate::__if_serde as if_serde;
pub use crate::kernel::handler::{DeclaredHandler, DeclaredListener, Dispatch, Handler};
pub use crate::model::category::{CategoryInfo, is_own_ancestor, parent_of};
pub use crate::model::message::{DeclaredMessage, FieldInfo, MessageInfo, MutableMessage, Options};
pub use crate::model::payload::Payload;
pub use crate::model::route::RouteCell;
#[cfg(feature = "serde")]
pub use crate::save::checked::{Checked, Unchecked};
#[cfg(feature = "serde")]
pub use crate::save::declared::{OldSaves, SavedListener, StableName, Storable, TaskArguments, WireArguments};
#[cfg(feature = "serde")]
pub use crate::save::inventory::{declare_listener, declare_task, declare_wire};
#[cfg(feature = "serde")]
use crate::save::types::{DeclaredSave, Saveable, SavedType};
pub use crate::signature::{ByMut, ByRef, CategoryKind, MessageOf, MutableKind, ReadOnlyKind, attempt};
pub use crate::{All, Category, Context, General, Message};
#[cfg(feature = "serde")]
pub use crate::{SavedTask, SavedWire, TaskCall};

/// The entry for a `save` message, with what each feature needs of its type.
#[cfg(feature = "serde")]
#[must_use]
pub const fn declare_save<M: Saveable>() -> DeclaredSave {
    DeclaredSave(|| SavedType {
        message: crate::model::message::MessageType::of::<M>(),
        calls: vec![
            Box::new(crate::save::calls::TextCalls::of::<M>()),
            Box::new(crate::save::erased::ErasedCalls::of::<M>()),
            #[cfg(feature = "wiring")]
            Box::new(crate::wiring::calls::ValueCalls::of::<M>()),
            #[cfg(feature = "nats")]
            Box::new(crate::nats::calls::JsonCalls::of::<M>()),
        ],
    })
}

/// The derive cannot see this crate's features, so it offers both cases.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($on)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($off)* };
}

/// Finds a type's `Debug` where it has one: method lookup prefers [`WithDebug`], which needs one reference fewer.
#[derive(Debug)]
pub struct MaybeDebug<'a, T>(pub &'a T);

pub trait WithDebug<'a> {
    fn __as_debug(&self) -> Option<&'a dyn Debug>;
}

impl<'a, T: Debug> WithDebug<'a> for MaybeDebug<'a, T> {
    fn __as_debug(&self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

pub trait WithoutDebug<'a> {
    fn __as_debug(&self) -> Option<&'a dyn Debug> {
        None
    }
}

impl<'a, T> WithoutDebug<'a> for &MaybeDebug<'a, T> {}

/// Finds a type's `Clone` as [`MaybeDebug`] finds its `Debug`. For a generic type, only its own bounds can show it.
#[derive(Debug)]
pub struct MaybeClone<T>(pub PhantomData<T>);

pub trait WithClone<T> {
    fn __cloner(&self) -> Option<fn(&T) -> T>;
}

impl<T: Clone> WithClone<T> for MaybeClone<T> {
    fn __cloner(&self) -> Option<fn(&T) -> T> {
        Some(T::clone)
    }
}

pub trait WithoutClone<T> {
    fn __cloner(&self) -> Option<fn(&T) -> T> {
        None
    }
}

impl<T> WithoutClone<T> for &MaybeClone<T> {}
