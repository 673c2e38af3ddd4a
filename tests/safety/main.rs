//! Safe code that tries to break the storage. Its full worth shows under a sanitizer: `.ci/sanitize`.

mod borrows;
mod layouts;
mod strangers;
