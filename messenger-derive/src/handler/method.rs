//! Writes the method that stands in a handler's impl.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{FnArg, Ident, ImplItemFn, ReturnType, parse_quote};

use super::check::Handler;
use crate::syntax::{is_unit, mentions};

/// The method, once for each `cfg` under which it is written.
pub(super) fn all(handler: &Handler<'_>, private: &TokenStream) -> Vec<ImplItemFn> {
    let (name, message) = (&handler.method.sig.ident, handler.message);
    // Stands in after one of our errors, so that the compiler does not also miss the method.
    let signature = quote!(fn #name(&mut self, _: #message, _: &mut #private::Context<'_>));
    if !handler.is_sound {
        return vec![parse_quote!(#signature {})];
    }
    let conditions = handler.methods().map(|method| {
        let lists = method.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
        let conditions = lists.filter(|list| list.path.is_ident("cfg")).map(|list| &list.tokens);
        quote!(all(#(#conditions),*))
    });
    let text = "`cfg` leaves this handler without its method: put the `cfg` on the whole `impl`";
    let error = syn::Error::new_spanned(name, text).into_compile_error();
    let absent = parse_quote!(#[cfg(not(any(#(#conditions),*)))] #signature { #error });
    handler.methods().map(|method| reporting_failure(method.clone(), private)).chain([absent]).collect()
}

/// The trait's method returns nothing, so the body of one that returns a `Result` becomes a closure. That borrows `self`
/// as the body did, and keeps the meaning of `?` and `return`.
fn reporting_failure(mut method: ImplItemFn, private: &TokenStream) -> ImplItemFn {
    let result = match &method.sig.output {
        ReturnType::Type(_, ty) if mentions(ty, &Ident::new("impl", Span::call_site())) => quote!(_),
        ReturnType::Type(_, ty) if !is_unit(ty) => ty.to_token_stream(),
        _ => return method,
    };
    let names = ["__message", "__cx"].map(|name| Ident::new(name, Span::mixed_site()));
    let parameters =
        method.sig.inputs.iter_mut().filter_map(|it| if let FnArg::Typed(it) = it { Some(it) } else { None });
    let mut patterns = Vec::new();
    for (parameter, name) in parameters.zip(&names) {
        let attributes = std::mem::take(&mut parameter.attrs);
        let pattern = std::mem::replace(&mut *parameter.pat, parse_quote!(#name));
        patterns.push(quote!(#(#attributes)* #pattern));
    }
    let body = &method.block;
    method.block.stmts =
        parse_quote!(#private::attempt::<#result, _, _>(#(#names,)* |#(#patterns),*| -> #result #body););
    method.sig.output = ReturnType::Default;
    method
}
