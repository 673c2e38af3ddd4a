//! Safe code that tries to break the storage. Its full worth shows under a sanitizer: `.ci/sanitize`.

mod borrows;
mod impostors;
mod layouts;
mod strangers;
