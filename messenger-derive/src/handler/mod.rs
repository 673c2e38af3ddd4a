//! `#[handler]`.

mod check;
mod expand;
mod method;
mod parse;
mod signature;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let options = parse::options(options, &mut errors);
    let Some(block) = check::is_impl(&item, &mut errors) else { return quote!(#errors #item) };
    let Some(path) = check::handler_trait(&block, &mut errors) else { return quote!(#errors #item) };
    let expansion = check::handler(&block, path, &options, &mut errors).map(|handler| expand::handler(&handler));
    quote!(#errors #expansion)
}
