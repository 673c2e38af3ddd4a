//! The macros of `messenger`. Depend on that crate, which documents them.
//!
//! Each macro is parsed, checked and expanded in turn. Every mistake is reported in one build, and something usable is
//! emitted all the same, so that one mistake makes one error.
//!
//! Generated code uses no `#[diagnostic]` attribute, since those cannot be named under `#[no_implicit_prelude]`.

mod arguments;
mod category;
mod docs;
mod errors;
mod handler;
mod listener;
mod message;
mod names;
mod options;
mod saved;
mod syntax;
mod task;
mod wire;

use proc_macro::TokenStream;
use syn::punctuated::Punctuated;
use syn::{Ident, Token, parse_macro_input};

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Category, attributes(category))]
pub fn derive_category(item: TokenStream) -> TokenStream {
    category::derive(&parse_macro_input!(item)).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Message, attributes(message))]
pub fn derive_message(item: TokenStream) -> TokenStream {
    message::derive(&parse_macro_input!(item)).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn handler(options: TokenStream, item: TokenStream) -> TokenStream {
    handler::attribute(options.into(), item.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn listener(options: TokenStream, item: TokenStream) -> TokenStream {
    listener::attribute(options.into(), item.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn task(options: TokenStream, item: TokenStream) -> TokenStream {
    task::attribute(options.into(), item.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn wire(options: TokenStream, item: TokenStream) -> TokenStream {
    wire::attribute(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn own_examples(_: TokenStream, item: TokenStream) -> TokenStream {
    docs::own_examples(parse_macro_input!(item)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn manual(pages: TokenStream) -> TokenStream {
    let pages = parse_macro_input!(pages with Punctuated::<Ident, Token![,]>::parse_terminated);
    docs::manual(&Vec::from_iter(pages)).into()
}
