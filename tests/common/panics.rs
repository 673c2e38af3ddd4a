//! Catching a panic, with the line that it blames.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::Once;

thread_local! {
    static BLAMED: RefCell<Option<(String, u32)>> = const { RefCell::new(None) };
}

/// The text of the panic that `work` must raise.
#[track_caller]
pub fn panic_text<R>(work: impl FnOnce() -> R) -> String {
    let Err(payload) = panic::catch_unwind(AssertUnwindSafe(work)) else { panic!("expected a panic") };
    match payload.downcast::<String>() {
        Ok(text) => *text,
        Err(payload) => (*payload.downcast::<&str>().expect("a panic with a text")).to_owned(),
    }
}

/// As [`panic_text`], for a panic that must blame the line of this call.
#[track_caller]
pub fn panic_here<R>(work: impl FnOnce() -> R) -> String {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            BLAMED.set(info.location().map(|blamed| (blamed.file().to_owned(), blamed.line())));
            print(info);
        }));
    });
    let (text, here) = (panic_text(work), Location::caller());
    assert_eq!(BLAMED.take(), Some((here.file().to_owned(), here.line())), "the wrong line is blamed for: {text}");
    text
}

#[track_caller]
pub fn assert_mentions<const N: usize>(text: &str, words: [&str; N]) {
    for word in words {
        assert!(text.contains(word), "{text:?} does not mention {word:?}");
    }
}
