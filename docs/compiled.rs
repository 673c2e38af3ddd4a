//! Compiles and runs the examples in the README and the docs.

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("guide.md")]
struct Guide;
