//! What `#[listener(save)]`, `#[task(save)]` and `#[wire(save)]` implement.

use std::pin::Pin;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{SavedTask, SavedWire};

/// A value that can be copied into a checkpoint and written to a save.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved: it needs `Clone` and serde's two traits",
    label = "cannot be saved",
    note = "add `#[derive(Clone, serde::Serialize, serde::Deserialize)]` to each type that lacks them"
)]
#[doc(hidden)]
pub trait Storable: Clone + Serialize + DeserializeOwned + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Serialize + DeserializeOwned + 'static> Storable for T {}

/// What a saved type or function is called, and where it is declared.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct StableName {
    /// The stable name, under which it is saved.
    pub name: &'static str,
    /// Earlier stable names, still accepted on load.
    pub aliases: &'static [&'static str],
    /// Its name in the source, without a path.
    pub rust_name: &'static str,
    pub file: &'static str,
    pub line: u32,
}

/// What becomes of a listener with no owner when a save from before its type existed is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum OldSaves {
    /// The load is an error that asks.
    Unsaid,
    Keep,
    End,
}

/// A `#[listener(save)]` type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is a `save` listener, so it needs `Clone` and serde's two traits",
    label = "cannot be saved",
    note = "add `#[derive(Clone, serde::Serialize, serde::Deserialize)]` to each type that lacks them"
)]
#[doc(hidden)]
pub trait SavedListener: Storable {
    const NAMING: StableName;
    const OLD_SAVES: OldSaves;
}

/// The arguments of a `#[task(save)]` function.
#[doc(hidden)]
pub trait TaskArguments: Storable {
    const NAMING: StableName;
    const VERSION: u32 = 1;

    /// Calls the function.
    fn run(self, task: SavedTask) -> Pin<Box<dyn Future<Output = ()>>>;
}

/// The arguments of a `#[wire(save)]` function.
#[doc(hidden)]
pub trait WireArguments: Storable {
    const NAMING: StableName;

    /// Calls the function.
    fn build(self) -> SavedWire;
}
