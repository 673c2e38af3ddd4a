//! Plain values: ids, messages, categories, timer descriptions and errors. Nothing here knows of a messenger.

pub(crate) mod address;
pub(crate) mod budget;
pub(crate) mod category;
pub(crate) mod error;
pub(crate) mod fault;
pub(crate) mod hearers;
pub(crate) mod id;
pub(crate) mod index;
pub(crate) mod lifecycle;
pub(crate) mod limits;
pub(crate) mod message;
pub(crate) mod names;
pub(crate) mod origin;
pub(crate) mod outcome;
pub(crate) mod payload;
pub(crate) mod rank;
pub(crate) mod route;
pub(crate) mod stamp;
pub(crate) mod target;
pub(crate) mod time;
pub(crate) mod timer;
