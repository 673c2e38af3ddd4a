//! Writes the struct that holds a function's arguments, and the function that callers see.
//!
//! All else stands inside that function, so it may be an associated one, and backtraces show its name. The user's body
//! goes under another name, so that a call from within it reaches the outer function.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{AttrStyle, Attribute, FnArg, Ident, ItemFn, Type, Visibility};

use super::parse::Options;
use super::{Argument, is_for_serde};
use crate::options::private_module;
use crate::saved::{if_serde, where_storable};
use crate::syntax::located_at;

/// The attributes that speak to callers, or cover all that is nested. The others belong with the body.
const OUTER_ATTRIBUTES: &[&str] =
    &["doc", "deprecated", "must_use", "cfg", "cfg_attr", "allow", "expect", "warn", "deny", "forbid"];

pub(crate) struct Expansion<'a> {
    function: &'a ItemFn,
    options: &'a Options,
    arguments: &'a [Argument<'a>],
    pub(crate) private: TokenStream,
}

impl<'a> Expansion<'a> {
    pub(crate) fn new(function: &'a ItemFn, options: &'a Options, arguments: &'a [Argument<'a>]) -> Self {
        Self { function, options, arguments, private: private_module(options.krate.as_ref()) }
    }

    /// The function that callers see. It holds the struct and `items`, and gives the value of `call`.
    pub(crate) fn outer(&self, output: impl ToTokens, items: &TokenStream, call: &TokenStream) -> TokenStream {
        let ItemFn { attrs, vis, sig, block, .. } = self.function;
        let (attributes, keyword, ident) = (attrs.iter().filter(|it| is_outer(it)), sig.fn_token, &sig.ident);
        let parameters = self.each(|Argument { name, ty, .. }| quote!(#name: #ty));
        let parameters = quote_spanned!(sig.paren_token.span.join()=> (#parameters));
        let definition = self.definition();
        let body = quote_spanned!(block.brace_token.span.join()=> { #definition #items #call });
        if_serde(
            &self.private,
            &self.options.save,
            &quote!(#(#attributes)* #vis #keyword #ident #parameters #output #body),
        )
    }

    /// A field's type is a parameter, so that a type without the traits does not fail in each derive.
    /// Serde's attributes need the type itself.
    fn definition(&self) -> TokenStream {
        let (private, types) = (&self.private, self.plain_types());
        let parameters = self.arguments.iter().filter_map(Argument::type_parameter);
        let fields = self.each(|argument| {
            let (name, attributes) = (argument.name, argument.serde_attributes());
            let ty = argument.type_parameter().map_or_else(|| argument.ty.to_token_stream(), |it| quote!(#it));
            quote!(#(#attributes)* #name: #ty)
        });
        // Serde takes its path as a string, which could not hold `$crate`.
        quote! {
            use #private::{Unchecked as _, serde as __serde};

            #[derive(::core::clone::Clone, #private::serde::Serialize, #private::serde::Deserialize)]
            #[serde(crate = "__serde", rename = "Arguments")]
            #[allow(non_camel_case_types)]
            struct __Fields<#(#parameters),*> { #fields }

            type __Arguments = __Fields<#(#types),*>;
        }
    }

    /// The struct's type. An error about it points at the function's name.
    pub(crate) fn ty(&self) -> Ident {
        Ident::new("__Arguments", located_at(&self.function.sig.ident))
    }

    /// The where clause of the struct's impl.
    pub(crate) fn bounds(&self) -> TokenStream {
        where_storable(&self.private, self.plain_types())
    }

    /// The types that the struct takes as parameters.
    fn plain_types(&self) -> impl Iterator<Item = &Type> {
        self.arguments.iter().filter(|it| it.type_parameter().is_some()).map(|it| it.ty)
    }

    /// The struct, made from the arguments themselves, in a `Checked`.
    pub(crate) fn moved(&self) -> TokenStream {
        let (private, fields) = (&self.private, self.each(|argument| argument.name.to_token_stream()));
        quote!(#private::Checked(__Arguments { #fields }))
    }

    /// The struct, made from clones of the arguments, in a `Checked`.
    pub(crate) fn cloned(&self) -> TokenStream {
        let private = &self.private;
        let fields = self.each(|Argument { name, .. }| {
            let borrowed = quote_spanned!(located_at(name)=> &#name);
            quote!(#name: #private::Checked(#borrowed).__cloned())
        });
        quote!(#private::Checked(__Arguments { #fields }))
    }

    /// The fields of `self`, as the arguments of a call.
    pub(crate) fn fields_of_self(&self) -> TokenStream {
        self.each(|Argument { name, .. }| quote!(self.#name))
    }

    pub(crate) fn naming(&self) -> TokenStream {
        let ident = &self.function.sig.ident;
        let name = ident.unraw().to_string();
        self.options.names.naming(&self.private, &name, "", &name, ident.span())
    }

    /// The user's function, under the name `__body`.
    pub(crate) fn body(&self) -> ItemFn {
        let mut body = self.function.clone();
        body.attrs.retain(|attribute| !is_outer(attribute));
        body.vis = Visibility::Inherited;
        body.sig.ident = Ident::new("__body", located_at(&body.sig.ident));
        body.sig.inputs.iter_mut().for_each(remove_serde_attributes);
        body
    }

    fn each(&self, tokens: impl Fn(&Argument<'_>) -> TokenStream) -> TokenStream {
        let entries = self.arguments.iter().map(|argument| {
            let (cfgs, tokens) = (argument.cfgs(), tokens(argument));
            quote!(#(#cfgs)* #tokens)
        });
        quote!(#(#entries),*)
    }
}

impl Argument<'_> {
    fn type_parameter(&self) -> Option<Ident> {
        let is_plain = self.cfgs().chain(self.serde_attributes()).next().is_none();
        is_plain.then(|| format_ident!("__type_of_{}", self.name.unraw(), span = located_at(self.name)))
    }
}

/// Stands in for a function whose signature is wrong, so that its callers give no further errors.
pub(crate) fn stand_in<'a>(
    function: &ItemFn,
    inputs: impl IntoIterator<Item = &'a FnArg>,
    output: &TokenStream,
    options: &Options,
) -> TokenStream {
    let ItemFn { attrs, vis, sig, .. } = function;
    let mut inputs = Vec::from_iter(inputs.into_iter().cloned());
    inputs.iter_mut().for_each(remove_serde_attributes);
    let (attributes, ident, generics) = (attrs.iter().filter(|it| is_outer(it)), &sig.ident, &sig.generics);
    let (private, where_clause) = (private_module(options.krate.as_ref()), &generics.where_clause);
    let function = quote! {
        #(#attributes)*
        #[allow(unused)]
        #vis fn #ident #generics(#(#inputs),*) -> #private::#output #where_clause { ::core::unreachable!() }
    };
    quote!(#private::if_serde!({ #function } else {});)
}

fn is_outer(attribute: &Attribute) -> bool {
    matches!(attribute.style, AttrStyle::Outer) && OUTER_ATTRIBUTES.iter().any(|name| attribute.path().is_ident(name))
}

fn remove_serde_attributes(input: &mut FnArg) {
    if let FnArg::Typed(parameter) = input {
        parameter.attrs.retain(|attribute| !is_for_serde(attribute));
    }
}
