//! Seeing what is going on.
