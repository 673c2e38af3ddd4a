//! The macros, documented in the crate that users import.

/// Makes a unit struct a category.
///
/// ```
/// # use messenger::prelude::*;
/// #[derive(Category)]
/// struct Combat;
///
/// #[derive(Category)]
/// #[category(parent = Combat)]
/// struct Melee;
/// ```
///
/// | `#[category(…)]` | meaning |
/// |---|---|
/// | `parent = Path` | nests it; the default is [`All`](crate::All). Listening to a category includes those below it |
/// | `name = "fight"` | its part of stable names; the default is the type's name in snake case |
/// | `alias = "old.path"` | an earlier full path, still accepted on load; may be given several times |
/// | `crate = path` | where this crate is, if the dependency was renamed |
///
/// Categories nest up to 100 deep.
pub use messenger_derive::Category;
/// Makes a struct or an enum a message, and generates the trait by which listeners handle it.
///
/// For `ItemDelivered` the trait is `OnItemDelivered`, with the same visibility and type parameters, and its method is
/// `fn _on_item_delivered(&mut self, message: &ItemDelivered, cx: &mut Context)`.
///
/// ```
/// # use messenger::prelude::*;
/// #[derive(Category)]
/// struct Shop;
///
/// #[derive(Message)]
/// #[message(category = Shop)]
/// struct ItemDelivered { price: u32 }
///
/// assert_eq!(ItemDelivered { price: 5 }.name(), "shop.item_delivered");
/// ```
///
/// | `#[message(…)]` | meaning |
/// |---|---|
/// | `category = Path` | its category; the default is [`General`](crate::General) |
/// | `method = _on_move_2d` | the method's name, where snake case guesses badly |
/// | `mutable` | handlers take `&mut`, and later listeners see the changes |
/// | `sticky` | the latest broadcast is kept for listeners that come later; not with `mutable` |
/// | `coalesce` | a queued one is replaced, in place, by a newer one with the same sender and target |
/// | `coalesce(overtake)` | coalesces even when its sender has queued other messages since |
/// | `coalesce(merge = f)` | calls `f`, a `fn(&mut Self, Self)`, with the queued and the newer one, in place of replacing; may be given with `overtake` |
/// | `by_type` | among equal priorities, listeners hear it type by type, in the order of their types' names |
/// | `max_age_ms = 250` | dropped once it is older than this and a `process` has already left it waiting |
/// | `save` | can be saved, named in a wiring file and sent over a network; needs the feature `serde` and serde's two traits; not on a generic type |
/// | `transient` | only shows the game, so a save leaves it out; not with `save` |
/// | `name = "attack"` | the last part of its stable name; the default is the type's name in snake case |
/// | `alias = "old.full.name"` | an earlier stable name, still accepted on load; may be given several times |
/// | `crate = path` | where this crate is, if the dependency was renamed |
///
/// Snake case starts a word at each capital that follows a small letter, and at the last capital of a run: `HTTPError`
/// gives `http_error`, but `Move2D` gives `move2_d`, which `method` and `name` can put right.
///
/// A message's *stable name* is its category's path and its own name, as in `combat.melee.orc_attack`. Saves, wiring
/// files, traces and network subjects all use it.
pub use messenger_derive::Message;
/// Registers an `impl On… for Listener`. Leaving it off is a compile error.
///
/// ```
/// # use messenger::prelude::*;
/// #[derive(Message)]
/// struct Tick;
///
/// struct Pool<T>(Vec<T>);
///
/// #[handler(priority = 10, for(Pool<u8>, Pool<String>))]
/// impl<T> OnTick for Pool<T> {
///     fn _on_tick(&mut self, _: &Tick, _: &mut Context) {
///         self.0.pop();
///     }
/// }
/// ```
///
/// | `#[handler(…)]` | meaning |
/// |---|---|
/// | `priority = 10` | any constant `i32`; higher runs first, and the default is 0 |
/// | `for(A, B)` | the concrete listener types of a generic impl |
/// | `manual` | registers nothing: each listener is attached with [`subscribe`](crate::Messenger::subscribe). For a generic impl whose types cannot be listed, or whose parameter appears only in the message |
/// | `crate = path` | where this crate is, if the dependency was renamed |
///
/// The impl holds the method alone, written out: a macro may produce the whole impl, but not the method within it. It
/// is for a named type, such as `Pool<T>`, never a bare `T`.
///
/// # Handlers that can fail
///
/// The method may return `Result<(), E>`, where `E: Into<Box<dyn Error>>`. An `Err` becomes
/// [`Fault::Failed`](crate::Fault::Failed), and later listeners still hear the message. The trait's method returns
/// nothing, so code that calls it directly gets the fault too, and no `Result`.
///
/// ```
/// # use messenger::prelude::*;
/// #[derive(Message)]
/// struct Typed(&'static str);
///
/// struct Volume(u8);
///
/// #[handler]
/// impl OnTyped for Volume {
///     fn _on_typed(&mut self, typed: &Typed, _: &mut Context) -> Result<(), std::num::ParseIntError> {
///         self.0 = typed.0.parse()?;
///         Ok(())
///     }
/// }
///
/// let mut messenger = Messenger::new();
/// messenger.register(Volume(5), General);
/// messenger.broadcast(Typed("loud"));
/// assert_eq!(messenger.data_faults(), 1);
/// ```
///
/// # Linking
///
/// Handlers are found through the `inventory` crate, which does not see those in a crate that no code names: write
/// `use that_crate as _;`.
///
/// A `staticlib` must be linked whole, with `--whole-archive`, `-force_load` or `/WHOLEARCHIVE`. If it is not, the first
/// `register` panics and names the flag.
///
/// A plugin loaded with `dlopen` has its own copy of this crate. It can run a messenger of its own, but using its host's
/// panics before anything is changed.
pub use messenger_derive::handler;
/// Declares whether a listener type is part of the game, which is saved, or only shows it.
///
/// ```
/// # use messenger::prelude::*;
/// # #[cfg(feature = "serde")] use serde::{Deserialize, Serialize};
/// # #[cfg(feature = "serde")]
/// #[listener(save)]
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Orc { health: u32 }
///
/// #[listener(transient)]
/// struct Sound { volume: f32 }
/// ```
///
/// | `#[listener(…)]` | meaning |
/// |---|---|
/// | `save` | saves and checkpoints hold it; needs the feature `serde`, `Clone` and serde's two traits |
/// | `transient` | it stays as it is through a load or a rewind; needs no feature |
/// | `name = "chief"` | its stable name, under which it is saved; the default is the type's name in snake case |
/// | `alias = "old_name"` | an earlier stable name, still accepted on load; may be given several times |
/// | `for(A, B)` | the concrete types of a generic listener |
/// | `old_saves = keep` | a listener of this type that has no owner stays when a save from before the type existed is loaded |
/// | `old_saves = end` | it ends instead. With neither, that load is an error |
/// | `crate = path` | where this crate is, if the dependency was renamed |
///
/// Each type in `for(…)` has a stable name of its own: the name, then its arguments as they are written, in snake
/// case. `Pool<OrcChief>` is `pool<orc_chief>`, and an alias gets the same ending. To rename `OrcChief` and keep old
/// saves, go on listing it under its old name, through a type alias.
pub use messenger_derive::listener;
/// Makes an `async fn` a task that is saved with the game. It needs the feature `serde`.
///
/// The first parameter is the task's `SavedTask`. Callers give the others, and get a `TaskCall` to pass to `start`.
///
/// ```
/// # #[cfg(feature = "serde")] {
/// # use messenger::prelude::*;
/// # use std::time::Duration;
/// #[derive(Message)]
/// struct Wave(u32);
///
/// #[task(save)]
/// async fn waves(task: SavedTask, pause: Duration, mut number: u32) {
///     loop {
///         task.sleep(pause).await;
///         task.run(move |cx| cx.broadcast(Wave(number))).await;
///         number += 1;
///     }
/// }
///
/// let mut messenger = Messenger::new();
/// messenger.run(|cx| cx.start(waves(Duration::from_secs(30), 1)));
/// # }
/// ```
///
/// | `#[task(…)]` | meaning |
/// |---|---|
/// | `save` | always given |
/// | `name = "patrol"` | its stable name, under which it is saved; the default is the function's name |
/// | `alias = "old_name"` | an earlier stable name, still accepted on load; may be given several times |
/// | `version = 2` | tasks that were saved by a lower version restart from their recorded arguments; the default is 1 |
/// | `crate = path` | where this crate is, if the dependency was renamed |
///
/// Arguments are saved by name. Each is a plain name with an owned type that has `Clone` and serde's two traits, and
/// takes the attributes that serde has for a field. The function is not generic and returns nothing. It may stand in an
/// `impl`, but cannot use `self` or `Self`, and the type's name is no part of its stable name.
///
/// # Loops
///
/// A saved task keeps a record of what its waits gave, and a load runs the function again against that record. If the
/// body ends in a `loop`, each round starts a fresh record from the arguments as they then stand, so the record stays
/// short. A task that is loaded within the loop passes over the statements above it.
///
/// Only arguments last from one round to the next, so:
///
/// - A `let` above a loop that never ends is a compile error. Make it a `mut` argument, or move it inside.
/// - With a `let` above a loop that has a `break` or a `return`, the task keeps one record for its whole life.
/// - Each round clones every argument, so the code above the loop must not move one away.
pub use messenger_derive::task;
/// Makes a function's wire one that is saved with the game. It needs the feature `serde`.
///
/// The wire is saved as the function's name and arguments, and a load calls the function again. So the function should
/// depend on its arguments alone.
///
/// ```
/// # #[cfg(feature = "serde")] {
/// # use messenger::prelude::*;
/// #[derive(Message)]
/// #[message(mutable)]
/// struct Damage(u32);
///
/// #[wire(save)]
/// fn sharpen(bonus: u32) -> SavedWire {
///     SavedWire::on::<Damage>().modify(move |damage, _| damage.0 += bonus)
/// }
///
/// let mut messenger = Messenger::new();
/// messenger.connect(sharpen(2));
/// assert_eq!(messenger.ask(Damage(3)).0, 5);
/// # }
/// ```
///
/// | `#[wire(…)]` | meaning |
/// |---|---|
/// | `save` | always given |
/// | `name = "pierce"` | its stable name, under which it is saved; the default is the function's name |
/// | `alias = "old_name"` | an earlier stable name, still accepted on load; may be given several times |
/// | `crate = path` | where this crate is, if the dependency was renamed |
///
/// The rules for arguments, and for a function in an `impl`, are those of [`#[task]`](macro@task).
pub use messenger_derive::wire;
