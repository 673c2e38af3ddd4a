//! Compiles and runs the Rust examples in the README and the docs.

// `.ci/install` runs its first program with no feature.
#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("clocks.md")]
struct Clocks;

#[cfg(doctest)]
#[doc = include_str!("debugging.md")]
struct Debugging;

#[cfg(doctest)]
#[doc = include_str!("delivery.md")]
struct Delivery;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("guide.md")]
struct Guide;

#[cfg(all(doctest, feature = "nats"))]
#[doc = include_str!("network.md")]
struct Network;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("rollback.md")]
struct Rollback;

#[cfg(doctest)]
#[doc = include_str!("rules.md")]
struct Rules;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("saving.md")]
struct Saving;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("snapshots.md")]
struct Snapshots;

#[cfg(doctest)]
#[doc = include_str!("tasks.md")]
struct Tasks;

#[cfg(doctest)]
#[doc = include_str!("threads.md")]
struct Threads;

#[cfg(all(doctest, feature = "wiring"))]
#[doc = include_str!("wires.md")]
struct Wires;
