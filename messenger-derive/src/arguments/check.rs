//! Finds the mistakes in the signature of a function whose arguments are saved.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{FnArg, Ident, Item, ItemFn, Pat, PatType, Safety, Signature};

use super::Argument;
use super::parse::Kind;
use crate::errors::Errors;
use crate::syntax::{first_word, may_elide_lifetime, mentions, reference};

pub(crate) fn is_function(item: &TokenStream, kind: &Kind, errors: &mut Errors) -> Option<ItemFn> {
    let Kind { noun, example, .. } = kind;
    match syn::parse2(item.clone()) {
        Ok(Item::Fn(function)) => return Some(function),
        Ok(_) => errors
            .at(first_word(item), format!("`#[{noun}(save)]` goes on a function with a body, such as `{example}`")),
        // The compiler will say what is wrong with the syntax.
        Err(_) => {}
    }
    None
}

/// Checks all but the parameters, `async` and the return type.
pub(crate) fn function(function: &ItemFn, Kind { noun, .. }: &Kind, errors: &mut Errors) {
    let Signature { constness, safety, abi, generics, inputs, .. } = &function.sig;
    let safety = (!matches!(safety, Safety::Default)).then(|| safety.to_token_stream());
    let qualifiers = [constness.map(ToTokens::into_token_stream), safety, abi.as_ref().map(ToTokens::to_token_stream)];
    for qualifier in qualifiers.into_iter().flatten() {
        errors.at(&qualifier, format!("a saved {noun}'s function cannot be `{qualifier}`: remove this"));
    }
    if !generics.params.is_empty() {
        errors.at(generics, generic(noun));
    } else if let Some(clause) = &generics.where_clause {
        errors.at(clause, generic(noun));
    }
    let has_receiver = inputs.iter().any(|input| matches!(input, FnArg::Receiver(_)));
    if let Some(outer) = outer_self(function.to_token_stream()).filter(|_| !has_receiver) {
        errors.at(outer, format!("a saved {noun} cannot use `Self`: write the type's name"));
    }
}

fn generic(noun: &str) -> String {
    format!("a saved {noun} is found again by its name, so it cannot be generic: write one function for each type")
}

/// The first `Self` that stands outside every item that gives it a meaning of its own.
fn outer_self(tokens: TokenStream) -> Option<Ident> {
    let mut is_in_item = false;
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(word) => {
            is_in_item |= ["impl", "trait", "struct", "enum", "macro_rules"].iter().any(|keyword| word == keyword);
            (word == "Self" && !is_in_item).then_some(word)
        }
        TokenTree::Group(group) if is_in_item => {
            is_in_item = group.delimiter() != Delimiter::Brace;
            None
        }
        TokenTree::Group(group) => outer_self(group.stream()),
        TokenTree::Punct(_) | TokenTree::Literal(_) => None,
    })
}

pub(crate) fn arguments<'a>(
    inputs: impl IntoIterator<Item = &'a FnArg>,
    function: &Signature,
    kind: &Kind,
    errors: &mut Errors,
) -> Vec<Argument<'a>> {
    let (noun, mut arguments) = (kind.noun, Vec::new());
    for input in inputs {
        let FnArg::Typed(parameter) = input else {
            errors.at(
                input,
                format!("a saved {noun} cannot take `self`: take the listener's id, as in `boss: Id<Boss>`"),
            );
            continue;
        };
        let Some(name) = name(parameter, errors) else { continue };
        let argument = Argument { name, ty: &parameter.ty, attributes: &parameter.attrs };
        // With serde's attributes, a `&` further in may be skipped, or be part of a function's type.
        let borrows = reference(argument.ty).is_some()
            || may_elide_lifetime(argument.ty) && argument.serde_attributes().next().is_none();
        if mentions(argument.ty, &Ident::new("impl", Span::call_site())) {
            errors.at(argument.ty, generic(noun));
        } else if borrows && function.generics.lifetimes().next().is_none() {
            let fix = "take an owned value, such as a `String`, or a listener's `Id`";
            errors.at(argument.ty, format!("a saved {noun} keeps its arguments, so they cannot borrow: {fix}"));
        }
        arguments.push(argument);
    }
    arguments
}

pub(crate) fn name<'a>(parameter: &'a PatType, errors: &mut Errors) -> Option<&'a Ident> {
    match &*parameter.pat {
        Pat::Ident(plain) if plain.by_ref.is_none() && plain.subpat.is_none() => Some(&plain.ident),
        other => {
            errors.at(
                other,
                "each parameter needs a plain name, such as `place` or `_place`: write one, and match it in the body",
            );
            None
        }
    }
}
