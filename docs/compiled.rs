//! Compiles and runs the examples in the README and the docs.

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("threads.md")]
struct Threads;

#[cfg(all(doctest, feature = "nats"))]
#[doc = include_str!("network.md")]
struct Network;
