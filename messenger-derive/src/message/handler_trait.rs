//! Writes a message's `On…` trait, and the impls by which a delivery goes through it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Ident, parse_quote};

use super::expand::Expansion;
use super::parse::Message;
use crate::names::{default_method, handler_trait};
use crate::syntax::located_at;

impl Expansion<'_> {
    fn method(&self) -> Ident {
        let Message { item, options } = self.message;
        let mut method = options.method.clone().unwrap_or_else(|| default_method(&item.ident));
        method.set_span(located_at(&method));
        method
    }

    pub(super) fn handler_trait(&self) -> TokenStream {
        let Self { message: Message { item, options }, private, ty, generics } = self;
        let (visibility, name, method) = (&item.vis, handler_trait(&item.ident), self.method());
        let where_clause = &generics.where_clause;
        let mutability = options.mutable.as_ref().map(|_| quote!(mut));
        let message = item.ident.unraw();
        let link = format!("[`{message}`](type@{message})");
        let trait_docs = format!("Handles {link}. Implement it for a listener, under `#[handler]`.");
        let method_docs = format!("Called with each {link} that the listener hears.");
        quote! {
            #[doc = #trait_docs]
            #visibility trait #name #generics: #private::Handler<#ty> #where_clause {
                #[doc = #method_docs]
                fn #method(&mut self, message: &#mutability #ty, cx: &mut #private::Context<'_>);
            }
        }
    }

    /// What `#[handler]` checks a method's message against.
    pub(super) fn declaration(&self) -> TokenStream {
        let Self { message: Message { item, options }, private, ty, generics } = self;
        let (name, (impl_generics, type_generics, where_clause)) =
            (handler_trait(&item.ident), generics.split_for_impl());
        let kind = if options.mutable.is_some() { quote!(MutableKind) } else { quote!(ReadOnlyKind) };
        quote! {
            #[automatically_derived]
            impl #impl_generics #private::MessageOf<dyn #name #type_generics> for #ty #where_clause {
                type Kind = #private::#kind;
            }
        }
    }

    /// Lets the runtime, which cannot name the trait, call it.
    pub(super) fn delivery(&self) -> TokenStream {
        let Self { message: Message { item, options }, private, ty, .. } = self;
        let (name, method, generics) = (handler_trait(&item.ident), self.method(), self.static_generics());
        let (_, type_generics, where_clause) = generics.split_for_impl();
        let mut with_listener = generics.clone();
        with_listener.params.push(parse_quote!(__Listener: #name #type_generics));
        let (impl_generics, ..) = with_listener.split_for_impl();
        let (mutability, get) = match options.mutable {
            Some(_) => (quote!(mut), quote!(get_mut)),
            None => (quote!(), quote!(get)),
        };
        quote! {
            #[automatically_derived]
            impl #impl_generics #private::Dispatch<__Listener> for #ty #where_clause {
                fn __priority() -> ::core::primitive::i32 {
                    <__Listener as #private::Handler<Self>>::__priority()
                }

                #[inline]
                fn __deliver(
                    __listener: &mut __Listener,
                    #mutability __message: #private::Payload<'_, Self>,
                    __cx: &mut #private::Context<'_>,
                ) {
                    <__Listener as #name #type_generics>::#method(__listener, __message.#get(), __cx);
                }
            }
        }
    }
}
