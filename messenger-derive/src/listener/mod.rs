//! `#[listener]`.

mod check;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(ty) = check::is_type(&item, &mut errors) else { return quote!(#errors #item) };
    let mut options = parse::options(options, &mut errors);
    check::options(&mut options, &ty, &mut errors);
    let instances = check::instances(&ty, &options, &mut errors);
    let expansion = expand::listener(&ty, &options, &instances);
    quote!(#errors #item #expansion)
}
