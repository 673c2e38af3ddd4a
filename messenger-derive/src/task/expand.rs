//! Writes the function that gives a `TaskCall`, and within it what runs the task.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use super::rounds;
use crate::arguments::expand::Expansion;

pub(super) fn task(expansion: &Expansion<'_>, handle: &Ident, version: Option<u32>, has_rounds: bool) -> TokenStream {
    let private = &expansion.private;
    let (mut body, ty, naming) = (expansion.body(), expansion.ty(), expansion.naming());
    if has_rounds {
        rounds::insert(&mut body.block, handle, &expansion.cloned());
    }
    let (fields, arguments, version) = (expansion.fields_of_self(), expansion.moved(), version.unwrap_or(1));
    let bounds = expansion.bounds();
    let items = quote! {
        #body

        #[automatically_derived]
        impl #private::TaskArguments for #ty #bounds {
            const NAMING: #private::StableName = #naming;
            const VERSION: ::core::primitive::u32 = #version;

            fn run(
                self,
                __task: #private::SavedTask,
            ) -> ::core::pin::Pin<#private::Box<dyn ::core::future::Future<Output = ()>>> {
                #private::Box::pin(__body(__task, #fields))
            }
        }

        #private::submit!(#private::declare_task::<#ty>());
    };
    expansion.outer(quote!(-> #private::TaskCall), &items, &quote!(#arguments.__task_call()))
}
