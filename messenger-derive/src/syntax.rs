//! Small questions about the user's tokens.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Generics, Ident, Type, TypeReference, parse_quote};

pub(crate) fn mentions(tokens: impl ToTokens, name: &Ident) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// Where to blame an item as a whole.
pub(crate) fn first_word(item: &TokenStream) -> Option<TokenTree> {
    item.clone().into_iter().find(|token| matches!(token, TokenTree::Ident(_)))
}

/// Looks through parentheses, and the invisible group that `macro_rules!` puts around a `$ty`.
pub(crate) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

pub(crate) fn reference(ty: &Type) -> Option<&TypeReference> {
    if let Type::Reference(reference) = bare(ty) { Some(reference) } else { None }
}

pub(crate) fn is_unit(ty: &Type) -> bool {
    matches!(bare(ty), Type::Tuple(tuple) if tuple.elems.is_empty())
}

pub(crate) fn is_trait_object(ty: &Type) -> bool {
    matches!(bare(ty), Type::TraitObject(_))
}

/// Whether the tokens hold a `&` or a `'_`.
pub(crate) fn may_elide_lifetime(tokens: impl ToTokens) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Punct(punct) => punct.as_char() == '&',
        TokenTree::Ident(ident) => ident == "_",
        TokenTree::Group(group) => may_elide_lifetime(group.stream()),
        TokenTree::Literal(_) => false,
    })
}

/// Whether `ty` is a path that ends in `name`, or a reference to one.
pub(crate) fn is_named(ty: &Type, name: &str) -> bool {
    match bare(ty) {
        Type::Path(ty) => ty.path.segments.last().is_some_and(|last| last.ident == name),
        Type::Reference(reference) => is_named(&reference.elem, name),
        _ => false,
    }
}

/// Spells out `Self` in a type's bounds, since on a trait it would mean the listener.
pub(crate) fn with_self_as(generics: &Generics, ty: &TokenStream) -> Generics {
    fn replace(tokens: TokenStream, ty: &TokenStream) -> TokenStream {
        let replace_one = |token| match token {
            TokenTree::Ident(ident) if ident == "Self" => ty.clone(),
            TokenTree::Group(group) => {
                let mut replaced = Group::new(group.delimiter(), replace(group.stream(), ty));
                replaced.set_span(group.span());
                replaced.into_token_stream()
            }
            other => other.into(),
        };
        tokens.into_iter().flat_map(replace_one).collect()
    }

    let parameters = replace(generics.to_token_stream(), ty);
    let where_clause = replace(generics.where_clause.to_token_stream(), ty);
    Generics { where_clause: parse_quote!(#where_clause), ..parse_quote!(#parameters) }
}

/// What generated items take over from the user's type: being left out of the docs, and the right to name it.
pub(crate) fn inherited_attributes(attributes: &[Attribute]) -> TokenStream {
    let is_hidden = |it: &Attribute| it.path().is_ident("doc") && it.parse_args().is_ok_and(|it: Ident| it == "hidden");
    let hidden = attributes.iter().any(is_hidden).then(|| quote!(#[doc(hidden)]));
    let deprecated = attributes.iter().any(|it| it.path().is_ident("deprecated")).then(|| quote!(#[allow(deprecated)]));
    quote!(#hidden #deprecated)
}

/// Tokens print with a space between each two; people write `Vec<&'static str>`.
pub(crate) fn type_text(ty: &Type) -> String {
    let spacing =
        [(" :: ", "::"), (":: ", "::"), (" <", "<"), ("< ", "<"), (" >", ">"), (" ,", ","), ("& ", "&"), (" ;", ";")];
    let text = ty.to_token_stream().to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    spacing.iter().fold(text, |text, (loose, tight)| text.replace(loose, tight))
}

/// Makes errors point at the user's tokens, while lints still see generated code.
pub(crate) fn located_at(tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(tokens.span())
}
