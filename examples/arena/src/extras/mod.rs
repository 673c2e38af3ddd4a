//! Features that only listen. The rules know nothing of them, and they know nothing of each other.
//!
//! To remove one, delete its file and its line below. To add one, write a file with a `register` and add a line.

use messenger::Messenger;

/// Declares each module and calls its `register`.
macro_rules! extras {
    ($($name:ident,)*) => {
        $(mod $name;)*

        pub fn register(messenger: &mut Messenger) {
            let extras: &[fn(&mut Messenger)] = &[$($name::register),*];
            extras.iter().for_each(|register| register(messenger));
        }
    };
}

extras! {
    achievements,
    hud,
    particles,
    score,
}
