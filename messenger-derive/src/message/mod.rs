//! `#[derive(Message)]`.

mod check;
mod describe;
mod expand;
mod handler_trait;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::errors::Errors;

pub(crate) fn derive(item: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let mut message = parse::message(item, &mut errors);
    check::message(&mut message, &mut errors);
    let expansion = expand::message(&message);
    quote!(#errors #expansion)
}
