//! Keeps a handler's impl under its own names, and writes what checks and registers it.
//!
//! The compiler reports on items in the order in which they stand. Ours come first, so that the first error about a
//! wrong message or `&mut` is in our words.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, ImplItem, ItemImpl, PathArguments, parse_quote};

use super::check::Handler;
use super::method;
use crate::options::private_module;
use crate::syntax::{located_at, may_elide_lifetime};

pub(super) fn handler(handler: &Handler<'_>) -> TokenStream {
    let private = private_module(handler.options.krate.as_ref());
    let (supertrait, registration) = (supertrait(handler, &private), registration(handler, &private));
    let allowed = handler.block.attrs.iter().filter_map(allowed_lints);
    let mut block = handler.block.clone();
    block.items = method::all(handler, &private).into_iter().map(ImplItem::Fn).collect();
    let block = with_hint(handler, block);
    quote! {
        #(#[allow(#allowed)])*
        const _: () = { #registration #supertrait };
        #block
    }
}

fn allowed_lints(attribute: &Attribute) -> Option<&TokenStream> {
    let list = attribute.meta.require_list().ok()?;
    (list.path.is_ident("allow") || list.path.is_ident("expect")).then_some(&list.tokens)
}

/// An attribute cannot see its trait, so an unusual method name may be right. If it is wrong, the compiler suggests the
/// right one only when the two are alike. Otherwise its error quotes nothing but the trait's name as written, so that
/// name carries the hint.
fn with_hint(handler: &Handler<'_>, mut block: ItemImpl) -> TokenStream {
    let written = handler.method.sig.ident.unraw().to_string();
    let unlike = handler.usual_method.as_ref().filter(|usual| strsim::levenshtein(usual, &written) > written.len() / 3);
    let (Some(usual), Some((path, _))) = (unlike, &mut block.trait_) else { return quote!(#block) };
    let mut import = path.clone();
    let Some(last) = import.segments.last_mut() else { return quote!(#block) };
    let arguments = std::mem::replace(&mut last.arguments, PathArguments::None);
    let alias = format_ident!("{}_whose_usual_method_is_{usual}", last.ident, span = last.ident.span());
    *path = parse_quote!(#alias #arguments);
    quote!(const _: () = { use #import as #alias; #block };)
}

fn supertrait(handler: &Handler<'_>, private: &TokenStream) -> TokenStream {
    let Handler { block, options, message, .. } = handler;
    let (impl_generics, _, where_clause) = block.generics.split_for_impl();
    let (keyword, listener, ty) = (block.impl_token, &block.self_ty, &message.elem);
    let priority = options.priority.as_ref().map_or_else(|| quote!(0), |priority| quote!(const { #priority }));
    // The user's own `impl` and braces make errors point at the block that they wrote.
    let item = quote!(fn __priority() -> ::core::primitive::i32 { #priority });
    let body = quote_spanned!(block.brace_token.span.join()=> { #item });
    quote!(#keyword #impl_generics #private::Handler<#ty> for #listener #where_clause #body)
}

/// Only inside an impl can the message name `Self` or a parameter, so the entry is an associated constant.
fn registration(handler: &Handler<'_>, private: &TokenStream) -> Option<TokenStream> {
    let Handler { block, message, listeners, .. } = handler;
    handler.is_sound.then_some(())?;
    let (listener, ty, check) = (&block.self_ty, &message.elem, message_check(handler, private));
    let mut generics = block.generics.clone();
    let types = block.generics.type_params().map(|it| &it.ident);
    let lifetimes = block.generics.lifetimes().map(|it| &it.lifetime);
    generics.make_where_clause().predicates.push(parse_quote!((Self, #(*const #types,)* #(&#lifetimes (),)*): 'static));
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let entries = listeners.iter().map(|it| quote_spanned!(located_at(it)=> <#it as __CoveredByThisImpl<_>>::ENTRY));
    Some(quote! {
        #check

        trait __CoveredByThisImpl<M> {
            const ENTRY: #private::DeclaredHandler;
        }

        impl #impl_generics __CoveredByThisImpl<#ty> for #listener #where_clause {
            const ENTRY: #private::DeclaredHandler = #private::DeclaredHandler::of::<Self, #ty>();
        }

        #(#private::submit!(#entries);)*
    })
}

/// An impl that is well formed only if the method takes its trait's message, and borrows it as declared.
fn message_check(handler: &Handler<'_>, private: &TokenStream) -> Option<TokenStream> {
    let Handler { block, handler_trait, message, .. } = handler;
    let (listener, ty) = (&block.self_ty, &message.elem);
    // Each lifetime that an impl's header leaves out is a new one, so the two would never match. The compiler still
    // compares the method with the trait's.
    if may_elide_lifetime(ty) || may_elide_lifetime(handler_trait) {
        return None;
    }
    let (impl_generics, _, where_clause) = block.generics.split_for_impl();
    let takes = if message.mutability.is_some() { quote!(ByMut) } else { quote!(ByRef) };
    let check = quote_spanned! {located_at(ty)=>
        impl #impl_generics __Checked<__Takes<dyn #handler_trait, #ty>> for #listener #where_clause {}
    };
    Some(quote!(use #private::#takes as __Takes; trait __Checked<T> {} #check))
}
