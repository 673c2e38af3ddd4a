use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ImplItem;
use syn::ext::IdentExt;

use super::check::{Handler, depends_on_impl};
use crate::options::private_module;

pub(super) fn handler(handler: &Handler<'_>) -> TokenStream {
    let Handler { options, message, listeners, .. } = handler;
    let private = private_module(options.krate.as_ref());
    let mut block = handler.block.clone();
    let (listener, generics) = (&handler.block.self_ty, &handler.block.generics);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let priority = options.priority.as_ref().map_or_else(|| quote!(0), |priority| quote!(const { #priority }));

    // Under its intended name the impl compiles, which leaves one error: ours, with the name from the derive.
    let spelling_check = handler.slip.as_ref().map(|(written, expected)| {
        if let Some(ImplItem::Fn(method)) = block.items.iter_mut().find(|item| matches!(item, ImplItem::Fn(_))) {
            method.sig.ident = syn::Ident::new(&expected.to_string(), written.span());
        }
        let name = written.unraw().to_string();
        let method = quote!(<#message as #private::Message>::__METHOD);
        let fail = quote_spanned!(written.span()=> ::core::panic!("{}", #method.misspelt));
        quote!(if !#method.is(#name) { #fail })
    });

    // Outside an impl, the message can only be named through the listener.
    let is_dependent = depends_on_impl(handler.block, message);
    let projection = (is_dependent && !listeners.is_empty()).then(|| {
        quote! {
            trait __Hears { type Message; }
            impl #impl_generics __Hears for #listener #where_clause { type Message = #message; }
        }
    });
    let registrations = listeners.iter().map(|listener| {
        let message = if is_dependent { quote!(<#listener as __Hears>::Message) } else { quote!(#message) };
        quote!(#private::submit!(#private::DeclaredHandler::of::<#listener, #message>());)
    });
    quote! {
        #block

        #[automatically_derived]
        impl #impl_generics #private::Handler<#message> for #listener #where_clause {
            fn __priority() -> ::core::primitive::i32 {
                #priority
            }
        }

        const _: () = { #projection #(#registrations)* #spelling_check };
    }
}
