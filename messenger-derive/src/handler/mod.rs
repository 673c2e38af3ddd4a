//! `#[handler]`.

mod check;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let options = parse::options(options, &mut errors);
    let Some(block) = check::is_impl(&item, &mut errors) else { return quote!(#errors #item) };
    let expansion = match check::handler(&block, &options, &mut errors) {
        check::Verdict::Sound(handler) => expand::handler(&handler),
        check::Verdict::NoHandler => quote!(#item),
        check::Verdict::Unusable => TokenStream::new(),
    };
    quote!(#errors #expansion)
}
