//! The life of a listener: what it hears, who owns it, what it is called, and how it ends.

mod family;
mod listening;
mod paths;
mod register;
mod removal;
mod seating;
