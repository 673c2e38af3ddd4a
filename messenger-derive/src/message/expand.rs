use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Data, Generics, Ident, LitStr, parse_quote};

use super::describe;
use super::parse::Message;
use crate::names::{default_method, handler_trait, is_slip, snake_case};
use crate::options::private_module;

struct Expansion<'a> {
    message: &'a Message<'a>,
    private: TokenStream,
    /// The message with its parameters.
    ty: TokenStream,
    method: Ident,
    /// The message's parameters, bound so that it is `'static`.
    generics: Generics,
}

pub(super) fn message(message: &Message<'_>) -> TokenStream {
    let (ident, mut generics) = (&message.item.ident, message.item.generics.clone());
    let (_, type_generics, _) = message.item.generics.split_for_impl();
    if !generics.params.is_empty() {
        generics.make_where_clause().predicates.push(parse_quote!(#ident #type_generics: 'static));
    }
    let expansion = Expansion {
        message,
        private: private_module(message.options.krate.as_ref()),
        ty: quote!(#ident #type_generics),
        method: message.options.method.clone().unwrap_or_else(|| default_method(ident)),
        generics,
    };
    let (handler_trait, info) = (expansion.handler_trait(), expansion.info());
    let (impls, save) = (expansion.impls(), expansion.save());
    quote! {
        #handler_trait
        const _: () = { #info #impls #save };
    }
}

impl Expansion<'_> {
    fn handler_trait(&self) -> TokenStream {
        let Self { message: Message { item, options }, private, ty, method, .. } = self;
        let (visibility, name, generics) = (&item.vis, handler_trait(&item.ident), &item.generics);
        let where_clause = &generics.where_clause;
        let mutability = options.mutable.as_ref().map(|_| quote!(mut));
        let parameters = quote!(&mut self, message: &#mutability #ty, cx: &mut #private::Context<'_>);
        let message = item.ident.unraw();
        let trait_docs = format!("Handles [`{message}`]. Implement it for a listener, under `#[handler]`.");
        let method_docs = format!("Called with each [`{message}`] that the listener hears.");
        let guess = default_method(&item.ident);
        // `#[handler]` takes such a name for a slip, and implements the usual one. It then checks the spelling itself.
        let methods = if is_slip(method, &guess) {
            quote! {
                fn #method(#parameters) { self.#guess(message, cx); }
                #[doc(hidden)]
                fn #guess(#parameters);
            }
        } else {
            quote!(fn #method(#parameters);)
        };
        quote! {
            #[doc = #trait_docs]
            #visibility trait #name #generics: #private::Handler<#ty> #where_clause {
                #[doc = #method_docs]
                #methods
            }
        }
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
                save: #save,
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
                cache: #private::InfoCache::empty(),
            };
            #private::submit!(#private::DeclaredMessage(&__MESSAGE_INFO));
        }
    }

    fn impls(&self) -> TokenStream {
        let Self { message: Message { item, options }, private, ty, method, generics } = self;
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let handler_trait = handler_trait(&item.ident);
        let mut with_listener = generics.clone();
        with_listener.params.push(parse_quote!(__Listener: #handler_trait #type_generics));
        let (listener_generics, ..) = with_listener.split_for_impl();
        let (method_name, mut called) = (method.unraw().to_string(), method.clone());
        called.set_span(Span::call_site().located_at(method.span()));
        let misspelt = format!("the method of `{handler_trait}` is `{method_name}`: rename this one");
        let (get, mutable_impl) = match options.mutable {
            Some(_) => (quote!(get_mut), quote!(impl #impl_generics #private::MutableMessage for #ty #where_clause {})),
            None => (quote!(get), quote!()),
        };
        let mutability = options.mutable.as_ref().map(|_| quote!(mut));
        quote! {
            #[automatically_derived]
            impl #impl_generics #private::Message for #ty #where_clause {
                const __OPTIONS: #private::Options = __MESSAGE_OPTIONS;
                const __METHOD: #private::MethodName = #private::MethodName { name: #method_name, misspelt: #misspelt };

                #[inline]
                fn __info() -> &'static #private::MessageInfo {
                    &__MESSAGE_INFO
                }

                fn __debug(&self) -> ::core::option::Option<&dyn ::core::fmt::Debug> {
                    use #private::{WithDebug as _, WithoutDebug as _};
                    (&#private::MaybeDebug(self)).__as_debug()
                }
            }

            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #listener_generics #private::DeliverTo<__Listener> for #ty #where_clause {
                fn __priority() -> ::core::primitive::i32 {
                    <__Listener as #private::Handler<Self>>::__priority()
                }

                #[inline]
                fn __deliver(
                    __listener: &mut __Listener,
                    #mutability __message: #private::Payload<'_, Self>,
                    __cx: &mut #private::Context<'_>,
                ) {
                    <__Listener as #handler_trait #type_generics>::#called(__listener, __message.#get(), __cx);
                }
            }

            #mutable_impl
        }
    }

    fn save(&self) -> Option<TokenStream> {
        let Self { message, private, ty, .. } = self;
        let fix = "`save` needs the feature `serde`: add `features = [\"serde\"]` to the dependency on `messenger`";
        let feature_is_off = syn::Error::new_spanned(message.options.save.as_ref()?, fix).into_compile_error();
        Some(quote! {
            #private::if_serde!({ #private::submit!(#private::declare_save::<#ty>()); } else { #feature_is_off });
        })
    }
}
