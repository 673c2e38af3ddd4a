//! With no imports there is nowhere to print, so a panic's text is kept for the host to fetch.

use std::panic;
use std::sync::OnceLock;

static TEXT: OnceLock<String> = OnceLock::new();

#[unsafe(no_mangle)]
extern "C" fn keep_panic_text() {
    panic::set_hook(Box::new(|panic| _ = TEXT.set(panic.to_string())));
}

/// Gives 0 past the end.
#[unsafe(no_mangle)]
extern "C" fn panic_text_byte(index: usize) -> u8 {
    TEXT.get().and_then(|text| text.as_bytes().get(index)).copied().unwrap_or(0)
}
