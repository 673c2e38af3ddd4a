//! `#[derive(Category)]`.

mod check;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::errors::Errors;

pub(crate) fn derive(item: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let category = parse::category(item, &mut errors);
    check::category(&category, &mut errors);
    let expansion = item.generics.params.is_empty().then(|| expand::category(&category));
    quote!(#errors #expansion)
}
