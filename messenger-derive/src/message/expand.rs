//! Writes a message's description and the impls that link it to the runtime.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Data, Generics, LitStr, parse_quote};

use super::describe;
use super::parse::Message;
use crate::names::snake_case;
use crate::options::private_module;
use crate::saved::if_serde;
use crate::syntax::{inherited_attributes, with_self_as};

pub(super) struct Expansion<'a> {
    pub(super) message: &'a Message<'a>,
    pub(super) private: TokenStream,
    /// The message with its parameters.
    pub(super) ty: TokenStream,
    /// The message's parameters and their bounds, which keep their meaning on another item.
    pub(super) generics: Generics,
}

pub(super) fn message(message: &Message<'_>) -> TokenStream {
    let Message { item, options } = message;
    let (ident, (_, type_generics, _)) = (&item.ident, item.generics.split_for_impl());
    let ty = quote!(#ident #type_generics);
    let generics = with_self_as(&item.generics, &ty);
    let expansion = Expansion { message, private: private_module(options.krate.as_ref()), ty, generics };
    let (handler_trait, declaration, delivery) =
        (expansion.handler_trait(), expansion.declaration(), expansion.delivery());
    let (info, impls, save) = (expansion.info(), expansion.impls(), expansion.save());
    let inherited = inherited_attributes(&item.attrs);
    quote! {
        #inherited #handler_trait
        #inherited const _: () = { #declaration #delivery #info #impls #save };
    }
}

impl Expansion<'_> {
    /// Only an instance that borrows nothing is a message.
    pub(super) fn static_generics(&self) -> Generics {
        let (mut generics, ty) = (self.generics.clone(), &self.ty);
        generics.make_where_clause().predicates.push(parse_quote!(#ty: 'static));
        generics
    }

    fn info(&self) -> TokenStream {
        let Self { message: Message { item, options }, private, .. } = self;
        let type_name = item.ident.unraw().to_string();
        let name = options.name.as_ref().map_or_else(|| snake_case(&item.ident), LitStr::value);
        let category = options.category.as_ref().map_or_else(|| quote!(#private::General), ToTokens::to_token_stream);
        let (aliases, docs) = (&options.aliases, describe::docs(&item.attrs));
        let (field_names, shapes): (Vec<_>, Vec<_>) = describe::fields(&item.data).into_iter().unzip();
        let is_enum = matches!(item.data, Data::Enum(_));
        let line = quote_spanned!(item.ident.span()=> ::core::line!());
        let [mutable, sticky, coalesce, save] =
            [&options.mutable, &options.sticky, &options.coalesce, &options.save].map(Option::is_some);
        let [transient, by_type, overtake] =
            [&options.transient, &options.by_type, &options.overtake].map(Option::is_some);
        let generic = !item.generics.params.is_empty();
        let max_age = match options.max_age_ms {
            Some(millis) => quote!(Some(::core::time::Duration::from_millis(#millis))),
            None => quote!(None),
        };
        quote! {
            const __MESSAGE_OPTIONS: #private::Options = #private::Options {
                mutable: #mutable,
                sticky: #sticky,
                coalesce: #coalesce,
                overtake: #overtake,
                by_type: #by_type,
                save: #save,
                transient: #transient,
                generic: #generic,
                max_age: ::core::option::Option::#max_age,
            };
            static __MESSAGE_INFO: #private::MessageInfo = #private::MessageInfo {
                type_name: #type_name,
                name: #name,
                aliases: &[#(#aliases),*],
                category: <#category as #private::Category>::__info,
                options: __MESSAGE_OPTIONS,
                docs: #docs,
                is_enum: #is_enum,
                fields: &[#(#private::FieldInfo { name: #field_names, shape: #shapes }),*],
                file: ::core::file!(),
                line: #line,
                stable_name: #private::OnceLock::new(),
            };
            #private::submit!(#private::DeclaredMessage(&__MESSAGE_INFO));
        }
    }

    fn impls(&self) -> TokenStream {
        let Self { message: Message { options, .. }, private, ty, .. } = self;
        let generics = self.static_generics();
        let (impl_generics, _, where_clause) = generics.split_for_impl();
        let mutable = options.mutable.is_some().then(
            || quote!(#[automatically_derived] impl #impl_generics #private::MutableMessage for #ty #where_clause {}),
        );
        let route = generics.params.is_empty().then(|| {
            quote! {
                #[inline(always)]
                fn __route() -> ::core::option::Option<&'static #private::RouteCell<Self>> {
                    static __ROUTE: #private::RouteCell<#ty> = #private::RouteCell::empty();
                    ::core::option::Option::Some(&__ROUTE)
                }
            }
        });
        let merge = options.merge.as_ref().map(|merge| {
            quote! {
                #[inline]
                fn __coalesce(&mut self, __newer: Self) {
                    let __merge: fn(&mut Self, Self) = #merge;
                    __merge(self, __newer);
                }
            }
        });
        quote! {
            #[automatically_derived]
            impl #impl_generics #private::Message for #ty #where_clause {
                const __OPTIONS: #private::Options = __MESSAGE_OPTIONS;

                #[inline]
                fn __info() -> &'static #private::MessageInfo {
                    &__MESSAGE_INFO
                }

                fn __debug(&self) -> ::core::option::Option<&dyn ::core::fmt::Debug> {
                    use #private::{WithDebug as _, WithoutDebug as _};
                    (&#private::MaybeDebug(self)).__as_debug()
                }

                #[inline]
                fn __cloner() -> ::core::option::Option<fn(&Self) -> Self> {
                    use #private::{WithClone as _, WithoutClone as _};
                    (&#private::MaybeClone::<Self>(::core::marker::PhantomData)).__cloner()
                }

                #route
                #merge
            }

            #mutable
        }
    }

    fn save(&self) -> Option<TokenStream> {
        let Self { message, private, ty, .. } = self;
        let entry = quote!(#private::submit!(#private::declare_save::<#ty>()););
        Some(if_serde(private, message.options.save.as_ref()?, &entry))
    }
}
