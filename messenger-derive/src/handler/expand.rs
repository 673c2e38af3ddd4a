//! Moves a handler's method to the hidden supertrait, and registers it.
//!
//! An attribute cannot see the trait that it implements. Left in an impl of that trait, a misspelt method would make two
//! errors, and a wrong `&mut` one that never mentions `mutable`. So the derive implements the trait for whatever has
//! the supertrait, and the entry below checks the method's name and message, each once.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Attribute, Ident, ImplItemFn, PathArguments, parse_quote};

use super::check::Handler;
use crate::options::private_module;
use crate::syntax::located_at;

pub(super) fn handler(handler: &Handler<'_>) -> TokenStream {
    let private = private_module(handler.options.krate.as_ref());
    let (import, implementation) = (import(handler), implementation(handler, &private));
    let (registration, presence_check) = (registration(handler, &private), presence_check(handler));
    let is_lenient = |attribute: &&Attribute| attribute.path().is_ident("allow") || attribute.path().is_ident("expect");
    let (lenient, others): (Vec<_>, Vec<_>) = handler.block.attrs.iter().partition(is_lenient);
    let (lenient, others) = (lenient.iter().map(|it| &it.meta), others.iter().map(|it| &it.meta));
    quote! {
        #(#[#lenient])*
        const _: () = { #import #(#[#others])* #implementation #registration #presence_check };
    }
}

/// A trait is in scope within its own impl, even one that is named by a path.
fn import(handler: &Handler<'_>) -> Option<TokenStream> {
    let mut path = handler.handler_trait.clone();
    path.segments.last_mut()?.arguments = PathArguments::None;
    (path.segments.len() > 1).then(|| quote!(#[allow(unused_imports)] use #path as _;))
}

fn implementation(handler: &Handler<'_>, private: &TokenStream) -> TokenStream {
    let Handler { block, options, message, .. } = handler;
    let (impl_generics, _, where_clause) = block.generics.split_for_impl();
    let (keyword, listener, ty) = (block.impl_token, &block.self_ty, &message.elem);
    let priority = options.priority.as_ref().map_or_else(|| quote!(0), |priority| quote!(const { #priority }));
    let moved = if message.mutability.is_some() { "__on_mutable_message" } else { "__on_message" };
    let methods = handler.methods.iter().map(|&method| {
        let mut method: ImplItemFn = method.clone();
        method.sig.ident = Ident::new(moved, method.sig.ident.span());
        method
    });
    // The user's own `impl` and braces make errors and lints treat this as the block that they wrote.
    let items = quote!(fn __priority() -> ::core::primitive::i32 { #priority } #(#methods)*);
    let body = quote_spanned!(block.brace_token.span.join()=> { #items });
    quote!(#keyword #impl_generics #private::Handler<#ty> for #listener #where_clause #body)
}

/// Only inside an impl can the message name `Self` or a parameter, so the entry is an associated constant.
fn registration(handler: &Handler<'_>, private: &TokenStream) -> Option<TokenStream> {
    let Handler { block, handler_trait, message, listeners, .. } = handler;
    let (method, listener, ty) = (&handler.methods.first()?.sig.ident, &block.self_ty, &message.elem);
    let mut generics = block.generics.clone();
    let types = block.generics.type_params().map(|it| &it.ident);
    let lifetimes = block.generics.lifetimes().map(|it| &it.lifetime);
    generics.make_where_clause().predicates.push(parse_quote!((Self, #(*const #types,)* #(&#lifetimes (),)*): 'static));
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let declare = if message.mutability.is_some() { quote!(handler_by_mut) } else { quote!(handler_by_ref) };
    let entry = quote_spanned!(located_at(ty)=> __declare::<dyn #handler_trait, Self, #ty>());
    let entries = listeners.iter().map(|it| quote_spanned!(located_at(it)=> <#it as __CoveredByThisImpl<_>>::ENTRY));
    Some(quote! {
        trait __CoveredByThisImpl<M> {
            const ENTRY: #private::DeclaredHandler;
        }

        impl #impl_generics __CoveredByThisImpl<#ty> for #listener #where_clause {
            const ENTRY: #private::DeclaredHandler = {
                use #private::#declare as __declare;
                let _ = <dyn #handler_trait as #handler_trait>::#method;
                #entry
            };
        }

        #(#private::submit!(#entries);)*
    })
}

/// The supertrait's methods have bodies, so the compiler would not miss one that `cfg` removes.
fn presence_check(handler: &Handler<'_>) -> Option<TokenStream> {
    let conditions = handler.methods.iter().map(|method| {
        let lists = method.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
        let conditions = lists.filter(|list| list.path.is_ident("cfg")).map(|list| &list.tokens);
        quote!(all(#(#conditions),*))
    });
    let text = "`cfg` leaves this handler without its method: put the `cfg` on the whole `impl`";
    let error = syn::Error::new_spanned(&handler.methods.first()?.sig.ident, text).into_compile_error();
    Some(quote!(#[cfg(not(any(#(#conditions),*)))] #error))
}
