//! Writes the `Category` impl, and the check for a loop of parents.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::parse::Category;
use crate::names::{default_method, handler_trait, snake_case};
use crate::options::private_module;
use crate::syntax::inherited_attributes;

pub(super) fn category(category: &Category<'_>) -> TokenStream {
    let private = private_module(category.krate.as_ref());
    let Category { item, aliases, .. } = category;
    let ident = &item.ident;
    let type_name = ident.unraw().to_string();
    let name = category.name.as_ref().map_or_else(|| snake_case(ident), syn::LitStr::value);
    let parent = category.parent.as_ref().map_or_else(|| quote!(#private::All), ToTokens::to_token_stream);
    let loop_check = category.parent.as_ref().map(|parent| {
        let text =
            format!("the category `{type_name}` is its own ancestor: remove or change a `parent` to break the loop");
        let fail = quote_spanned!(parent.span()=> ::core::panic!(#text));
        quote!(if #private::is_own_ancestor::<#ident>() { #fail })
    });
    let implementation = quote! {
        #[automatically_derived]
        impl #private::Category for #ident {
            type __Parent = #parent;
            const __LINE: ::core::primitive::u32 = ::core::line!();

            fn __info() -> &'static #private::CategoryInfo {
                static __INFO: #private::CategoryInfo = #private::CategoryInfo {
                    type_name: #type_name,
                    name: #name,
                    aliases: &[#(#aliases),*],
                    parent: #private::parent_of::<#ident>(),
                };
                &__INFO
            }
        }
    };
    let inherited = inherited_attributes(&item.attrs);
    let (mistaken_trait, declaration) = mistaken_trait(ident, &private);
    quote!(#mistaken_trait #inherited const _: () = { #implementation #declaration #loop_check };)
}

/// Lets `impl OnCombat` get far enough for an error that points to `tap`, and gives the impl that leads to that error.
///
/// The trait comes in by a private glob, so it is not exported, and gives way to an item of the same name. Elsewhere the
/// compiler cannot find it, and quotes nothing but its path, so the module's name carries the hint.
fn mistaken_trait(category: &Ident, private: &TokenStream) -> (TokenStream, TokenStream) {
    let (name, mut method) = (handler_trait(category), default_method(category));
    method.set_span(Span::call_site());
    let module = format_ident!("__{}_is_a_category_so_hear_it_with_tap", category.unraw(), span = Span::call_site());
    let items = quote! {
        #[doc(hidden)]
        mod #module {
            pub trait #name {
                fn #method(&mut self);
            }
        }
        use #module::*;
    };
    let declaration = quote! {
        #[automatically_derived]
        impl #private::MessageOf<dyn #module::#name> for #category {
            type Kind = #private::CategoryKind;
        }
    };
    (items, declaration)
}
